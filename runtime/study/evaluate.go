// Package study measures what projection does for a model: its errors raw and
// projected, under each subset of the laws, and over trajectories.
package study

import (
	"cmp"
	"errors"
	"math"

	"github.com/pclc/pclc/runtime/internal/parallel"
	"github.com/pclc/pclc/runtime/internal/score"
	"github.com/pclc/pclc/runtime/metric"
	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/project"
)

// Data holds predictions beside the truth, row-major and in declared units. Rows
// of Predicted and Truth have the predicted outputs, without the unknowns.
type Data struct {
	Program *program.Program
	// Metric applies unless the options have one. If neither does, the law file's sigmas apply.
	Metric                   *metric.Metric
	Inputs, Predicted, Truth []float64
}

// Predict runs a surrogate's model on rows of inputs, on all cores.
func Predict(s *model.Surrogate, inputs, truth []float64) (Data, error) {
	rows, err := score.Rows(s.Program, inputs, truth)
	if err != nil {
		return Data{}, err
	}
	d := Data{Program: s.Program, Metric: s.Metric, Inputs: inputs, Predicted: make([]float64, len(truth)), Truth: truth}
	in, n := len(s.Program.Inputs), s.Program.Predicted()
	return d, parallel.Do(0, (rows+runRows-1)/runRows, func(run int) error {
		from, to := run*runRows, min(rows, (run+1)*runRows)
		return s.Raw(inputs[from*in:to*in], d.Predicted[from*n:to*n], nil)
	})
}

// runRows is the number of rows that a thread takes at a time.
const runRows = 256

// Pair is a figure before and after projection.
type Pair struct{ Raw, Projected float64 }

// Change returns the change that projection made, as a share of the raw figure.
func (p Pair) Change() float64 { return score.Ratio(p.Projected-p.Raw, p.Raw) }

// Worse reports whether projection raised a scaled error by more than rounding, and enough to mention.
func (p Pair) Worse() bool { return p.Projected > 1.01*p.Raw+1e-12 }

// OutputError is the error of one predicted output.
type OutputError struct {
	Name, Unit string
	// RMSE is in the declared unit Unit. Scaled is RMSE over half the output's range in the true data.
	RMSE, Scaled Pair
	// Flat says that the output hardly varies, so that Scaled means nothing and is left out of the mean.
	Flat bool
	// Worse says that projection raised the error of an output that is not flat; see [Pair.Worse].
	Worse bool
}

// LawError is by how much the sides of a law differ, beyond any tolerance. The
// members of an indexed law share one.
type LawError struct {
	Name, Unit string
	// RMSE is in the SI unit Unit. Relative is RMSE over the root mean square of the law's largest term.
	RMSE, Relative Pair
	// Truth is Relative for the true data.
	Truth float64
	// Enforced says that the law was among those projected onto.
	Enforced bool
}

// Evaluation compares raw and projected predictions with the truth. Both are
// judged on the same rows: those that have every true output, and did not fail.
type Evaluation struct {
	// Rows counts all rows, Failed those that could not be projected, and Scored those that were judged.
	Rows, Failed, Scored int
	Outputs              []OutputError
	Laws                 []LawError
	// Mean is the mean scaled error of the outputs that are not flat.
	Mean Pair
	// Points has the projected rows, unknowns included, and Status how each ended.
	Points []float64
	Status []project.Status
}

// Evaluate projects the predictions, and measures the error of each output and of each law.
func Evaluate(d Data, o project.Options) (*Evaluation, error) {
	j, err := newJudge(d, o)
	if err != nil {
		return nil, err
	}
	return j.evaluate(o)
}

// ScaledErrors returns each output's RMSE over half its range in the truth, and
// their mean without the outputs that hardly vary.
func ScaledErrors(prog *program.Program, inputs, predicted, truth []float64) (each []float64, mean float64) {
	params, _ := prog.ParamValues(nil)
	scales := score.NewScales(prog, params, inputs, truth)
	each = scales.RMSE(predicted, truth, score.Every(len(truth)/len(scales)))
	mean = scales.Mean(each, each)
	for j, s := range scales {
		each[j] = score.Ratio(each[j], s.HalfRange)
	}
	return each, mean
}

// judge holds what all evaluations of the same data share.
type judge struct {
	Data
	rows   int
	params []float64
	scales score.Scales
	// raw and truth have rows of all outputs, with the unknowns that suit them.
	raw, truth []float64
	// whole has the rows with every true and predicted output, and before the errors of the laws on them.
	whole  []int
	before []LawError
}

