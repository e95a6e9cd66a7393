package score

import (
	"math"

	"github.com/pclc/pclc/runtime/program"
)

// Reading is how one row stands with one law. Its values are in SI.
type Reading struct {
	Left, Right, Within float64
	// Residual is as in [program.Law]. Excess is the part of it that the law does not allow.
	Residual, Excess float64
	// Size is the law's largest term. For a law of one term, such as a * (x - y) = 0,
	// it is the largest share that one output has in that term.
	Size float64
	// Gradient has a value for each partial derivative of the law's residual.
	Gradient []float64
}

// Relative returns the excess as a share of the size.
func (r *Reading) Relative() float64 { return Ratio(r.Excess, r.Size) }

// Ratio returns a / b, but 0 for 0 / 0.
func Ratio(a, b float64) float64 {
	if a == 0 {
		return 0
	}
	return a / b
}

// Gauge measures rows against laws. It is not safe for concurrent use.
type Gauge struct {
	laws      []*program.Law
	evaluator *program.Evaluator
	readings  []Reading
}

// NewGauge returns a Gauge of the laws with the given numbers.
func NewGauge(prog *program.Program, params []float64, laws []int) *Gauge {
	g := &Gauge{readings: make([]Reading, len(laws))}
	var roots []program.Ref
	for _, k := range laws {
		law := &prog.Laws[k]
		g.laws = append(g.laws, law)
		roots = append(append(roots, law.Left, law.Right, law.Within, law.Residual.Value), law.Terms...)
		for _, partial := range law.Residual.Gradient {
			roots = append(roots, partial.Value)
		}
	}
	g.evaluator = prog.NewEvaluator(params, roots...)
	return g
}

// OneTerm reports whether a law sets a single term against zero.
func OneTerm(law *program.Law) bool {
	count := 0
	for _, term := range law.Terms {
		if term != program.Zero {
			count++
		}
	}
	return count < 2
}

// Read measures a row of inputs and of all outputs. The next call reuses the result.
func (g *Gauge) Read(inputs, outputs []float64) []Reading {
	v := g.evaluator.Eval(inputs, outputs)
	for k, law := range g.laws {
		r := Reading{Left: v[0], Right: v[1], Within: v[2], Residual: v[3]}
		terms := v[4:][:len(law.Terms)]
		r.Gradient = v[4+len(terms):][:len(law.Residual.Gradient)]
		v = v[4+len(terms)+len(r.Gradient):]
		if r.Excess = max(r.Residual-r.Within, 0); !law.Inequality {
			r.Excess += min(r.Residual+r.Within, 0)
		}
		for _, term := range terms {
			r.Size = max(r.Size, math.Abs(term))
		}
		if OneTerm(law) {
			for i, partial := range law.Residual.Gradient {
				if share := math.Abs(r.Gradient[i] * outputs[partial.Output]); Finite(share) {
					r.Size = max(r.Size, share)
				}
			}
		}
		g.readings[k] = r
	}
	return g.readings
}

// RMS gathers a root mean square, without overflow.
type RMS struct {
	largest, sum float64
	count        int
}

// Add takes in a value.
func (r *RMS) Add(v float64) {
	r.count++
	if v = math.Abs(v); v > r.largest {
		r.sum, r.largest = 1+r.sum*(r.largest/v)*(r.largest/v), v
	} else if v != 0 {
		r.sum += (v / r.largest) * (v / r.largest)
	}
}

// Value returns the root mean square so far, which is NaN for no values.
func (r *RMS) Value() float64 { return r.largest * math.Sqrt(r.sum/float64(r.count)) }

// LawError gathers the readings of a law, or of all members of an indexed law.
type LawError struct {
	excess, size RMS
	// Undefined counts readings that were not finite, which are otherwise left out.
	Undefined int
}

// Add takes in a reading.
func (e *LawError) Add(r *Reading) {
	if !Finite(r.Excess, r.Size) {
		e.Undefined++
		return
	}
	e.excess.Add(r.Excess)
	e.size.Add(r.Size)
}

// RMSE returns the root mean square of the excess, in SI.
func (e *LawError) RMSE() float64 { return e.excess.Value() }

// Relative returns RMSE over the root mean square of the size.
func (e *LawError) Relative() float64 { return Ratio(e.RMSE(), e.size.Value()) }
