// Package audit checks laws against true data. Projection onto a law that the
// truth breaks would move predictions away from the truth, so the check comes
// before training or calibrating.
package audit

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/pclc/pclc/runtime/internal/score"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/project"
)

// Options chooses laws and params, as [project.Options] does.
type Options struct {
	Laws, Without []string
	Params        map[string]float64
}

// Report is what true data say of the laws.
type Report struct {
	Rows int
	// Laws has an entry for each name; the members of an indexed law share one.
	Laws []Law
	// Breaks are the laws and bounds that the data break systematically.
	Breaks []Break
	// Dependencies are the laws that follow from earlier ones.
	Dependencies []Dependency
}

// Law is a law's error on the data: by how much its sides differ, beyond any tolerance.
type Law struct {
	Name, Unit string
	// RMSE is in the SI unit Unit. Relative is RMSE over the root mean square of the law's largest term.
	RMSE, Relative float64
	// Worst is the greatest error as a share of its own row's largest term, and WorstRow that row, from 0.
	Worst    float64
	WorstRow int
	// Undefined counts the rows, times the law's members, on which it has no value.
	Undefined int
	Broken    bool
}

// Err returns an error that describes the breaks, or nil if there are none.
func (r *Report) Err() error {
	if len(r.Breaks) == 0 {
		return nil
	}
	var text strings.Builder
	for _, b := range r.Breaks {
		text.WriteString(b.String() + "\n")
	}
	return errors.New(text.String() + "Projection would move predictions away from these data. Mend the data or the law file.")
}

// auditor holds the data. Rows of outputs include the unknowns.
type auditor struct {
	prog            *program.Program
	laws            []int
	params          []float64
	inputs, outputs []float64
	// sample has the rows on which a law is judged to be broken or dependent.
	sample []int
}

func (a *auditor) row(i int) (inputs, outputs []float64) {
	return score.Row(a.inputs, len(a.prog.Inputs), i), score.Row(a.outputs, len(a.prog.Outputs), i)
}

// Check measures each law on true data, whose rows hold the predicted outputs
// without unknowns. Its error is for bad arguments; see [Report.Err] for the verdict.
func Check(prog *program.Program, inputs, truth []float64, o Options) (*Report, error) {
	rows, err := score.Rows(prog, inputs, truth)
	if err != nil {
		return nil, err
	}
	a := &auditor{prog: prog, inputs: inputs}
	if a.laws, err = prog.ChooseLaws(o.Laws, o.Without); err != nil {
		return nil, err
	}
	if a.params, err = prog.ParamValues(o.Params); err != nil {
		return nil, err
	}
	if a.outputs, err = score.WithUnknowns(prog, project.Options{Params: o.Params}, inputs, truth); err != nil {
		return nil, err
	}
	for i := range rows {
		if x, y := a.row(i); score.Finite(x...) && score.Finite(y[:prog.Predicted()]...) {
			a.sample = append(a.sample, i)
		}
	}
	if len(a.sample) == 0 {
		return nil, errors.New("no row of the data has every input and output")
	}
	report := &Report{Rows: len(a.sample), Laws: a.measure(a.sample)}
	const sampled = 501
	a.sample = score.Thin(a.sample, sampled)
	report.Breaks = append(a.brokenLaws(), a.brokenBounds()...)
	for k, law := range report.Laws {
		report.Laws[k].Broken = slices.ContainsFunc(report.Breaks, func(b Break) bool { return b.Law == law.Name })
	}
	report.Dependencies = a.dependencies()
	return report, nil
}

func (a *auditor) measure(rows []int) []Law {
	var laws []Law
	entry := make([]int, len(a.laws))
	for k, number := range a.laws {
		if law := &a.prog.Laws[number]; k == 0 || law.Name != laws[len(laws)-1].Name {
			laws = append(laws, Law{Name: law.Name, Unit: law.Unit, WorstRow: rows[0]})
		}
		entry[k] = len(laws) - 1
	}
	gauge, sums := score.NewGauge(a.prog, a.params, a.laws), make([]score.LawError, len(laws))
	for _, i := range rows {
		for k, r := range gauge.Read(a.row(i)) {
			sums[entry[k]].Add(&r)
			if law, share := &laws[entry[k]], math.Abs(r.Relative()); share > law.Worst && score.Finite(share) {
				law.Worst, law.WorstRow = share, i
			}
		}
	}
	for k, sum := range sums {
		laws[k].RMSE, laws[k].Relative, laws[k].Undefined = sum.RMSE(), sum.Relative(), sum.Undefined
	}
	return laws
}

// quantile returns the value that a share q of the values are below, or NaN for none. It sorts them.
func quantile(values []float64, q float64) float64 {
	if len(values) == 0 {
		return math.NaN()
	}
	slices.Sort(values)
	return values[int(q*float64(len(values)-1)+0.5)]
}

func median(values []float64) float64 { return quantile(values, 0.5) }