func newJudge(d Data, o project.Options) (j *judge, err error) {
	j = &judge{Data: d}
	if j.rows, err = score.Rows(d.Program, d.Inputs, d.Predicted, d.Truth); err != nil {
		return nil, err
	}
	if j.params, err = d.Program.ParamValues(o.Params); err != nil {
		return nil, err
	}
	for i, n := 0, d.Program.Predicted(); i < j.rows; i++ {
		if score.Finite(score.Row(d.Truth, n, i)...) && score.Finite(score.Row(d.Predicted, n, i)...) {
			j.whole = append(j.whole, i)
		}
	}
	if len(j.whole) == 0 {
		return nil, errors.New("no row has both a prediction and a true value of every output")
	}
	if j.raw, err = score.WithUnknowns(d.Program, o, d.Inputs, d.Predicted); err != nil {
		return nil, err
	}
	if j.truth, err = score.WithUnknowns(d.Program, o, d.Inputs, d.Truth); err != nil {
		return nil, err
	}
	j.scales, j.before = score.NewScales(d.Program, j.params, d.Inputs, d.Truth), j.lawsBefore(j.whole)
	return j, nil
}

func (j *judge) evaluate(o project.Options) (*Evaluation, error) {
	prog := j.Program
	o.Metric = cmp.Or(o.Metric, j.Metric)
	p, err := project.New(prog, o)
	if err != nil {
		return nil, err
	}
	e := &Evaluation{Rows: j.rows, Points: score.Widen(prog, j.Predicted), Status: make([]project.Status, j.rows)}
	if err := p.Project(j.Inputs, e.Points, e.Status); err != nil {
		return nil, err
	}
	for i, status := range e.Status {
		if status != 0 {
			e.Failed++
			e.Status[i] = j.blame(i, status)
		}
	}
	var scored []int
	for _, i := range j.whole {
		if e.Status[i] == 0 {
			scored = append(scored, i)
		}
	}
	raw, projected := j.scales.RMSE(j.Predicted, j.Truth, scored), j.scales.RMSE(e.Points, j.Truth, scored)
	e.Scored, e.Mean = len(scored), Pair{j.scales.Mean(raw, raw), j.scales.Mean(projected, raw)}
	for k, s := range j.scales {
		e.Outputs = append(e.Outputs, outputError(prog.Outputs[k], s, Pair{raw[k], projected[k]}))
	}
	if e.Laws = append(e.Laws, j.before...); len(scored) < len(j.whole) {
		e.Laws = j.lawsBefore(scored)
	}
	chosen, _ := prog.ChooseLaws(o.Laws, o.Without)
	enforced := map[string]bool{}
	for _, k := range chosen {
		enforced[prog.Laws[k].Name] = true
	}
	for k, after := range j.lawErrors(e.Points, scored) {
		law := &e.Laws[k]
		law.RMSE.Projected, law.Relative.Projected, law.Enforced = after.RMSE(), after.Relative(), enforced[law.Name]
	}
	return e, nil
}

// blame returns the status of a failed row, naming a missing input before the prediction that it spoiled.
func (j *judge) blame(row int, status project.Status) project.Status {
	for k, v := range score.Row(j.Inputs, len(j.Program.Inputs), row) {
		if status.Cause() == project.Missing && !score.Finite(v) {
			return project.MissingInput(k)
		}
	}
	return status
}

func outputError(v program.Variable, s score.Scale, rmse Pair) OutputError {
	scaled := Pair{rmse.Raw / s.HalfRange, rmse.Projected / s.HalfRange}
	if s.HalfRange == 0 {
		scaled = Pair{math.NaN(), math.NaN()}
	}
	flat := s.Flat(rmse.Raw)
	return OutputError{Name: v.Name, Unit: v.Unit, RMSE: rmse, Scaled: scaled, Flat: flat, Worse: !flat && scaled.Worse()}
}

// lawsBefore returns the laws' errors on raw predictions and on the truth.
func (j *judge) lawsBefore(rows []int) []LawError {
	var laws []LawError
	for _, law := range j.Program.Laws {
		if len(laws) == 0 || laws[len(laws)-1].Name != law.Name {
			laws = append(laws, LawError{Name: law.Name, Unit: law.Unit})
		}
	}
	truth := j.lawErrors(j.truth, rows)
	for k, raw := range j.lawErrors(j.raw, rows) {
		laws[k].RMSE.Raw, laws[k].Relative.Raw, laws[k].Truth = raw.RMSE(), raw.Relative(), truth[k].Relative()
	}
	return laws
}

// lawErrors returns the error of each named law on some rows of outputs.
func (j *judge) lawErrors(outputs []float64, rows []int) []score.LawError {
	prog := j.Program
	all, _ := prog.ChooseLaws(nil, nil)
	gauge, sums := score.NewGauge(prog, j.params, all), make([]score.LawError, len(prog.LawNames()))
	for _, i := range rows {
		named := -1
		for k, r := range gauge.Read(score.Row(j.Inputs, len(prog.Inputs), i), score.Row(outputs, len(prog.Outputs), i)) {
			if k == 0 || prog.Laws[k].Name != prog.Laws[k-1].Name {
				named++
			}
			sums[named].Add(&r)
		}
	}
	return sums
}
