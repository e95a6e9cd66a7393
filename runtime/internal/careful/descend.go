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
	// maxFailures is the most steps in a row that may find no way downhill.
	maxFailures = 6
	// maxPivots is the most changes to one step's working set.
	maxPivots = 500
)

const (
	// accuracy is the longest step, in sigmas, that counts as having arrived. The promise is 1e-7.
	accuracy = 1e-8
	// The softness that a descent starts with: from the prediction, from a
	// place whose own neighbourhood is to be searched, from a lawful point, and from a minimum.
	soft, firm, taut, stiff = 0.1, 3e-3, 1e-5, 1e-9
	leastSoftness           = 1e-40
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
	// steady says that the last step hardly changed the estimates.
	steady bool
	// softness follows the length of the steps, up to softest, which falls as the descent goes on.
	softness, softest float64
	// damping shortens steps after a model has proved too hopeful.
	damping float64
	outlook
	// steps counts those taken, and failures the latest that went nowhere.
	steps, failures int
	// trusted says that the last step went as its model foretold.
	trusted bool
	// calm is the sharpness before the last step, if that was whole and still; otherwise it is infinite.
	calm float64
	// warm makes the next descent start with the best record's multipliers.
	warm bool
	// bold takes each Newton step whether or not it lowers the merit.
	bold bool
	// path, change and correction are the line search's: a direction, the constraints' slopes along it, and its bend.
	path, change, correction, scratch []float64
}

// outlook is what the planned step promises.
type outlook struct {
	// stride is its length, and still says that this is too short to matter.
	stride float64
	still  bool
	// The largest miss before it, the largest after it by the model, and how large rounding alone can make one.
	before, after, noise float64
}

func newDescent(y *system) descent {
	return descent{
		x: newPoint(y), trial: newPoint(y), lambda: vector(y.m), estimate: vector(y.m),
		path: vector(y.n), change: vector(y.m), correction: vector(y.n), scratch: vector(y.n + y.m),
	}
}

// begin readies a descent from s.x, and reports whether the laws are defined there.
func (s *Solver) begin(softness float64) bool {
	if s.budget--; !s.evaluate(s.x) || !s.differentiate(s.x) {
		return false
	}
	clear(s.weight)
	clear(s.lambda)
	clear(s.estimate)
	clear(s.held)
	copy(s.leastSize, s.size)
	if largest(s.firstSize) == 0 {
		copy(s.firstSize, s.size)
	}
	if s.linear {
		softness = stiff
	}
	s.softness, s.softest, s.damping, s.lastShift, s.stride, s.sharpness = softness, softness, 0, 0, 1, 0
	s.steps, s.failures, s.calm = 0, 0, math.Inf(1)
	s.trusted, s.steady = true, false
	if s.warm {
		s.warm = false
		s.linearise(true)
		for j, y := range s.best.multipliers {
			s.lambda[j], s.estimate[j] = y/s.weight[j], y/s.weight[j]
			if y != 0 {
				s.held[s.n+j] = hold(math.Copysign(1, y))
			}
		}
	}
	return true
}

// descend goes from s.x to a minimum of distance on the piece that is held.
func (s *Solver) descend(softness float64) ending {
	if s.kkt.ldl == nil || !s.begin(softness) {
		return undefined
	}
	for ; s.steps < maxDescentSteps && s.budget > 0 && s.failures < maxFailures; s.steps++ {
		if !s.plan() {
			break
		}
		settled := s.settled()
		switch {
		case settled && (s.x.cost == 0 || !s.leaveSaddle(true)):
			s.adopt(nil, true)
			return arrived
		case settled:
			s.trusted = false
		case s.after > 0.9*s.before && s.shift <= s.damping && !s.lawful(s.x, s.m) && s.pressedHard() && s.cannotImprove():
			return stuck
		case s.nearSaddle() && s.leaveSaddle(false):
			s.trusted, s.steady = false, false
		case s.outdone():
			return outdone
		case !s.step():
			return stuck
		}
	}
	return exhausted
}

// plan finds the next step, and reports whether there is one.
func (s *Solver) plan() bool {
	s.budget--
	s.linearise(s.trusted)
	s.curve(s.estimate)
	if !s.minimiseModel() {
		return false
	}
	s.measure()
	return true
}

// measure fills in the outlook.
func (s *Solver) measure() {
	o := outlook{stride: largest(s.move[:s.n]), still: s.exact}
	for j := range s.change {
		s.change[j] = s.along(j, s.move)
		if aim := s.move[s.n+j]; s.held[s.n+j] != free {
			o.before, o.after = larger(o.before, math.Abs(aim)), larger(o.after, math.Abs(s.change[j]-aim))
			o.noise = larger(o.noise, 2*epsilon*s.size[j]*s.weight[j])
		}
	}
	for i := 0; i < s.n && o.still; i++ {
		d := s.move[i]
		// A logarithmic unknown that heads for zero never arrives, but ceases to matter.
		spent := i >= s.predicted && s.log[i] && d < 0 && s.unit[i] > 1e6
		small := math.Abs(d) <= accuracy+o.noise+2*epsilon*math.Abs(s.x.p[i]/s.stretch[i])
		if s.logged[i] { // near zero its steps are small even when it has decades to climb
			o.still = small && d*s.unit[i] <= 0.01*s.x.p[i] && (s.held[i] == free || d <= 0)
		} else {
			o.still = d == 0 || spent || s.held[i] == free && small
		}
	}
	s.outlook = o
}

// settled reports whether the point is lawful and stationary. A short step shows
// that only if nothing else has made it short.
func (s *Solver) settled() bool {
	if !s.still || s.damping > 0 || s.shift*s.stride > accuracy || !s.lawful(s.x, s.m) {
		return false
	}
	if s.steps == 0 && !s.linear && s.x.cost > 0 {
		return false // the model has no curvature yet
	}
	if s.x.cost < accuracy && s.excusedByPole() {
		return false
	}
	if !s.linear && largest(s.estimate) > 10*largest(s.slope[s.n:])+1 {
		return false // stale multipliers have swollen the curvature
	}
	// Steps are also short where a slope is nearly infinite, but there they lead
	// to gentler ground, or out of the laws' domain.
	smooth := s.sharpness*(s.stride+s.noise) < 1e-4
	if !smooth && !(s.sharpness > 0.98*s.calm && s.lawfulAtGentlest()) {
		return false
	}
	return s.after <= 0.1*s.before+s.noise || s.softness < 1e-19 || s.cannotImprove()
}

// step moves as planned, as far as it can, and learns from how that went. It
// reports false if the laws will come no closer to holding.
func (s *Solver) step() bool {
	pull := s.x.pull
	share, good := s.searchLine()
	if s.calm = math.Inf(1); s.still && share == 1 {
		s.calm = s.sharpness
	}
	if share == fencedIn {
		return true
	}
	if s.failures++; share > 0 {
		s.failures = 0
	}
	s.adopt(pull, share == 1 && s.shift <= flat)
	s.damp(share, good)
	if s.trusted = good || s.still; s.trusted {
		return s.tighten()
	}
	s.loosen()
	return true
}
