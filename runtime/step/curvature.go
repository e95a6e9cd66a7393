package step

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/program"
)

// curvature returns the lower triangle of the laws' Hessians by the
// coordinates, summed with the multipliers as weights.
func (b *builder) curvature(p *point, multipliers []ref) []program.SecondPartial {
	terms := map[[2]int][]product{}
	for j, l := range p.laws {
		for _, h := range l.Residual.Hessian {
			value := b.Mul(b.Mul(p.source.Copy(h.Value), b.slope(p, h.Row)), b.slope(p, h.Col))
			at := [2]int{h.Row, h.Col}
			terms[at] = append(terms[at], product{multipliers[j], b.when(l.kept, value)})
		}
		for _, d := range l.gradient {
			if at := [2]int{d.Output, d.Output}; b.vars[d.Output].log {
				terms[at] = append(terms[at], product{multipliers[j], d.Value})
			}
		}
	}
	return b.summed(terms)
}

// summed returns the nonzero entries of a matrix, in order, given the terms of each.
func (b *builder) summed(terms map[[2]int][]product) []program.SecondPartial {
	var sum []program.SecondPartial
	for _, at := range slices.SortedFunc(maps.Keys(terms), func(x, y [2]int) int { return cmp.Or(x[0]-y[0], x[1]-y[1]) }) {
		if value := b.dot(zero, terms[at]); value != zero {
			sum = append(sum, program.SecondPartial{Row: at[0], Col: at[1], Value: value})
		}
	}
	return sum
}

// bend bounds the size of the curvature in the metric. For one law, it is the
// distance moved over the law's radius of curvature.
func (b *builder) bend(curvature []program.SecondPartial, scales []ref) ref {
	return b.scale(b.widest, b.norm(curvature, scales))
}

// gentle is the truth that the Hessian at a point speaks for the laws over the
// whole distance moved. It does for those that are quadratic; the others must
// bend little, or bend much the same a sigma away. A law that levels off, as tanh
// does, bends little there; so after a long move its bend must also be steady in proportion.
func (b *builder) gentle(p *point, u, multipliers, scales []ref) ref {
	others := make([]ref, len(multipliers))
	for j, quadratic := range b.Quadratic() {
		if !quadratic {
			others[j] = multipliers[j]
		}
	}
	distance, bend := b.squaredDistance(u), b.bend(b.curvature(p, others), scales)
	drift := b.Mul(b.square(b.bend(b.drift(others), scales)), distance)
	horizon := 2 + math.Sqrt(float64(len(p.laws))) // each law accounts for about a sigma
	turns := b.all(b.less(b.Const(horizon*horizon), distance), b.less(b.scale(4, b.square(bend)), drift))
	// Nothing is known of how it bends along an unknown, so there a very long move is suspect.
	turns = b.any(turns, b.all(b.less(b.Const(4*horizon*horizon), distance), b.not(b.finite(drift))))
	return b.all(b.not(turns), b.any(b.less(bend, b.Const(0.4)), b.less(drift, one)))
}

// drift returns the change of the curvature over a sigma of every output, at the prediction.
func (b *builder) drift(multipliers []ref) []program.SecondPartial {
	here, there := make([]ref, len(b.vars)), make([]ref, len(b.vars))
	for i, v := range b.vars {
		// Unequal steps, lest differences of outputs stay the same.
		step := b.scale(math.Sqrt2*math.Sin(float64(2*i+1)), v.sigma)
		here[i], there[i] = b.clamp(v.start, v.lower, v.upper), b.value(v, b.Add(b.clamp(v.origin, v.low, v.high), step))
		if v.unknown && v.inLaw {
			there[i] = b.Const(math.NaN()) // nothing says how far it moves
		}
	}
	from, to := &point{values: here, source: b.at(here)}, b.at(there)
	terms := map[[2]int][]product{}
	for j, number := range b.Laws {
		for _, h := range b.Program.Laws[number].Residual.Hessian {
			change := b.Mul(b.Sub(to.Copy(h.Value), from.source.Copy(h.Value)), b.Mul(b.slope(from, h.Row), b.slope(from, h.Col)))
			at := [2]int{h.Row, h.Col}
			terms[at] = append(terms[at], product{multipliers[j], change})
		}
	}
	return b.summed(terms)
}

// norm returns an upper bound on the spectral norm of a symmetric matrix, with its rows and columns scaled.
func (b *builder) norm(entries []program.SecondPartial, scales []ref) ref {
	var squares []product
	rows := make([][]product, len(b.vars))
	for _, e := range entries {
		weight := b.Mul(scales[e.Row], scales[e.Col])
		squared := b.square(weight)
		rows[e.Row] = append(rows[e.Row], product{b.abs(e.Value), weight})
		if e.Row != e.Col {
			rows[e.Col], squared = append(rows[e.Col], product{b.abs(e.Value), weight}), b.scale(2, squared)
		}
		squares = append(squares, product{b.square(e.Value), squared})
	}
	frobenius := b.Apply(program.Sqrt, b.factored(squares))
	if len(entries) <= 40 {
		return frobenius
	}
	// Gershgorin's bound does not grow with the size of a sparse matrix. Only
	// Frobenius's is sure to pass on a NaN, which Min does from its second operand.
	sums := make([]ref, len(rows))
	for i, terms := range rows {
		sums[i] = b.dot(zero, terms)
	}
	return b.Apply(program.Min, b.largest(sums...), frobenius)
}
