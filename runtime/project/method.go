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
	measure              func() *kernel.Kernel
	blindSteps, maxSteps int
}

func compile(m *step.Method, backend kernel.Backend) *method {
	if m == nil {
		return nil
	}
	slots, measure := m.Slots, m.Measure
	build := func(s step.Stage, while int) *kernel.Kernel {
		spec := kernel.Spec{Graph: s.Graph, Slots: slots, While: while, Stores: make([]kernel.Store, len(s.Assigns))}
		for i, a := range s.Assigns {
			spec.Stores[i] = kernel.Store(a)
		}
		return kernel.Compile(spec, backend)
	}
	compiled := &method{
		Layout: m.Layout, start: build(m.Start, -1), step: build(m.Step, m.Live), blindSteps: m.BlindSteps, maxSteps: m.MaxSteps,
		measure: sync.OnceValue(func() *kernel.Kernel { return build(measure, -1) }),
	}
	if m.BlindSteps > 0 {
		compiled.blind = build(m.Blind, -1)
	}
	return compiled
}

// run takes the rows of a loaded block to their verdicts.
func (m *method) run(b *kernel.Block, measure bool) {
	m.start.Run(b)
	for range m.blindSteps {
		m.blind.Run(b)
	}
	for range m.maxSteps {
		if !m.step.Run(b) {
			break
		}
	}
	if measure {
		m.measure().Run(b)
	}
}
