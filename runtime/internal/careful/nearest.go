package careful

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// probes is the number of points at which the Lagrangian is sampled.
const probes = 27

// convex reports whether the Lagrangian's Hessian at the minimum just reached is
// positive along all the linear equalities. It spoils the working set.
func (s *Solver) convex() bool {
	if s.linear || s.x.cost == 0 {
		return true
	}
	for k := range s.held {
		if k < s.n && s.lower[k] < s.upper[k] || k >= s.n && (s.constraints[k-s.n].curved || s.low[k-s.n] < s.high[k-s.n]) {
			s.held[k] = free
		}
	}
	s.softness = larger(s.softness, stiff)
	return s.factor(flat)
}

// strainAtBest returns the laws' part of the Lagrangian at s.x, with the best point's multipliers.
func (s *Solver) strainAtBest() (sum float64) {
	for j, y := range s.best.multipliers {
		if y > 0 {
			sum += y * (s.x.c[j] - s.high[j])
		} else if y < 0 && finite(s.low[j]) {
			sum += y * (s.x.c[j] - s.low[j])
		}
	}
	return sum
}

// approachSuspect puts s.x where the way from the prediction to the suspect crosses
// the laws. Past there they may be too flat to lead back, as tanh is.
func (s *Solver) approachSuspect() {
	s.letGo()
	past := func(share float64) bool {
		for i, p := range s.suspect {
			if s.path[i] = s.origin[i] + share*(p-s.origin[i]); s.log[i] {
				s.path[i] = s.origin[i] * math.Pow(p/s.origin[i], share)
			}
		}
		s.place(s.x, s.path)
		return s.evaluate(s.x) && s.strainAtBest() < 0
	}
	short, long := 0.0, 1.0
	for k := 0; k < 12 && past(long); k++ {
		if middle := (short + long) / 2; past(middle) {
			long = middle
		} else {
			short = middle
		}
	}
	past(long)
}

// evidentlyNearest reports whether the best point shows no sign of a nearer one.
//
// No lawful point is nearer than the least value of the Lagrangian, so the best
// point is the nearest if the Lagrangian is least there. For quadratic laws its
// Hessian proves that. For others it is sampled, in the ball where a nearer point would be.
func (s *Solver) evidentlyNearest() bool {
	best := &s.best
	s.suspected = false
	if best.cost == 0 || !best.convex || s.quadratic && s.m == s.laws {
		return best.cost == 0 || best.convex
	}
	if slices.Contains(s.inLaw[s.predicted:], true) {
		return false
	}
	s.letGo()
	least := best.cost * (1 - 1e-6)
	for k := range probes {
		if k%3 == 0 {
			s.heading(k / 3)
		}
		s.venture(s.origin, 1.3-0.35*float64(k%3))
		defined := s.evaluate(s.x)
		for halvings := 0; halvings < 5 && !defined; halvings++ {
			floats.AddScaledTo(s.path, s.x.p, 1, best.p)
			floats.Scale(0.5, s.path)
			s.place(s.x, s.path)
			defined = s.evaluate(s.x)
		}
		if !defined {
			continue
		}
		lagrangian := s.x.cost + s.strainAtBest()
		// It must rise by a share of what the distance alone would make it.
		for i, z := range s.x.z {
			s.path[i] = z - best.z[i]
		}
		s.multiply(s.correction, s.metric, s.path)
		if lagrangian -= 0.1 * floats.Dot(s.path, s.correction); lagrangian < least {
			least, s.suspected = lagrangian, true
			copy(s.suspect, s.x.p)
		}
	}
	return !s.suspected
}
