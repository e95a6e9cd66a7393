package careful

import (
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
		lagrangian := s.x.cost
		for j, y := range best.multipliers {
			if y > 0 {
				lagrangian += y * (s.x.c[j] - s.high[j])
			} else if y < 0 && finite(s.low[j]) {
				lagrangian += y * (s.x.c[j] - s.low[j])
			}
		}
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
