package program

import "slices"

// PositiveOutputs reports, for each output, whether one of the given laws always
// takes it, or a constant multiple of it, as the first operand of one of ops.
func (p *Program) PositiveOutputs(laws []int, ops ...Op) []bool {
	nodes := p.Graph.Nodes
	always, positive := make([]bool, len(nodes)), make([]bool, len(p.Outputs))
	for _, j := range laws {
		always[p.Laws[j].Residual.Value] = true
	}
	for r, n := range slices.Backward(nodes) {
		if !always[r] || n.Op == Select || n.Op.Arity() == 0 {
			continue
		}
		always[n.A], always[n.B] = true, true
		operand := nodes[n.A]
		if operand.Op == Mul && nodes[operand.A].Op == Const {
			operand = nodes[operand.B]
		}
		if operand.Op == Output && slices.Contains(ops, n.Op) {
			positive[operand.A] = true
		}
	}
	return positive
}
