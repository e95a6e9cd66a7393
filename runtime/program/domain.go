package program

import "slices"

// PositiveOutputs reports, for each output, whether it is a factor of the first
// operand of one of ops that the given laws always use, and cannot be negative there.
func (p *Program) PositiveOutputs(laws []int, ops ...Op) []bool {
	nodes := p.Graph.Nodes
	// whole marks the operands but for a constant, and factor all of their factors.
	always, whole, factor := make([]bool, len(nodes)), make([]bool, len(nodes)), make([]bool, len(nodes))
	for _, j := range laws {
		always[p.Laws[j].Residual.Value] = true
	}
	positive := make([]bool, len(p.Outputs))
	for r, n := range slices.Backward(nodes) {
		switch {
		case !always[r] || n.Op == Select:
			continue
		case n.Op == Output:
			positive[n.A] = whole[r] || factor[r] && p.Outputs[n.A].Lower == Zero
		case slices.Contains(ops, n.Op):
			whole[n.A], factor[n.A] = true, true
		case n.Op == Mul && factor[r]:
			whole[n.B], factor[n.A], factor[n.B] = whole[n.B] || whole[r] && nodes[n.A].Op == Const, true, true
		case n.Op == Div && factor[r]:
			factor[n.A] = true
		}
		if n.Op.Arity() > 0 {
			always[n.A], always[n.B] = true, true
		}
	}
	return positive
}
