package careful

import "math"

// hold says whether an item is kept at one of its limits.
type hold int8

const (
	free    hold = 0
	atFloor hold = -1
	atRoof  hold = 1
)

const (
	// logReach is the most by which a step's model may change a logarithm.
	logReach = 3
	// slack is how far past a limit a move may go before that counts.
	slack = 1e-14
	// flat is the shift up to which the Hessian counts as positive.
	flat = 1e-7
)

// subproblem is the quadratic model that a step minimises. Its items are the
// outputs' moves and then, for each constraint, the change in value that is
// aimed at, which costs a penalty to miss. All that limits them is a box.
type subproblem struct {
	floor, roof []float64
	held        []hold
	// move is the answer, and target the minimum on the working set.
	move, target []float64
	// slope is the model's derivative by each item at target. For a constraint it is minus its multiplier.
	slope, rhs []float64
	// shift is what was added to the Hessian's diagonal, and lastShift what last had to be.
	shift, lastShift float64
	// exact says that move is the model's minimum, and not just on the way there.
	exact bool
}

func newSubproblem(y *system) subproblem {
	k := y.n + y.m
	return subproblem{floor: vector(k), roof: vector(k), held: make([]hold, k), move: vector(k), target: vector(k), slope: vector(k), rhs: vector(k)}
}

// frame sets the box around the current point.
func (s *Solver) frame() {
	for i, p := range s.x.p {
		if !s.log[i] {
			s.floor[i], s.roof[i] = (s.lower[i]-p)/s.unit[i], (s.upper[i]-p)/s.unit[i]
			if s.logged[i] {
				s.floor[i] = (s.lowest(i) - p) / s.unit[i]
			}
			continue
		}
		down, up := -float64(logReach), float64(logReach)
		if 21*s.lower[i] > p {
			down = larger(down, math.Log(s.lower[i]/p))
		}
		if s.upper[i] < 21*p {
			up = smaller(up, math.Log(s.upper[i]/p))
		}
		s.floor[i], s.roof[i] = down/s.unit[i], up/s.unit[i]
	}
	for j, c := range s.x.c {
		s.floor[s.n+j], s.roof[s.n+j] = (s.low[j]-c)*s.weight[j], (s.high[j]-c)*s.weight[j]
	}
}

// lowest returns the least value that a step may give output i. One that is logged nears
// zero by degrees, since a step from too close could not climb back, and stops where zero is as good.
func (s *Solver) lowest(i int) float64 {
	if p := s.x.p[i]; s.logged[i] {
		return larger(s.lower[i], larger(p/30, smaller(p, 1e-14*s.unit[i])))
	}
	return s.lower[i]
}

// stand starts the subproblem from no move. With warm, it keeps what still applies of the last working set.
func (s *Solver) stand(warm bool) {
	for k, was := range s.held {
		v := 0.0
		if k >= s.n {
			v = s.softness * s.lambda[k-s.n]
		}
		now := free
		if v <= s.floor[k] {
			now = atFloor
		} else if v >= s.roof[k] {
			now = atRoof
		}
		if warm && k >= s.n && was != free && finite(s.limit(k, was)) {
			now = was
		}
		s.held[k], s.move[k] = now, clamp(v, s.floor[k], s.roof[k])
	}
}

func (s *Solver) limit(k int, h hold) float64 {
	if h == atFloor {
		return s.floor[k]
	}
	return s.roof[k]
}

// minimiseModel finds the step. It first changes the working set wholesale
// (Hintermüller, Ito and Kunisch, 2002), which is quick but can cycle, and then
// one limit at a time, which always goes downhill.
func (s *Solver) minimiseModel() bool {
	s.frame()
	s.stand(true)
	s.shift, s.exact = s.damping, true
	for range 5 + min(20, len(s.held)/10) {
		if !s.aim() {
			return false
		}
		if blocked, released := s.holdAll(), s.release(); !blocked && !released {
			s.advance(1)
			return true
		}
	}
	s.stand(false)
	for range min(10+3*len(s.held), maxPivots) {
		if !s.aim() {
			return false
		}
		if !s.holdFirst() && !s.release() {
			return true
		}
		if s.budget -= s.kkt.work / (maxRowWork / maxRowSteps); s.budget < 0 {
			break
		}
	}
	s.exact = false
	return s.convexify()
}

