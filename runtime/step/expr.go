package step

import (
	"math"

	"github.com/pclc/pclc/runtime/program"
)

type ref = program.Ref

const (
	none = program.None
	zero = program.Zero
	one  = program.One
)

// graph adds the shorthands that the methods are written in.
type graph struct{ *program.Graph }

func (g graph) slot(n int) ref             { return g.Leaf(program.Input, n) }
func (g graph) abs(a ref) ref              { return g.Apply(program.Abs, a) }
func (g graph) square(a ref) ref           { return g.Mul(a, a) }
func (g graph) scale(c float64, a ref) ref { return g.Mul(g.Const(c), a) }
func (g graph) less(a, b ref) ref          { return g.Apply(program.Less, a, b) }
func (g graph) atMost(a, b ref) ref        { return g.Apply(program.LessEq, a, b) }
func (g graph) not(a ref) ref              { return g.Apply(program.Not, a) }
func (g graph) all(truths ...ref) ref      { return g.Reduce(program.And, one, truths) }
func (g graph) any(truths ...ref) ref      { return g.Reduce(program.Or, zero, truths) }
func (g graph) largest(values ...ref) ref  { return g.Reduce(program.Max, zero, values) }
func (g graph) when(cond, a ref) ref       { return g.Select(cond, a, zero) }
func (g graph) finite(a ref) ref           { return g.less(g.abs(a), g.Const(math.Inf(1))) }

// clamp keeps a between two limits, either of which may be none. A NaN stays NaN.
func (g graph) clamp(a, low, high ref) ref {
	if low != none {
		a = g.Apply(program.Max, low, a)
	}
	if high != none {
		a = g.Apply(program.Min, high, a)
	}
	return a
}

// ordered is the truth of a op b, which holds if either is none.
func (g graph) ordered(op program.Op, a, b ref) ref {
	if a == none || b == none {
		return one
	}
	return g.Apply(op, a, b)
}

// product is a term of a dot product.
type product struct{ a, b ref }

// dot returns start plus the sum of the products, as a few chains of
// multiply-adds that a processor can overlap.
func (g graph) dot(start ref, terms []product) ref {
	var chains [4]ref
	constant, width, n := 0.0, min(len(chains), (len(terms)+3)/4), 0
	chains[0] = start
	for _, t := range terms {
		a, aConst := g.Constant(t.a)
		if b, bConst := g.Constant(t.b); aConst && bConst {
			constant += a * b
			continue
		}
		chains[n%width] = g.Add(chains[n%width], g.Mul(t.a, t.b))
		n++
	}
	return g.Add(g.Sum(chains[:]...), g.Const(constant))
}

// factored is dot for terms that often share their first factor.
func (g graph) factored(terms []product) ref {
	place := map[ref]int{}
	var firsts []ref
	var seconds [][]ref
	for _, t := range terms {
		k, ok := place[t.a]
		if !ok {
			k, place[t.a] = len(firsts), len(firsts)
			firsts, seconds = append(firsts, t.a), append(seconds, nil)
		}
		seconds[k] = append(seconds[k], t.b)
	}
	merged := make([]product, len(firsts))
	for k := range merged {
		merged[k] = product{firsts[k], g.Sum(seconds[k]...)}
	}
	return g.dot(zero, merged)
}
