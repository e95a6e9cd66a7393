package step

import (
	"slices"

	"github.com/pclc/pclc/runtime/program"
)

// Newton returns Newton's method on the optimality conditions, with the exact
// Hessian and primal-dual active sets (Hintermüller, Ito and Kunisch, 2002), or
// nil if the problem is too dense to unroll.
//
// Far from an answer, small and negative pivots are raised, so that steps lead
// to a minimum. Near one they are left alone, and their signs tell a minimum
// from a saddle (Nocedal and Wright, Numerical Optimization, theorem 16.3).
func Newton(c *Config) *Method {
	b := &newton{builder: newBuilder(c)}
	b.correlate()
	b.number()
	b.rooted = c.Program.PositiveOutputs(c.Laws, program.Log, program.Sqrt)
	n := len(b.vars)
	b.layout.Offsets = b.reserve(n + 1)
	b.state = state{b.reserve(n), b.reserve(n), b.reserve(len(b.Laws)), b.reserve(1), b.reserve(1), map[int]int{}}
	start := append(b.begin(), Assign{b.state.bold, zero}, Assign{b.state.trust, zero})
	b.u, b.multipliers, b.bold = make([]ref, n), make([]ref, len(b.Laws)), b.less(zero, b.slot(b.state.bold))
	for i, v := range b.vars {
		if b.u[i] = b.clamp(v.origin, v.low, v.high); b.moves(v) {
			at := b.state.coordinates + i
			start, b.u[i] = append(start, Assign{at, b.inside(i, b.u[i])}), b.slot(at)
		}
	}
	for j := range b.Laws {
		at := b.state.multipliers + j
		start, b.multipliers[j] = append(start, Assign{at, zero}), b.slot(at)
	}
	b.linearise()
	for j := range b.Laws {
		if at, ok := b.state.benched[j]; ok {
			start = append(start, Assign{at, zero})
		}
	}
	if !b.factorise() {
		return nil
	}
	return b.assemble(stages{start: start, displace: b.displace(), step: b.advance(b.direction()), maxSteps: 40})
}

// displace returns the assignments that move the starting point. There are none
// where other starts are no help: a minimum on a corner is beyond this method,
// and equations alone have no nearer solution.
func (b *newton) displace() (assigns []Assign) {
	if slices.ContainsFunc(b.switches, func(k int) bool { return !b.smooth[k] }) || !b.costs() {
		return nil
	}
	mirrored := b.less(zero, b.slot(b.layout.Offsets+len(b.vars)))
	for i, u := range b.coordinatesOfPoint() {
		if v := b.vars[i]; b.moves(v) && !v.unknown {
			move := b.Select(mirrored, b.Sub(v.origin, u), b.Mul(v.sigma, b.slot(b.layout.Offsets+i)))
			assigns = append(assigns, Assign{b.state.coordinates + i, b.inside(i, b.clamp(b.Add(v.origin, move), v.low, v.high))})
		}
	}
	return assigns
}

// inside returns where output i starts, given a coordinate within its limits. One
// that must be positive is brought a little way into the laws' domain.
func (b *newton) inside(i int, u ref) ref {
	if v := b.vars[i]; b.rooted[i] && !v.log && !v.unknown {
		return b.Select(b.less(zero, u), u, b.clamp(b.scale(0.3, v.sigma), v.low, v.high))
	}
	return u
}

// costs reports whether any distance is at stake.
func (b *newton) costs() bool {
	return slices.ContainsFunc(b.vars, func(v variable) bool { return v.inLaw && !v.unknown })
}

// state gives the slots that carry over from one step to the next.
type state struct {
	// anchors holds the last coordinates at which the laws were defined.
	coordinates, anchors, multipliers int
	// trust is how many times longer than it seems to need that a step may be; 0 before the first.
	bold, trust int
	// benched has a slot for each law that need not bind, nonzero while it sits out.
	benched map[int]int
}

// newton builds one step. It measures each output in its scale: its sigma, or for an unknown, a share of its size.
type newton struct {
	*builder
	// rowsOf holds each output's rows of the matrix, which come after the laws'.
	// An unknown costs no distance, so its pivot would be zero if it came before
	// its laws, and theirs could be zero if it came after. Its move is therefore
	// the sum of two: one before, with a cost, and one after, which is free and
	// takes over the whole of it.
	rowsOf   [][]int
	outputOf []int
	kkt      *matrix
	state    state
	// rooted says of each output that a law takes its logarithm or its root.
	rooted []bool

	u, multipliers []ref
	// bold is the truth that the last step was short, so pivots are to be left alone.
	bold       ref
	point      *point
	activities []activity
	// curved is the laws' part of the Hessian.
	curved []program.SecondPartial
	// For each output: its scale, the slope of the Lagrangian, and the truth that no bound holds it.
	scales, slopes, free []ref
	// negative counts the outputs' pivots under zero, and positive the laws' over zero.
	negative, positive, unaltered []ref
}

// unknownScale is the share of its size that serves as an unknown's sigma.
const unknownScale = 0.05

func (b *newton) number() {
	b.rowsOf, b.outputOf = make([][]int, len(b.vars)), make([]int, len(b.Laws))
	for i, v := range b.vars {
		for part := range 2 {
			if b.moves(v) && (part == 0 || v.unknown) {
				b.rowsOf[i], b.outputOf = append(b.rowsOf[i], len(b.outputOf)), append(b.outputOf, i)
			}
		}
	}
	b.kkt = newMatrix(b.graph, len(b.outputOf))
}

