package compiler

import (
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/program/symbolic"
)

type ref = program.Ref

const zero = program.Zero

// lowering rewrites expressions as smooth pieces: each abs, min, max and
// comparison that depends on outputs becomes a choice by the side of a switch.
type lowering struct {
	*symbolic.Algebra
	lowered  []ref // by node; ref+1
	switches []corner
	numbers  map[corner]int
	// literal keeps forms that a reader would recognise, even where they round badly.
	literal bool
}

// corner is a switch before its gap is differentiated.
type corner struct {
	gap    ref
	strict bool
}

func newLowering(a *symbolic.Algebra, literal bool) *lowering {
	return &lowering{Algebra: a, literal: literal, lowered: make([]ref, len(a.Nodes)), numbers: map[corner]int{}}
}

func (l *lowering) lower(r ref) ref {
	if !l.Varies(r) || l.Nodes[r].Op == program.Output {
		return r
	}
	if l.lowered[r] == 0 {
		l.lowered[r] = l.lowerNode(l.Nodes[r]) + 1
	}
	return l.lowered[r] - 1
}

// lowerNode first removes the square roots that would make a slope 0/0 at the origin for no reason.
func (l *lowering) lowerNode(n program.Node) ref {
	const depth = 8 // of a balanced sum
	switch inner := l.Nodes[n.A]; {
	case n.Op == program.Sqrt && isSquare(inner):
		return l.rewrite(program.Abs, l.lower(inner.A), zero, zero)
	case isSquare(n) && inner.Op == program.Sqrt && l.isSumOfSquares(inner.A, depth):
		return l.lower(inner.A)
	case l.literal:
	case n.Op == program.Sub && n.A == program.One && l.Nodes[n.B].Op == program.Cos:
		return l.versine(l.Nodes[n.B].A)
	case n.Op == program.Sub && n.B == program.One && inner.Op == program.Cos:
		return l.Neg(l.versine(inner.A))
	}
	return l.rewrite(n.Op, l.lower(n.A), l.lower(n.B), l.lower(n.C))
}

// versine returns 1 - cos(x) in a form that keeps its digits near zero, where a pendulum rests.
func (l *lowering) versine(x ref) ref {
	half := l.Apply(program.Sin, l.Times(l.Const(0.5), l.lower(x)))
	return l.Times(l.Const(2), l.Mul(half, half))
}

func isSquare(n program.Node) bool { return n.Op == program.Mul && n.A == n.B }

func (l *lowering) isSumOfSquares(r ref, depth int) bool {
	n := l.Nodes[r]
	return isSquare(n) || n.Op == program.Const && n.Value >= 0 ||
		n.Op == program.Add && depth > 0 && l.isSumOfSquares(n.A, depth-1) && l.isSumOfSquares(n.B, depth-1)
}

func (l *lowering) rewrite(op program.Op, a, b, c ref) ref {
	switch op {
	case program.Mul:
		return l.Times(a, b)
	case program.Div:
		return l.Over(a, b)
	case program.Abs:
		return l.Select(l.either(a, zero), a, l.Neg(a))
	case program.Max:
		return l.Select(l.either(a, b), a, b)
	case program.Min:
		return l.Select(l.either(a, b), b, a)
	case program.Less:
		return l.exceeds(b, a, true)
	case program.LessEq:
		return l.exceeds(b, a, false)
	default:
		return l.Apply(op, []ref{a, b, c}[:op.Arity()]...)
	}
}

// exceeds returns the truth of a > b if strict, and else of a >= b. Both orders of a pair share one switch.
func (l *lowering) exceeds(a, b ref, strict bool) ref {
	if a < b {
		return l.Apply(program.Not, l.exceeds(b, a, !strict))
	}
	at := corner{l.Sub(a, b), strict}
	switch {
	case l.Varies(at.gap):
	case strict:
		return l.Apply(program.Less, zero, at.gap)
	default:
		return l.Apply(program.LessEq, zero, at.gap)
	}
	number, ok := l.numbers[at]
	if !ok {
		number = len(l.switches)
		l.numbers[at], l.switches = number, append(l.switches, at)
	}
	return l.Leaf(program.Side, number)
}

// either is exceeds where both pieces agree at a = b, so that any switch between the two will do.
func (l *lowering) either(a, b ref) ref {
	_, strict := l.numbers[corner{l.Sub(max(a, b), min(a, b)), true}]
	return l.exceeds(a, b, strict != (a < b))
}
