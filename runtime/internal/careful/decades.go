package careful

import "math"

// crossDecades moves the logarithmic outputs of s.x until no law is many
// decades from holding, as one is when a prediction was raised to a tiny floor.
// There a law is so flat in the logarithms that no quadratic model reaches it.
// It reports whether it moved.
func (s *Solver) crossDecades() (moved bool) {
	if s.quadratic || !s.logarithmic {
		return false
	}
	s.letGo()
	for range min(2*s.laws, 20) {
		if !s.evaluate(s.x) || !s.differentiate(s.x) {
			break
		}
		s.chooseUnits()
		worst, furthest := -1, float64(logReach)
		for j, c := range s.x.c[:s.laws] {
			slope := 0.0
			for _, d := range s.gradient(j) {
				// A plain output counts for what it can do in ten sigmas.
				if v := math.Abs(s.values[d.value]); s.log[d.output] {
					slope += v * s.x.p[d.output]
				} else {
					slope += v * 10 * s.unit[d.output]
				}
			}
			if off := math.Abs(s.excess(j, c)); off > furthest*slope && s.hasLog(j) {
				worst, furthest = j, off/slope
			}
		}
		if worst < 0 || !s.meet(worst) {
			break
		}
		moved = true
	}
	return moved
}

// meet moves s.x down law j's gradient in the logarithms, to about where the
// law holds, and reports whether it found such a place.
func (s *Solver) meet(j int) bool {
	sign := math.Copysign(1, s.excess(j, s.x.c[j]))
	clear(s.path)
	clear(s.correction)
	for _, d := range s.gradient(j) {
		if i := d.output; s.log[i] && s.lower[i] < s.upper[i] {
			s.path[i] = -sign * s.values[d.value] * s.stretch[i] * s.unit[i]
		}
	}
	steepest := largest(s.path)
	past := func(decades float64) bool {
		for i, p := range s.x.p {
			s.start[i] = p * math.Pow(10, decades*s.path[i]/steepest)
		}
		s.place(s.trial, s.start)
		return !s.evaluate(s.trial) || sign*s.excess(j, s.trial.c[j]) <= 0
	}
	short, long := 0.0, 1.0
	for ; steepest > 0 && !past(long); short, long = long, 2*long {
		if long > 100 {
			return false
		}
	}
	for steepest > 0 && long-short > 0.02 {
		if middle := (short + long) / 2; past(middle) {
			long = middle
		} else {
			short = middle
		}
	}
	if !(steepest > 0) || past(long) && !s.evaluate(s.trial) {
		return false
	}
	s.x, s.trial = s.trial, s.x
	return true
}
