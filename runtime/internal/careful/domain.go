package careful

import (
	"math"

	"github.com/pclc/pclc/runtime/program"
)

// edge is where a function of one output leaves the domain of a root, a logarithm
// or an inverse sine. The nearest point may lie there, as on b = sqrt(a) at a = 0,
// and only as a bound does it let the other outputs go on moving.
type edge struct {
	output    int
	operand   ref
	low, high float64
}

const none, many = -1, -2

// soleOutputs returns, for each node, the one output that it depends on, or none, or many.
func soleOutputs(g *program.Graph, outputs int) []int {
	sole := make([]int, len(g.Nodes))
	for r, node := range g.Nodes {
		if sole[r] = none; node.Op == program.Output && int(node.A) < outputs {
			sole[r] = int(node.A)
		}
		operands, count := node.Operands()
		for _, operand := range operands[:count] {
			if i := sole[operand]; sole[r] == none {
				sole[r] = i
			} else if i != none && i != sole[r] {
				sole[r] = many
			}
		}
	}
	return sole
}

func findEdges(g *program.Graph, laws []ref, outputs int) (edges []edge) {
	sole := soleOutputs(g, outputs)
	for r, used := range g.Reachable(laws...) {
		node := g.Nodes[r]
		if !used || node.Op.Arity() == 0 || sole[node.A] < 0 {
			continue
		}
		switch node.Op {
		case program.Sqrt, program.Pow:
			edges = append(edges, edge{sole[node.A], node.A, 0, math.Inf(1)})
		case program.Log:
			edges = append(edges, edge{sole[node.A], node.A, math.SmallestNonzeroFloat64, math.Inf(1)})
		case program.Asin, program.Acos:
			edges = append(edges, edge{sole[node.A], node.A, -1, 1})
		}
	}
	return edges
}

// fence is called when the laws are undefined at the trial point, just
// evaluated. If an edge is the cause, it makes that a bound for the rest of the
// descent, and reports true.
func (s *Solver) fence() bool {
	var crossed *edge
	outside := func(e *edge) bool { return s.values[e.operand] < e.low || s.values[e.operand] > e.high }
	for k := range s.edges {
		if e := &s.edges[k]; crossed == nil && outside(e) && s.trial.p[e.output] != s.x.p[e.output] {
			crossed = e
		}
	}
	if crossed == nil {
		return false
	}
	i, t := crossed.output, s.trial
	in, out := ordinal(s.x.p[i]), ordinal(t.p[i])
	copy(t.p, s.x.p)
	defined := func(at int64) bool {
		t.p[i] = fromOrdinal(at)
		return s.evaluate(t)
	}
	if defined(out) {
		return false
	}
	narrow := func(at int64) bool {
		between := min(in, out) < at && at < max(in, out)
		if between && defined(at) {
			in = at
		} else if between {
			out = at
		}
		return between
	}
	for _, at := range [...]int64{0, -1, 1} { // most edges are at zero
		narrow(at)
	}
	for more := true; more; {
		more = narrow(in>>1 + out>>1 + in&out&1)
	}
	if defined(out); !outside(crossed) {
		return false
	}
	if math.Abs(fromOrdinal(in)) < 1e-300 && defined(0) { // a product that underflows seems to move the edge
		out, in = out-in, 0
	}
	if out < in {
		s.lower[i] = fromOrdinal(in)
	} else {
		s.upper[i] = fromOrdinal(in)
	}
	s.fenced = true
	return true
}

// unfence restores the row's own bounds.
func (s *Solver) unfence() {
	if s.fenced {
		copy(s.lower, s.ownLower)
		copy(s.upper, s.ownUpper)
		s.fenced = false
	}
}

// ordinal numbers the floats in order, with 0 for zero.
func ordinal(v float64) int64 {
	if v < 0 {
		return -int64(math.Float64bits(-v))
	}
	return int64(math.Float64bits(math.Abs(v)))
}

func fromOrdinal(k int64) float64 {
	if k < 0 {
		return -math.Float64frombits(uint64(-k))
	}
	return math.Float64frombits(uint64(k))
}