// convexify factors the model, with a larger shift if it needs one to have a minimum.
func (s *Solver) convexify() bool {
	for tries := 0; !s.factor(s.shift); tries++ {
		switch {
		case tries > 40:
			return false
		case s.shift < flat && s.stride < 1e-3:
			s.shift = flat
		case s.shift <= flat && s.lastShift <= flat:
			s.shift = 0.02 * larger(1, largest(s.hessian))
		case s.shift < smaller(s.lastShift, largest(s.hessian))/4:
			s.shift = smaller(s.lastShift, largest(s.hessian)) / 4
		default:
			s.shift = larger(s.shift, flat) * float64(3+tries)
		}
	}
	if s.shift > s.damping {
		s.lastShift = s.shift
	}
	return true
}

// aim finds the model's minimum on the working set, and its slopes there.
func (s *Solver) aim() bool {
	if !s.convexify() {
		return false
	}
	n, target, rhs := s.n, s.target, s.rhs
	for k, h := range s.held {
		if target[k] = 0; h != free {
			target[k] = s.limit(k, h)
		}
		if k >= n {
			if s.slope[k] = 0; h != free {
				s.slope[k], rhs[k] = -s.lambda[k-n], target[k]-s.along(k-n, target)
			}
		}
	}
	s.balance()
	for i := range n {
		rhs[i] = -s.slope[i]
	}
	s.solve(rhs)
	sum, bounded := 0.0, false
	for k, h := range s.held {
		switch sum += rhs[k]; {
		case k < n:
			target[k] += rhs[k]
			bounded = bounded || h != free
		case h == free:
			target[k] = s.along(k-n, target) + s.softness*s.lambda[k-n]
		default:
			s.slope[k] -= rhs[k]
		}
	}
	if bounded {
		s.balance()
	}
	return finite(sum)
}

// balance computes the outputs' slopes from the target and the multipliers.
func (s *Solver) balance() {
	s.multiply(s.slope, s.hessian, s.target)
	for i, pull := range s.x.pull {
		s.slope[i] += pull + s.shift*s.target[i]
	}
	for j, y := range s.slope[s.n:] {
		s.addGradient(s.slope, j, -y)
	}
}

// crossed returns the limit that free item k's target is past, if any.
func (s *Solver) crossed(k int) hold {
	switch {
	case s.held[k] != free:
	case s.target[k] < s.floor[k]-slack:
		return atFloor
	case s.target[k] > s.roof[k]+slack:
		return atRoof
	}
	return free
}

// holdAll holds every item whose target is out of the box, and reports whether there was one.
func (s *Solver) holdAll() (changed bool) {
	for k := range s.held {
		if h := s.crossed(k); h != free {
			s.held[k], s.slope[k], changed = h, 0, true
		}
	}
	return changed
}

// holdFirst moves towards the target until an item meets a limit, and reports whether one did.
func (s *Solver) holdFirst() bool {
	share, first := 1.0, -1
	for k := range s.held {
		if h := s.crossed(k); h != free {
			if t := (s.limit(k, h) - s.move[k]) / (s.target[k] - s.move[k]); t < share || first < 0 {
				share, first = t, k
			}
		}
	}
	if first >= 0 {
		s.held[first] = s.crossed(first)
	}
	s.advance(share)
	return first >= 0
}

func (s *Solver) advance(share float64) {
	for k, h := range s.held {
		switch {
		case h != free:
			s.move[k] = s.limit(k, h)
		case share == 1:
			s.move[k] = clamp(s.target[k], s.floor[k], s.roof[k])
		default:
			s.move[k] = clamp(s.move[k]+share*(s.target[k]-s.move[k]), s.floor[k], s.roof[k])
		}
	}
}

// release frees every held item that the model pulls into the box, and reports whether there was one.
func (s *Solver) release() (changed bool) {
	least := 1e-11
	if s.costless {
		least = 0
	}
	for k, h := range s.held {
		if float64(h)*s.slope[k] > least && s.floor[k] < s.roof[k] {
			s.held[k], changed = free, true
		}
	}
	return changed
}
