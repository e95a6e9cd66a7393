package program

import "slices"

// vanishing says that a node goes to zero as base does, to the given power.
type vanishing struct {
	base  Ref
	power float64
}

// SmoothSwitches reports, for each switch, whether the laws' values and slopes are
// continuous across it, as they are for q * abs(q) and max(x, 0)^2. It may miss some.
func (p *Program) SmoothSwitches() []bool {
	if len(p.Switches) == 0 {
		return nil
	}
	nodes, zeros := p.Graph.Nodes, p.vanishings()
	// A node is exposed if some law uses it other than through a power, above 1, of its base.
	exposed, divides := make([]bool, len(nodes)), make([]bool, len(nodes))
	var roots []Ref
	for _, law := range p.Laws {
		roots, exposed[law.Residual.Value] = append(roots, law.Residual.Value), true
	}
	for _, s := range p.Switches {
		roots, exposed[s.Gap.Value] = append(roots, s.Gap.Value), true
	}
	smooth, used := make([]bool, len(p.Switches)), p.Graph.Reachable(roots...)
	for r, n := range slices.Backward(nodes) {
		switch {
		case n.Op == Side:
			smooth[n.A] = !exposed[r] && !divides[zeros[r].base]
		case n.Op == Div && used[r]:
			divides[zeros[n.B].base] = true
		}
		covers := zeros[r].power > 1 || !exposed[r]
		operands, count := n.Operands()
		for _, operand := range operands[:count] {
			if used[r] && (!covers || zeros[r].power == 0 || zeros[operand].base != zeros[r].base) {
				exposed[operand] = true
			}
		}
	}
	return smooth
}

// vanishings finds the nodes that are zero at a switch. A base is a gap without its constant factor.
func (p *Program) vanishings() []vanishing {
	nodes := p.Graph.Nodes
	zeros, bases := make([]vanishing, len(nodes)), make([]Ref, len(p.Switches))
	for k, s := range p.Switches {
		base := s.Gap.Value
		for nodes[base].Op == Mul && nodes[nodes[base].A].Op == Const {
			base = nodes[base].B
		}
		bases[k], zeros[base] = base, vanishing{base, 1}
	}
	for r, n := range nodes {
		z := &zeros[r]
		if n.Op == Side {
			z.base = bases[n.A]
		}
		if z.power > 0 || n.Op.Arity() == 0 {
			continue
		}
		switch a, b, c := zeros[n.A], zeros[n.B], zeros[n.C]; {
		case n.Op == Mul && a.base == b.base:
			*z = vanishing{a.base, a.power + b.power}
		case n.Op == Mul && b.power > 0:
			*z = b
		case n.Op == Mul || n.Op == Neg || n.Op == Div && b.power == 0:
			*z = a
		case n.Op == Sqrt:
			*z = vanishing{a.base, a.power / 2}
		case n.Op == Pow && nodes[n.B].Value > 0:
			*z = vanishing{a.base, a.power * nodes[n.B].Value}
		case n.Op == Select && nodes[n.A].Op == Side && (n.B == Zero || b.base == a.base) && (n.C == Zero || c.base == a.base):
			if *z = b; n.B == Zero || n.C != Zero && c.power < b.power {
				*z = c
			}
		}
	}
	return zeros
}
