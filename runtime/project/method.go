package project

import (
	"sync"

	"github.com/pclc/pclc/runtime/kernel"
	"github.com/pclc/pclc/runtime/step"
)

// method is a step.Method as machine code.
type method struct {
	step.Layout
	start, blind, step   *kernel.Kernel
	displace, measure    func() *kernel.Kernel
	blindSteps, maxSteps int
	outputs              int
}

func compile(m *step.Method, outputs int, backend kernel.Backend) *method {
	if m == nil {
		return nil
	}
	slots := m.Slots
	build := func(s step.Stage, while int) *kernel.Kernel {
		spec := kernel.Spec{Graph: s.Graph, Slots: slots, While: while, Stores: make([]kernel.Store, len(s.Assigns))}
		for i, a := range s.Assigns {
			spec.Stores[i] = kernel.Store(a)
		}
		return kernel.Compile(spec, backend)
	}
	later := func(s step.Stage) func() *kernel.Kernel {
		return sync.OnceValue(func() *kernel.Kernel { return build(s, -1) })
	}
	compiled := &method{
		Layout: m.Layout, outputs: outputs, start: build(m.Start, -1), step: build(m.Step, m.Live), blindSteps: m.BlindSteps, maxSteps: m.MaxSteps,
		measure: later(m.Measure),
	}
	if len(m.Displace.Assigns) > 0 {
		compiled.displace = later(m.Displace)
	}
	if m.BlindSteps > 0 {
		compiled.blind = build(m.Blind, -1)
	}
	return compiled
}

// begin puts rows in a block, ready to iterate.
func (m *method) begin(b *kernel.Block, rows int, inputs, predicted []float64) {
	nIn, nOut := m.Predicted-m.Inputs, m.outputs
	b.SetRows(rows)
	b.Load(m.Inputs, nIn, inputs, nIn)
	b.Load(m.Predicted, nOut, predicted, nOut)
	m.start.Run(b)
}

// iterate takes the rows of a block to their verdicts.
func (m *method) iterate(b *kernel.Block) {
	for range m.blindSteps {
		m.blind.Run(b)
	}
	for range m.maxSteps {
		if !m.step.Run(b) {
			break
		}
	}
}
