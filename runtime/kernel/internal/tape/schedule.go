package tape

import "slices"

const window = 16

// latency is roughly the cycles until an operation's result is ready.
func (op Op) latency() int32 {
	switch op {
	case Const, Load:
		return 0
	case Div, Sqrt:
		return 14
	case Mul, MulAdd, MulSub, NegMulAdd:
		return 4
	default:
		return 2
	}
}

// schedule orders the needed instructions as a processor would start them that
// looks window instructions ahead. Chains of dependent ones come out woven
// together, and the window bounds how many more values are alive at once.
func (t Tape) schedule() []Ref {
	needed := make([]bool, len(t))
	for i := len(t) - 1; i >= 0; i-- {
		if needed[i] || t[i].Op == Store {
			for _, r := range t[i].Operands() {
				needed[r] = true
			}
		}
	}
	start, recent := make([]int32, len(t)), [window]int32{}
	var now, end int32
	for i, seen := 0, 0; i < len(t); i++ {
		if !needed[i] || t[i].Op.IsLeaf() {
			continue
		}
		now = max(now, recent[seen%window])
		start[i] = now
		for _, r := range t[i].Operands() {
			start[i] = max(start[i], start[r]+t[r].Op.latency())
		}
		recent[seen%window], end = start[i], max(end, start[i])
		seen++
	}
	// A counting sort by start.
	places := make([]int32, end+2)
	for i := range t {
		if needed[i] {
			places[start[i]+1]++
		}
	}
	for cycle := range end + 1 {
		places[cycle+1] += places[cycle]
	}
	order := make([]Ref, places[end+1])
	for i := range t {
		if needed[i] {
			order[places[start[i]]] = Ref(i)
			places[start[i]]++
		}
	}
	return order
}

// withStores adds the stores to an order, each just after its operands and the
// last use of its slot's old value. loads holds each slot's Load, or None.
func (t Tape) withStores(order, loads []Ref) []Ref {
	place, lastUse := make([]int, len(t)), make([]int, len(t))
	for at, i := range order {
		place[i] = at
		for _, r := range t[i].Operands() {
			lastUse[r] = at
		}
	}
	// The stores that follow order[at] are first[at], next[first[at]], and so on.
	first, next := nones(len(order)), make([]Ref, len(t))
	for i := range t {
		if t[i].Op != Store {
			continue
		}
		at := 0
		for _, r := range t[i].Operands() {
			at = max(at, place[r])
		}
		if old := loads[t[i].Imm]; old != None {
			at = max(at, lastUse[old])
		}
		first[at], next[i] = Ref(i), first[at]
	}
	all := make([]Ref, 0, len(t))
	for at, i := range order {
		all = append(all, i)
		for s := first[at]; s != None; s = next[s] {
			all = append(all, s)
		}
	}
	return all
}

func (t Tape) reorder(order []Ref) Tape {
	moved, to := make([]Ref, len(t)), make(Tape, len(order))
	for i, r := range order {
		moved[r], to[i] = Ref(i), t[r]
		for k, operand := range t[r].Operands() {
			to[i].Args[k] = moved[operand]
		}
	}
	return to
}

func nones(n int) []Ref { return slices.Repeat([]Ref{None}, n) }
