package careful

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// miss returns how far the value c of constraint j is from the aim that suits the merit best, weighted.
func (s *Solver) miss(j int, c float64) float64 {
	return clamp(-s.softness*s.lambda[j], (c-s.high[j])*s.weight[j], (c-s.low[j])*s.weight[j])
}

func (s *Solver) price(j int, c float64) float64 {
	miss := s.miss(j, c)
	return miss * (s.lambda[j] + miss/(2*s.softness))
}

func (s *Solver) penalty(values []float64) (sum float64) {
	for j, c := range values {
		sum += s.price(j, c)
	}
	return sum
}

// meritNoise returns how much rounding can change the merit near the current point.
func (s *Solver) meritNoise() float64 {
	sum := s.x.cost
	for i, pull := range s.x.pull {
		sum += math.Abs(pull * s.x.p[i] / s.stretch[i])
	}
	for j, c := range s.x.c {
		if off := s.size[j] * s.weight[j]; s.held[s.n+j] != free {
			sum += off * (math.Abs(s.lambda[j]) + (math.Abs(s.miss(j, c))+epsilon*off)/s.softness)
		}
	}
	return 4 * epsilon * sum
}

// try puts the trial point a share of the way along the path, plus the correction, and returns its merit.
func (s *Solver) try(share float64) float64 {
	x, t := s.x, s.trial
	for i, p := range x.p {
		d := share*s.path[i] + s.correction[i]
		switch v := p + d*s.unit[i]; {
		case d == 0:
			t.p[i], t.z[i] = p, x.z[i]
			continue
		case s.log[i]:
			// Rounding must not leave an output just short of its bound.
			if p *= math.Exp(d * s.unit[i]); d <= s.floor[i] && p < s.lower[i]*(1+1e-14) {
				p = s.lower[i]
			} else if d >= s.roof[i] && p > s.upper[i]*(1-1e-14) {
				p = s.upper[i]
			}
		case d <= s.floor[i]:
			p = s.lowest(i)
		case d >= s.roof[i]:
			p = s.upper[i]
		case i >= s.predicted && math.Abs(v) < 1e-9*math.Abs(p)+1e-200:
			p = 0 // only an exact zero satisfies x = 0
		default:
			p = v
		}
		t.p[i] = clamp(p, s.lower[i], s.upper[i])
		if t.z[i] = s.moved(i, t.p[i]); s.log[i] && !(t.p[i] > 1e-300) {
			return math.Inf(1)
		}
	}
	if !s.evaluate(t) {
		return math.Inf(1)
	}
	return t.cost + s.penalty(t.c)
}

// tryCorrected is try, followed while the merit is above goal by second-order
// corrections, which bend the path back to where the model put the constraints.
// It leaves the trial point at the last one tried.
func (s *Solver) tryCorrected(share, goal float64) float64 {
	clear(s.correction)
	merit := s.try(share)
	reach := share * largest(s.path)
	for k := 0; k < 4 && merit > goal && finite(merit) && !s.linear; k++ {
		fix := s.scratch
		clear(fix[:s.n])
		for j, c := range s.trial.c {
			fix[s.n+j] = share*s.change[j] - (c-s.x.c[j])*s.weight[j]
		}
		s.solve(fix)
		length := largest(fix[:s.n])
		if !(length < reach) || length == 0 {
			break
		}
		floats.Add(s.correction, fix[:s.n])
		last := merit
		if merit, reach = s.try(share), 0.7*length; !(merit < last) {
			floats.Sub(s.correction, fix[:s.n])
			return s.try(share)
		}
	}
	return merit
}

// accept makes the trial point the current one, unless the derivatives are undefined there.
func (s *Solver) accept() bool {
	if !s.differentiate(s.trial) {
		s.restore()
		return false
	}
	s.x, s.trial = s.trial, s.x
	return true
}

// restore puts the tape back at the current point.
func (s *Solver) restore() {
	s.evaluate(s.x)
	s.differentiate(s.x)
}

// fencedIn is the share of a step that found a new bound, and must be planned again.
const fencedIn = -1

// searchLine moves along the step as far as lowers the merit. It returns the
// share of the step taken, and whether the model foretold the whole step well.
func (s *Solver) searchLine() (share float64, good bool) {
	copy(s.path, s.move)
	s.multiply(s.scratch, s.hessian, s.path)
	slope, curvature := floats.Dot(s.x.pull, s.path), floats.Dot(s.scratch[:s.n], s.path)
	start, noise := s.x.cost+s.penalty(s.x.c), s.meritNoise()
	for share = 1; share > 1e-12; {
		model := s.x.cost + share*(slope+share*curvature/2)
		for j, c := range s.x.c {
			model += s.price(j, c+share*s.change[j]/s.weight[j])
		}
		hope := larger(start-model, 0)
		merit := s.tryCorrected(share, start-hope/2+noise)
		if !finite(merit) && s.fence() {
			s.restore()
			return fencedIn, false
		}
		good = share == 1 && merit <= start-hope/4+noise
		if good && hope > 100*noise {
			s.extend(merit)
		}
		if (merit <= start-hope/100+noise || s.bold && finite(merit)) && s.accept() {
			return share, good || s.bold
		}
		if share *= 0.4; merit-start > 100*hope && finite(merit) {
			share *= 0.4
		}
	}
	s.restore()
	return 0, false
}

// extend doubles a step that fell short, for as long as that pays. Newton's
// method only halves the way to a double root, and crawls down an exponential.
func (s *Solver) extend(merit float64) {
	short := s.shift > flat
	for j, c := range s.trial.c {
		left := s.change[j] - (c-s.x.c[j])*s.weight[j]
		short = short || s.held[s.n+j] != free && left*s.change[j] > 0.2*s.change[j]*s.change[j] && math.Abs(s.change[j]) > 0.1*s.stride
	}
	if !short || largest(s.correction) != 0 {
		return
	}
	share := 1.0
	for ; share < 1000; share *= 2 {
		next := s.try(2 * share)
		if !(next < merit) {
			s.try(share)
			return
		}
		merit = next
	}
}
