package tape

import (
	"slices"

	"github.com/pclc/pclc/runtime/program"
)

// Assign puts a value in a slot.
type Assign struct {
	Slot  int
	Value program.Ref
}

// Source is what a tape computes. Package kernel's Spec explains it.
type Source struct {
	Graph  *program.Graph
	Slots  int
	Stores []Assign
	While  int
}

// Target says what a backend can run.
type Target struct {
	// Function appends the instructions for an elementary function. y is None if it has one operand.
	Function func(b *Builder, op program.Op, x, y Ref) Ref
	// Triples allows AddAdd and MulMul.
	Triples bool
}

var direct = [...]Op{
	program.Neg: Neg, program.Abs: Abs, program.Sqrt: Sqrt, program.Add: Add, program.Sub: Sub, program.Mul: Mul,
	program.Div: Div, program.Min: Min, program.Max: Max, program.Less: Less, program.LessEq: LessEq,
	program.Equal: Equal, program.And: And, program.Or: Or, program.Not: Not, program.Select: Select,
}

type lowering struct {
	Builder
	nodes  []program.Node
	target Target
	uses   []int32
	// lowered holds each node's instruction, and loads each slot's; or None.
	lowered, loads []Ref
}

// Lower returns the tape of s, in time linear in the size of the graph.
func Lower(s Source, target Target) Tape {
	nodes := s.Graph.Nodes
	l := lowering{
		Builder: Builder{tape: make(Tape, 0, len(nodes)+len(s.Stores)+4), constants: map[uint64]Ref{}},
		nodes:   nodes, target: target, uses: make([]int32, len(nodes)),
		lowered: nones(len(nodes)), loads: nones(s.Slots),
	}
	l.countUses(s.Stores)
	live := None
	if s.While >= 0 {
		live = l.Do(NotEqual, l.load(s.While), l.Const(0))
	}
	for i := range nodes {
		if l.uses[i] > 0 {
			l.lowered[i] = l.lower(&nodes[i])
		}
	}
	stored := make([]bool, s.Slots)
	for _, a := range slices.Backward(s.Stores) {
		if value := l.number(a.Value); !stored[a.Slot] && value != l.loads[a.Slot] {
			if l.tape[value].Op == Load {
				value = l.Do(Copy, value) // so that no store waits for another
			}
			l.With(Store, uint64(a.Slot), value, live)
		}
		stored[a.Slot] = true
	}
	return l.tape.reorder(l.tape.withStores(l.tape.schedule(l.tape.gather()), l.loads))
}

func (l *lowering) countUses(stores []Assign) {
	for _, a := range stores {
		l.uses[a.Value]++
	}
	for i := len(l.nodes) - 1; i >= 0; i-- {
		if refs, count := l.nodes[i].Operands(); l.uses[i] > 0 {
			for _, r := range refs[:count] {
				l.uses[r]++
			}
		}
	}
}

func (l *lowering) load(slot int) Ref {
	if l.loads[slot] == None {
		l.loads[slot] = l.With(Load, uint64(slot))
	}
	return l.loads[slot]
}

func (l *lowering) number(r program.Ref) Ref {
	if l.nodes[r].Op.IsTruth() {
		return l.Do(Keep, l.lowered[r], l.Const(1))
	}
	return l.lowered[r]
}

func (l *lowering) truth(r program.Ref) Ref {
	if l.nodes[r].Op.IsTruth() {
		return l.lowered[r]
	}
	return l.Do(NotEqual, l.lowered[r], l.Const(0))
}

func (l *lowering) lower(n *program.Node) Ref {
	switch n.Op {
	case program.Const:
		return l.Const(n.Value)
	case program.Input:
		return l.load(int(n.A))
	case program.Output, program.Param, program.Side:
		panic("kernel: the graph has a leaf that is no slot: " + n.Op.String())
	case program.Not:
		return l.Do(Not, l.truth(n.A))
	case program.And, program.Or:
		return l.Do(direct[n.Op], l.truth(n.A), l.truth(n.B))
	case program.Select:
		if n.C == program.Zero {
			return l.Do(Keep, l.truth(n.A), l.number(n.B))
		}
		return l.Do(Select, l.truth(n.A), l.number(n.B), l.number(n.C))
	case program.Add:
		return l.sum(n, MulAdd, MulAdd)
	case program.Mul:
		return l.triple(n, MulMul)
	case program.Sub:
		return l.sum(n, MulSub, NegMulAdd)
	default:
	}
	x, y := l.number(n.A), None
	if n.Op.Arity() == 2 {
		y = l.number(n.B)
	}
	if op := direct[n.Op]; op != Const {
		return l.Do(op, x, y)
	}
	return l.target.Function(&l.Builder, n.Op, x, y)
}

// absorbs reports whether r is an op that its user may take in. It must have no
// other user, which would see it rounded differently or compute it again.
func (l *lowering) absorbs(r program.Ref, op Op) bool {
	return l.uses[r] == 1 && l.tape[l.lowered[r]].Op == op && direct[l.nodes[r].Op] == op
}

// fuse returns op of the operands of inner, and of other.
func (l *lowering) fuse(op Op, inner, other program.Ref) Ref {
	args := l.tape[l.lowered[inner]].Args
	return l.Do(op, args[0], args[1], l.number(other))
}

func (l *lowering) sum(n *program.Node, productFirst, productSecond Op) Ref {
	switch {
	case l.absorbs(n.B, Mul):
		return l.fuse(productSecond, n.B, n.A)
	case l.absorbs(n.A, Mul):
		return l.fuse(productFirst, n.A, n.B)
	case n.Op == program.Add:
		return l.triple(n, AddAdd)
	}
	return l.Do(Sub, l.number(n.A), l.number(n.B))
}

func (l *lowering) triple(n *program.Node, fused Op) Ref {
	op := direct[n.Op]
	switch {
	case l.target.Triples && l.absorbs(n.B, op):
		return l.fuse(fused, n.B, n.A)
	case l.target.Triples && l.absorbs(n.A, op):
		return l.fuse(fused, n.A, n.B)
	}
	return l.Do(op, l.number(n.A), l.number(n.B))
}
