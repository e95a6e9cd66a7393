package careful

import "math"

// comeToRest is a short cut for quadratic laws that hold only where their
// gradients vanish, as a spring's energy does at rest. A descent gets there too,
// but only halves the way at each step.
//
// If the laws' sum is convex and its least value is zero, every lawful point is
// among its minima. A few stiff Newton steps on that sum reach the nearest of those.
func (s *Solver) comeToRest() {
	const pull = 1e7
	if !s.quadratic || s.linear || s.m > s.laws || s.predicted < s.n || s.kkt.ldl == nil {
		return
	}
	s.place(s.x, s.origin)
	if !s.begin(stiff) || s.x.cost != 0 {
		return
	}
	for pass := range 4 {
		s.linearise(pass == 0)
		s.frame()
		if pass == 0 {
			for j, c := range s.x.c {
				if off := s.excess(j, c); s.bend[j] > 0 && off != 0 {
					s.estimate[j] = math.Copysign(pull/s.bend[j], off)
				} else if s.low[j] == s.high[j] && !s.constraints[j].curved {
					s.held[s.n+j] = atFloor
				}
			}
			if s.curve(s.estimate); !s.factor(0) {
				return
			}
		}
		clear(s.rhs)
		for j, y := range s.estimate {
			s.addGradient(s.rhs, j, -y)
			s.rhs[s.n+j] = s.floor[s.n+j]
		}
		s.solve(s.rhs)
		for i, d := range s.rhs[:s.n] {
			if d < s.floor[i]-accuracy || d > s.roof[i]+accuracy {
				return
			}
		}
		copy(s.path, s.rhs)
		clear(s.correction)
		if !finite(s.try(1)) || !s.atLimits(s.trial, 1e-6) || !s.accept() {
			return
		}
		if pass > 0 && s.atLimits(s.x, accuracy*accuracy) && s.lawful(s.x, s.m) {
			s.best.found, s.best.evident, s.best.cost = true, true, s.x.cost
			copy(s.best.p, s.x.p)
			return
		}
	}
}

// atLimits reports whether each pulled law, at its bottom, is within the square root of reach of its limit.
func (s *Solver) atLimits(x *point, reach float64) bool {
	for j, y := range s.estimate {
		limit := s.high[j]
		if y < 0 {
			limit = s.low[j]
		}
		if y != 0 && !(math.Abs(x.c[j]-limit)*s.weight[j] <= reach*s.bend[j]) {
			return false
		}
	}
	return true
}
