// Package symbolic differentiates the expressions of a program graph, into
// sparse gradients and Hessians that share their subexpressions.
package symbolic

import (
	"math"

	"github.com/pclc/pclc/runtime/program"
)

type ref = program.Ref

const (
	zero = program.Zero
	one  = program.One
)

// Algebra builds products as a coefficient, which is free of outputs, times a
// core. A solver then works out each coefficient once a row, not once a step.
type Algebra struct {
	*program.Graph
	least   []int32 // by node: the lowest output that it depends on, or noOutput
	degrees []uint8 // by node: how many outputs it multiplies or divides together, up to maxDegree + 1
}

const noOutput = math.MaxInt32

func (a *Algebra) leastOutput(r ref) int32 {
	for i := len(a.least); i <= int(r); i++ {
		least := int32(noOutput)
		switch n := a.Nodes[i]; {
		case n.Op == program.Output:
			least = int32(n.A)
		case n.Op == program.Side:
			least = noOutput - 1 // it varies, but has no derivative
		case n.Op.Arity() > 0:
			least = min(a.least[n.A], a.least[n.B], a.least[n.C])
		}
		a.least = append(a.least, least)
	}
	return a.least[r]
}

// Varies reports whether r depends on an output or a side.
func (a *Algebra) Varies(r ref) bool { return a.leastOutput(r) != noOutput }

// maxDegree limits the cores that are parted from a coefficient of unknown size.
// With densities of 1e25, (n / N)^14 is near 1, but n^14 overflows.
const maxDegree = 6

func (a *Algebra) degree(r ref) uint8 {
	for i := len(a.degrees); i <= int(r); i++ {
		degree := uint8(1)
		switch n := a.Nodes[i]; {
		case !a.Varies(ref(i)):
			degree = 0
		case n.Op == program.Mul || n.Op == program.Div:
			degree = min(a.degrees[n.A]+a.degrees[n.B], maxDegree+1)
		case n.Op == program.Add || n.Op == program.Sub || n.Op == program.Neg:
			degree = max(a.degrees[n.A], a.degrees[n.B])
		}
		a.degrees = append(a.degrees, degree)
	}
	return a.degrees[r]
}

// split returns the coefficient and the core of r.
func (a *Algebra) split(r ref) (coefficient, core ref) {
	switch n := a.Nodes[r]; {
	case !a.Varies(r):
		return r, one
	case n.Op == program.Neg:
		coefficient, core = a.split(n.A)
		return a.Neg(coefficient), core
	case n.Op == program.Mul && !a.Varies(n.A):
		return n.A, n.B
	case n.Op == program.Mul && !a.Varies(n.B):
		return n.B, n.A
	case n.Op == program.Div && !a.Varies(n.A):
		return n.A, a.Div(one, n.B)
	}
	return one, r
}

// number splits a coefficient into a constant and the rest.
func (a *Algebra) number(r ref) (k float64, rest ref) {
	switch n := a.Nodes[r]; {
	case n.Op == program.Const:
		return n.Value, one
	case n.Op == program.Neg:
		k, rest = a.number(n.A)
		return -k, rest
	case n.Op == program.Mul && a.Nodes[n.A].Op == program.Const:
		return a.Nodes[n.A].Value, n.B
	}
	return 1, r
}

// combine multiplies or divides, as op says.
func (a *Algebra) combine(op program.Op, x, y ref) ref {
	if y == one {
		return x
	} else if x == one && op == program.Mul {
		return y
	}
	cx, u := a.split(x)
	cy, v := a.split(y)
	kx, cx := a.number(cx)
	ky, cy := a.number(cy)
	k := op.Apply(kx, ky, 0)
	steep := u != one && v != one && (cx != one || cy != one) && a.degree(u)+a.degree(v) > maxDegree
	if size := math.Abs(k); steep || !(size > 1e-150 && size < 1e150) { // regrouping might overflow
		return a.Apply(op, x, y)
	}
	return a.join(a.Mul(a.Const(k), a.Apply(op, cx, cy)), a.Apply(op, u, v))
}

// join is the inverse of split.
func (a *Algebra) join(coefficient, core ref) ref {
	if n := a.Nodes[core]; n.Op == program.Div && n.A == one {
		return a.Div(coefficient, n.B)
	}
	return a.Mul(coefficient, core)
}

// Times returns x * y.
func (a *Algebra) Times(x, y ref) ref { return a.combine(program.Mul, x, y) }

// Over returns x / y.
func (a *Algebra) Over(x, y ref) ref { return a.combine(program.Div, x, y) }

// plus adds coefficients.
func (a *Algebra) plus(x, y ref) ref {
	kx, u := a.number(x)
	if ky, v := a.number(y); u == v {
		return a.Mul(a.Const(kx+ky), u)
	}
	return a.Add(x, y)
}

func (a *Algebra) scale(k float64, x ref) ref { return a.Times(a.Const(k), x) }

// overRoot returns x / root, where root is a square root. It cancels the
// radicand if x has it as a factor, so that the slope of h^1.5 at 0 is 0 and not 0/0.
func (a *Algebra) overRoot(x, root ref) ref {
	coefficient, core := a.split(a.Nodes[root].A)
	if rest := a.cancel(x, core, 6); rest != program.None {
		return a.Times(a.Over(rest, coefficient), root)
	}
	return a.Over(x, root)
}

// cancel returns the product x without one factor, or None if that is not found within depth.
func (a *Algebra) cancel(x, factor ref, depth int) ref {
	n := a.Nodes[x]
	switch {
	case x == factor:
		return one
	case depth == 0 || x < factor:
	case n.Op == program.Neg:
		if rest := a.cancel(n.A, factor, depth-1); rest != program.None {
			return a.Neg(rest)
		}
	case n.Op == program.Mul:
		if rest := a.cancel(n.B, factor, depth-1); rest != program.None {
			return a.Times(n.A, rest)
		}
		if rest := a.cancel(n.A, factor, depth-1); rest != program.None {
			return a.Times(rest, n.B)
		}
	}
	return program.None
}

// collect adds terms, joining those that share a core. It reuses their slice.
func (a *Algebra) collect(terms []ref) ref {
	const mostCompared = 16 // keeps long sums linear
	if len(terms) == 1 || len(terms) > mostCompared {
		return a.Sum(terms...)
	}
	var coefficients [mostCompared]ref
	cores := terms[:0]
next:
	for _, term := range terms {
		coefficient, core := a.split(term)
		for i := range cores {
			if cores[i] == core {
				coefficients[i] = a.plus(coefficients[i], coefficient)
				continue next
			}
		}
		coefficients[len(cores)], cores = coefficient, append(cores, core)
	}
	for i, core := range cores {
		cores[i] = a.join(coefficients[i], core)
	}
	return a.Sum(cores...)
}
