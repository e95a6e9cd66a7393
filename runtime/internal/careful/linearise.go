package careful

import "math"

const (
	// rounding is the share of its size to which a law must hold. The promise is
	// 1e-12; the rest is left for the rounding errors of whoever checks it.
	rounding = 3e-13
	// maxSwelling is the most by which a law's slopes may raise its size.
	maxSwelling = 1e7
	// steep stands in for an infinite slope, at the edge of a root's domain.
	steep = 1e6
)

// linearisation is the constraints' derivatives at the current point. Each
// output is measured in its unit, and each constraint is multiplied by a weight
// that makes its value about the distance to where it holds.
type linearisation struct {
	// unit is an output's sigma if it has one, and stretch the derivative of its value by its coordinate.
	unit, stretch []float64
	// widest is the largest unit that each lift has had in this row.
	widest   []float64
	weight   []float64
	jacobian []float64
	// hessian is the Lagrangian's, by pairs.
	hessian []float64
	// size is the scale of each constraint's rounding error, before weighting.
	size []float64
	// bend is the largest of each constraint's second derivatives, and leastSize its least size in this descent.
	bend, leastSize []float64
	// firstSize is each size where the row's first descent began.
	firstSize []float64
	// sharpness is the most that a binding constraint's slope changes, as a share of itself, over a sigma.
	sharpness float64
}

func newLinearisation(y *system) linearisation {
	return linearisation{
		unit: vector(y.n), widest: vector(y.n), stretch: vector(y.n), weight: vector(y.m), jacobian: vector(len(y.partials)),
		hessian: vector(len(y.pairs)), size: vector(y.m), bend: vector(y.m), leastSize: vector(y.m), firstSize: vector(y.m),
	}
}

// differentiate computes the derivatives at the point last evaluated, which
// must be x, and the laws' sizes. It reports whether they are defined.
func (s *Solver) differentiate(x *point) bool {
	s.run(s.perAcceptance)
	defined := true
	for j := range s.constraints {
		c, size := &s.constraints[j], 0.0
		for k, d := range s.partials[c.from:c.to] {
			i, slope := d.output, math.Abs(s.values[d.value])
			switch p := x.p[i]; {
			case !finite(slope):
				defined = defined && (s.ignored(j) || p == s.lower[i] || p == s.upper[i] || math.IsNaN(slope) && s.onSmoothSwitch(x))
			case s.log[i]:
				size += slope * p * (1 + s.sigma[i])
			case s.rough:
				// Beside an edge, a slope can excuse only the change over the short way that it lasts.
				lasts := slope / math.Abs(s.values[s.ownBends[c.from+k]])
				size += slope * smaller(math.Abs(p)+s.sigma[i], 4*lasts/rounding)
			default:
				size += slope * (math.Abs(p) + s.sigma[i])
			}
		}
		terms := s.largestTerm(j)
		if first := s.firstSize[j]; first > 0 { // a boundless slope must not excuse every error
			size = smaller(size, maxSwelling*larger(first, terms))
		}
		size = larger(size, terms)
		s.size[j], defined = size, defined && finite(size)
	}
	return defined
}

// largestTerm returns that of constraint j, at the point last differentiated.
func (s *Solver) largestTerm(j int) (most float64) {
	for _, term := range s.constraints[j].terms {
		most = larger(most, math.Abs(s.values[term]))
	}
	return most
}

// onSmoothSwitch reports whether x is just on one, where q * abs(q)^0.85 has a slope of zero times infinity.
func (s *Solver) onSmoothSwitch(x *point) bool {
	for j := s.laws; j < s.m; j++ {
		if s.constraints[j].smooth && x.c[j] == 0 {
			return true
		}
	}
	return false
}

// lawful reports whether the first count constraints hold to rounding at x, which must have been differentiated.
func (s *Solver) lawful(x *point, count int) bool {
	for j, c := range x.c[:count] {
		if !(math.Abs(s.excess(j, c)) <= rounding*s.size[j]) {
			return false
		}
	}
	return true
}

// lawfulAtGentlest reports whether the laws hold closely by their least sizes.
// Near an infinite slope a law's present size would excuse any error.
func (s *Solver) lawfulAtGentlest() bool {
	for j, c := range s.x.c {
		if math.Abs(s.excess(j, c)) > accuracy*s.leastSize[j] {
			return false
		}
	}
	return true
}

