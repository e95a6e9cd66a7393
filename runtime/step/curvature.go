package step

import (
	"cmp"
	"maps"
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
// whole distance moved, as it always does if they are quadratic.
func (b *builder) gentle(bend ref) ref {
	var entries []ref
	for _, j := range b.Laws {
		f := &b.Program.Laws[j].Residual
		for _, h := range f.Hessian {
			entries = append(entries, h.Value)
		}
		if slices.ContainsFunc(f.Gradient, func(d program.Partial) bool { return b.vars[d.Output].log }) {
			entries = append(entries, f.Value)
		}
	}
	for r, used := range b.Program.Graph.Reachable(entries...) {
		if used && b.Program.Graph.Nodes[r].Op == program.Output {
			return b.less(bend, b.Const(0.4))
		}
	}
	return one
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
