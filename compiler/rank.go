package compiler

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/program/symbolic"
)

// Package lang finds an equation for each unknown, but equations may repeat one
// another, as a + b = s and 2a + 2b = 2s do. That shows as a Jacobian that lacks
// rank everywhere. It is tested at one random point, in exact arithmetic modulo
// a prime (the Schwartz-Zippel lemma), where neither scale nor rounding can raise
// a false alarm. Each exp, sin and the like counts as a free value, which can hide
// a dependence but never invent one.

// residue is a number modulo prime.
type residue uint64

// prime is 2^64 - 59. A Mersenne prime would make distant powers of 2 equal.
const prime = 1<<64 - 59

func (a residue) minus(b residue) residue {
	if a < b {
		return a + (prime - b)
	}
	return a - b
}

func (a residue) negated() residue { return residue(0).minus(a) }

func (a residue) times(b residue) residue {
	high, low := bits.Mul64(uint64(a), uint64(b))
	return residue(bits.Rem64(high, low, prime))
}

func (a residue) power(n uint64) residue {
	result := residue(1)
	for ; n > 0; n, a = n/2, a.times(a) {
		if n%2 == 1 {
			result = result.times(a)
		}
	}
	return result
}

func (a residue) inverse() residue { return a.power(prime - 2) }

// exactly returns a finite x, which is a whole number times a power of 2.
func exactly(x float64) residue {
	if x < 0 {
		return exactly(-x).negated()
	}
	fraction, exponent := math.Frexp(x)
	base := residue(2)
	if exponent -= 53; exponent < 0 {
		base, exponent = (prime+1)/2, -exponent
	}
	return residue(fraction * (1 << 53)).times(base.power(uint64(exponent)))
}

// atRandomPoint returns the value of each node.
func atRandomPoint(g *program.Graph) []residue {
	rng, v := rand.New(rand.NewPCG(1, 1)), make([]residue, len(g.Nodes))
	for i, n := range g.Nodes {
		switch {
		case n.Op == program.Const && math.Abs(n.Value) <= math.MaxFloat64:
			v[i] = exactly(n.Value)
		case n.Op == program.Neg:
			v[i] = v[n.A].negated()
		case n.Op == program.Add:
			v[i] = v[n.A].minus(v[n.B].negated())
		case n.Op == program.Sub:
			v[i] = v[n.A].minus(v[n.B])
		case n.Op == program.Mul:
			v[i] = v[n.A].times(v[n.B])
		case n.Op == program.Div:
			v[i] = v[n.A].times(v[n.B].inverse())
		case n.Op == program.Select: // a blend of the branches, as its condition is a free value
			v[i] = v[n.C].minus(v[n.A].times(v[n.C].minus(v[n.B])))
		default:
			v[i] = residue(rng.Uint64N(prime))
		}
	}
	return v
}

type entry struct {
	row   int
	value residue
}

// undetermined returns the first unknown whose column of the equations' Jacobian
// depends on those of earlier unknowns. It gives up if elimination gets costly.
func undetermined(p *program.Program) (output int, found bool) {
	first := p.Predicted()
	if first == len(p.Outputs) {
		return 0, false
	}
	var equations []*program.Function
	for i := range p.Laws {
		if !p.Laws[i].Inequality {
			equations = append(equations, &p.Laws[i].Residual)
		}
	}
	// Short rows are eliminated first, which keeps the columns sparse.
	slices.SortStableFunc(equations, func(a, b *program.Function) int { return len(a.Gradient) - len(b.Gradient) })
	values, columns := atRandomPoint(p.Graph), make([][]entry, len(p.Outputs)-first)
	for row, f := range equations {
		for _, d := range f.Gradient {
			if d.Output >= first && values[d.Value] != 0 {
				columns[d.Output-first] = append(columns[d.Output-first], entry{row, values[d.Value]})
			}
		}
	}
	basis, work := make([][]entry, len(equations)), 0 // by first row
	for u, column := range columns {
		for len(column) > 0 && basis[column[0].row] != nil {
			column = eliminate(column, basis[column[0].row])
			if work += 1 + len(column); work > symbolic.MaxWork {
				return 0, false
			}
		}
		if len(column) == 0 {
			return first + u, true
		}
		basis[column[0].row] = column
	}
	return 0, false
}

// eliminate returns a combination of two columns with the same first row, in which that row is zero.
func eliminate(a, b []entry) []entry {
	ka, kb := b[0].value, a[0].value
	result := make([]entry, 0, max(len(a), len(b)))
	for len(a)+len(b) > 0 {
		var e entry
		if len(b) == 0 || len(a) > 0 && a[0].row <= b[0].row {
			e, a = entry{a[0].row, ka.times(a[0].value)}, a[1:]
		} else {
			e.row = b[0].row
		}
		if len(b) > 0 && b[0].row == e.row {
			e.value, b = e.value.minus(kb.times(b[0].value)), b[1:]
		}
		if e.value != 0 {
			result = append(result, e)
		}
	}
	return result
}
