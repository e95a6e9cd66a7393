package net

import (
	"gonum.org/v1/gonum/floats"

	"github.com/pclc/pclc/runtime/internal/simd"
	"github.com/pclc/pclc/runtime/kernel"
	"github.com/pclc/pclc/runtime/program"
)

// lawLoss computes the laws' part of the loss, and its gradient by the predicted features.
type lawLoss struct {
	system *lawSystem
	// share is the sum of the laws' weights.
	share    float64
	unknowns *unknownSolver
	// facts has, for each row of the batch, its inputs and then its true unknowns.
	facts []float64

	// kernel turns a row's inputs and outputs into its loss and half of that's
	// derivatives by the predicted outputs. rows holds either, width apart.
	kernel       *kernel.Kernel
	block        *kernel.Block
	width        int
	rows, slopes []float64
}

func newLawLoss(p *Physics, train Data, capacity int) *lawLoss {
	s, in, known := newLawSystem(p, train), len(p.Program.Inputs), p.Program.Predicted()
	l := &lawLoss{system: s, share: min(floats.Sum(p.Weights), 1), unknowns: newUnknownSolver(s), width: in + len(p.Program.Outputs)}
	g := program.NewGraph()
	c := s.copyInto(g, func(op program.Op, number int) program.Ref {
		if op == program.Output {
			number += in
		}
		return g.Leaf(program.Input, number)
	})
	stores := make([]kernel.Store, 1+known)
	for slot := range stores {
		stores[slot] = kernel.Store{Slot: slot, Value: program.Zero}
	}
	add := func(slot int, term program.Ref) { stores[slot].Value = g.Add(stores[slot].Value, term) }
	for j, share := range s.shares {
		value, partials := s.breach(g, c, j)
		weighted := g.Mul(g.Const(share), value)
		add(0, g.Mul(weighted, value))
		for _, p := range partials {
			if p.Output < known {
				add(1+p.Output, g.Mul(weighted, p.Value))
			}
		}
	}
	l.kernel = kernel.Compile(kernel.Spec{Graph: g, Slots: l.width, Stores: stores, While: -1}, kernel.Auto)
	l.block = kernel.NewBlock(l.width, kernel.Auto)
	l.facts = make([]float64, capacity*(l.width-known))
	l.rows, l.slopes = make([]float64, l.block.Cap()*l.width), make([]float64, l.block.Cap()*known)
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

// compute returns the mean over rows of the laws' loss, and adds its share of the gradient
// to grad. A prediction outside a law's domain is left to the data's part of the loss.
func (l *lawLoss) compute(rows int, predicted, grad []float32) float64 {
	known := len(l.system.Features)
	stride, factor, sum := simd.Pad(known), 2*l.share/float64(rows), 0.0
	for first := 0; first < rows; first += l.block.Cap() {
		l.block.SetRows(min(l.block.Cap(), rows-first))
		for i := range l.block.Rows() {
			l.unscale(i, l.facts[(first+i)*(l.width-known):][:l.width-known], predicted[(first+i)*stride:])
		}
		l.block.Load(0, l.width, l.rows, l.width)
		l.kernel.Run(l.block)
		l.block.Store(0, 1+known, l.rows, l.width)
		for i := range l.block.Rows() {
			if row := l.rows[i*l.width:][:1+known]; floats.Sum(row)*0 == 0 {
				sum += row[0]
				for j, slope := range l.slopes[i*known:][:known] {
					grad[(first+i)*stride+j] += float32(factor * slope * row[1+j])
				}
			}
		}
	}
	return sum / float64(rows)
}

// unscale fills row i with its inputs, its predictions in declared units, and the unknowns that suit these.
func (l *lawLoss) unscale(i int, facts []float64, predicted []float32) {
	in, known := len(l.system.Program.Inputs), len(l.system.Features)
	row := l.rows[i*l.width:][:l.width]
	copy(row[:in], facts)
	for j := range known {
		row[in+j], l.slopes[i*known+j] = l.system.Features[j].Invert(float64(predicted[j]), facts)
	}
	if l.unknowns != nil {
		copy(row[in+known:], facts[in:])
		l.unknowns.solve(facts, row[in:], 20)
	}
}
