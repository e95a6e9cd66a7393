package careful

import (
	"cmp"
	"math"
	"slices"
)

// unknownShare is the share of a change that matters which serves an unknown as a unit.
const unknownShare = 0.1

// ties says through how many laws each unknown and each law is tied to a
// predicted output. One that is not tied at all is at the greatest depth.
type ties struct {
	outputDepth, lawDepth []int
	// byDepth lists the laws that hold unknowns, shallowest first.
	byDepth []int
}

func newTies(y *system) ties {
	t := ties{outputDepth: slices.Repeat([]int{math.MaxInt}, y.n), lawDepth: slices.Repeat([]int{math.MaxInt}, y.laws)}
	lawsOf, queue := make([][]int, y.n), []int32{}
	for j := range y.laws {
		for _, d := range y.gradient(j) {
			lawsOf[d.output] = append(lawsOf[d.output], j)
		}
		if g := y.gradient(j); len(g) > 0 && int(g[len(g)-1].output) >= y.predicted {
			t.byDepth = append(t.byDepth, j)
		}
	}
	for i := range y.predicted {
		t.outputDepth[i], queue = 0, append(queue, int32(i))
	}
	for ; len(queue) > 0; queue = queue[1:] {
		depth := t.outputDepth[queue[0]] + 1
		for _, j := range lawsOf[queue[0]] {
			if t.lawDepth[j] <= depth {
				continue
			}
			t.lawDepth[j] = depth
			for _, d := range y.gradient(j) {
				if t.outputDepth[d.output] > depth {
					t.outputDepth[d.output], queue = depth, append(queue, d.output)
				}
			}
		}
	}
	slices.SortStableFunc(t.byDepth, func(a, b int) int { return cmp.Compare(t.lawDepth[a], t.lawDepth[b]) })
	return t
}

// chooseUnits gives each output its unit. An unknown's is a share of the least
// change that would matter to one of the laws that tie it to the predictions, so
// that neither its guess nor its unit of measure decides how freely it moves.
func (s *Solver) chooseUnits() {
	matters := s.unit
	for i := s.predicted; i < s.n; i++ {
		matters[i] = math.Inf(1)
	}
	for _, j := range s.byDepth {
		depth, size := s.lawDepth[j], s.size[j]
		for _, d := range s.gradient(j) {
			if i := int(d.output); i >= s.predicted && s.outputDepth[i] < depth && !s.log[i] {
				if v := math.Abs(s.values[d.value]) * matters[i]; finite(v) {
					size += v
				}
			}
		}
		limit := func(i int32, change float64) {
			if s.outputDepth[i] == depth && change > 0 {
				matters[i] = smaller(matters[i], change)
			}
		}
		for _, d := range s.gradient(j) {
			change := size / math.Abs(s.values[d.value])
			if depth < math.MaxInt && !s.log[d.output] {
				change += 1e-7 * math.Abs(s.origin[d.output]) // a law such as x = 0 ends with no size
			}
			limit(d.output, change)
		}
		for _, h := range s.constraints[j].hessian {
			if int(h.pair) < s.n && !s.log[h.pair] {
				limit(h.pair, math.Sqrt(size/math.Abs(s.values[h.value])))
			}
		}
	}
	for i, p := range s.x.p {
		switch {
		case s.sigma[i] > 0:
			s.unit[i] = s.sigma[i]
		case i < s.predicted || !finite(matters[i]) && s.log[i]:
			s.unit[i] = unknownShare
		case !finite(matters[i]):
			s.unit[i] = unknownShare * cmp.Or(math.Abs(p), math.Abs(s.origin[i]), 1)
		case s.log[i]:
			s.unit[i] = unknownShare * math.Sqrt(matters[i]/p)
		default:
			s.unit[i] = unknownShare * matters[i]
		}
		if i >= s.written { // at the tip of a cone its law has no size left to measure it by
			s.widest[i] = larger(s.widest[i], s.unit[i])
			s.unit[i] = larger(s.unit[i], s.widest[i]/3)
		}
		if s.stretch[i] = s.unit[i]; s.log[i] {
			s.stretch[i] *= p
		}
	}
}
