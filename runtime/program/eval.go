package program

// Evaluator computes chosen expressions of a program, one row at a time. It is
// the plain reference; package kernel is the fast way over many rows. It is not
// safe for concurrent use.
type Evaluator struct {
	nodes   []Node
	roots   []Ref
	values  []float64
	results []float64
}

// NewEvaluator returns an Evaluator of roots, with the given values of the params.
// Each switch takes the side that its gap says.
func (p *Program) NewEvaluator(params []float64, roots ...Ref) *Evaluator {
	g := NewGraph()
	c := p.CopyInto(g, func(op Op, number int) Ref {
		if op == Param {
			return g.Const(params[number])
		}
		return g.Leaf(op, number)
	})
	copies := make([]Ref, len(roots))
	for i, r := range roots {
		copies[i] = c.Copy(r)
	}
	return g.NewEvaluator(copies...)
}

// NewEvaluator returns an Evaluator of roots, whose leaves must be inputs and outputs.
func (g *Graph) NewEvaluator(roots ...Ref) *Evaluator {
	return &Evaluator{nodes: g.Nodes, roots: roots, values: make([]float64, len(g.Nodes)), results: make([]float64, len(roots))}
}

// Eval returns the value of each root, in a slice that the next call reuses.
func (e *Evaluator) Eval(inputs, outputs []float64) []float64 {
	v := e.values
	for i := range e.nodes {
		switch n := &e.nodes[i]; n.Op {
		case Const:
			v[i] = n.Value
		case Input:
			v[i] = inputs[n.A]
		case Output:
			v[i] = outputs[n.A]
		case Add:
			v[i] = v[n.A] + v[n.B]
		case Mul:
			v[i] = v[n.A] * v[n.B]
		default:
			v[i] = n.Op.Apply(v[n.A], v[n.B], v[n.C])
		}
	}
	for i, r := range e.roots {
		e.results[i] = v[r]
	}
	return e.results
}
