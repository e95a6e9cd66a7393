package audit

import (
	"fmt"
	"math"
	"strings"

	"github.com/pclc/pclc/runtime/internal/score"
	"github.com/pclc/pclc/runtime/program"
)

// Break is a law or a bound that the data break in most rows, by more than noise explains.
type Break struct {
	// Law is the law's name, and Label that of its worst member. For a bound they
	// are empty, and Output names what it limits.
	Law, Label, Output string
	// Text is the law, or the bound with a typical value.
	Text string
	// Factor is the median of the left side over the right, or NaN if that varies
	// too much to mean anything. Share is the median error over the largest term;
	// it is NaN if the law has no value on most rows.
	Factor, Share float64
	// Mends are changes to one column, each of which would make the law hold. The likeliest is first.
	Mends []Mend
}

// String describes the break and its likely cause.
func (b Break) String() string {
	if b.Law == "" {
		return fmt.Sprintf("the data break a bound of %s in most rows: %s", b.Output, b.Text)
	}
	how := fmt.Sprintf("its sides typically differ by %.3g%% of its largest term", 100*b.Share)
	if math.IsNaN(b.Share) {
		how = "it has no value on most rows, as when it takes the logarithm of a negative number"
	} else if !math.IsNaN(b.Factor) {
		how = fmt.Sprintf("its left side is %.4g times its right", b.Factor)
	}
	lines := []string{fmt.Sprintf("the data break law %s (%s): %s", b.Label, b.Text, how)}
	for k, m := range b.Mends {
		lines = append(lines, [...]string{"  it would hold with ", "  or with "}[min(k, 1)]+m.String())
	}
	return strings.Join(lines, "\n")
}

const (
	// A typical error under tolerated is never a break, and one over gross always is.
	tolerated, gross = 0.003, 0.5
	// mostExplained bounds the breaks for which a cause is sought.
	mostExplained = 8
)

// evidence holds a law's readings on the sample.
type evidence struct {
	shares, factors []float64
	undefined       int
}

// typical returns the median size of the error, as a share of the largest term.
func (e *evidence) typical() float64 {
	sizes := make([]float64, len(e.shares))
	for i, share := range e.shares {
		sizes[i] = math.Abs(share)
	}
	return median(sizes)
}

// biased reports whether the errors lean one way, by more than their own scatter
// and more than chance would have it. Noise of any size does not.
func (e *evidence) biased() bool {
	centre, scatter := math.Abs(median(e.shares)), quantile(e.shares, 0.75)-quantile(e.shares, 0.25)
	n := float64(len(e.shares))
	if n < 5 {
		return centre > 0.1 && centre > 5*scatter
	}
	return centre > tolerated && centre > scatter*(0.5+10/n+3/math.Sqrt(n))
}

func (e *evidence) factor() float64 {
	centre := median(e.factors)
	if 2*len(e.factors) > len(e.shares) && quantile(e.factors, 0.75)-quantile(e.factors, 0.25) < 0.5*min(math.Abs(centre), math.Abs(centre-1)) {
		return centre
	}
	return math.NaN()
}

func (a *auditor) gather() []evidence {
	all, gauge := make([]evidence, len(a.laws)), score.NewGauge(a.prog, a.params, a.laws)
	for _, i := range a.sample {
		inputs, outputs := a.row(i)
		for k, r := range gauge.Read(inputs, outputs) {
			switch e := &all[k]; {
			case score.Finite(r.Relative()) && r.Size > 0:
				e.shares = append(e.shares, r.Relative())
				if factor := r.Left / r.Right; score.Finite(factor) && factor != 0 {
					e.factors = append(e.factors, factor)
				}
			case math.IsNaN(r.Excess) && score.Finite(outputs...):
				e.undefined++
			}
		}
	}
	return all
}

func (a *auditor) brokenLaws() []Break {
	all := a.gather()
	var breaks []Break
	sought := 0
	for k, number := range a.laws {
		law, e := &a.prog.Laws[number], &all[k]
		b := Break{Law: law.Name, Label: law.Label, Text: law.Text, Factor: e.factor(), Share: e.typical()}
		if 2*e.undefined > len(a.sample) {
			b.Share = math.NaN()
		} else if !(b.Share > tolerated) || a.hasNoScale(law, e) {
			continue
		}
		last := len(breaks) - 1
		again := last >= 0 && breaks[last].Law == law.Name
		if again && (len(breaks[last].Mends) > 0 || sought >= mostExplained || b.Share <= breaks[last].Share) {
			continue
		}
		if !law.Inequality && sought < mostExplained {
			sought++
			b.Mends = a.mends(k)
		}
		// A column in the wrong unit need not bias a law whose terms change sign, but it does explain it.
		const enoughToExplain = 10
		switch broken := !(b.Share < gross) || e.biased() || len(b.Mends) > 0 && len(e.shares) >= enoughToExplain; {
		case broken && again:
			breaks[last] = b
		case broken:
			breaks = append(breaks, b)
		}
	}
	return breaks
}

// hasNoScale reports whether a law says that one output is zero, or the like,
// while the data hold only rounding there. The error is then as large as the only term.
func (a *auditor) hasNoScale(law *program.Law, e *evidence) bool {
	if !score.OneTerm(law) || len(law.Residual.Gradient) != 1 {
		return false
	}
	const rounding = 1e-6
	var sizes []float64
	for _, i := range a.sample {
		_, outputs := a.row(i)
		sizes = append(sizes, math.Abs(outputs[law.Residual.Gradient[0].Output]))
	}
	return !e.biased() || median(sizes) < rounding
}

// brokenBounds finds outputs that are well outside a bound in most rows.
func (a *auditor) brokenBounds() []Break {
	predicted := a.prog.Outputs[:a.prog.Predicted()]
	var roots []program.Ref
	var owners []int
	var signs []float64
	for j, v := range predicted {
		for side, bound := range []program.Ref{v.Lower, v.Upper} {
			if bound != program.None {
				roots, owners, signs = append(roots, bound), append(owners, j), append(signs, float64(2*side-1))
			}
		}
	}
	evaluator, scales := a.prog.NewEvaluator(a.params, roots...), a.scales()
	values, limits := make([][]float64, len(roots)), make([][]float64, len(roots))
	for _, i := range a.sample {
		inputs, outputs := a.row(i)
		for k, limit := range evaluator.Eval(inputs, outputs) {
			const negligible = 1e-9
			s, v := scales[owners[k]], outputs[owners[k]]
			if signs[k]*(v-limit) > max(tolerated*s.Size, negligible*s.Reach) {
				values[k], limits[k] = append(values[k], v), append(limits[k], limit)
			}
		}
	}
	var breaks []Break
	for k, j := range owners {
		// Noise about a value that sits on its bound breaks it in half the rows.
		if n := float64(len(a.sample)); float64(len(values[k])) >= min(n, n/2+2*math.Sqrt(n)) {
			text := fmt.Sprintf("a typical value is %.4g, where the %s is %.4g", median(values[k]), map[float64]string{-1: "least", 1: "most"}[signs[k]], median(limits[k]))
			breaks = append(breaks, Break{Output: predicted[j].Name, Text: text, Factor: math.NaN(), Share: math.NaN()})
		}
	}
	return breaks
}

func (a *auditor) scales() score.Scales {
	var inputs, truth []float64
	for _, i := range a.sample {
		x, y := a.row(i)
		inputs, truth = append(inputs, x...), append(truth, y[:a.prog.Predicted()]...)
	}
	return score.NewScales(a.prog, a.params, inputs, truth)
}
