package step

import (
	"slices"

	"github.com/pclc/pclc/runtime/program"
)

// Cheap returns the Gauss-Newton iteration, or nil if the problem has unknowns
// or is too dense to unroll. With S the covariance and f the prediction, it is
//
//	p = clamp(f - S t),   t = J' (J S J')⁻¹ (g(p) + J (f - p)),
//
// where outputs on a bound are left out of J S J'. Its fixed points meet the
// first-order conditions. Where the laws' curvature is under 1 in the metric,
// it contracts and the fixed point is a minimum; Step tests a bound on that.
// With correlated errors it settles only rows that end within their bounds.
func Cheap(c *Config) *Method {
	b := &cheap{builder: newBuilder(c)}
	if slices.ContainsFunc(b.vars, func(v variable) bool { return v.unknown && v.inLaw }) {
		return nil
	}
	b.correlate()
	if !b.findGroups() {
		return nil
	}
	return b.build()
}

type cheap struct {
	*builder
	groups []group
	// groupOf is each output's group, or -1 if it is in no law.
	groupOf []int
	// fallbacks holds the pivot to use for each law when its own vanishes.
	fallbacks []ref
	// costly says that forming J S J' takes far more work than the rest of a step.
	costly bool
	// frozen, if not nil, is the first step's factors, which serve for the others too.
	frozen *matrix
}

// iterate is the state of the iteration.
type iterate struct{ pull, multipliers []ref } // pull is t, by group

func (b *cheap) build() *Method {
	pulls, multipliers, gate := b.reserve(len(b.groups)), b.reserve(len(b.Laws)), b.reserve(1)
	rest := iterate{make([]ref, len(b.groups)), make([]ref, len(b.Laws))}
	now := iterate{make([]ref, len(b.groups)), make([]ref, len(b.Laws))}
	for k := range now.pull {
		now.pull[k] = b.slot(pulls + k)
	}
	for j := range now.multipliers {
		now.multipliers[j] = b.slot(multipliers + j)
	}
	// A lawful prediction must keep its bits, so the gate stops it from taking blind steps.
	first := b.pass(rest)
	if first == nil {
		return nil
	}
	unlawful := b.not(b.lawful(first.point, rest.multipliers))
	if b.costly && !slices.Contains(first.remembers, true) {
		b.frozen = first.gram
	}
	pass := b.pass(now)
	if pass == nil {
		return nil
	}
	keep := func(next iterate, open ref) (assigns []Assign) {
		for k, t := range next.pull {
			assigns = append(assigns, Assign{pulls + k, b.when(open, t)})
		}
		for j, m := range next.multipliers {
			if pass.remembers[j] {
				assigns = append(assigns, Assign{multipliers + j, b.when(open, m)})
			}
		}
		return assigns
	}
	start := slices.Concat(b.begin(), keep(first.next, unlawful), []Assign{{gate, b.when(unlawful, one)}})
	curvature := b.curvature(pass.point, pass.next.multipliers)
	step := append(keep(pass.next, one), b.judge(now, pass, curvature)...)
	if len(curvature) == 0 && !slices.Contains(pass.remembers, true) {
		return b.assemble(stages{start: start, step: step, maxSteps: 3})
	}
	s := stages{start: start, blind: keep(pass.next, b.less(zero, b.slot(gate))), step: step, blindSteps: 3, maxSteps: 10}
	if b.frozen != nil { // these steps are quicker, and gain less
		s.blindSteps, s.maxSteps = 7, 20
	}
	return b.assemble(s)
}

// pass is one step of the iteration.
type pass struct {
	point       *point
	coordinates []ref
	gram        *matrix
	next        iterate
	// remembers says which laws' multipliers the step reads.
	remembers []bool
}

func (b *cheap) pass(now iterate) *pass {
	n := len(b.vars)
	s := &pass{coordinates: make([]ref, n), remembers: make([]bool, len(b.Laws))}
	values, free := make([]ref, n), make([]ref, n)
	for i, v := range b.vars {
		u := b.Sub(v.origin, b.shift(i, now.pull))
		if free[i] = one; b.precision == nil {
			free[i] = b.all(b.ordered(program.Less, v.low, u), b.ordered(program.Less, u, v.high))
			u = b.clamp(u, v.low, v.high)
		}
		s.coordinates[i], values[i] = u, b.value(v, u)
	}
	s.point = b.evaluate(values)
	laws := s.point.laws
	if b.frozen != nil {
		b.correct(s, now)
	} else if !b.solve(s, now, free) {
		return nil
	}
	for _, g := range b.groups {
		terms := make([]product, len(g.laws))
		for k, j := range g.laws {
			terms[k] = product{laws[j].gradient[g.places[k]].Value, s.next.multipliers[j]}
		}
		s.next.pull = append(s.next.pull, b.dot(zero, terms))
	}
	return s
}

