package careful

import "math"

// The limits on a row's effort. A step is one linearisation and the search along its direction.
const (
	maxDescentSteps = 200
	// A row has maxRowSteps over all its descents, or for a large system as many
	// as fit in maxRowWork multiply-adds, but at least minRowSteps.
	maxRowSteps = 4000
	minRowSteps = 100
	maxRowWork  = 2_000_000_000
	// maxPivots is the most changes to one step's working set.
	maxPivots = 500
)

const (
	// accuracy is the longest step, in sigmas, that counts as having arrived. The promise is 1e-7.
	accuracy = 1e-8
	// The softness that a descent starts with: from the prediction, from a
	// place whose own neighbourhood is to be searched, and from a minimum.
	soft, firm, stiff = 0.1, 3e-3, 1e-9
	leastSoftness     = 1e-40
)

// ending is how a descent ended.
type ending int

const (
	arrived   ending = iota
	stuck            // at a minimum of the violation
	exhausted        // out of steps, or of ways to go downhill
	undefined        // at the start
	outdone          // on its way to the best point so far, or to a worse one
)

// descent is the state of the method of multipliers (Conn, Gould and Toint,
// 1991), in the primal-dual form of Gill and Robinson (2012). It minimises
//
//	cost + Σ lambda·miss + miss² / (2·softness)
//
// within the bounds, where a miss is how far a weighted constraint is from its aim.
type descent struct {
	x, trial *point
	// lambda holds the merit's multipliers, and estimate the latest, which curve the model.
	lambda, estimate []float64
	softness         float64
	// damping shortens steps after a model has proved too hopeful.
	damping float64
	// stride is the length of the last step.
	stride float64
	// bold takes each Newton step whether or not it lowers the merit.
	bold bool
	// path, change and correction are the line search's: a direction, the constraints' slopes along it, and its bend.
	path, change, correction, scratch []float64
}

func newDescent(y *system) descent {
	return descent{
		x: newPoint(y), trial: newPoint(y), lambda: vector(y.m), estimate: vector(y.m),
		path: vector(y.n), change: vector(y.m), correction: vector(y.n), scratch: vector(y.n + y.m),
	}
}

// descend goes from s.x to a minimum of distance on the piece that is held.
func (s *Solver) descend(softness float64) ending {
	if s.budget--; s.kkt.ldl == nil || !s.evaluate(s.x) || !s.differentiate(s.x) {
		return undefined
	}
	clear(s.weight)
	clear(s.lambda)
	clear(s.estimate)
	clear(s.held)
	s.softness, s.damping, s.lastShift, s.stride = softness, 0, 0, 1
	trusted, failures := true, 0
	for steps := 0; steps < maxDescentSteps && s.budget > 0 && failures < 6; steps++ {
		s.budget--
		s.linearise(trusted)
		s.curve(s.estimate)
		if !s.minimiseModel() {
			break
		}
		s.stride = largest(s.move[:s.n])
		before, after, noise := s.violations()
		still := s.exact && s.still(noise)
		lawful := still && s.lawful(s.x, s.m)
		if lawful && s.damping == 0 && (steps > 0 || s.linear || s.x.cost == 0) && (after <= 0.1*before+noise || s.softness < 1e-19) {
			if s.x.cost == 0 || !s.leaveSaddle(true) {
				s.adopt(1)
				return arrived
			}
			trusted = false
			continue
		}
		if after > 0.9*before && s.shift <= s.damping && s.cannotImprove() {
			return stuck
		}
		if s.shift > larger(flat, s.damping) && s.stride < 0.05*math.Sqrt(2*s.x.cost)+1e-3 && s.leaveSaddle(false) {
			trusted = false
			continue
		}
		if s.outdone(before) {
			return outdone
		}
		share, good := s.searchLine()
		s.adopt(share)
		if trusted = good || still; trusted {
			if !s.tighten(before, after, noise, still) {
				return stuck
			}
		}
		s.damp(share, good, still)
		if failures++; share > 0 {
			failures = 0
		}
	}
	return exhausted
}

// violations returns the largest weighted miss before the step, the largest that
// its model leaves, and how large rounding alone can make one.
func (s *Solver) violations() (before, after, noise float64) {
	for j := range s.change {
		s.change[j] = s.along(j, s.move)
		if aim := s.move[s.n+j]; s.held[s.n+j] != free {
			before, after = larger(before, math.Abs(aim)), larger(after, math.Abs(s.change[j]-aim))
			noise = larger(noise, 2*epsilon*s.size[j]*s.weight[j])
		}
	}
	return before, after, noise
}

// still reports whether the step is too short to matter.
func (s *Solver) still(noise float64) bool {
	for i, d := range s.move[:s.n] {
		if d != 0 && (s.held[i] != free || math.Abs(d) > accuracy+noise+2*epsilon*math.Abs(s.x.p[i]/s.stretch[i])) {
			return false
		}
	}
	return true
}

// adopt sets the estimates to the multipliers that the model gives for a share of the step.
func (s *Solver) adopt(share float64) {
	for j, c := range s.x.c {
		s.estimate[j] = -s.slope[s.n+j]
		if share < 1 {
			s.estimate[j] = smallerOf(s.lambda[j]+s.miss(j, c)/s.softness, s.estimate[j]+(1-share)*-s.change[j]/s.softness)
		}
	}
}

// smallerOf returns whichever is nearer to zero.
func smallerOf(a, b float64) float64 {
	if math.Abs(b) < math.Abs(a) {
		return b
	}
	return a
}

// tighten follows a step that went as its model said: it renews the multipliers,
// and stiffens the penalty. It reports false if that can do no more.
func (s *Solver) tighten(before, after, noise float64, still bool) bool {
	if !s.costless {
		copy(s.lambda, s.estimate)
	}
	was := s.softness
	s.softness = smaller(was, larger(stiff, clamp(0.1*s.stride/(1+largest(s.lambda)), 1e-3*was, 0.5*was)))
	switch {
	case after <= 0.1*before+noise:
	case after > 0.9*before && after < 1.1*before:
		s.softness = smaller(s.softness, 0.01*was)
	case was > stiff || after < before:
		s.softness = smaller(s.softness, 0.1*was)
	}
	if s.softness < leastSoftness {
		s.softness = leastSoftness
		return !still && after < 0.999*before
	}
	return true
}

// damp plays the part of a trust region's radius.
func (s *Solver) damp(share float64, good, still bool) {
	switch {
	case still:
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
