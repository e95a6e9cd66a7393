package step

import "github.com/pclc/pclc/runtime/program"

const (
	// rounding is the share of its size to which a law must hold. The promise is
	// 1e-12; the margin is for whoever checks it with other rounding errors.
	rounding = 4e-13
	// accuracy is how close, in sigmas, an answer must be known to be. The promise is 1e-7.
	accuracy = 5e-8
	// dependent is the share of its diagonal under which a law's pivot is only rounding error.
	dependent = 1e-11
	// steadySlope is how far, in an output's own size, a slope that has a pole may count towards
	// a law's size. Over a whole sigma, that of sqrt(x) at x = 1e-30 would excuse any error.
	steadySlope = 1e3
)

// point is the chosen laws, evaluated with the outputs at values.
type point struct {
	values []ref
	source *program.Copier
	laws   []law
}

// law is one law at a point. It holds if low <= residual <= high.
type law struct {
	*program.Law
	kept      ref
	residual  ref
	low, high ref // low is none for an inequality
	// gradient is by the coordinates.
	gradient []program.Partial
}

// exact reports whether the law always binds.
func (l *law) exact() bool { return l.low == zero }

func (b *builder) evaluate(values []ref) *point {
	p := &point{values: values, source: b.at(values), laws: make([]law, len(b.Laws))}
	for j, number := range b.Laws {
		l := law{Law: &b.Program.Laws[number], kept: b.kept[j], low: none}
		l.residual, l.high = b.when(l.kept, p.source.Copy(l.Residual.Value)), b.when(l.kept, p.source.Copy(l.Within))
		if !l.Inequality {
			l.low = b.Neg(l.high)
		}
		l.gradient = b.gradient(p, &l.Residual, l.kept)
		p.laws[j] = l
	}
	return p
}

func (b *builder) gradient(p *point, f *program.Function, kept ref) []program.Partial {
	gradient := make([]program.Partial, len(f.Gradient))
	for k, d := range f.Gradient {
		gradient[k] = program.Partial{Output: d.Output, Value: b.when(kept, b.Mul(p.source.Copy(d.Value), b.slope(p, d.Output)))}
	}
	return gradient
}

// slope is the derivative of output i by its coordinate.
func (b *builder) slope(p *point, i int) ref {
	if b.vars[i].log {
		return p.values[i]
	}
	return one
}

// activity says how a law takes part in a step.
type activity struct {
	// active is the truth that the step aims at one of the law's limits, and error is the distance past that limit.
	active, error ref
	// above is the truth that the limit is the high one, where multipliers are positive.
	above ref
}

// activity follows the primal-dual active set rule: a law stays at its limit
// while its multiplier pushes, and a broken law joins.
func (b *builder) activity(l *law, multiplier ref) activity {
	switch {
	case l.exact():
		return activity{active: one, error: l.residual}
	case l.Inequality:
		return activity{b.any(b.less(zero, multiplier), b.less(l.high, l.residual)), b.Sub(l.residual, l.high), one}
	}
	above := b.any(b.less(zero, multiplier), b.all(b.atMost(zero, multiplier), b.less(l.high, l.residual)))
	active := b.any(above, b.less(multiplier, zero), b.less(l.residual, l.low))
	return activity{active, b.Sub(l.residual, b.Select(above, l.high, l.low)), above}
}

// signed returns the multiplier if its sign suits the limit aimed at, and else zero.
func (b *builder) signed(l *law, a activity, multiplier ref) ref {
	if l.exact() {
		return multiplier
	}
	return b.when(a.active, b.Select(a.above, b.clamp(multiplier, zero, none), b.clamp(multiplier, none, zero)))
}

// lawful is the truth that every law holds to rounding, and that a law with a
// multiplier is at the limit on that side.
func (b *builder) lawful(p *point, multipliers []ref) ref {
	truths := make([]ref, len(p.laws))
	for j := range p.laws {
		l := &p.laws[j]
		past := b.abs(l.residual)
		if !l.exact() {
			over := b.Sub(l.residual, l.high)
			past = b.Select(b.less(zero, multipliers[j]), b.abs(over), over)
			if !l.Inequality {
				under := b.Sub(l.low, l.residual)
				past = b.largest(past, b.Select(b.less(multipliers[j], zero), b.abs(under), under))
			}
		}
		size := b.size(p, l)
		truths[j] = b.all(b.atMost(past, b.scale(rounding, size)), b.finite(size))
	}
	return b.all(truths...)
}

// size is the scale of a law's rounding error: its largest term, or the sum of
// (|p| + sigma) |dg/dp| over its outputs.
func (b *builder) size(p *point, l *law) ref {
	var reach []product
	for _, d := range l.gradient {
		v, magnitude := b.vars[d.Output], one
		if !v.log {
			magnitude = p.values[d.Output]
			if v.lower != zero || b.precision != nil {
				magnitude = b.abs(magnitude)
			}
		}
		reach = append(reach, product{b.abs(d.Value), magnitude})
	}
	// The sigmas come last, so that they are summed apart and once.
	for k, d := range l.gradient {
		sigma := b.vars[d.Output].sigma
		if b.poles[l.Residual.Gradient[k].Value] && !b.vars[d.Output].log {
			sigma = b.Apply(program.Min, sigma, b.scale(steadySlope, b.abs(p.values[d.Output])))
		}
		reach = append(reach, product{b.abs(d.Value), sigma})
	}
	var sizes []ref
	for _, term := range l.Terms {
		if b.Program.Graph.Nodes[term].Op != program.Output {
			sizes = append(sizes, b.abs(b.when(l.kept, p.source.Copy(term))))
		}
	}
	return b.largest(append(sizes, b.factored(reach))...)
}

// verdict judges a point that passed a method's own tests for a minimum of the
// smooth piece that it is on. convex is the truth that no other point of that piece can be nearer.
func (b *builder) verdict(p *point, u, scales []ref, convex ref) ref {
	local := b.Const(Local)
	if len(b.switches) == 0 {
		return b.Select(convex, one, local)
	}
	distance := b.squaredDistance(u)
	defined, inside, alone := []ref{}, []ref{}, []ref{convex}
	for _, k := range b.switches {
		gap := &b.Program.Switches[k].Gap
		steepness := b.scale(b.widest, b.squaredNorm(b.gradient(p, gap, one), func(i int) ref { return b.square(scales[i]) }))
		// In sigmas, the corner is about sqrt(room / steepness) away.
		room := b.square(p.source.Copy(gap.Value))
		defined = append(defined, b.finite(room))
		inside = append(inside, b.less(b.scale(1e-10, steepness), room))
		// Any nearer point is within twice the distance of this one.
		if !b.smooth[k] {
			alone = append(alone, b.less(b.scale(4, b.Mul(distance, steepness)), room))
		}
	}
	moved := b.when(b.all(inside...), b.Select(b.all(alone...), one, local))
	return b.when(b.all(defined...), b.Select(b.atMost(distance, zero), one, moved))
}

// squaredNorm returns the sum of a gradient's squared entries, each times its output's weight.
func (b *builder) squaredNorm(gradient []program.Partial, weight func(output int) ref) ref {
	terms := make([]product, len(gradient))
	for k, d := range gradient {
		terms[k] = product{b.square(d.Value), weight(d.Output)}
	}
	return b.factored(terms)
}
