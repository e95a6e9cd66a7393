package careful

import (
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/pclc/pclc/runtime/internal/sparse"
	"github.com/pclc/pclc/runtime/program"
)

// system is what does not change from row to row: the laws as a tape, and the
// pattern of their derivatives.
type system struct {
	program *program.Program
	*tape
	// There are n outputs, of which the first are predicted, and m constraints, of which the first are laws.
	n, predicted, m, laws int
	// written counts the outputs that are not lifts.
	written    int
	log, inLaw []bool
	// logged says of a plain output that a law takes its logarithm, so that it must stay above zero.
	logged          []bool
	inputs, outputs []ref
	constraints     []constraint
	// partials holds the entries of the Jacobian, one constraint after another.
	partials []partial
	// ownBends holds the derivative of each by its own output.
	ownBends []ref
	// pairs holds the places of the Lagrangian's Hessian, the diagonal first, and
	// metric the distance's part of each.
	pairs  []sparse.Entry
	metric []float64
	edges  []edge
	// linear and quadratic say that no constraint has a higher degree within a piece.
	linear, quadratic bool
	// rough says that answers must be compared with their neighbours.
	rough bool
	// costless says that the laws concern unknowns alone.
	costless bool
	// correlated says that the metric is not diagonal, and logarithmic that some output is measured so.
	correlated, logarithmic bool
}

// constraint is a law, or the demand that a switch's gap suit the side held.
type constraint struct {
	// law is a number in Program.Laws, or -1 for a switch.
	law           int
	value, within ref
	// side is the leaf that holds a switch on its side if ±1, and lets the gap decide if 0.
	side               ref
	inequality, strict bool
	// smooth says of a switch that the laws' slopes are the same on both sides.
	smooth bool
	// curved says that it is not linear in the coordinates.
	curved bool
	// affine says that it is linear, and the same on every piece.
	affine bool
	terms  []ref
	// The gradient is partials[from:to].
	from, to int
	hessian  []secondPartial
}

type partial struct {
	output int32
	value  ref
}

type secondPartial struct {
	pair  int32
	value ref
}

// assembler builds a system.
type assembler struct {
	*system
	graph    *program.Graph
	copier   *program.Copier
	pairAt   map[sparse.Entry]int32
	switches []int
}

func newSystem(setup Setup) *system {
	p := setup.Program
	y := &system{program: p, n: len(p.Outputs), written: len(p.Outputs), predicted: p.Predicted(), laws: len(setup.Laws)}
	y.log, y.inLaw = make([]bool, y.n), make([]bool, y.n)
	copy(y.log, setup.Log)
	y.logged = p.PositiveOutputs(setup.Laws, program.Log)
	for i, log := range y.log {
		y.logged[i] = y.logged[i] && !log && i < y.predicted
	}
	a := &assembler{system: y, graph: program.NewGraph(), pairAt: map[sparse.Entry]int32{}}
	for k := range p.Inputs {
		y.inputs = append(y.inputs, a.graph.Leaf(program.Input, k))
	}
	for i := range y.n {
		y.outputs = append(y.outputs, a.graph.Leaf(program.Output, i))
		a.pair(i, i)
	}
	a.copier = program.NewCopier(p.Graph, a.graph, func(op program.Op, number int) ref {
		switch op {
		case program.Param:
			return a.graph.Const(setup.Params[number])
		case program.Side:
			return a.side(number)
		}
		return a.graph.Leaf(op, number)
	})
	a.needBothOperands(setup.Laws)
	for _, j := range setup.Laws {
		law := &p.Laws[j]
		c := constraint{law: j, within: a.copier.Copy(law.Within), inequality: law.Inequality}
		for _, term := range law.Terms {
			c.terms = append(c.terms, a.copier.Copy(term))
		}
		a.add(c, &law.Residual)
	}
	smooth := p.SmoothSwitches()
	for k := 0; k < len(a.switches); k++ {
		s := &p.Switches[a.switches[k]]
		a.add(constraint{law: -1, side: a.held(a.switches[k]), strict: s.Strict, smooth: smooth[a.switches[k]]}, &s.Gap)
	}
	y.m, y.logarithmic = len(y.constraints), slices.Contains(y.log, true)
	y.costless = !slices.Contains(y.inLaw[:y.predicted], true)
	a.weigh(setup.Correlation)
	a.record()
	return y
}

// needBothOperands makes each min and max undefined where either operand is. A
// comparison with NaN is false, so it would otherwise take the other one.
func (a *assembler) needBothOperands(laws []int) {
	p := a.program
	if len(p.Switches) == 0 {
		return
	}
	var values []ref
	for _, j := range laws {
		values = append(values, p.Laws[j].Residual.Value)
	}
	scratch := p.Graph.Clone()
	for r, used := range p.Graph.Reachable(values...) {
		if r := ref(r); used && corner(scratch, p.Switches, r) != 0 {
			side := p.Graph.Nodes[p.Graph.Nodes[r].A]
			value, gap := a.copier.Copy(r), a.copier.Copy(p.Switches[side.A].Gap.Value)
			a.copier.Replace(r, a.graph.Select(a.graph.Apply(program.Equal, gap, gap), value, gap))
		}
	}
}

