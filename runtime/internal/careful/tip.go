package careful

import (
	"math"
	"slices"
)

// At the tip of the cone x² + y² <= z², z >= 0, the law has no slope. While z is
// on its bound, x and y are squeezed to zero by a boundless multiplier, and no
// model shows that raising z would free them. Only raising it does.
const (
	// tipCurvature is the downward curvature, against the metric's 1, that marks a tip.
	tipCurvature = 1e5
	// tipOffset is how far, in sigmas, a limit is moved to look around one.
	tipOffset = 1e-3
)

// findTips lists the limits that hold the current point, a minimum, against a boundless downward curvature.
func (s *Solver) findTips(tips []int) []int {
	for k, h := range s.held {
		if h == free || !(s.floor[k] < s.roof[k]) {
			continue
		}
		sharp := k < s.n && s.hessian[k] < -tipCurvature
		if k >= s.n && !s.constraints[k-s.n].curved {
			for _, d := range s.gradient(k - s.n) {
				sharp = sharp || s.hessian[d.output] < -tipCurvature
			}
		}
		if sharp {
			tips = append(tips, k)
		}
	}
	return tips
}

// leaveTips moves the limits at the local record's tips inwards, and reports whether
// that led to a better minimum. It moves them all at once or, if the laws forbid that, each alone.
func (s *Solver) leaveTips() bool {
	tips := s.local.tips
	from := func(limits []int) (better, tried bool) {
		s.holdSides(&s.local)
		s.place(s.x, s.local.p)
		return s.leave(limits)
	}
	if len(tips) == 0 {
		return false
	}
	better, tried := from(tips)
	for k := 0; k < len(tips) && len(tips) > 1 && !tried && !better; k++ {
		better, _ = from(tips[k : k+1])
	}
	return better
}

// leave descends from s.x with the given limits moved inwards and then, unless each is
// pressed hard, with them put back. It reports whether that was better, and whether it could be tried.
func (s *Solver) leave(limits []int) (better, tried bool) {
	if !s.begin(firm) {
		return false, false
	}
	s.linearise(true)
	s.frame()
	for _, k := range limits {
		s.moveLimit(k)
	}
	end := s.descend(firm)
	s.unfence()
	for j := s.laws; j < s.m; j++ {
		s.holdSide(j, s.side(j), 0)
	}
	for j := range s.laws {
		s.limitLaw(j, 0)
	}
	if end != arrived {
		return false, end == outdone
	}
	loose := slices.ContainsFunc(limits, func(k int) bool { return s.held[k] == free || math.Abs(s.slope[k]) < 10*tipOffset })
	return loose && s.attempt(stiff), true
}

// moveLimit moves the limit that item k is on inwards, and s.x with it.
func (s *Solver) moveLimit(k int) {
	atFloor, room := math.Abs(s.floor[k]) < math.Abs(s.roof[k]), smaller(tipOffset, (s.roof[k]-s.floor[k])/2)
	switch j := k - s.n; {
	case j >= 0 && atFloor:
		s.low[j] += room / s.weight[j]
	case j >= 0:
		s.high[j] -= room / s.weight[j]
	default:
		if s.fenced = true; atFloor {
			s.lower[k] = s.x.p[k] + room*s.stretch[k]
		} else {
			s.upper[k] = s.x.p[k] - room*s.stretch[k]
		}
		s.x.p[k] = clamp(s.x.p[k], s.lower[k], s.upper[k])
		s.x.z[k] = s.moved(k, s.x.p[k])
	}
}
