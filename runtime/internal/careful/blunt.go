package careful

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/pclc/pclc/runtime/program"
)

// The root of a sum of squares is a cone, whose tip has no slope. It is blunted to
// sqrt(e + r²) - r, which is smooth and as convex, and the minimum is followed as r shrinks.
const (
	// The first and last radius r, in sigmas, and the ratio of each to the one before.
	bluntest, sharpest, sharpening = 0.1, 1e-15, 0.1
	// fine is the radius from which an answer is close enough.
	fine = 1e-9
)

// findSquares reports, for each node, whether it is a sum of squares with positive coefficients.
func (l *lifter) findSquares() []bool {
	is := make([]bool, len(l.varies))
	positive := func(r ref) bool { return !l.varies[r] && (l.hopeful || l.constant(r) > 0) }
	for r := range is {
		switch n := l.Nodes[r]; n.Op {
		case program.Mul:
			is[r] = n.A == n.B || positive(n.A) && is[n.B] || positive(n.B) && is[n.A]
		case program.Div:
			is[r] = positive(n.B) && is[n.A]
		case program.Add:
			is[r] = is[n.A] && is[n.B]
		default:
		}
	}
	return is
}

// blunt puts a blunt cone in the place of node r. Its radius is a new input.
func (w *rewriter) blunt(r ref) {
	g := w.to.Graph
	radius := g.Leaf(program.Input, len(w.to.Inputs))
	w.to.Inputs = append(w.to.Inputs, program.Variable{})
	w.copier.Replace(r, g.Sub(g.Apply(program.Sqrt, g.Add(w.copier.Copy(w.Nodes[r].A), g.Mul(radius, radius))), radius))
}

// measureCones finds about how much each cone changes over a sigma.
func (l *lifted) measureCones(s *Solver, inputs []float64) {
	clear(l.spans)
	copy(l.heights, l.cones.Eval(inputs, s.origin))
	for k := range 3 {
		for i, p := range s.origin {
			step := s.sigma[i]
			if i >= s.predicted {
				step = unknownShare * p
			} else if s.log[i] {
				step *= p
			}
			s.start[i] = p + step*math.Sin(float64((k+1)*(i*i+1)))
		}
		for c, height := range l.cones.Eval(inputs, s.start) {
			l.spans[c] = larger(l.spans[c], math.Abs(height-l.heights[c]))
		}
	}
}

// sharpen gives the cones a radius, in sigmas.
func (l *lifted) sharpen(radius float64) {
	radii := l.row.Inputs[len(l.row.Inputs)-len(l.spans):]
	for c, span := range l.spans {
		radii[c] = larger(radius*span, 1e-150)
	}
	l.radius = radius
	l.pose(l.row)
}

// follow takes the best point to a minimum at a smaller radius. The point moves
// in step with the radius, so the last move foretells this one. If the descent
// overshoots a tip that barely holds, it tries again with a smaller change.
func (l *lifted) follow() {
	radius, ratio := l.radius, sharpest/l.radius
	for c, height := range l.cones.Eval(l.row.Inputs, l.best.p) {
		if height < 30*radius*l.spans[c] || radius <= fine {
			ratio = sharpening
		}
	}
	for i, p := range l.best.p {
		if l.drift[i] = 0; radius < bluntest && !l.log[i] {
			l.drift[i] = (p - l.last[i]) / (radius - l.lastRadius)
		}
	}
	copy(l.last, l.best.p)
	l.lastRadius = radius
	for _, ratio := range [...]float64{ratio, 0.4, 0.7} {
		l.sharpen(radius * ratio)
		floats.AddScaledTo(l.hint, l.last, l.radius-radius, l.drift)
		l.forget()
		l.place(l.x, l.hint)
		l.warm = true
		if l.settle(stiff); l.best.found {
			return
		}
	}
}