// excusedByPole reports whether a law holds only by a slope that would change before it
// made up the miss, as that of y / x does at x = 1e-30.
func (s *Solver) excusedByPole() bool {
	for j, c := range s.x.c[:s.laws] {
		if s.bend[j] > maxSwelling && s.bend[j]*s.weight[j]*math.Abs(s.excess(j, c)) > accuracy {
			return true
		}
	}
	return false
}

// linearise fills in the Jacobian. With reweigh, it first renews the weights that have gone stale.
func (s *Solver) linearise(reweigh bool) {
	s.chooseUnits()
	s.sharpness = 0
	for j := range s.constraints {
		c := &s.constraints[j]
		row, steepest, bend := s.jacobian[c.from:c.to], 0.0, 0.0
		for k, d := range s.partials[c.from:c.to] {
			row[k] = s.values[d.value] * s.stretch[d.output]
			if a := math.Abs(row[k]); a > steepest && finite(a) && s.lower[d.output] < s.upper[d.output] {
				steepest = a
			}
		}
		for _, h := range c.hessian {
			e := s.pairs[h.pair]
			if v := math.Abs(s.values[h.value] * s.stretch[e.Row] * s.stretch[e.Col]); v > bend && finite(v) && !s.pinned(int(e.Row)) && !s.pinned(int(e.Col)) {
				bend = v
			}
		}
		if s.held[s.n+j] != free && steepest > 0 {
			s.sharpness = larger(s.sharpness, bend/steepest)
		}
		if reweigh {
			s.reweigh(j, steepest, bend)
		}
		s.bend[j], s.leastSize[j] = bend*s.weight[j], smaller(s.leastSize[j], s.size[j])
		for k, v := range row {
			if row[k] = v * s.weight[j]; math.IsNaN(v) {
				row[k] = 0
			} else if !finite(v) {
				row[k] = math.Copysign(steep, v)
			}
		}
	}
}

func (s *Solver) reweigh(j int, steepest, bend float64) {
	// Where the slope vanishes, the curvature tells how far there is to go.
	off := math.Abs(s.excess(j, s.x.c[j]))
	weight := 1 / larger(steepest, math.Sqrt(off)*math.Sqrt(bend))
	if !finite(weight) {
		if weight = 1 / off; s.weight[j] != 0 {
			weight = s.weight[j]
		} else if !finite(weight) {
			weight = 1
		}
	}
	if change := s.weight[j] / weight; change < 0.6 || change > 1.7 {
		// A multiplier keeps its force or its value, whichever makes it smaller.
		s.weight[j] = weight
		s.lambda[j] *= smaller(change, 1)
		s.estimate[j] *= smaller(change, 1)
	}
}

// curve sets the Hessian to the metric's plus the constraints', weighted by the multipliers.
func (s *Solver) curve(multipliers []float64) {
	copy(s.hessian, s.metric)
	for j, y := range multipliers {
		if y == 0 {
			continue
		}
		c := &s.constraints[j]
		for _, h := range c.hessian {
			e := s.pairs[h.pair]
			if v := s.values[h.value] * s.stretch[e.Row] * s.weight[j] * s.stretch[e.Col]; finite(v) {
				s.hessian[h.pair] += y * v
			}
		}
		for k := c.from; k < c.to; k++ {
			if i := s.partials[k].output; s.log[i] {
				s.hessian[i] += y * s.jacobian[k] * s.unit[i]
			}
		}
	}
	// Near zero, p log p can curve down so sharply that a shift to match would freeze every other output.
	for i, logged := range s.logged {
		if logged && s.hessian[i] < -100 {
			s.hessian[i] = -s.hessian[i]
		}
	}
}

// along returns the derivative of constraint j along d.
func (s *Solver) along(j int, d []float64) (sum float64) {
	c := &s.constraints[j]
	row := s.jacobian[c.from:c.to]
	for k, e := range s.partials[c.from:c.to] {
		sum += row[k] * d[e.output]
	}
	return sum
}

// addGradient adds y times the gradient of constraint j to sum.
func (s *Solver) addGradient(sum []float64, j int, y float64) {
	if y == 0 {
		return
	}
	c := &s.constraints[j]
	row := s.jacobian[c.from:c.to]
	for k, e := range s.partials[c.from:c.to] {
		sum[e.output] += y * row[k]
	}
}
