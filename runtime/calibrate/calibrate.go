// Package calibrate fits the metric of projection to a model's errors. It tries
// several forms of metric, and keeps the one under which projection leaves the
// least error on rows that the metric was not fitted to.
package calibrate

import (
	"fmt"
	"slices"

	"github.com/pclc/pclc/runtime/internal/parallel"
	"github.com/pclc/pclc/runtime/internal/score"
	"github.com/pclc/pclc/runtime/metric"
	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/project"
)

// MinRows is the fewest complete rows that [Fit] accepts.
const MinRows = 3

const (
	folds = 4
	// mostJudged bounds the rows that are projected to compare candidates.
	mostJudged = 4000
)

// Options says how the metric will be used. The zero value means all laws and all cores.
type Options struct {
	// Features are the model's own, one for each predicted output. If they are nil,
	// errors are tried both as they are and as shares of the prediction.
	Features []model.Feature
	// Laws, Without, Params and Threads are as in [project.Options].
	Laws, Without []string
	Params        map[string]float64
	Threads       int
}

// Candidate is a form of metric, and how it fared in cross-validation.
type Candidate struct {
	Name string
	// Error is the mean scaled error after projection. A row that failed counts with its raw error.
	Error  float64
	Failed int
}

// Result is a fitted metric, and the grounds for its choice.
type Result struct {
	Metric     *metric.Metric
	Chosen     Candidate
	Candidates []Candidate
	// Raw is the mean scaled error without projection, and Rows the number of complete rows.
	Raw  float64
	Rows int
}

// Fit fits a metric to the errors of predictions, which should be for rows that
// the model was not trained on. Rows of predicted and truth hold the predicted
// outputs, without unknowns. A row with a missing output is skipped. The result
// is the same at any number of threads.
func Fit(prog *program.Program, inputs, predicted, truth []float64, o Options) (*Result, error) {
	d, err := newData(prog, inputs, predicted, truth, o)
	if err != nil {
		return nil, err
	}
	forms := d.forms(o.Features)
	result := &Result{Candidates: make([]Candidate, len(forms)), Raw: d.scales.Mean(d.raw, d.raw), Rows: len(d.rows)}
	err = parallel.Do(o.Threads, len(forms), func(k int) (err error) {
		result.Candidates[k], err = d.validate(forms[k])
		return err
	})
	if err != nil {
		return nil, err
	}
	best := choose(result.Candidates, len(d.judged))
	result.Chosen, result.Metric = result.Candidates[best], forms[best].metric(folds)
	return result, nil
}

// choose returns the best candidate. The simpler, which come first, win near
// ties, as they are cheaper to project with and less likely to be luck.
func choose(candidates []Candidate, rows int) int {
	const margin = 0.002
	// A row that fails costs as much as ten rows' share of the error.
	cost := func(c Candidate) float64 { return c.Error * (1 + 10*float64(c.Failed)/float64(rows)) }
	best := 0
	for k, c := range candidates {
		if cost(c) < (1-margin)*cost(candidates[best]) {
			best = k
		}
	}
	return best
}

// data is what a metric is fitted to. Row i is in fold i % folds of rows.
type data struct {
	prog                     *program.Program
	options                  project.Options
	inputs, predicted, truth []float64
	// rows are the complete ones, and judged the first of them in each fold, up to mostJudged in all.
	rows, judged []int
	scales       score.Scales
	// raw has each output's RMSE over the judged rows.
	raw []float64
}

func newData(prog *program.Program, inputs, predicted, truth []float64, o Options) (*data, error) {
	rows, err := score.Rows(prog, inputs, predicted, truth)
	if err != nil {
		return nil, err
	}
	n := prog.Predicted()
	if o.Features != nil && len(o.Features) != n {
		return nil, fmt.Errorf("there are %d features for %d predicted outputs", len(o.Features), n)
	}
	params, err := prog.ParamValues(o.Params)
	if err != nil {
		return nil, err
	}
	d := &data{
		prog: prog, inputs: inputs, predicted: predicted, truth: truth, scales: score.NewScales(prog, params, inputs, truth),
		options: project.Options{Laws: o.Laws, Without: o.Without, Params: o.Params, Threads: 1},
	}
	for i := range rows {
		if score.Finite(score.Row(predicted, n, i)...) && score.Finite(score.Row(truth, n, i)...) {
			d.rows = append(d.rows, i)
		}
	}
	if len(d.rows) < MinRows {
		return nil, fmt.Errorf("fitting a metric needs at least %d rows with every output, and there are %d", MinRows, len(d.rows))
	}
	// Folds and the judged rows must not follow any order that the table has.
	shuffle(d.rows)
	d.judged = d.rows[:min(len(d.rows), mostJudged)]
	d.raw = d.scales.RMSE(predicted, truth, d.judged)
	return d, nil
}

// validate projects each fold with the metric fitted to the other folds.
func (d *data) validate(f form) (Candidate, error) {
	c, n, width := Candidate{Name: f.name()}, d.prog.Predicted(), len(d.prog.Outputs)
	var projected, truth []float64
	for fold := range min(folds, len(d.judged)) {
		var rows []int
		for at := fold; at < len(d.judged); at += folds {
			rows = append(rows, d.judged[at])
		}
		o := d.options
		o.Metric = f.metric(fold)
		p, err := project.New(d.prog, o)
		if err != nil {
			return c, err
		}
		raw := score.Pick(d.predicted, n, rows)
		outputs, status := score.Widen(d.prog, raw), make([]project.Status, len(rows))
		if err := p.Project(score.Pick(d.inputs, len(d.prog.Inputs), rows), outputs, status); err != nil {
			return c, err
		}
		for i, s := range status {
			if s != 0 {
				c.Failed++
				copy(score.Row(outputs, width, i), score.Row(raw, n, i))
			}
		}
		projected, truth = slices.Concat(projected, outputs), slices.Concat(truth, score.Pick(d.truth, n, rows))
	}
	c.Error = d.scales.Mean(d.scales.RMSE(projected, truth, score.Every(len(d.judged))), d.raw)
	return c, nil
}