// held returns the leaf by which a switch is held. It is numbered after the outputs.
func (a *assembler) held(number int) ref { return a.graph.Leaf(program.Output, a.n+number) }

// side returns the truth that a switch is on its positive side.
func (a *assembler) side(number int) ref {
	g, s, compare := a.graph, &a.program.Switches[number], program.LessEq
	if s.Strict {
		compare = program.Less
	}
	natural, held := g.Apply(compare, program.Zero, a.copier.Copy(s.Gap.Value)), a.held(number)
	a.switches = append(a.switches, number)
	return g.Apply(program.Or, g.Apply(program.Less, program.Zero, held), g.Apply(program.And, g.Apply(program.Equal, held, program.Zero), natural))
}

func (a *assembler) pair(row, col int) int32 {
	e := sparse.Entry{Row: int32(row), Col: int32(col)}
	at, ok := a.pairAt[e]
	if !ok {
		at = int32(len(a.pairs))
		a.pairAt[e], a.pairs, a.metric = at, append(a.pairs, e), append(a.metric, 0)
	}
	return at
}

func (a *assembler) add(c constraint, f *program.Function) {
	c.value, c.from = a.copier.Copy(f.Value), len(a.partials)
	for _, d := range f.Gradient {
		a.partials, a.inLaw[d.Output] = append(a.partials, partial{int32(d.Output), a.copier.Copy(d.Value)}), true
	}
	a.ownBends = append(a.ownBends, make([]ref, len(f.Gradient))...)
	for _, h := range f.Hessian {
		if h.Row == h.Col {
			if k, ok := slices.BinarySearchFunc(f.Gradient, h.Row, func(d program.Partial, i int) int { return d.Output - i }); ok {
				a.ownBends[c.from+k] = a.copier.Copy(h.Value)
			}
		}
		c.hessian = append(c.hessian, secondPartial{a.pair(h.Row, h.Col), a.copier.Copy(h.Value)})
	}
	c.to = len(a.partials)
	a.constraints = append(a.constraints, c)
}

// weigh enters the Hessian of half the squared distance: the inverse of the correlation matrix.
func (a *assembler) weigh(correlation []float64) {
	if a.correlated = len(correlation) > 0; !a.correlated {
		for i := range a.predicted {
			a.metric[i] = 1
		}
		return
	}
	var factors mat.Cholesky
	var inverse mat.SymDense
	if !factors.Factorize(mat.NewSymDense(a.predicted, correlation)) || factors.InverseTo(&inverse) != nil {
		panic("careful: the correlation matrix is not positive definite")
	}
	for i := range a.predicted {
		for k := range i + 1 {
			if v := inverse.At(i, k); v != 0 {
				at := a.pair(i, k)
				a.metric[at] = v
			}
		}
	}
}

// record makes the tape, and finds the constraints' degree.
func (a *assembler) record() {
	var values, others []ref
	for _, c := range a.constraints {
		values, others = append(values, c.value), append(append(others, c.within), c.terms...)
		for _, h := range c.hessian {
			others = append(others, h.value)
		}
	}
	for _, d := range a.partials {
		others = append(others, d.value)
	}
	a.edges = findEdges(a.graph, values[:a.laws], a.n)
	varies := a.graph.Varying()
	a.rough = hasRoots(a.graph, values[:a.laws], varies)
	a.tape = newTape(a.graph, varies, values, others)
	a.linear, a.quadratic = true, true
	for j, c := range a.constraints {
		a.constraints[j].curved = len(c.hessian) > 0 || a.hasLog(j)
		a.constraints[j].affine = !a.constraints[j].curved && !slices.ContainsFunc(a.gradient(j), func(d partial) bool { return varies[d.value] })
		a.linear = a.linear && !a.constraints[j].curved
		a.quadratic = a.quadratic && !a.hasLog(j) && !slices.ContainsFunc(c.hessian, func(h secondPartial) bool { return varies[h.value] })
	}
	a.quadratic = a.quadratic || a.linear
}

func (y *system) gradient(j int) []partial {
	return y.partials[y.constraints[j].from:y.constraints[j].to]
}

func (y *system) hasLog(j int) bool {
	return slices.ContainsFunc(y.gradient(j), func(d partial) bool { return y.log[d.output] })
}

// multiply sets to the product of x and the symmetric matrix with the given value at each of pairs.
func (y *system) multiply(to, matrix, x []float64) {
	for i := range y.n {
		to[i] = matrix[i] * x[i]
	}
	for k := y.n; k < len(y.pairs); k++ {
		e := y.pairs[k]
		to[e.Row] += matrix[k] * x[e.Col]
		to[e.Col] += matrix[k] * x[e.Row]
	}
}
