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

// gather orders the instructions that the stores need so that values die young:
// one that is the last to need some value runs as soon as its operands are there.
func (t Tape) gather() []Ref {
	needed, order := make([]bool, len(t)), make([]Ref, 0, len(t))
	// left counts the uses of a value that are still to come, and missing an instruction's operands.
	left, missing := make([]int32, len(t)), make([]int8, len(t))
	// Use 3i+k is operand k of instruction i. A value's are first[r], next[first[r]], and so on.
	first, next := nones(len(t)), make([]Ref, 3*len(t))
	for i := len(t) - 1; i >= 0; i-- {
		if !needed[i] && t[i].Op != Store {
			continue
		}
		for k, r := range t[i].Operands() {
			if needed[r] = true; t[i].Op != Store && !t[r].Op.IsLeaf() && slices.Index(t[i].Args[:], r) == k {
				first[r], next[3*i+k] = Ref(3*i+k), first[r]
				left[r]++
				missing[i]++
			}
		}
	}
	for i := range t {
		if needed[i] && t[i].Op.IsLeaf() {
			order, needed[i] = append(order, Ref(i)), false
		}
	}
	var urgent []Ref
	lastUse := func(r Ref) bool { return left[r] == 1 }
	offerUsers := func(r Ref) {
		for use := first[r]; use != None; use = next[use] {
			if i := use / 3; needed[i] && missing[i] == 0 && slices.ContainsFunc(t[i].Operands(), lastUse) {
				urgent = append(urgent, i)
			}
		}
	}
	for oldest := range t {
		for urgent = append(urgent, Ref(oldest)); len(urgent) > 0; {
			i := urgent[len(urgent)-1]
			if urgent = urgent[:len(urgent)-1]; !needed[i] {
				continue
			}
			order, needed[i] = append(order, i), false
			for k, r := range t[i].Operands() {
				if slices.Index(t[i].Args[:], r) == k {
					if left[r]--; left[r] == 1 {
						offerUsers(r)
					}
				}
			}
			for use := first[i]; use != None; use = next[use] {
				missing[use/3]--
			}
			offerUsers(i)
		}
	}
	return order
}

// schedule reorders instructions as a processor would start them that looks
// window instructions ahead. Chains of dependent ones come out woven together,
// and the window bounds how many more values are alive at once.
func (t Tape) schedule(order []Ref) []Ref {
	start, recent := make([]int32, len(t)), [window]int32{}
	var now, end int32
	for at, i := range order {
		now = max(now, recent[at%window])
		start[i] = now
		for _, r := range t[i].Operands() {
			start[i] = max(start[i], start[r]+t[r].Op.latency())
		}
		recent[at%window], end = start[i], max(end, start[i])
	}
	// A counting sort by start.
	places, sorted := make([]int32, end+2), make([]Ref, len(order))
	for _, i := range order {
		places[start[i]+1]++
	}
	for cycle := range end + 1 {
		places[cycle+1] += places[cycle]
	}
	for _, i := range order {
		sorted[places[start[i]]] = i
		places[start[i]]++
	}
	return sorted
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
