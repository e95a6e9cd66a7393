package step

import "github.com/pclc/pclc/runtime/program"

// stages is a method whose assignments are all in the builder's graph.
type stages struct {
	start, displace, blind, step []Assign
	blindSteps, maxSteps         int
}

// assemble gives each stage a graph of its own. What blind and step would
// compute alike on every pass is moved to start, and kept in new slots.
func (b *builder) assemble(s stages) *Method {
	h := hoister{builder: b, slots: map[ref]int{}, start: s.start}
	measure := b.measure()
	changing := map[ref]bool{}
	for _, assigns := range [][]Assign{s.blind, s.step} {
		for _, a := range assigns {
			changing[ref(a.Slot)] = true
		}
	}
	h.varies = make([]bool, len(b.Nodes))
	for i, n := range b.Nodes {
		refs, count := n.Operands()
		h.varies[i] = n.Op == program.Input && changing[n.A]
		for _, r := range refs[:count] {
			h.varies[i] = h.varies[i] || h.varies[r]
		}
	}
	m := &Method{BlindSteps: s.blindSteps, MaxSteps: s.maxSteps, Blind: h.stage(s.blind, true), Step: h.stage(s.step, true)}
	m.Start, m.Displace, m.Measure, m.Layout = h.stage(h.start, false), h.stage(s.displace, false), h.stage(measure, false), b.layout
	return m
}

type hoister struct {
	*builder
	varies []bool
	slots  map[ref]int
	start  []Assign
}

func (h *hoister) stage(assigns []Assign, hoist bool) Stage {
	to := graph{program.NewGraph()}
	copies := make([]ref, len(h.Nodes)) // ref+1
	var visit func(r ref) ref
	rewrite := func(r ref) ref {
		n := h.Nodes[r]
		refs, count := n.Operands()
		switch {
		case count == 0 || hoist && !h.varies[r] && !n.Op.IsTruth() && n.Op != program.Neg:
			return h.fetch(to, r)
		case hoist && n.Op == program.Div && !h.varies[n.B]:
			return to.Mul(visit(n.A), h.fetch(to, h.Div(one, n.B)))
		}
		for i, operand := range refs[:count] {
			refs[i] = visit(operand)
		}
		return to.Apply(n.Op, refs[:count]...)
	}
	visit = func(r ref) ref {
		if copies[r] == 0 {
			copies[r] = rewrite(r) + 1
		}
		return copies[r] - 1
	}
	stage := Stage{Graph: to.Graph}
	for _, a := range assigns {
		stage.Assigns = append(stage.Assigns, Assign{a.Slot, visit(a.Value)})
	}
	return stage
}

// fetch returns a leaf of to that holds r, which start must be able to compute.
func (h *hoister) fetch(to graph, r ref) ref {
	switch n := h.Nodes[r]; n.Op {
	case program.Const:
		return to.Const(n.Value)
	case program.Input:
		return to.slot(int(n.A))
	default:
	}
	slot, ok := h.slots[r]
	if !ok {
		slot = h.reserve(1)
		h.slots[r], h.start = slot, append(h.start, Assign{slot, r})
	}
	return to.slot(slot)
}
