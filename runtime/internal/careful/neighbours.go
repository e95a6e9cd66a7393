package careful

import (
	"math"

	"github.com/pclc/pclc/runtime/program"
)

// Where roots and fractional powers meet their edges or a corner, slopes are zero times
// infinity, and a model can take a point for a minimum that is none. Answers to
// such laws are therefore also tested against lawful points around them.
const (
	// The number tried, for laws without corners and with them.
	fewNeighbours, manyNeighbours = 16, 256
	// clearlyNearer is more, in sigmas, than an answer may be from its minimum.
	clearlyNearer = 2e-7
	// maxSweeps is the most passes over the laws to make one lawful.
	maxSweeps = 12
	// maxDisproofs is how often a row may start again from a nearer one.
	maxDisproofs = 3
)

// neighbourRadii are how far off they start, in sigmas.
var neighbourRadii = [...]float64{1e-3, 1e-3, 3e-5}

// hasRoots reports whether the laws take a root, a power or an inverse sine of something that varies.
func hasRoots(g *program.Graph, laws []ref, varies []bool) bool {
	for r, used := range g.Reachable(laws...) {
		n := g.Nodes[r]
		if used && varies[r] && (n.Op == program.Sqrt || n.Op == program.Pow || n.Op == program.Asin || n.Op == program.Acos) {
			return true
		}
	}
	return false
}

// disproved reports whether a lawful point beside the best one is clearly nearer. If so, it is in s.disproof.
func (s *Solver) disproved() bool {
	if !s.rough || s.best.cost == 0 {
		return false
	}
	s.letGo()
	s.place(s.x, s.best.p)
	s.evaluate(s.x)
	s.differentiate(s.x)
	s.chooseUnits()
	s.random.Seed(3, 4)
	least := s.best.cost - clearlyNearer*(1+math.Sqrt(2*s.best.cost))
	found, count := false, fewNeighbours
	if s.m > s.laws {
		count = manyNeighbours
	}
	for k := range count {
		// A way down may run along an edge, so some outputs move little or not at all.
		for i, p := range s.best.p {
			s.start[i], s.path[i] = p, s.stretch[i]
			if i < s.predicted && (k%4 == 0 || s.uniform() > 0) {
				u := s.uniform()
				s.start[i] += neighbourRadii[k%len(neighbourRadii)] * u * math.Abs(u) * s.stretch[i]
			}
			if i < s.predicted && k%2 == 1 && s.uniform() > 0 {
				s.path[i] = 0
			}
		}
		if s.makeLawful(s.start, s.path) && s.x.cost < least {
			least, found = s.x.cost, true
			copy(s.disproof, s.x.p)
		}
	}
	return found
}

// makeLawful moves p along the gradients of the broken laws until all hold, each output in
// proportion to its freedom, and reports whether they came to. It leaves s.x there. No slope excuses an error here.
func (s *Solver) makeLawful(p, freedom []float64) bool {
	slope := func(d partial) float64 {
		if v := s.values[d.value] * freedom[d.output]; finite(v) {
			return v
		}
		return 0 // on an edge, which the output keeps to
	}
	for range maxSweeps {
		if s.place(s.x, p); !s.evaluate(s.x) {
			return false
		}
		s.differentiate(s.x)
		lawful := true
		for j := range s.laws {
			off, steepness := s.excess(j, s.x.c[j]), 0.0
			if math.Abs(off) <= rounding*s.largestTerm(j) {
				continue
			}
			lawful = false
			for _, d := range s.gradient(j) {
				steepness += slope(d) * slope(d)
			}
			for _, d := range s.gradient(j) {
				p[d.output] -= off * slope(d) * freedom[d.output] / steepness
			}
		}
		if lawful {
			return true
		}
	}
	return false
}
