package careful

import (
	"math"

	"github.com/pclc/pclc/runtime/program"
)

// edge is a limit of a function's domain that amounts to a bound on one output:
// slope*output + offset >= 0. The nearest point may lie on it, as on b = sqrt(a)
// at a = 0, where only a bound lets the other outputs go on moving.
type edge struct {
	output        int
	slope, offset ref
}

// findEdges returns the edges of the roots that are always taken of a linear
// function of one of the n outputs.
func findEdges(g *program.Graph, laws []ref, n int) (edges []edge) {
	varies, always := dependents(g), make([]bool, len(g.Nodes))
	for _, r := range laws {
		always[r] = true
	}
	lines := linesOf(g, varies, n)
	for r := len(always) - 1; r >= 0; r-- {
		node := g.Nodes[r]
		if !always[r] || node.Op.Arity() == 0 || node.Op == program.Select {
			continue
		}
		always[node.A], always[node.B] = true, true
		line, ok := lines[node.A]
		if !ok {
			continue
		}
		power, constant := g.Constant(node.B)
		switch {
		case node.Op == program.Sqrt, node.Op == program.Pow && constant && power > 0 && power != math.Floor(power):
			edges = append(edges, line)
		case node.Op == program.Asin, node.Op == program.Acos:
			edges = append(edges,
				edge{line.output, line.slope, g.Add(program.One, line.offset)},
				edge{line.output, g.Neg(line.slope), g.Sub(program.One, line.offset)})
		}
	}
	return edges
}

// linesOf returns the nodes that are linear functions of one output.
func linesOf(g *program.Graph, varies []bool, n int) map[ref]edge {
	lines := map[ref]edge{}
	for r, node := range g.Nodes {
		if node.Op == program.Output && int(node.A) < n {
			lines[ref(r)] = edge{int(node.A), program.One, program.Zero}
		}
		if node.Op.Arity() == 0 {
			continue
		}
		a, first := lines[node.A]
		b, second := lines[node.B]
		first, second = first && !varies[node.B], second && !varies[node.A]
		switch op := node.Op; {
		case first && op == program.Neg:
			lines[ref(r)] = edge{a.output, g.Neg(a.slope), g.Neg(a.offset)}
		case first && (op == program.Add || op == program.Sub):
			lines[ref(r)] = edge{a.output, a.slope, g.Apply(op, a.offset, node.B)}
		case first && (op == program.Mul || op == program.Div):
			lines[ref(r)] = edge{a.output, g.Apply(op, a.slope, node.B), g.Apply(op, a.offset, node.B)}
		case second && (op == program.Add || op == program.Sub):
			lines[ref(r)] = edge{b.output, g.Apply(op, program.Zero, b.slope), g.Apply(op, node.A, b.offset)}
		case second && op == program.Mul:
			lines[ref(r)] = edge{b.output, g.Mul(node.A, b.slope), g.Mul(node.A, b.offset)}
		}
	}
	return lines
}

// keepToDomain narrows the bounds to the edges.
func (s *Solver) keepToDomain() {
	for _, e := range s.edges {
		i, slope, offset := e.output, s.values[e.slope], s.values[e.offset]
		limit := 0 - offset/slope
		switch {
		case !finite(limit) || s.log[i] && limit <= 0:
		case slope > 0:
			s.lower[i] = clamp(limit, s.lower[i], s.upper[i])
		default:
			s.upper[i] = clamp(limit, s.lower[i], s.upper[i])
		}
	}
}
