package net

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/program"
)

// Physics puts laws in the loss, which becomes (1-Σλ)·MSE(data) + Σ λⱼ·MSE(law j).
//
// A law's error is how far it is broken beyond its tolerance, over half the range
// of its largest term in the training data. Unknowns take, in each row, the values
// that make the laws' part of the loss least.
type Physics struct {
	Program *program.Program
	// Params has a value for each of the program's, or is nil for their defaults.
	Params []float64
	// Weights has λ for each of Program.Laws. They add up to at most 1.
	Weights []float64
	// Features says how each predicted output is scaled.
	Features []model.Feature
}

func (p *Physics) check(d Data) error {
	prog := p.Program
	_, out := d.widths()
	switch {
	case len(p.Weights) != len(prog.Laws):
		return fmt.Errorf("there are %d physics weights for %d laws", len(p.Weights), len(prog.Laws))
	case slices.ContainsFunc(p.Weights, func(w float64) bool { return !(w >= 0) }):
		return errors.New("a physics weight cannot be negative")
	case floats.Sum(p.Weights) > 1+1e-9:
		return fmt.Errorf("the physics weights add up to %g, which is more than 1", floats.Sum(p.Weights))
	case out != prog.Predicted() || len(p.Features) != out || p.Params != nil && len(p.Params) != len(prog.Params):
		return fmt.Errorf("the features and params do not match those of %s", prog.Name)
	case len(d.Inputs) != d.Rows*len(prog.Inputs) || len(d.Outputs) != len(d.Y):
		return errors.New("a physics loss needs the rows in declared units too")
	}
	return nil
}

// lawSystem is a Physics with its choices made.
type lawSystem struct {
	*Physics
	params []float64
	// laws are those in the loss. shares add up to 1, and scales divide residuals.
	laws           []*program.Law
	shares, scales []float64
}

func newLawSystem(p *Physics, train Data) *lawSystem {
	s := &lawSystem{Physics: p, params: p.Params}
	if s.params == nil {
		s.params, _ = p.Program.ParamValues(nil) // the defaults cannot fail
	}
	total := floats.Sum(p.Weights)
	for i, w := range p.Weights {
		if share := w / total; share > 0 {
			s.laws, s.shares = append(s.laws, &p.Program.Laws[i]), append(s.shares, share)
		} else if total == 0 {
			s.laws, s.shares = append(s.laws, &p.Program.Laws[i]), append(s.shares, 1/float64(len(p.Weights)))
		}
	}
	// Scales depend on the unknowns, whose solution needs scales: so first take those at the guesses.
	outputs := s.guesses(train)
	s.measure(train, outputs)
	if solver := newUnknownSolver(s); solver != nil {
		solver.solveAll(train, outputs)
		s.measure(train, outputs)
	}
	return s
}

// guesses returns d's rows of outputs, each followed by the guesses for its unknowns.
func (s *lawSystem) guesses(d Data) []float64 {
	prog, in, known := s.Program, len(s.Program.Inputs), s.Program.Predicted()
	var refs []program.Ref
	for _, v := range prog.Outputs[known:] {
		refs = append(refs, v.Guess)
	}
	if refs == nil {
		return d.Outputs
	}
	guess, outputs := prog.NewEvaluator(s.params, refs...), make([]float64, 0, d.Rows*len(prog.Outputs))
	for i := range d.Rows {
		row := d.Outputs[i*known:][:known]
		outputs = append(append(outputs, row...), guess.Eval(d.Inputs[i*in:], row)...)
	}
	return outputs
}

// extent sums up the finite values that a term takes.
type extent struct{ low, high, size float64 }

// measure sets each law's scale to half the range of its largest term that varies.
// If none does, the size of the largest serves.
func (s *lawSystem) measure(d Data, outputs []float64) {
	var terms []program.Ref
	for _, law := range s.laws {
		terms = append(terms, law.Terms...)
	}
	eval := s.Program.NewEvaluator(s.params, terms...)
	extents := slices.Repeat([]extent{{low: math.Inf(1), high: math.Inf(-1)}}, len(terms))
	for i := range d.Rows {
		for k, v := range eval.Eval(d.Inputs[i*len(s.Program.Inputs):], outputs[i*len(s.Program.Outputs):]) {
			if e := &extents[k]; v*0 == 0 {
				e.low, e.high, e.size = min(e.low, v), max(e.high, v), e.size+math.Abs(v)/float64(d.Rows)
			}
		}
	}
	s.scales = s.scales[:0]
	for _, law := range s.laws {
		own := extents[:len(law.Terms)]
		extents = extents[len(own):]
		largest, varying := 0.0, extent{}
		for _, e := range own {
			largest = max(largest, e.size)
		}
		for _, e := range own {
			// float32 predictions cannot resolve a smaller range.
			if e.high-e.low > 1e-5*largest && e.size > varying.size {
				varying = e
			}
		}
		s.scales = append(s.scales, cmp.Or(varying.high/2-varying.low/2, largest, 1))
	}
}

// copyInto returns a Copier of the laws into g, with the params as constants.
func (s *lawSystem) copyInto(g *program.Graph, leaf func(program.Op, int) program.Ref) *program.Copier {
	return s.Program.CopyInto(g, func(op program.Op, number int) program.Ref {
		if op == program.Param {
			return g.Const(s.params[number])
		}
		return leaf(op, number)
	})
}

// breach returns in g how far law j is broken, over its scale and with its sign,
// and that value's derivatives by the outputs.
func (s *lawSystem) breach(g *program.Graph, c *program.Copier, j int) (program.Ref, []program.Partial) {
	law, perScale := s.laws[j], g.Const(1/s.scales[j])
	value, within, slope := c.Copy(law.Residual.Value), c.Copy(law.Within), perScale
	if law.Inequality || within != program.Zero {
		allowed := g.Apply(program.Min, value, within)
		if !law.Inequality {
			allowed = g.Apply(program.Max, allowed, g.Neg(within))
		}
		value = g.Sub(value, allowed)
		slope = g.Select(g.Apply(program.Equal, value, program.Zero), program.Zero, perScale)
	}
	var partials []program.Partial
	for _, p := range law.Residual.Gradient {
		partials = append(partials, program.Partial{Output: p.Output, Value: g.Mul(slope, c.Copy(p.Value))})
	}
	return g.Mul(perScale, value), partials
}
