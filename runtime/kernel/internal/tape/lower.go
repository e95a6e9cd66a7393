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

// Functions appends the instructions for an elementary function. y is None if it has one operand.
type Functions func(b *Builder, op program.Op, x, y Ref) Ref

var direct = [...]Op{
	program.Neg: Neg, program.Abs: Abs, program.Sqrt: Sqrt, program.Add: Add, program.Sub: Sub, program.Mul: Mul,
	program.Div: Div, program.Min: Min, program.Max: Max, program.Less: Less, program.LessEq: LessEq,
	program.Equal: Equal, program.And: And, program.Or: Or, program.Not: Not, program.Select: Select,
}

type lowering struct {
	Builder
	nodes     []program.Node
	functions Functions
	uses      []int32
	// lowered holds each node's instruction, and loads each slot's; or None.
	lowered, loads []Ref
}

// Lower returns the tape of s, in time linear in the size of the graph.
func Lower(s Source, functions Functions) Tape {
	nodes := s.Graph.Nodes
	l := lowering{
		Builder: Builder{tape: make(Tape, 0, len(nodes)+len(s.Stores)+4), constants: map[uint64]Ref{}},
		nodes:   nodes, functions: functions, uses: make([]int32, len(nodes)),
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
	return l.tape.tidy(l.loads)
}

func nones(n int) []Ref { return slices.Repeat([]Ref{None}, n) }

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
	return l.functions(&l.Builder, n.Op, x, y)
}

// sum fuses a product that nothing else uses, so that no two users see it rounded differently.
func (l *lowering) sum(n *program.Node, productFirst, productSecond Op) Ref {
	a, b := l.number(n.A), l.number(n.B)
	switch {
	case l.nodes[n.B].Op == program.Mul && l.uses[n.B] == 1:
		return l.Do(productSecond, l.tape[b].Args[0], l.tape[b].Args[1], a)
	case l.nodes[n.A].Op == program.Mul && l.uses[n.A] == 1:
		return l.Do(productFirst, l.tape[a].Args[0], l.tape[a].Args[1], b)
	}
	return l.Do(direct[n.Op], a, b)
}

// tidy drops what no store needs, and moves each store up to just after its
// operands and the last use of its slot's old value.
func (t Tape) tidy(loads []Ref) Tape {
	last := make([]Ref, len(t))
	// The stores that follow instruction i are first[i], next[first[i]], and so on.
	first, next := nones(len(t)), make([]Ref, len(t))
	for i := len(t) - 1; i >= 0; i-- {
		if t[i].Op == Store || last[i] != 0 {
			for _, r := range t[i].Operands() {
				last[r] = max(last[r], Ref(i))
			}
		}
	}
	for i := range t {
		if in := &t[i]; in.Op == Store {
			after := max(in.Args[0], in.Args[1])
			if old := loads[in.Imm]; old != None {
				after = max(after, last[old])
			}
			first[after], next[i] = Ref(i), first[after]
		}
	}
	order := make([]Ref, 0, len(t))
	for i := range t {
		if last[i] != 0 {
			order = append(order, Ref(i))
		}
		for s := first[i]; s != None; s = next[s] {
			order = append(order, s)
		}
	}
	return t.Reorder(order)
}

// Reorder returns a tape of the given instructions.
func (t Tape) Reorder(order []Ref) Tape {
	moved, to := make([]Ref, len(t)), make(Tape, len(order))
	for i, r := range order {
		moved[r], to[i] = Ref(i), t[r]
		for k, operand := range t[r].Operands() {
			to[i].Args[k] = moved[operand]
		}
	}
	return to
}
