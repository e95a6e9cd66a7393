package careful

import (
	"slices"

	"github.com/pclc/pclc/runtime/internal/sparse"
)

const (
	// leastSparseSoftness is the softness under which the sparse factors are mostly rounding error.
	leastSparseSoftness = 1e-11
	// unknownCost keeps an unknown that the laws leave open where it is.
	unknownCost = 1e-12
	// crowded is the number of constraints past which they do not wait for an output, nor it for them.
	crowded = 100
)

// kkt solves the optimality conditions of a step, over the outputs that are
// free and the constraints that are at a limit:
//
//	| H + shift·I   Jᵀ          |
//	| J             -softness·I |
type kkt struct {
	// ldl is nil for a system that is too large to factor.
	ldl             *sparse.LDL
	entries, floors []float64
	// rotated takes over from ldl when inUse, for laws that nearly depend on one another.
	rotated rotated
	inUse   bool
	// work is a measure of the time that one step takes.
	work int
}

func newKKT(y *system) kkt {
	entries, waitsFor := slices.Clone(y.pairs), make([][]int32, y.n+y.m)
	uses := make([]int, y.n)
	for _, d := range y.partials {
		uses[d.output]++
	}
	k := kkt{floors: vector(y.n + y.m), work: maxRowWork}
	for j := range y.m {
		row := int32(y.n + j)
		// A constraint's pivot comes from its predicted outputs, and an unknown's from its constraints.
		for _, d := range y.gradient(j) {
			entries = append(entries, sparse.Entry{Row: row, Col: d.output})
			switch {
			case uses[d.output] > crowded && y.n > maxRotated:
			case int(d.output) < y.predicted:
				waitsFor[row] = append(waitsFor[row], d.output)
			case len(y.gradient(j)) <= crowded:
				waitsFor[d.output] = append(waitsFor[d.output], row)
			}
		}
		entries, k.floors[row] = append(entries, sparse.Entry{Row: row, Col: row}), -1e-300
	}
	for i := range y.n {
		if k.floors[i] = 1e-8; i >= y.predicted {
			k.floors[i] = unknownCost / 2
		}
	}
	if k.ldl, k.entries = sparse.NewLDL(entries, waitsFor), vector(len(entries)); k.ldl != nil {
		k.work = 1 + k.ldl.Work + 10*len(entries) + 2*len(y.values)
	}
	return k
}

// diagonal returns the Hessian's entry for output i, with what is added to it.
func (s *Solver) diagonal(i int, shift float64) float64 {
	if i >= s.predicted {
		shift += unknownCost
	}
	return s.hessian[i] + shift
}

// factor reports whether the step's model, with the shift, has a minimum on the working set.
func (s *Solver) factor(shift float64) bool {
	k := &s.kkt
	if k.inUse = s.softness < leastSparseSoftness && s.n+s.m <= maxRotated; k.inUse {
		return s.factorRotated(shift)
	}
	entries, held := k.entries, s.held
	for i := range s.n {
		if entries[i] = 1; held[i] == free {
			entries[i] = s.diagonal(i, shift)
		}
	}
	at := s.n
	for _, e := range s.pairs[s.n:] {
		if entries[at] = 0; held[e.Row] == free && held[e.Col] == free {
			entries[at] = s.hessian[at]
		}
		at++
	}
	for j := range s.constraints {
		c, binds := &s.constraints[j], held[s.n+j] != free
		for q := c.from; q < c.to; q++ {
			if entries[at] = 0; binds && held[s.partials[q].output] == free {
				entries[at] = s.jacobian[q]
			}
			at++
		}
		entries[at] = -s.softness
		at++
	}
	return k.ldl.Factor(entries, k.floors) == s.m
}

// solve replaces a right-hand side by the solution, which is zero outside the working set.
func (s *Solver) solve(x []float64) {
	for k, h := range s.held {
		if (h == free) != (k < s.n) {
			x[k] = 0
		}
	}
	if s.kkt.inUse {
		s.kkt.rotated.solve(x, s.softness)
	} else {
		s.kkt.ldl.Solve(x)
	}
}