// correct finds the multipliers by the chord method, which needs no new factors.
func (b *cheap) correct(s *pass, now iterate) {
	errors := make([]ref, len(b.Laws))
	for j, l := range s.point.laws {
		errors[j], s.remembers[j] = l.residual, true
	}
	s.next.multipliers = b.frozen.solve(errors, func(_ int, x ref) ref { return x })
	for j, change := range s.next.multipliers {
		s.next.multipliers[j] = b.Add(now.multipliers[j], change)
	}
}

// solve finds the multipliers. It reports false if that takes too much work to unroll.
func (b *cheap) solve(s *pass, now iterate, free []ref) bool {
	laws := s.point.laws
	gram, back := b.gram(laws, now.pull, free)
	if b.fallbacks == nil {
		for _, l := range laws {
			b.fallbacks = append(b.fallbacks, b.largest(b.squaredNorm(l.gradient, func(i int) ref { return b.square(b.vars[i].sigma) }), b.Const(1e-290)))
		}
	}
	activities, rhs, weak := make([]activity, len(laws)), make([]ref, len(laws)), make([]ref, len(laws))
	for j := range laws {
		l := &laws[j]
		activities[j], gram.rows[j].tier = b.activity(l, now.multipliers[j]), tier(l, len(laws))
		rhs[j] = b.dot(activities[j].error, back[j])
		s.remembers[j] = !l.exact() || slices.ContainsFunc(l.gradient, func(d program.Partial) bool { return free[d.Output] != one })
	}
	// A law that repeats others simply drops out. But if bounds or other limits
	// are why its pivot vanished, it must keep its multiplier and raise it until one lets go.
	if !gram.factorise(func(j int, pivot ref) ref {
		strong := b.less(b.scale(dependent, gram.entry(j, j)), pivot)
		if weak[j] = zero; !s.remembers[j] {
			return b.when(strong, b.Div(one, pivot))
		}
		weak[j] = b.not(strong)
		return b.when(activities[j].active, b.Div(one, b.Select(strong, pivot, b.fallbacks[j])))
	}) {
		return false
	}
	s.gram = gram
	s.next.multipliers = gram.solve(rhs, func(j int, x ref) ref {
		return b.signed(&laws[j], activities[j], b.Add(x, b.when(weak[j], now.multipliers[j])))
	})
	return true
}

// judge returns the assignments by which Step reports on the point that it starts from.
func (b *cheap) judge(now iterate, s *pass, curvature []program.SecondPartial) []Assign {
	var assigns []Assign
	var change []product
	inside, sigmas := []ref{}, make([]ref, len(b.vars))
	for i, v := range b.vars {
		if sigmas[i] = v.sigma; b.moves(v) {
			assigns = append(assigns, Assign{b.layout.Point + i, s.point.values[i]})
		}
		if u := s.coordinates[i]; b.precision != nil && !v.unknown {
			inside = append(inside, b.ordered(program.LessEq, v.low, u), b.ordered(program.LessEq, u, v.high), b.finite(s.point.values[i]))
		}
		if k := b.groupOf[i]; k >= 0 {
			change = append(change, product{b.square(b.Sub(s.next.pull[k], now.pull[k])), b.square(v.sigma)})
		}
	}
	// With curvature k, the minimum is at most step / (1 - k) away.
	bend := b.bend(curvature, sigmas)
	hopeful := b.all(b.less(bend, b.Const(0.9)), b.all(inside...))
	near := b.atMost(b.scale(b.widest/(accuracy*accuracy), b.factored(change)), b.square(b.Sub(one, bend)))
	settled := b.all(hopeful, near, b.lawful(s.point, s.next.multipliers))
	return append(assigns,
		Assign{b.layout.Verdict, b.when(settled, b.verdict(s.point, s.coordinates, sigmas, b.gentle(s.point, s.coordinates, s.next.multipliers, sigmas)))},
		Assign{b.layout.Live, b.Select(settled, zero, b.when(hopeful, one))})
}
