package careful

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// failure is the least bad of the places where descents gave up.
type failure struct {
	outcome Outcome
	law     int
	// off is the largest share of its size by which a law is broken there.
	off float64
	// proved says that no lawful point exists anywhere.
	proved bool
	// repeats counts the later descents that ended as far off.
	repeats int
}

// strain sets v to the weighted amount by which each constraint is broken,
// leaving out those that are negligible beside the worst, which it returns.
func (s *Solver) strain(v []float64) (worst float64) {
	for j, c := range s.x.c {
		v[j] = s.excess(j, c) * s.weight[j]
	}
	worst = largest(v)
	for j := range v {
		if a := math.Abs(v[j]); a < 1e-7*worst || a < 8*epsilon*s.size[j]*s.weight[j] {
			v[j] = 0
		}
	}
	return worst
}

// pressedHard reports whether the penalty is stiff enough to give up. Laws that
// nearly repeat one another miss by very little even many sigmas from where they meet.
func (s *Solver) pressedHard() bool {
	return s.before > 1e-4 || s.before < 1e3*s.noise || s.softness < 1e-6*s.before*s.before || s.n+s.m > maxRotated
}

// cannotImprove reports whether no output can move
// so as to lessen the violation: each is stopped by a bound, or pulled equally
// both ways, or at the bottom of a curve. The test is by output, so it does not
// mistake a small sigma for a dead end.
func (s *Solver) cannotImprove() bool {
	if s.stride > 1e-3 && !s.linear && s.softness > stiff {
		return false
	}
	strain, net, doubt, bend := s.scratch[s.n:], s.scratch[:s.n], s.path, s.correction
	worst := s.strain(strain)
	clear(net)
	clear(doubt)
	clear(bend)
	balanced := 1e-10
	for j, v := range strain {
		if v != 0 && worst > 1e-3 && s.constraints[j].curved {
			balanced = 1e-5
		}
	}
	for j, v := range strain {
		c := &s.constraints[j]
		for k := c.from; k < c.to && v != 0; k++ {
			i, pull := s.partials[k].output, v*s.jacobian[k]
			net[i], doubt[i] = net[i]+pull, doubt[i]+(balanced*math.Abs(v)+4*epsilon*s.size[j]*s.weight[j])*math.Abs(s.jacobian[k])
			if s.log[i] {
				bend[i] += pull * s.unit[i]
			}
		}
		for _, h := range c.hessian {
			if i := h.pair; int(i) < s.n && v != 0 {
				bend[i] += v * s.values[h.value] * s.stretch[i] * s.weight[j] * s.stretch[i]
			}
		}
	}
	for i, pull := range net {
		stopped := pull > 0 && s.floor[i] == 0 || pull < 0 && s.roof[i] == 0
		if !stopped && math.Abs(pull) > doubt[i] && !(pull*pull < 1e-8*worst*worst*bend[i]) {
			return false
		}
	}
	return true
}

// shareOutRounding follows a descent that got stuck. Laws that repeat one another
// disagree by the rounding error of the largest, which may be more than a smaller
// one can bear. If that is all, it descends again with each allowed its own share.
func (s *Solver) shareOutRounding() ending {
	if s.before > s.noise*rounding/epsilon {
		return stuck
	}
	for j := range s.laws {
		s.limitLaw(j, 2*rounding*s.size[j])
	}
	end := s.descend(stiff)
	for j := range s.laws {
		s.limitLaw(j, 0)
		// The shares were of the sizes where it stuck, which a near-infinite slope may have swollen.
		if end == arrived && math.Abs(s.excess(j, s.x.c[j])) > 3.1*rounding*s.size[j] {
			end = exhausted
		}
	}
	return end
}

// fail notes where a descent gave up.
func (s *Solver) fail(end ending) {
	if s.best.found || s.laws == 0 {
		return
	}
	f := failure{outcome: NotConverged, law: s.constraints[0].law, off: math.MaxFloat64}
	if end == undefined {
		for j := s.laws - 1; j >= 0; j-- {
			if !finite(s.x.c[j]) {
				f.law = s.constraints[j].law
			}
		}
	} else {
		strain, worst := s.scratch[s.n:], 0.0
		s.strain(strain)
		curved := false
		f.off = 0
		for j, v := range strain[:s.laws] {
			if v != 0 {
				f.off = larger(f.off, math.Abs(v)/(math.Abs(v)+s.size[j]*s.weight[j]))
				curved = curved || s.constraints[j].curved
			}
			if math.Abs(v) > worst*(1+1e-6) {
				worst, f.law = math.Abs(v), s.constraints[j].law
			}
		}
		if end == stuck && !s.lawful(s.x, s.m) {
			// The strained laws' sum is least here. If it is convex, it is nowhere less (Farkas's lemma).
			f.outcome, f.proved = Infeasible, s.m == s.laws && worst > 0 && (!curved || s.quadratic && s.convexSum(strain, worst))
		}
	}
	if old := &s.failure; f.proved || f.outcome < old.outcome || f.outcome == old.outcome && f.off < 0.99*old.off {
		*old = f
	} else if f.outcome == Infeasible && f.off < 1.01*old.off {
		old.repeats++
	}
}

// convexSum reports whether the sum of the constraints, with the given weights, is convex. It spoils the model.
func (s *Solver) convexSum(weights []float64, largestWeight float64) bool {
	floats.ScaleTo(s.estimate, 1e12/largestWeight, weights)
	s.softness = stiff
	s.curve(s.estimate)
	clear(s.held)
	return s.factor(0)
}
