package careful

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// adopt sets the estimates to the model's multipliers. Unless its step was whole
// and unshifted, those are swollen by a move that was not made, and would swell
// the next Hessian in turn; so they are found again without it.
func (s *Solver) adopt(pull []float64, whole bool) {
	force := s.scratch
	if !whole {
		floats.ScaleTo(force[:s.n], -1, pull)
		for j, change := range s.change {
			force[s.n+j] = s.move[s.n+j] - change
			if s.held[s.n+j] != free {
				s.addGradient(force, j, -s.lambda[j])
			}
		}
		s.solve(force)
	}
	change := 0.0
	for j, was := range s.estimate {
		y := -s.slope[s.n+j]
		if !whole && y != 0 {
			y = s.lambda[j] + force[s.n+j]
		}
		s.estimate[j], change = y, larger(change, math.Abs(y-was))
	}
	s.steady = change <= 0.3*largest(s.estimate)
}

// tighten follows a step that went as its model said: it renews the multipliers,
// and stiffens the penalty. It reports false if that can do no more.
func (s *Solver) tighten() bool {
	before, after := s.before, s.after
	if !s.costless {
		copy(s.lambda, s.estimate)
	}
	was := s.softness
	switch {
	case after <= 0.2*before+s.noise || after < 0.2*s.stride && was > stiff:
		s.softest = smaller(s.softest, larger(stiff, 0.7*s.softest))
	case after > 0.9*before && after < 1.1*before && s.stride < 0.01*before:
		s.softest = 0.01 * was
	case was > stiff || after < before:
		s.softest = 0.2 * was
	}
	s.softness = smaller(s.softest, larger(stiff, clamp(0.1*s.stride/(1+largest(s.lambda)), 1e-3*was, 10*was)))
	for j, change := range s.change {
		if s.held[s.n+j] != free && after > 0.9*before && !s.linear {
			// What the step could not mend will pull that much harder.
			s.estimate[j] = s.lambda[j] + (change-s.move[s.n+j])/s.softness
		}
	}
	if s.softness < leastSoftness {
		s.softness = leastSoftness
		return !s.still && after < 0.999*before
	}
	return true
}

// loosen follows a step that did not: a stiff penalty makes a narrow valley of a curved law.
func (s *Solver) loosen() {
	if s.after >= 0.1*s.before {
		return
	}
	s.softest = larger(s.softest, smaller(10*s.softest, firm*math.Pow(0.9, float64(s.steps))))
	s.softness = smaller(s.softest, 10*s.softness)
	if largest(s.estimate) < largest(s.lambda)/2 {
		copy(s.lambda, s.estimate)
	}
}

// damp plays the part of a trust region's radius.
func (s *Solver) damp(share float64, good bool) {
	switch {
	case s.still:
		s.damping = 0
	case share == 0:
		s.damping = 10*larger(s.shift, 0.01) + 0.1*largest(s.hessian)
	case share < 0.2 && !s.costless:
		s.damping = larger(3*s.shift, 0.01)
	case share < 0.2:
		s.damping = larger(10*s.shift, 0.01*s.penalty(s.x.c)/(s.stride*s.stride*share))
	case good && (s.damping < 0.01 || s.stride < 1e-3):
		s.damping = 0
	case good:
		s.damping /= 8
	}
}
