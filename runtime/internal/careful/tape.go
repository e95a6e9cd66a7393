package careful

import (
	"math"

	"github.com/pclc/pclc/runtime/program"
)

type ref = program.Ref

// tape evaluates a graph in three stages, so that each node is computed no more
// often than it has to be: once a row, at each trial point, or at each accepted one.
type tape struct {
	values                          []float64
	perRow, perTrial, perAcceptance []instruction
}

type instruction struct {
	op          program.Op
	to, a, b, c ref
}

// newTape returns a tape for a graph whose leaves its user sets in values.
// varies says which nodes change within a row.
func newTape(g *program.Graph, varies []bool, trialRoots, otherRoots []ref) *tape {
	t := &tape{values: vector(len(g.Nodes))}
	inTrial, inOther := g.Reachable(trialRoots...), g.Reachable(otherRoots...)
	for r, n := range g.Nodes {
		t.values[r] = n.Value
		stage := &t.perAcceptance
		switch {
		case n.Op.Arity() == 0 || !inTrial[r] && !inOther[r]:
			continue
		case !varies[r]:
			stage = &t.perRow
		case inTrial[r]:
			stage = &t.perTrial
		}
		*stage = append(*stage, instruction{n.Op, ref(r), n.A, n.B, n.C})
	}
	return t
}

func (t *tape) run(stage []instruction) {
	v := t.values
	for i := range stage {
		switch in := &stage[i]; in.op {
		case program.Mul:
			v[in.to] = v[in.a] * v[in.b]
		case program.Add:
			v[in.to] = v[in.a] + v[in.b]
		case program.Sub:
			v[in.to] = v[in.a] - v[in.b]
		case program.Sqrt:
			v[in.to] = math.Sqrt(v[in.a] + 0) // the root of -0 is -0, which would turn its infinite slope round
		default:
			v[in.to] = in.op.Apply(v[in.a], v[in.b], v[in.c])
		}
	}
}
