package careful

import "math"

// Conflict is a set of laws that depend on one another and disagree.
type Conflict struct {
	// Laws holds numbers in Program.Laws.
	Laws []int
	// Loosen is the one that is best given a tolerance, and Within is a
	// tolerance, in SI, with room to spare for rows like this one.
	Loosen int
	Within float64
	// Slight says that the disagreement is at most a hundredth of that law's size, as rounded inputs could make it.
	Slight bool
}

// Explain reports whether the row fails because some laws cannot hold together,
// whatever the bounds, and if so which.
func (s *Solver) Explain(r Row) (Conflict, bool) {
	s.pose(r)
	s.forget()
	s.place(s.x, s.origin)
	for i := range s.n {
		if s.lower[i] < s.upper[i] {
			s.lower[i], s.upper[i] = math.Inf(-1), math.Inf(1)
		}
	}
	copy(s.ownLower, s.lower)
	copy(s.ownUpper, s.upper)
	s.holdPiece()
	if s.descend(soft) != stuck {
		return Conflict{}, false
	}
	// The strains are the coefficients of the laws' dependence, and their sum of
	// squares is the disagreement, which any one of the laws could absorb.
	strain := s.scratch[s.n:]
	worst, total := s.strain(strain), 0.0
	namesakes := map[string]int{}
	for j, v := range strain[:s.laws] {
		total += v * v
		namesakes[s.program.Laws[s.constraints[j].law].Name]++
	}
	var found Conflict
	least := math.Inf(1)
	for j, v := range strain[:s.laws] {
		if math.Abs(v) <= 1e-5*worst {
			continue
		}
		law, needed := s.constraints[j].law, total/math.Abs(v)/s.weight[j]
		found.Laws = append(found.Laws, law)
		// A tolerance applies to all members of an indexed law, so a lone law comes first.
		if harm := needed / s.size[j] * math.Pow(float64(namesakes[s.program.Laws[law].Name]), 4); harm <= least*(1+1e-6) {
			least, found.Loosen, found.Within = harm, law, roundUp(s.high[j]+needed, s.size[j])
			found.Slight = needed <= 0.01*s.size[j]
		}
	}
	return found, len(found.Laws) > 1
}

// roundUp returns a power of ten above a law's disagreement. One that is small
// enough to come from rounding varies from row to row, and so gets at least what float32 needs.
func roundUp(needed, size float64) float64 {
	if needed < 1e-6*size {
		needed = max(3*needed, 3e-7*size)
	}
	return math.Pow10(int(math.Ceil(math.Log10(1.01 * needed))))
}
