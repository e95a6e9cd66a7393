package train

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/pclc/pclc/runtime/internal/gp"
	"github.com/pclc/pclc/runtime/internal/parallel"
	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/train/gauss"
	"github.com/pclc/pclc/runtime/train/net"
	"github.com/pclc/pclc/runtime/train/ridge"
)

// fold is rows to fit, and others to validate on.
type fold struct{ training, validation Data }

// job is one model to fit.
type job struct {
	family  Family
	scaling *model.Scaling
	fold
	// brief shortens the training of a network.
	brief bool
	// member numbers the job's seed.
	member int
	// rows, if not nil, makes a fold to use instead, so that only running jobs hold a copy of the data.
	rows func() fold
	// start, if not nil, is a process that a Gaussian process need only refine.
	start *gp.Process
}

// fitted is the outcome of a job.
type fitted struct {
	Member
	family      Family
	description string
	hidden      []int
	process     *gp.Process
	// left has predictions for the first training rows, each made without that
	// row. It is nil for a network, and for a process that has rows to validate on.
	left []float64
}

// fitAll does jobs side by side, as one stage of training.
func (t *trainer) fitAll(ctx context.Context, stage string, jobs []job) ([]fitted, error) {
	var reporting sync.Mutex
	results, shares, sum := make([]fitted, len(jobs)), make([]float64, len(jobs)), 0.0
	err := parallel.Do(t.Threads, len(jobs), func(i int) (err error) {
		progress := func(done float64) {
			if t.Progress != nil {
				reporting.Lock()
				defer reporting.Unlock()
				sum, shares[i] = sum+done-shares[i], done
				t.Progress(stage, min(sum/float64(len(jobs)), 1))
			}
		}
		defer progress(1)
		results[i], err = t.fit(ctx, jobs[i], max(t.Threads/len(jobs), 1), progress)
		return err
	})
	return results, err
}

func (t *trainer) fit(ctx context.Context, j job, threads int, progress func(float64)) (f fitted, err error) {
	if f.family = j.family; j.rows != nil {
		j.fold = j.rows()
	}
	began, d, seed := time.Now(), j.features(j.training), t.Seed+uint64(j.member)*0x9e3779b97f4a7c15
	var core model.Model
	switch j.family {
	case Linear:
		var linear *model.Linear
		if linear, f.left, err = ridge.Fit(d.Rows, d.X, d.Y); err != nil {
			return f, err
		}
		core, f.Parameters, f.description = linear, len(linear.Weights), "ridge regression"
	case GP:
		c := gauss.Config{Seed: seed, Threads: threads, Start: j.start, LeaveOut: j.validation.Rows == 0, Progress: progress}
		restarts := 1
		if j.validation.Rows == 0 && t.Ensemble == 1 {
			restarts = min(max(restartRows/d.Rows, 1), mostRestarts)
		}
		if core, err = f.fitProcesses(ctx, gauss.Data{Rows: d.Rows, X: d.X, Y: d.Y}, c, restarts); err != nil {
			return f, err
		}
	default:
		r, err := net.Train(ctx, d, j.features(j.validation), t.networkConfig(&j, seed, progress))
		if err != nil {
			return f, err
		}
		shape := r.Network.Shape()
		core, f.Parameters, f.hidden = model.Network{Dense: r.Network}, shape.Size(), shape.Widths[1:len(shape.Widths)-1]
		f.description = fmt.Sprintf("network with hidden layers %v", f.hidden)
		for _, e := range r.History {
			f.History = append(f.History, Loss{e.Train.Total, e.Valid.Total, e.Valid.Data, e.Valid.Physics})
		}
	}
	j.scaling.UnscaleOutputs(j.training.Inputs, f.left)
	f.Model, f.Elapsed = &model.Scaled{Scaling: *j.scaling, Core: core}, time.Since(began)
	return f, ctx.Err()
}

// Few rows leave a process's warp in doubt, so the final model is the mean of
// several restarts: up to mostRestarts, with restartRows centres between them.
const mostRestarts, restartRows = 6, 600

// fitProcesses returns the mean of several fits.
func (f *fitted) fitProcesses(ctx context.Context, d gauss.Data, c gauss.Config, restarts int) (model.Model, error) {
	var mean model.Ensemble
	progress := c.Progress
	for k := range restarts {
		c.Restart = k
		c.Progress = func(done float64) { progress((float64(k) + done) / float64(restarts)) }
		p, left, err := gauss.Fit(ctx, d, c)
		if err != nil {
			return nil, err
		}
		mean, f.Parameters = append(mean, p), f.Parameters+p.Size()
		if k > 0 {
			floats.Add(f.left, left)
			continue
		}
		f.process, f.left = p, left
		f.description = fmt.Sprintf("Gaussian process on %d centres", len(p.Centres)/p.In)
		// Without a warp, a restart would find much the same.
		if restarts == 1 || !slices.ContainsFunc(p.Parts, func(part *gp.Part) bool { return part.Kernel.Hidden > 0 }) {
			return p, nil
		}
	}
	floats.Scale(1/float64(restarts), f.left)
	return mean, nil
}

func (j *job) features(d Data) net.Data {
	return net.Data{Rows: d.Rows, X: j.scaling.ScaleInputs(d.Inputs), Y: j.scaling.ScaleOutputs(d.Inputs, d.Outputs), Inputs: d.Inputs, Outputs: d.Outputs}
}

func (t *trainer) networkConfig(j *job, seed uint64, progress func(float64)) net.Config {
	c := net.Config{
		Hidden: t.Hidden, Epochs: t.Epochs, Batch: t.Batch, Rate: t.LearningRate, FixedEpochs: t.NoEarlyStop, Seed: seed,
		Progress: func(e net.Epoch) { progress(float64(e.Number) / float64(e.Of)) },
	}
	if t.Recipe == Paper {
		c.Recipe = net.Paper
	}
	if t.lawWeights != nil {
		c.Physics = &net.Physics{Program: t.prog, Weights: t.lawWeights, Features: j.scaling.Outputs}
	}
	if j.brief {
		const batch = 256 // the recipe's own, near enough
		c.Epochs = briefSteps / (1 + (j.training.Rows-1)/batch)
	}
	return c
}

// predict returns a model's predictions for the rows of d.
func predict(m model.Model, d Data) ([]float64, error) {
	predicted := make([]float64, len(d.Outputs))
	return predicted, m.Predict(d.Inputs, predicted)
}
