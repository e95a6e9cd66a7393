package careful

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// problem is the row being solved.
type problem struct {
	// origin is the prediction. An unknown's sigma is zero.
	origin, sigma, lower, upper []float64
	// While fenced, the bounds include edges of the laws' domain, and these are the row's own.
	ownLower, ownUpper []float64
	fenced             bool
	// Constraint j holds if low[j] <= value <= high[j].
	low, high []float64
	// budget is the number of steps that the row has left.
	budget int
}

func newProblem(y *system) problem {
	return problem{
		origin: vector(y.n), sigma: vector(y.n), lower: vector(y.n), upper: vector(y.n),
		ownLower: vector(y.n), ownUpper: vector(y.n), low: vector(y.m), high: vector(y.m),
	}
}

// point is a place within the bounds.
type point struct {
	// p holds the outputs, and z how many sigmas each has moved.
	p, z []float64
	// pull is the gradient of cost by z.
	pull []float64
	// c holds the constraints' values.
	c []float64
	// cost is half the squared distance.
	cost float64
}

func newPoint(y *system) *point {
	return &point{p: vector(y.n), z: vector(y.n), pull: vector(y.n), c: vector(y.m)}
}

func (s *Solver) pose(r Row) {
	for k, leaf := range s.inputs {
		s.values[leaf] = r.Inputs[k]
	}
	s.run(s.perRow)
	clear(s.widest)
	clear(s.firstSize)
	copy(s.origin, r.Predicted)
	copy(s.sigma, r.Sigma[:s.predicted])
	copy(s.lower, r.Lower)
	copy(s.upper, r.Upper)
	for i := range s.n {
		if i >= s.predicted && (!finite(s.origin[i]) || s.log[i] && s.origin[i] <= 0) {
			s.origin[i] = 1
		}
		if s.pinned(i) || i >= s.predicted && !s.inLaw[i] {
			s.lower[i] = clamp(s.origin[i], s.lower[i], s.upper[i])
			s.upper[i] = s.lower[i]
		}
	}
	copy(s.ownLower, s.lower)
	copy(s.ownUpper, s.upper)
	for j := range s.laws {
		s.limitLaw(j, 0)
	}
	s.budget = max(minRowSteps, min(maxRowSteps, maxRowWork/s.kkt.work))
}

// limitLaw sets law j's limits, with more room than its own tolerance gives.
func (s *Solver) limitLaw(j int, more float64) {
	c := &s.constraints[j]
	s.high[j] = s.values[c.within] + more
	if s.low[j] = -s.high[j]; c.inequality {
		s.low[j] = math.Inf(-1)
	}
}

func (s *Solver) pinned(i int) bool { return i < s.predicted && s.sigma[i] == 0 }

// place puts x as near to p as the bounds allow.
func (s *Solver) place(x *point, p []float64) {
	s.unfence()
	for i := range x.p {
		v := p[i]
		if !s.inLaw[i] && i >= s.predicted {
			v = s.origin[i]
		}
		if s.logged[i] && v <= 0 {
			v = larger(s.sigma[i], s.origin[i]) / 10
		}
		x.p[i] = clamp(v, s.lower[i], s.upper[i])
		x.z[i] = s.moved(i, x.p[i])
	}
}

// moved returns how many sigmas the value v of output i is from its prediction.
func (s *Solver) moved(i int, v float64) float64 {
	switch {
	case s.sigma[i] == 0:
		return 0
	case s.log[i]:
		return math.Log(v/s.origin[i]) / s.sigma[i]
	}
	return (v - s.origin[i]) / s.sigma[i]
}

// evaluate fills in the rest of x from p and z. It reports whether the laws are defined there.
func (s *Solver) evaluate(x *point) bool {
	for i, leaf := range s.outputs {
		s.values[leaf] = x.p[i]
	}
	s.run(s.perTrial)
	s.multiply(x.pull, s.metric, x.z)
	x.cost = floats.Dot(x.pull, x.z) / 2
	defined := finite(x.cost)
	for j := range x.c {
		if x.c[j] = s.values[s.constraints[j].value]; !finite(x.c[j]) {
			if s.ignored(j) {
				x.c[j] = 0
			} else {
				defined = false
			}
		}
	}
	return defined
}

// ignored reports whether constraint j is a switch that is not held.
func (s *Solver) ignored(j int) bool { return j >= s.laws && s.values[s.constraints[j].side] == 0 }

// excess returns how far the value c of constraint j is past its limits.
func (s *Solver) excess(j int, c float64) float64 { return c - clamp(c, s.low[j], s.high[j]) }
