package calibrate

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/pclc/pclc/runtime/internal/score"
	"github.com/pclc/pclc/runtime/project"
)

// trial is the cross-validation of one form.
type trial struct {
	Candidate
	// squares has a row for each judged row, with the squared scaled error of each
	// output that is not flat. rmse has the root of each column's mean.
	squares, rmse []float64
	failed        []bool
}

// validate projects each fold with the metric fitted to the other folds.
func (d *data) validate(f form) (trial, error) {
	n, width := d.prog.Predicted(), len(d.prog.Outputs)
	var varying []int
	for j, s := range d.scales {
		if !s.Flat(d.raw[j]) {
			varying = append(varying, j)
		}
	}
	t := trial{Name: f.name(), rmse: make([]float64, len(varying))}
	for fold := range min(folds, len(d.judged)) {
		var rows []int
		for at := fold; at < len(d.judged); at += folds {
			rows = append(rows, d.judged[at])
		}
		o := d.options
		o.Metric = f.metric(fold)
		p, err := project.New(d.prog, o)
		if err != nil {
			return t, err
		}
		outputs, status := score.Widen(d.prog, score.Pick(d.predicted, n, rows)), make([]project.Status, len(rows))
		if err := p.Project(score.Pick(d.inputs, len(d.prog.Inputs), rows), outputs, status); err != nil {
			return t, err
		}
		for at, i := range rows {
			point := score.Row(outputs, width, at)
			if t.failed = append(t.failed, status[at] != 0); status[at] != 0 {
				t.Failed, point = t.Failed+1, score.Row(d.predicted, n, i)
			}
			for k, j := range varying {
				e := (point[j] - d.truth[i*n+j]) / d.scales[j].HalfRange
				t.squares, t.rmse[k] = append(t.squares, e*e), t.rmse[k]+e*e
			}
		}
	}
	for k, sum := range t.rmse {
		t.rmse[k] = math.Sqrt(sum / float64(len(d.judged)))
	}
	t.Error = stat.Mean(t.rmse, nil)
	return t, nil
}

// beats reports whether t is better than simpler by more than luck. One or two
// wild rows can decide an RMSE, so the gain is split among the rows, and its mean
// must be that many standard errors above zero.
func (t *trial) beats(simpler *trial, standardErrors float64) bool {
	const (
		// A richer form costs more to project with, so a gain under leastGain is not worth having.
		leastGain, rounding = 0.002, 1e-10
		// A row that fails costs as much as failureCost rows' errors.
		failureCost = 10
	)
	n, gains := len(t.rmse), make([]float64, len(t.failed))
	for i := range gains {
		for k := range n {
			gains[i] += score.Ratio(simpler.squares[i*n+k]-t.squares[i*n+k], simpler.rmse[k]+t.rmse[k]) / float64(n)
		}
		if simpler.failed[i] {
			gains[i] += failureCost * simpler.Error
		}
		if t.failed[i] {
			gains[i] -= failureCost * simpler.Error
		}
	}
	gain, scatter := stat.MeanStdDev(gains, nil)
	return gain > max(standardErrors*stat.StdErr(scatter, float64(len(gains))), leastGain*simpler.Error, rounding)
}
