package train

import (
	"context"
	"fmt"
	"slices"

	"github.com/pclc/pclc/runtime/calibrate"
	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/train/gauss"
	"github.com/pclc/pclc/runtime/train/ridge"
)

// ampleRows is the number of rows from which a tenth is enough to validate on.
const ampleRows = 500

// best compares families on rows that they have not seen, fits the winner to all
// the rows, and fits the metric to its errors.
func (t *trainer) best(ctx context.Context, data Data) (*Result, error) {
	// A row that was held out would not be unseen if its copy was not.
	if data = data.distinct().Shuffle(t.Seed); data.Rows < MinRows {
		return nil, fmt.Errorf("too few rows: training needs at least %d that differ, and the data have %d", MinRows, data.Rows)
	}
	c := contest{trainer: t, data: data}
	winner, err := c.run(ctx, t.folds(data))
	if err != nil {
		return nil, err
	}
	held := c.held
	members, err := t.finish(ctx, winner, data)
	if err != nil {
		return nil, err
	}
	result := t.assemble(winner.job.scaling, members, data)
	if t.Family == Auto {
		result.Candidates = c.candidates()
	}
	if err := result.recordErrors(held, winner.predicted); err != nil {
		return nil, err
	}
	// Leave-one-out errors are a little too small, but there are more of them.
	judged, predicted := held, winner.predicted
	if left := members[0].left; len(left) > 2*len(predicted) && len(members) == 1 && t.Validation.Rows == 0 {
		judged, predicted = data.Slice(0, len(left)/t.prog.Predicted()), left
	}
	if judged.Rows < calibrate.MinRows {
		result.Surrogate.Metric = result.Scaling.Metric()
		return result, nil
	}
	fit, err := calibrate.Fit(t.prog, judged.Inputs, predicted, judged.Outputs, calibrate.Options{Features: result.Scaling.Outputs, Threads: t.Threads})
	if err != nil {
		return nil, err
	}
	result.Surrogate.Metric, result.Surrogate.Training.Metric = fit.Metric, fit.Chosen.Name
	return result, nil
}

// folds sets aside a tenth of the rows or, if they are few, each of several fifths in turn.
func (t *trainer) folds(data Data) []fold {
	const mostRows, enoughRows = 5000, 100
	switch {
	case t.Validation.Rows > 0:
		return []fold{{data, t.Validation}}
	case data.Rows >= ampleRows:
		return []fold{data.fold(0, min(data.Rows/10, mostRows))}
	}
	var folds []fold
	for k := 0; k < 5 && k*(data.Rows/5) < enoughRows; k++ {
		folds = append(folds, data.fold(k, data.Rows/5))
	}
	return folds
}

// fold validates on run number k of the given size, counting round.
func (d Data) fold(k, size int) fold {
	from := k % (d.Rows / size) * size
	return fold{join(d.Slice(0, from), d.Slice(from+size, d.Rows)), d.Slice(from, from+size)}
}

// scaling returns the features for a family. A network does well on those that suit a process.
func (t *trainer) scaling(ctx context.Context, family Family, data Data) (*model.Scaling, error) {
	if t.Scaling != nil {
		return t.Scaling, nil
	}
	return chooseScaling(t.prog, data, func(rows int, x, y []float64) ([]float64, error) {
		if family == Linear {
			_, left, err := ridge.Fit(rows, x, y)
			return left, err
		}
		return gauss.Probe(ctx, gauss.Data{Rows: rows, X: x, Y: y})
	})
}

// finish returns the members of the final model. A network needs its validation
// rows, so those that won stay as they are; the other families take in every row.
func (t *trainer) finish(ctx context.Context, winner *entry, data Data) ([]fitted, error) {
	first := winner.job
	if first.family != MLP {
		first.fold = fold{training: data}
		if data.Rows >= ampleRows && t.Ensemble == 1 {
			first.start = winner.fitted[0].process
		}
		return t.fitAll(ctx, "training", t.memberJobs(first))
	}
	if t.Ensemble == 1 {
		return []fitted{meanOfNetworks(winner.fitted)}, nil
	}
	kept := winner.fitted[:min(len(winner.fitted), t.Ensemble)]
	jobs := t.memberJobs(first)[len(kept):]
	for i := range jobs {
		if t.Validation.Rows == 0 { // between them, the members then see every row
			jobs[i].rows = func() fold { return data.fold(i+len(kept), first.validation.Rows) }
		}
	}
	others, err := t.fitAll(ctx, "training", jobs)
	return slices.Concat(kept, others), err
}

// meanOfNetworks joins the networks of several folds into one model, which has then seen every row.
func meanOfNetworks(folds []fitted) fitted {
	mean := folds[0]
	if len(folds) == 1 {
		return mean
	}
	var cores model.Ensemble
	for _, f := range folds {
		cores = append(cores, f.Model.(*model.Scaled).Core)
	}
	mean.Model = &model.Scaled{Scaling: mean.Model.(*model.Scaled).Scaling, Core: cores}
	mean.Parameters *= len(folds)
	mean.description = fmt.Sprintf("mean of %d networks with hidden layers %v", len(folds), mean.hidden)
	return mean
}
