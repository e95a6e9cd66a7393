package careful

import (
	"math"
	"math/bits"
	"slices"
)

const (
	// touching is how near, in sigmas, a switch is when the point counts as on it.
	touching = 1e-6
	// maxFlips is the most switches that are turned one at a time from one point.
	maxFlips = 32
	// maxTangled is the most switches at one corner whose every choice of sides is tried.
	maxTangled = 8
)

// crossCorners tries the pieces next to the local record's, and reports whether
// one was better. It first turns all the switches that the point is on, which
// settles the matter if they are independent (Griewank and Walther, 2016), and
// otherwise each set of them. Then it turns each alone, and then those within reach.
func (s *Solver) crossCorners() bool {
	r, at := &s.local, s.touchedSwitches()
	corners := len(at)
	s.doubted = false
	if corners > 1 && s.turn(at, false) {
		return true
	}
	tangled := r.found && r.cost > 0 && corners > 1 && s.tangled(at)
	if tangled && corners > maxTangled {
		at = slices.DeleteFunc(at, func(j int) bool { return s.constraints[j].smooth })
		tangled = len(at) > 1 && s.tangled(at)
	}
	if tangled && len(at) > maxTangled {
		s.doubted = true
	} else if tangled && s.turnEachSet(at) {
		return true
	}
	reach := math.Inf(1)
	if r.found {
		reach = 2 * math.Sqrt(2*r.cost)
	}
	if corners != 1 && s.budget <= maxDescentSteps/4 {
		return false
	}
	flips := 0
	for _, band := range [2][2]float64{{0, touching}, {touching, reach}} {
		for k := s.laws; k < s.m && flips < maxFlips && (flips == 0 || s.budget > maxDescentSteps/4); k++ {
			if r.sides[k] != 0 && r.room[k] >= band[0] && r.room[k] < band[1] && (band[0] == 0 || !s.constraints[k].smooth) {
				if flips++; s.turn([]int{k}, false) {
					return true
				}
			}
		}
	}
	return false
}

func (s *Solver) turnEachSet(at []int) bool {
	// Where flows all stop, laws such as q * abs(q) lose their slopes, as at the tip of a cone.
	flat := slices.ContainsFunc(at, func(j int) bool { return s.constraints[j].smooth })
	for subset := range uint(1) << len(at) {
		set := make([]int, 0, maxTangled)
		for k, j := range at {
			if subset>>k&1 == 1 {
				set = append(set, j)
			}
		}
		if size := bits.OnesCount(subset); size > 1 && size < len(at) && s.turn(set, false) || flat && s.turn(set, true) {
			return true
		}
	}
	return false
}

// turn descends on the piece that differs from the local record's in the given
// switches, and reports whether that was better. With away, it starts a little way into the piece.
func (s *Solver) turn(switches []int, away bool) bool {
	r := &s.local
	if s.budget <= 0 {
		return false
	}
	s.holdSides(r)
	for _, j := range switches {
		s.holdSide(j, -r.sides[j], 0)
	}
	s.place(s.x, r.p)
	defined := s.evaluate(s.x) && s.differentiate(s.x) // on the edge of a domain there is no slope to start from
	adjoins := defined && r.found && s.lawful(s.x, s.m)
	if !defined {
		s.scatter(0)
	}
	if !away {
		end := s.descendPiece(firm)
		// A piece that holds the point, and on which a descent got nearer without ending, may well lead down from it.
		s.doubted = s.doubted || adjoins && end == exhausted && s.x.cost < 0.999*r.cost
		return s.conclude(end)
	}
	limits := make([]int, 0, maxTangled)
	for j := s.laws; j < s.m; j++ {
		if r.room[j] < touching && s.constraints[j].smooth && len(limits) < maxTangled {
			limits = append(limits, s.n+j)
		}
	}
	better, _ := s.leave(limits)
	return better
}

// touchedSwitches lists those that the local record is on. It leaves out, and
// puts out of reach, any that linear equalities never let it leave.
func (s *Solver) touchedSwitches() []int {
	r, at := &s.local, s.touched[:0]
	for j := s.laws; j < s.m; j++ {
		if r.room[j] < touching && r.sides[j] != 0 {
			at = append(at, j)
		}
	}
	if len(at) == 0 || !r.found || !s.revisit() {
		return at
	}
	for j := range s.laws {
		if s.constraints[j].affine && s.low[j] == s.high[j] {
			s.held[s.n+j] = atFloor
		}
	}
	if !s.factor(1) {
		return at
	}
	return slices.DeleteFunc(at, func(j int) bool {
		clear(s.rhs)
		s.addGradient(s.rhs, j, 1)
		s.solve(s.rhs)
		fixed := s.constraints[j].affine && s.along(j, s.rhs) < 100*stiff
		if fixed {
			r.room[j] = math.Inf(1)
		}
		return fixed
	})
}

// revisit makes a model at the local record, with nothing held, and reports whether the laws have slopes there.
func (s *Solver) revisit() bool {
	s.holdSides(&s.local)
	if s.place(s.x, s.local.p); !s.begin(stiff) {
		return false
	}
	s.linearise(true)
	s.frame()
	s.curve(s.estimate)
	return true
}

// tangled reports whether, at the local record, the switches' gaps cannot all be
// changed at will while the other laws and bounds that bind stay as they are.
func (s *Solver) tangled(switches []int) bool {
	if !s.revisit() {
		return true
	}
	wish := s.rhs
	clear(wish)
	for k := range s.n + s.laws {
		if s.floor[k] > -accuracy || s.roof[k] < accuracy {
			s.held[k] = atFloor
		}
	}
	for _, j := range switches {
		// A bound that leaves a switch only one side does not tangle it.
		if g := s.gradient(j); len(g) > 1 || len(g) == 1 && s.held[g[0].output] == free {
			s.held[s.n+j], wish[s.n+j] = atFloor, 1.5+math.Sin(float64(j*j))
		}
	}
	if !s.factor(1) {
		return true
	}
	s.solve(wish)
	return !(s.softness*largest(wish[s.n:]) < 1e-3)
}
