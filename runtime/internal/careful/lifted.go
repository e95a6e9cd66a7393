package careful

import (
	"cmp"
	"math"

	"github.com/pclc/pclc/runtime/program"
)

// lifted solves the laws in the smoother form that liftLaws gives them.
type lifted struct {
	*Solver
	lifts          []lift
	guesses, cones *program.Evaluator
	row            Row
	hint           []float64
	// last is the minimum at the cones' last radius, and drift its derivative by the radius.
	radius, lastRadius float64
	last, drift        []float64
	// For each cone: its value at the prediction, and its change over a sigma.
	heights, spans []float64
}

func newLifted(written Setup, form lifting) *lifted {
	l := &lifted{Solver: newSolver(form.setup), lifts: form.lifts, heights: vector(len(form.cones)), spans: vector(len(form.cones))}
	l.row = Row{Inputs: vector(len(l.inputs)), Predicted: vector(l.n), Sigma: vector(l.n), Lower: vector(l.n), Upper: vector(l.n)}
	l.hint, l.last, l.drift, l.written = vector(l.n), vector(l.n), vector(l.n), len(written.Program.Outputs)
	guesses := make([]ref, len(l.lifts))
	for k, one := range l.lifts {
		i := l.written + k
		guesses[k], l.row.Lower[i], l.row.Upper[i] = one.guess, one.lower, one.upper
		l.logged[i] = form.graph.Nodes[one.node].Op == program.Log
	}
	p := *written.Program
	p.Graph = form.graph
	l.guesses, l.cones = p.NewEvaluator(written.Params, guesses...), p.NewEvaluator(written.Params, form.cones...)
	return l
}

// extend copies a point, and adds the lifts' guesses there.
func (l *lifted) extend(to, point []float64) []float64 {
	copy(to[copy(to, point):], l.guesses.Eval(l.row.Inputs, point))
	return to
}

// solveLifted reports whether the lifted laws have a minimum that obeys the laws
// as written. They allow all that those do, so it is then a minimum of both.
func (s *Solver) solveLifted(l *lifted, r Row) bool {
	l.row.Hint = nil
	copy(l.row.Inputs, r.Inputs)
	copy(l.row.Sigma, r.Sigma)
	copy(l.row.Lower, r.Lower)
	copy(l.row.Upper, r.Upper)
	l.extend(l.row.Predicted, s.origin)
	l.measureCones(s, r.Inputs)
	l.sharpen(bluntest)
	if r.Hint != nil {
		l.row.Hint = l.extend(l.hint, r.Hint)
	}
	l.explore(l.row.Hint)
	for ; l.best.found; l.follow() {
		sharp := len(l.spans) == 0 || l.radius < 2*sharpest
		if (sharp || l.radius <= fine) && s.adoptLifted(l) {
			return true
		} else if sharp {
			break
		}
	}
	return false
}

// adoptLifted takes the lifted laws' best point, if it obeys the laws as written once its rounding errors are mended.
func (s *Solver) adoptLifted(l *lifted) bool {
	l.holdSides(&l.best)
	s.capSizes(l)
	defer clear(s.firstSize)
	for margin := 0.0; margin < rounding; margin = larger(2*margin, epsilon/2) {
		for k, one := range l.lifts {
			if one.law >= 0 && l.best.cost > 0 {
				l.nudge(k, margin+one.margin)
			}
		}
		if s.take(l.best.p) {
			return true
		}
	}
	for margin := 2 * epsilon; margin < rounding && l.retreat(margin); margin *= 4 {
		if s.take(l.hint) {
			return true
		}
	}
	return false
}

// capSizes takes the laws' first sizes from about a sigma off the lifted laws' best
// point or, failing that, from those laws. At the point itself a slope may be boundless.
func (s *Solver) capSizes(l *lifted) {
	for _, sign := range [...]float64{1, -1} {
		for i, p := range l.best.p[:s.n] {
			s.start[i] = s.offset(i, p, sign*s.sigma[i]*(0.6+0.4*math.Sin(float64(i*i+1))))
		}
		s.letGo()
		if s.place(s.x, s.start); s.evaluate(s.x) && s.differentiate(s.x) {
			copy(s.firstSize, s.size[:s.laws])
			break
		}
	}
	for j, size := range l.size[:s.laws] {
		s.firstSize[j] = cmp.Or(s.firstSize[j], size)
	}
}

// take makes p the best point, if it obeys the laws as written.
func (s *Solver) take(p []float64) bool {
	if s.place(s.x, p); !s.lawfulAsWritten() {
		return false
	}
	s.best.found, s.best.cost = true, s.x.cost
	copy(s.best.p, s.x.p)
	return true
}

// inward returns the sign of a change to lift k's operand that leads away from
// the edge of its domain, or 0 if s.x is far from that edge.
func (l *lifted) inward(k int) float64 {
	one := l.lifts[k]
	switch i := l.written + k; {
	case one.law < 0 || smaller(l.x.p[i]-one.lower, one.upper-l.x.p[i]) > 1e-3*l.unit[i]:
		return 0
	case finite(one.upper) && (l.x.p[i] > (one.lower+one.upper)/2) == (one.lower < 0): // at the top of a sine or cosine
		return -1
	}
	return 1
}

// retreat sets l.hint to the best point, moved inside the edges that it is on by a share of each
// operand's size, and reports whether it could. Unlike nudge, it keeps to the corners and other laws that bind.
func (l *lifted) retreat(margin float64) bool {
	l.place(l.x, l.best.p)
	l.evaluate(l.x)
	l.differentiate(l.x)
	onEdge := false
	for k, one := range l.lifts {
		if sign := l.inward(k); sign != 0 {
			aim := sign * margin * l.size[one.law]
			l.low[one.law], l.high[one.law], onEdge = aim, aim, true
		}
	}
	l.warm, l.budget = onEdge, max(l.budget, minRowSteps)
	moved := onEdge && l.descend(stiff) == arrived
	for i, p := range l.x.p {
		l.hint[i] = p + l.move[i]*l.stretch[i] // the last step, which a descent finds too short to take
	}
	for j := range l.laws {
		l.limitLaw(j, 0)
	}
	return moved
}

// nudge mends the rounding error in a root's operand at the best point, and leaves it inside its domain by a share of its size.
func (l *lifted) nudge(k int, margin float64) {
	one := l.lifts[k]
	l.place(l.x, l.best.p)
	l.evaluate(l.x)
	l.differentiate(l.x)
	gradient := l.gradient(one.law)
	need, steepness := l.inward(k)*margin*l.size[one.law]-l.x.c[one.law], 0.0
	slope := func(d partial) float64 {
		i, v := d.output, l.values[d.value]*l.stretch[d.output]
		if p := l.x.p[i]; int(i) == l.written+k || p == l.lower[i] && v*need < 0 || p == l.upper[i] && v*need > 0 {
			return 0
		}
		return v
	}
	for _, d := range gradient {
		steepness += slope(d) * slope(d)
	}
	for _, d := range gradient {
		if move := need * slope(d) / steepness; math.Abs(move) < accuracy {
			l.best.p[d.output] += move * l.stretch[d.output]
		}
	}
}
