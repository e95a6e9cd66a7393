// Package calibrate fits the metric of projection to a model's errors. It tries
// several forms of metric, and projects rows that each was not fitted to, and keeps
// the simplest form that no other clearly beats.
package calibrate

import (
	"fmt"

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
	// mostJudged and mostJudgedValues bound the rows that are projected to compare candidates.
	mostJudged, mostJudgedValues = 4000, 1 << 21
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
	trials := make([]trial, len(forms))
	err = parallel.Do(o.Threads, len(forms), func(k int) (err error) {
		trials[k], err = d.validate(forms[k])
		return err
	})
	if err != nil {
		return nil, err
	}
	result, best := &Result{Raw: d.scales.Mean(d.raw, d.raw), Rows: len(d.rows)}, 0
	for k, t := range trials {
		// To leave the identity takes strong evidence, and to choose among the forms that have it, less.
		if result.Candidates = append(result.Candidates, t.Candidate); t.beats(&trials[0], 2) && t.beats(&trials[best], 1) {
			best = k
		}
	}
	result.Chosen, result.Metric = result.Candidates[best], forms[best].metric(folds)
	return result, nil
}

// data is what a metric is fitted to. rows[i] is in fold i % folds.
type data struct {
	prog                     *program.Program
	options                  project.Options
	inputs, predicted, truth []float64
	// rows are the complete ones, and judged the first of them.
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
	d.judged = d.rows[:min(len(d.rows), mostJudged, max(folds, mostJudgedValues/n))]
	d.raw = d.scales.RMSE(predicted, truth, d.judged)
	return d, nil
}
