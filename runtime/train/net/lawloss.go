package net

import (
	"gonum.org/v1/gonum/floats"

	"github.com/pclc/pclc/runtime/internal/simd"
	"github.com/pclc/pclc/runtime/program"
)

// lawLoss computes the laws' part of the loss, and its gradient by the predicted features.
type lawLoss struct {
	system *lawSystem
	// share is the sum of the laws' weights.
	share    float64
	unknowns *unknownSolver
	eval     *program.Evaluator
	// facts has, for each row of the batch, its inputs and then its true unknowns.
	facts           []float64
	outputs, slopes []float64
}

func newLawLoss(p *Physics, train Data, capacity int) *lawLoss {
	s, prog := newLawSystem(p, train), p.Program
	l := &lawLoss{system: s, share: min(floats.Sum(p.Weights), 1), unknowns: newUnknownSolver(s)}
	l.outputs, l.slopes = make([]float64, len(prog.Outputs)), make([]float64, prog.Predicted())
	l.facts = make([]float64, capacity*(len(prog.Inputs)+len(prog.Outputs)-prog.Predicted()))
	g := program.NewGraph()
	c := prog.CopyInto(g, func(op program.Op, number int) program.Ref {
		if op == program.Param {
			return g.Const(s.params[number])
		}
		return g.Leaf(op, number)
	})
	roots := make([]program.Ref, 1+len(prog.Outputs))
	for i := range roots {
		roots[i] = program.Zero
	}
	for j, share := range s.shares {
		value, partials := s.breach(g, c, j)
		weighted := g.Mul(g.Const(share), value)
		roots[0] = g.Add(roots[0], g.Mul(weighted, value))
		for _, p := range partials {
			roots[1+p.Output] = g.Add(roots[1+p.Output], g.Mul(weighted, p.Value))
		}
	}
	l.eval = g.NewEvaluator(roots...)
	return l
}

func (l *lawLoss) factsOf(d Data) []float64 {
	prog, outputs := l.system.Program, l.system.guesses(d)
	if l.unknowns != nil {
		l.unknowns.solveAll(d, outputs)
	}
	var facts []float64
	for i := range d.Rows {
		facts = append(facts, d.Inputs[i*len(prog.Inputs):][:len(prog.Inputs)]...)
		facts = append(facts, outputs[i*len(prog.Outputs):][prog.Predicted():len(prog.Outputs)]...)
	}
	return facts
}

// compute returns the mean over rows of the laws' loss, and adds its share of the gradient to grad.
func (l *lawLoss) compute(rows int, predicted, grad []float32) float64 {
	in, known := len(l.system.Program.Inputs), len(l.slopes)
	width, stride, sum := in+len(l.outputs)-known, simd.Pad(known), 0.0
	for i := range rows {
		facts := l.facts[i*width:][:width]
		for j := range known {
			l.outputs[j], l.slopes[j] = l.system.Features[j].Invert(float64(predicted[i*stride+j]), facts)
		}
		if copy(l.outputs[known:], facts[in:]) > 0 {
			l.unknowns.solve(facts, l.outputs, 20)
		}
		values := l.eval.Eval(facts, l.outputs)
		if floats.Sum(values)*0 != 0 {
			continue
		}
		sum += values[0]
		for j, slope := range l.slopes {
			grad[i*stride+j] += float32(2 * l.share / float64(rows) * slope * values[1+j])
		}
	}
	return sum / float64(rows)
}
