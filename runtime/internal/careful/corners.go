package careful

import "math"

// holdSide keeps switch j on a side, with its gap at least margin from zero. Side 0 lets it go.
func (s *Solver) holdSide(j int, side, margin float64) {
	s.values[s.constraints[j].side] = side
	s.low[j], s.high[j] = math.Inf(-1), math.Inf(1)
	if side > 0 {
		s.low[j] = margin
	} else if side < 0 {
		s.high[j] = -margin
	}
}

func (s *Solver) side(j int) float64 { return s.values[s.constraints[j].side] }

func (s *Solver) letGo() {
	for j := s.laws; j < s.m; j++ {
		s.holdSide(j, 0, 0)
	}
}

func (s *Solver) holdSides(r *record) {
	for j := s.laws; j < s.m; j++ {
		s.holdSide(j, r.sides[j], 0)
	}
}

// holdPiece holds each switch on the side that it takes at the current point.
func (s *Solver) holdPiece() {
	if s.m == s.laws {
		return
	}
	s.letGo()
	s.evaluate(s.x)
	for j := s.laws; j < s.m; j++ {
		switch gap := s.values[s.constraints[j].value]; {
		case !finite(gap): // in a branch that is not taken
		case gap > 0 || gap == 0 && !s.constraints[j].strict:
			s.holdSide(j, 1, 0)
		default:
			s.holdSide(j, -1, 0)
		}
	}
}

// descendPiece is descend, with the answer checked against the laws as they are
// written. Where a law jumps, the piece's edge may belong to its neighbour; the
// answer is then taken from just inside.
func (s *Solver) descendPiece(softness float64) ending {
	end := s.descend(softness)
	if end == stuck {
		end = s.shareOutRounding()
	}
	if end != arrived || s.m == s.laws || s.lawfulAsWritten() {
		return end
	}
	for j := s.laws; j < s.m; j++ {
		s.holdSide(j, s.side(j), 4*rounding*s.size[j])
	}
	if end = s.descend(stiff); end == arrived && !s.lawfulAsWritten() {
		return exhausted
	}
	return end
}

func (s *Solver) lawfulAsWritten() bool {
	sides := s.scratch[:s.m]
	for j := s.laws; j < s.m; j++ {
		sides[j], s.values[s.constraints[j].side] = s.side(j), 0
	}
	lawful := s.evaluate(s.x)
	s.differentiate(s.x) // a corner may have no derivative
	lawful = lawful && s.lawful(s.x, s.laws)
	for j := s.laws; j < s.m; j++ {
		s.values[s.constraints[j].side] = sides[j]
	}
	s.restore()
	return lawful
}

// record is a point that a descent reached, with the piece that it is on.
type record struct {
	found bool
	p, z  []float64
	// cost is half the squared distance. For a point that is not lawful, it is the violation instead.
	cost float64
	// sides and room have, for each constraint that is a switch, its side and about how many sigmas away its corner is.
	sides, room []float64
	// tips lists the limits that hold it at the tip of a cone.
	tips []int
	// multipliers are the laws', unweighted.
	multipliers []float64
	// convex says that the Lagrangian's Hessian is positive there, and evident that nothing suggests a nearer point.
	convex, evident bool
}

func newRecord(y *system) record {
	return record{p: vector(y.n), z: vector(y.n), sides: vector(y.m), room: vector(y.m), multipliers: vector(y.laws)}
}

// improve keeps the current point in r if it is better, and reports whether it was.
func (s *Solver) improve(r *record, end ending) bool {
	found, cost := end == arrived, s.x.cost
	if !found {
		if end == undefined || end == outdone || r.found {
			return false
		}
		cost = 0
		for j, c := range s.x.c {
			if off := math.Abs(s.excess(j, c)); off > 0 {
				cost += off / (off + s.size[j])
			}
		}
	}
	if found == r.found && !(cost < r.cost*(1-1e-10)) {
		return false
	}
	r.found, r.cost = found, cost
	copy(r.p, s.x.p)
	copy(r.z, s.x.z)
	for j := s.laws; j < s.m; j++ {
		r.sides[j], r.room[j] = s.side(j), larger(0, s.side(j)*s.x.c[j]*s.weight[j])
	}
	for j := range r.multipliers {
		r.multipliers[j] = s.estimate[j] * s.weight[j]
	}
	if r.tips = r.tips[:0]; found {
		r.tips = s.findTips(r.tips)
	}
	r.convex = found && s.convex()
	return true
}

// settle goes from s.x to a minimum of distance, crossing from piece to piece
// while that brings it nearer, and keeps the minimum if it is the best so far.
func (s *Solver) settle(softness float64) {
	if softness != stiff && s.crossDecades() {
		softness = firm
	}
	s.holdPiece()
	s.local.found, s.local.cost = false, math.Inf(1)
	improved := s.attempt(softness)
	for s.doubted = false; improved; {
		improved = s.leaveTips() || s.m > s.laws && s.crossCorners()
	}
	// With the budget spent, a corner or a tip may not have been looked around.
	sure := !s.doubted && (s.budget > 0 || s.m == s.laws && len(s.local.tips) == 0)
	if s.local.found && sure && (!s.best.found || s.local.cost < s.best.cost*(1-1e-10)) {
		// Samples cannot vouch for laws that have already shown two minima.
		s.several = s.several || s.best.found && s.local.cost < 0.99*s.best.cost && !s.quadratic
		s.best, s.local = s.local, s.best
		s.best.evident = s.evidentlyNearest() && !s.several
	}
}

func (s *Solver) attempt(softness float64) bool { return s.conclude(s.descendPiece(softness)) }

// conclude notes how a descent ended, and reports whether it bettered the local record.
func (s *Solver) conclude(end ending) bool {
	if end != arrived && end != outdone {
		s.fail(end)
	}
	return s.improve(&s.local, end)
}
