package train

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/pclc/pclc/runtime/audit"
	"github.com/pclc/pclc/runtime/internal/score"
	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/program"
)

// trainer is one call of Train.
type trainer struct {
	Options
	prog       *program.Program
	lawWeights []float64
	scales     score.Scales
}

// Train fits a surrogate for prog to data. It refuses data with missing values,
// and data that break a law systematically, since projection would then do harm.
func Train(ctx context.Context, prog *program.Program, data Data, o Options) (*Result, error) {
	began := time.Now()
	t, err := newTrainer(prog, data, o)
	if err != nil {
		return nil, err
	}
	recipe := t.best
	if t.Recipe == Paper {
		recipe = t.paper
	}
	result, err := recipe(ctx, data)
	if err != nil {
		return nil, err
	}
	result.Surrogate.Training.Rows, result.Elapsed = data.Rows, time.Since(began)
	return result, nil
}

func newTrainer(prog *program.Program, data Data, o Options) (*trainer, error) {
	if len(prog.Inputs) == 0 || prog.Predicted() == 0 {
		return nil, fmt.Errorf("a model needs inputs and outputs, but %s declares %d and %d", prog.Name, len(prog.Inputs), prog.Predicted())
	}
	if data.Rows < MinRows {
		return nil, fmt.Errorf("too few rows: training needs at least %d, and the data have %d", MinRows, data.Rows)
	}
	weights, err := lawWeights(prog, o.PhysicsWeights)
	if err = cmp.Or(o.Check(), err, checkScaling(prog, o.Scaling), data.check(prog, "data"), o.Validation.check(prog, "validation data")); err != nil {
		return nil, err
	}
	// The model is true of these params, so they become its defaults.
	if prog, err = prog.WithParams(o.Params); err != nil {
		return nil, err
	}
	params, _ := prog.ParamValues(nil)
	report, err := audit.Check(prog, data.Inputs, data.Outputs, audit.Options{})
	if err != nil {
		return nil, err
	}
	return &trainer{o.withDefaults(), prog, weights, score.NewScales(prog, params, data.Inputs, data.Outputs)}, report.Err()
}

// paper follows the recipe of Valente et al.
func (t *trainer) paper(ctx context.Context, data Data) (*Result, error) {
	data = data.Shuffle(t.Seed)
	first := job{family: t.Family, scaling: t.Scaling, fold: fold{data, t.Validation}}
	if t.Validation.Rows == 0 { // of the paper's 80/10/10, the rows for testing are the caller's to keep back
		first.fold = data.fold(0, data.Rows/9)
	}
	if first.scaling == nil {
		first.scaling = PaperScaling(t.prog, data)
	}
	members, err := t.fitAll(ctx, "training", t.memberJobs(first))
	if err != nil {
		return nil, err
	}
	result := t.assemble(first.scaling, members, data)
	s := result.Surrogate
	predicted, err := predict(s.Model, first.validation)
	if err != nil {
		return nil, err
	}
	s.Metric = first.scaling.Metric()
	return result, result.recordErrors(first.validation, predicted)
}

// memberJobs returns a job for each member. Networks differ by their first
// weights, but the other families would all be the same without rows of their own.
func (t *trainer) memberJobs(first job) []job {
	jobs := slices.Repeat([]job{first}, t.Ensemble)
	for k := range jobs {
		if jobs[k].member = k; t.Ensemble > 1 && first.family != MLP {
			jobs[k].rows = func() fold {
				return fold{resample(first.training, first.family, rand.New(rand.NewPCG(t.Seed, uint64(k)))), first.validation}
			}
		}
	}
	return jobs
}

// resample draws a member's rows by the bootstrap. A process would take repeated
// rows to mean that there is no noise, so it gets nine tenths of them instead.
func resample(d Data, family Family, rng *rand.Rand) Data {
	picks := rng.Perm(d.Rows)
	if family == GP {
		return d.Pick(picks[d.Rows/10:])
	}
	for i := range picks {
		picks[i] = rng.IntN(d.Rows)
	}
	return d.Pick(picks)
}

// assemble returns the result for these members, which still lacks a metric and errors.
func (t *trainer) assemble(scaling *model.Scaling, members []fitted, seen Data) *Result {
	first := members[0]
	s := &model.Surrogate{Program: t.prog, Model: first.Model, Ranges: model.RangesOf(seen.Inputs, len(t.prog.Inputs))}
	s.Training = model.Training{
		Recipe: string(t.Recipe), Family: string(first.family), Description: first.description, Seed: t.Seed,
		Hidden: slices.Clone(first.hidden), PhysicsWeights: slices.Clone(t.PhysicsWeights),
	}
	result := &Result{Surrogate: s, Scaling: scaling, scales: t.scales}
	var ensemble model.Ensemble
	for _, m := range members {
		result.Members, ensemble = append(result.Members, m.Member), append(ensemble, m.Model)
		s.Training.Epochs = max(s.Training.Epochs, len(m.History))
	}
	if len(members) > 1 {
		s.Model, s.Training.Ensemble = ensemble, len(members)
	}
	return result
}
