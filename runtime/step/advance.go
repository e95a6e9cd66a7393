package step

import (
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/program"
)

// short is the length, in sigmas, of a step over which the laws' expansion is trusted.
const short = 0.1

// sharpest is the most curvature that an answer may have. More marks the tip of a
// cone, where a bound can seem to hold a point that is no minimum.
const sharpest = 1e8

// advance returns the assignments by which a Newton step judges the point that
// it starts from, and goes as far along its direction as is safe.
func (b *newton) advance(moves, targets []ref) []Assign {
	var sizes []ref
	var squares, slopes, changes []product
	for i, v := range b.vars {
		if b.moves(v) {
			slope := b.when(b.free[i], b.slopes[i])
			sizes, squares, slopes = append(sizes, b.abs(moves[i])), append(squares, product{moves[i], moves[i]}), append(slopes, product{slope, slope})
		}
	}
	for j, now := range b.multipliers {
		changes = append(changes, product{b.square(b.Sub(targets[j], now)), b.steepness(j)})
	}
	length, slope := b.dot(zero, squares), b.dot(zero, slopes)
	minimum := b.Apply(program.Equal, b.Sum(b.negative...), b.Sum(b.positive...))
	settled := b.all(minimum, b.all(b.unaltered...), b.lawful(b.point, b.multipliers),
		b.atMost(length, b.Const(accuracy*accuracy)), b.atMost(slope, b.Const(1e-12)), b.less(b.bend(b.curved, b.scales), b.Const(sharpest)))
	// Only another start gets a row off a saddle, or off a point where no law has a slope.
	change := b.dot(length, changes)
	step, kept, again := b.bench(targets)
	stuck := b.Select(minimum, b.when(b.all(b.not(again), b.atMost(change, zero)), one), b.when(b.less(length, b.Const(1e-6)), one))
	defined, trust := b.finite(change), b.slot(b.state.trust)
	excess := b.excess(moves, slope, b.largest(trust, b.Const(2)))
	// A step towards a saddle is not taken; the next one raises its pivots.
	share := b.when(b.all(minimum, b.not(again)), b.Div(one, b.largest(one, excess, b.overreach(moves))))
	convex := b.atMost(b.Sum(b.negative...), zero)
	if b.costs() {
		// A pair of outputs curves down once the entry between them passes 1, which the norm counts twice.
		convex = b.all(convex, b.less(b.bend(b.heldCurvature(), b.scales), b.Const(math.Sqrt2)), b.gentle(b.point, b.u, b.multipliers, b.scales))
	}
	bold := b.all(defined, minimum, b.less(b.largest(sizes...), b.Const(short)))
	step = append(step, []Assign{
		{b.state.bold, b.when(bold, one)},
		{b.state.trust, b.Select(b.less(one, excess), b.largest(b.scale(2, trust), b.Const(3)), b.Const(2))},
		{b.layout.Verdict, b.when(settled, b.verdict(b.point, b.u, b.scales, convex))},
		{b.layout.Live, b.Select(settled, zero, b.Select(defined, b.Sub(one, b.when(b.bold, stuck)), trust))},
	}...)
	// From outside the laws' domain, go half way back.
	for i, v := range b.vars {
		if b.moves(v) {
			anchor := b.Select(defined, b.u[i], b.slot(b.state.anchors+i))
			next := b.Select(defined, b.Add(b.u[i], b.Mul(b.Mul(share, b.scales[i]), moves[i])), b.scale(0.5, b.Add(b.u[i], anchor)))
			if b.rooted[i] && !v.log {
				next = b.clamp(next, b.scale(0.03, b.u[i]), none)
			}
			step = append(step, Assign{b.state.coordinates + i, b.clamp(next, v.low, v.high)}, Assign{b.state.anchors + i, anchor},
				Assign{b.layout.Point + i, b.point.values[i]})
		}
	}
	for j, now := range kept {
		step = append(step, Assign{b.state.multipliers + j, b.Select(defined, b.Add(now, b.Mul(share, b.Sub(targets[j], now))), b.scale(0.5, now))})
	}
	return step
}

// heldCurvature returns the entries of the curvature that the pivots do not show, because a
// bound holds their outputs. Each is discounted for the force of the bound, which it would have to overcome.
func (b *newton) heldCurvature() []program.SecondPartial {
	held, distance := slices.Clone(b.curved), b.largest(b.Const(accuracy), b.Apply(program.Sqrt, b.squaredDistance(b.u)))
	for k, h := range held {
		force := b.Add(b.abs(b.slopes[h.Row]), b.abs(b.slopes[h.Col]))
		held[k].Value = b.Select(b.all(b.free[h.Row], b.free[h.Col]), zero, b.Div(h.Value, b.Apply(program.Sqrt, b.Add(one, b.Div(force, distance)))))
	}
	return slices.DeleteFunc(held, func(h program.SecondPartial) bool { return h.Value == zero })
}

// bench handles laws that a step aimed at, but whose multipliers came out with
// the wrong sign. The other laws' were then found wrongly, so the step is to be
// found again while those sit out. kept is the present multipliers without theirs.
func (b *newton) bench(targets []ref) (assigns []Assign, kept []ref, again ref) {
	kept = slices.Clone(b.multipliers)
	dropped := make([]ref, len(kept))
	for j, a := range b.activities {
		if !b.point.laws[j].exact() {
			dropped[j] = b.all(a.active, b.Apply(program.Equal, targets[j], zero))
			kept[j] = b.Select(dropped[j], zero, kept[j])
		}
	}
	again = b.any(dropped...)
	for j := range kept {
		if at, ok := b.state.benched[j]; ok {
			assigns = append(assigns, Assign{at, b.Select(dropped[j], one, b.when(again, b.slot(at)))})
		}
	}
	return assigns, kept, again
}

// excess says how many times too long the predicted outputs' move is. Laws whose
// gradients are nearly parallel send it far past what each of them needs alone.
func (b *newton) excess(moves []ref, slope, trust ref) ref {
	var squares, needs []product
	for i, v := range b.vars {
		if b.moves(v) && !v.unknown {
			squares = append(squares, product{moves[i], moves[i]})
		}
	}
	for j, a := range b.activities {
		steepness := b.steepness(j)
		needs = append(needs, product{b.square(a.error), b.when(b.all(a.active, b.less(zero, steepness)), b.Div(one, steepness))})
	}
	allowed := b.largest(b.Const(short*short), b.Mul(b.square(trust), b.dot(slope, needs)))
	return b.Apply(program.Sqrt, b.Div(b.dot(zero, squares), allowed))
}

// overreach says how many times too long the longest move of a logarithm or an
// unknown is. One may change by 2, and the other by twice its size.
func (b *newton) overreach(moves []ref) ref {
	var ratios []ref
	for i, v := range b.vars {
		switch {
		case v.unknown:
			ratios = append(ratios, b.scale(unknownScale/2, b.abs(moves[i])))
		case v.log:
			ratios = append(ratios, b.Mul(b.scale(0.5, v.sigma), b.abs(moves[i])))
		}
	}
	return b.largest(ratios...)
}