func (b *newton) scaleOf(i int) ref {
	v := b.vars[i]
	switch {
	case !v.unknown:
		return v.sigma
	case v.log:
		return b.Const(unknownScale)
	}
	return b.scale(unknownScale, b.largest(b.Select(b.less(zero, b.abs(v.start)), b.abs(v.start), one), b.abs(b.u[i])))
}

// linearise fills in the matrix of the optimality conditions, and finds the active sets.
func (b *newton) linearise() {
	values, lawsOf := make([]ref, len(b.vars)), make([][]int, len(b.vars))
	for i, v := range b.vars {
		values[i], b.scales = b.value(v, b.u[i]), append(b.scales, b.scaleOf(i))
	}
	b.point = b.evaluate(values)
	pulls := make([][]product, len(b.vars))
	for j := range b.point.laws {
		l := &b.point.laws[j]
		a := b.activity(l, b.multipliers[j])
		if !l.exact() {
			b.state.benched[j] = b.reserve(1)
			a.active = b.all(a.active, b.atMost(b.slot(b.state.benched[j]), zero))
		}
		b.activities, b.kkt.rows[j].tier = append(b.activities, a), tier(l, len(b.Laws))
		for _, d := range l.gradient {
			lawsOf[d.Output] = append(lawsOf[d.Output], j)
			pulls[d.Output] = append(pulls[d.Output], product{b.Mul(d.Value, b.scales[d.Output]), b.multipliers[j]})
			for _, k := range b.rowsOf[d.Output] {
				b.kkt.add(j, k, d.Value, b.scales[d.Output])
			}
		}
	}
	weighted := b.weighted(b.inSigmas(b.u))
	for i, v := range b.vars {
		slope, slight := b.dot(weighted[i], pulls[i]), b.Const(1e-9)
		b.slopes = append(b.slopes, slope)
		b.free = append(b.free, b.all(
			b.any(b.ordered(program.Less, v.low, b.u[i]), b.less(slope, slight)),
			b.any(b.ordered(program.Less, b.u[i], v.high), b.less(b.Neg(slight), slope)),
			b.any(b.Const(truth(b.precision == nil || v.unknown)), b.less(zero, v.sigma))))
		if v.unknown { // it stays put in a row that keeps none of its laws
			kept := make([]ref, len(lawsOf[i]))
			for k, j := range lawsOf[i] {
				kept[k] = b.kept[j]
			}
			b.free[i] = b.all(b.free[i], b.any(kept...))
		}
		if b.moves(v) {
			b.addOutput(i, lawsOf[i])
		}
	}
	if !b.costs() {
		return // the multipliers end at zero
	}
	b.curved = b.curvature(b.point, b.multipliers)
	for _, h := range b.curved {
		for _, r := range b.rowsOf[h.Row] {
			for _, c := range b.rowsOf[h.Col] {
				if c <= r {
					b.kkt.add(r, c, h.Value, b.Mul(b.scales[h.Row], b.scales[h.Col]))
				}
			}
		}
	}
}

func truth(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// addOutput enters the cost of moving output i, and its place in the order of elimination.
func (b *newton) addOutput(i int, laws []int) {
	k := b.rowsOf[i][0]
	if b.precision == nil || b.vars[i].unknown {
		b.kkt.add(k, k, one, one)
	} else {
		for other := range i + 1 {
			b.kkt.add(k, b.rowsOf[other][0], b.Const(b.precision.At(i, other)), one)
		}
	}
	// A law's pivot comes from its outputs, so it waits for them; but one output
	// in very many laws would fill the matrix if it went first.
	if len(laws) <= 100 {
		for _, j := range laws {
			b.kkt.rows[j].after = append(b.kkt.rows[j].after, int32(k))
		}
	}
	if b.vars[i].unknown {
		second := &b.kkt.rows[b.rowsOf[i][1]]
		for _, j := range append(laws, k) {
			second.after = append(second.after, int32(j))
		}
	}
}

// steepness is the squared length of law j's gradient.
func (b *newton) steepness(j int) ref {
	return b.squaredNorm(b.point.laws[j].gradient, func(i int) ref { return b.square(b.scales[i]) })
}

// direction returns each output's move, in its scale, and each multiplier's new value.
func (b *newton) direction() (moves, targets []ref) {
	rhs := make([]ref, len(b.outputOf))
	for k, i := range b.outputOf {
		if k < len(b.Laws) {
			rhs[k] = b.Neg(b.activities[k].error)
		} else {
			rhs[k] = b.Neg(b.slopes[i])
		}
	}
	moves, targets = make([]ref, len(b.vars)), make([]ref, len(b.Laws))
	x := b.kkt.solve(rhs, func(k int, x ref) ref {
		if k >= len(b.Laws) {
			return x
		}
		l := &b.point.laws[k]
		if targets[k] = b.signed(l, b.activities[k], b.Add(b.multipliers[k], x)); l.exact() {
			return x
		}
		return b.Sub(targets[k], b.multipliers[k])
	})
	for i, rows := range b.rowsOf {
		for _, k := range rows {
			moves[i] = b.Add(moves[i], x[k])
		}
	}
	return moves, targets
}
