package audit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pclc/pclc/runtime/internal/score"
)

// Dependency is an equation that constrains the outputs in no way that earlier ones do not.
type Dependency struct {
	// Law and On are labels of laws.
	Law string
	On  []string
	// Disagreement is the most by which Law differs from what the others imply, in
	// the SI unit Unit, and Share is that over its largest term. Both are zero if
	// the laws agree to rounding, or within their tolerances.
	Disagreement, Share float64
	Unit                string
}

// Contradicts reports whether the laws disagree by more than rounded inputs could explain.
func (d Dependency) Contradicts() bool { return d.Share > tolerated }

// String says how the laws are related, and what to do about it.
func (d Dependency) String() string {
	const mostNamed = 6
	others := strings.Join(d.On[:min(len(d.On), mostNamed)], ", ")
	if len(d.On) > mostNamed {
		others += fmt.Sprintf(" and %d more", len(d.On)-mostNamed)
	}
	unit := ""
	if d.Unit != "" && d.Unit != "1" {
		unit = " [" + d.Unit + "]"
	}
	switch {
	case d.Disagreement == 0:
		return fmt.Sprintf("law %s repeats %s; that does no harm", d.Law, others)
	case d.Contradicts():
		return fmt.Sprintf("law %s contradicts %s by up to %.3g%s: no point can obey them all", d.Law, others, d.Disagreement, unit)
	}
	return fmt.Sprintf("law %s repeats %s, but disagrees by up to %.2g%s; if that is only rounding in the inputs, add `within %g%[4]s` to it",
		d.Law, others, d.Disagreement, unit, math.Pow10(int(math.Ceil(math.Log10(2*d.Disagreement)))))
}

// entry is a nonzero of a sparse row. Columns count through the outputs, and then
// through the laws of which the row is a combination.
type entry struct {
	column int
	value  float64
}

type pivotRow struct {
	pivot   entry
	entries []entry
}

// eliminator does sparse Gaussian elimination on gradients, one after another. An
// entry is zero when it has cancelled to a tiny share of what was summed into it,
// a test that no choice of units can sway.
type eliminator struct {
	outputs      int
	basis        []pivotRow
	value, gross []float64
	touched      []int
}

func (e *eliminator) add(column int, v float64) {
	if v != 0 && e.gross[column] == 0 {
		e.touched = append(e.touched, column)
	}
	e.value[column] += v
	e.gross[column] += math.Abs(v)
}

func (e *eliminator) nonzero(column int) bool {
	const cancelled = 1e-7
	return math.Abs(e.value[column]) > cancelled*e.gross[column]
}

// reduce takes the gradient that add has gathered. If it depends on earlier ones,
// it returns the weights, by law, of a combination whose gradient vanishes.
func (e *eliminator) reduce(sizes []float64) (weights []entry) {
	for _, row := range e.basis {
		if c := row.pivot.column; e.nonzero(c) {
			factor := -e.value[c] / row.pivot.value
			for _, x := range row.entries {
				e.add(x.column, factor*x.value)
			}
		}
	}
	row, largest := pivotRow{}, -1.0
	for _, c := range e.touched {
		if x := (entry{c, e.value[c]}); e.nonzero(c) {
			if row.entries = append(row.entries, x); c >= e.outputs {
				weights = append(weights, entry{c - e.outputs, x.value})
			} else if weight := math.Abs(x.value * sizes[c]); weight > largest {
				row.pivot, largest = x, weight
			}
		}
		e.value[c], e.gross[c] = 0, 0
	}
	if e.touched = e.touched[:0]; largest < 0 {
		return weights
	}
	e.basis = append(e.basis, row)
	return nil
}

// disagreement returns by how much a combination of laws whose gradient vanishes fails to hold.
func disagreement(weights []entry, readings []score.Reading) float64 {
	const rounding = 1e-12
	var sum, allowed, off, curved float64
	for _, w := range weights {
		r := &readings[w.column]
		sum += w.value * r.Residual
		allowed += math.Abs(w.value) * (r.Within + rounding*r.Size)
		off, curved = off+math.Abs(w.value*r.Residual), max(curved, math.Abs(r.Relative()))
	}
	// The weights hold to first order, so noise in the data leaves a second-order remainder.
	if math.Abs(sum) <= allowed+off*min(10*curved, 0.5) {
		return 0
	}
	return math.Abs(sum)
}

// dependencies finds the equations that depend on earlier ones in most of a few
// rows. One that does so in a single row is merely at a special point there.
func (a *auditor) dependencies() []Dependency {
	rows := score.Thin(a.sample, max(5, min(101, 100_000/max(1, len(a.laws)*len(a.laws)))))
	n, gauge := len(a.prog.Outputs), score.NewGauge(a.prog, a.params, a.laws)
	found, votes := make([]Dependency, len(a.laws)), make([]int, len(a.laws))
	e := eliminator{outputs: n, value: make([]float64, n+len(a.laws)), gross: make([]float64, n+len(a.laws))}
	for _, i := range rows {
		inputs, outputs := a.row(i)
		readings := gauge.Read(inputs, outputs)
		e.basis = e.basis[:0]
		for k, r := range readings {
			law := &a.prog.Laws[a.laws[k]]
			if law.Inequality || !score.Finite(r.Residual) || !score.Finite(r.Gradient...) {
				continue
			}
			for p, partial := range law.Residual.Gradient {
				e.add(partial.Output, r.Gradient[p])
			}
			e.add(n+k, 1)
			weights := e.reduce(outputs)
			if len(weights) < 2 {
				continue
			}
			d := &found[k]
			if votes[k]++; len(weights)-1 > len(d.On) {
				slices.SortFunc(weights, func(a, b entry) int { return a.column - b.column })
				d.Law, d.Unit, d.On = law.Label, law.Unit, nil
				for _, w := range weights[:len(weights)-1] {
					d.On = append(d.On, a.prog.Laws[a.laws[w.column]].Label)
				}
			}
			if gap := disagreement(weights, readings); gap > d.Disagreement {
				d.Disagreement, d.Share = gap, gap/r.Size
			}
		}
	}
	var dependencies []Dependency
	for k, d := range found {
		if 2*votes[k] > len(rows) {
			dependencies = append(dependencies, d)
		}
	}
	return dependencies
}
