package careful

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// nearSaddle reports whether the steps have grown short although the model has no minimum.
func (s *Solver) nearSaddle() bool {
	return s.steady && s.shift > larger(flat, s.damping) && s.stride < 0.05*math.Sqrt(2*s.x.cost)+1e-3
}

// leaveSaddle looks for a direction in which the merit curves down, and moves
// along it. It reports whether it did. For a point that would otherwise be the
// answer, final also looks off the limits that hold with no force.
func (s *Solver) leaveSaddle(final bool) bool {
	if s.linear {
		return false
	}
	shift := s.shift
	if final {
		if !s.releaseIdle() && shift <= flat {
			return false
		}
		if shift = flat; s.factor(shift) {
			return false
		}
		for shift *= 3; !s.factor(shift) && shift < 1e30; {
			shift *= 3
		}
	}
	curvature := s.lowestMode(s.path, shift)
	if !(curvature < -flat/4) {
		return false
	}
	if floats.Dot(s.path, s.move[:s.n]) < 0 {
		floats.Scale(-1, s.path)
	}
	start, noise := s.x.cost+s.penalty(s.x.c), s.meritNoise()
	length, shortest := larger(math.Sqrt(2*s.x.cost), 1)/2, 2*s.stride
	for ; length > shortest && -curvature*length*length > 20*noise+1e-20; length *= 0.3 {
		for range 2 {
			for j := range s.change {
				s.change[j] = s.along(j, s.path)
			}
			goal := start + curvature*length*length/10
			if s.tryCorrected(length, goal) < goal && s.accept() {
				s.stride = length
				return true
			}
			floats.Scale(-1, s.path)
		}
	}
	s.restore()
	s.measure()
	return false
}

// releaseIdle frees the items that are held with no force, and reports whether there were any.
func (s *Solver) releaseIdle() (changed bool) {
	for k, h := range s.held {
		if h != free && math.Abs(s.slope[k]) < accuracy && s.floor[k] < s.roof[k] {
			s.held[k], changed = free, true
		}
	}
	return changed
}

// lowestMode sets v to a unit direction of low curvature, by inverse iteration
// on the factors made with the given shift, and returns that curvature.
func (s *Solver) lowestMode(v []float64, shift float64) (curvature float64) {
	for i := range v {
		v[i] = 1.5 + math.Sin(float64(1+i*i))
	}
	for k := range 30 {
		next := s.scratch
		copy(next, v)
		clear(next[s.n:])
		s.solve(next)
		square := floats.Dot(next[:s.n], next[:s.n])
		if !(square > 0) {
			return 0
		}
		last := curvature
		curvature = floats.Dot(next[:s.n], v)/square - shift
		floats.ScaleTo(v, 1/math.Sqrt(square), next[:s.n])
		if k > 1 && curvature < 0 && curvature > 1.1*last {
			break
		}
	}
	return curvature
}
