package careful

import (
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/program/symbolic"
)

// A lift is an unknown that stands for a part of the laws which is not smooth.
//
// A root of several outputs, w = sqrt(e), becomes w² = e with w >= 0, so that the
// edge of its domain is a bound. A corner w = max(a, b) becomes w >= a and w >= b
// if the laws only ever press it down (Boyd and Vandenberghe, Convex
// Optimization, section 4.1.3), so that any number of corners can meet.
type lift struct {
	// node is the part, in the graph of the laws as written, and guess a value for the unknown.
	node, guess  ref
	lower, upper float64
	// law is, for a root, the number of the law that defines it; for a corner it is -1.
	law int
	// margin is the share of its size by which a root's operand may differ when someone else works it out.
	margin float64
}

// trend says whether something rises with a node's value, falls, or may do both.
type trend uint8

const (
	rises trend = 1 << iota
	falls
)

// through returns the trend in an operand, given that of the operation.
func (t trend) through(op trend) (result trend) {
	if op&rises != 0 {
		result = t
	}
	if op&falls != 0 {
		result |= t&rises<<1 | t&falls>>1
	}
	return result
}

// lifter finds what to lift. Its graph is a copy of the program's, to which it may add.
type lifter struct {
	*program.Graph
	setup           Setup
	hopeful         bool
	varies, squares []bool
	sole            []int
	// pressed is the laws' trend in each node, and guard the truth that they use it.
	pressed []trend
	guard   []ref
	// divides says that the laws have a pole where the node is zero.
	divides []bool
}

func (l *lifter) corner(r ref) trend { return corner(l.Graph, l.setup.Program.Switches, r) }

// corner returns rises if node r is the larger of its branches, falls if it is the smaller, and else 0. It may add to g.
func corner(g *program.Graph, switches []program.Switch, r ref) trend {
	n := g.Nodes[r]
	if n.Op != program.Select || g.Nodes[n.A].Op != program.Side {
		return 0
	}
	switch gap := switches[g.Nodes[n.A].A].Gap.Value; {
	case gap == g.Sub(n.B, n.C) || gap == n.B && n.C == g.Neg(n.B):
		return rises
	case gap == g.Sub(n.C, n.B):
		return falls
	}
	return 0
}

// trendIn returns how node r follows its kth operand. It takes coefficients to
// be positive; if one is not, the answer fails its check against the laws as written.
func (l *lifter) trendIn(r ref, k int) trend {
	switch n := l.Nodes[r]; n.Op {
	case program.Add, program.Exp, program.Log, program.Sqrt:
		return rises
	case program.Neg:
		return falls
	case program.Sub:
		return [2]trend{rises, falls}[k]
	case program.Mul, program.Div:
		if !l.varies[n.B] || n.Op == program.Mul && !l.varies[n.A] {
			return rises
		}
	case program.Select:
		if l.corner(r) != 0 {
			return rises
		}
	default:
	}
	return rises | falls
}

// pressLaws sets the trend of each law's value. An equality is taken as the inequality that suits its corners.
func (l *lifter) pressLaws() {
	suits := make([]trend, len(l.varies))
	for r := range suits {
		operands, count := l.Nodes[r].Operands()
		for k, operand := range operands[:count] {
			suits[r] |= suits[operand].through(l.trendIn(ref(r), k))
		}
		if kind := l.corner(ref(r)); kind != 0 {
			suits[r] = kind
		}
	}
	for _, j := range l.setup.Laws {
		law, t := &l.setup.Program.Laws[j], rises
		if !law.Inequality {
			t = suits[law.Residual.Value]
		}
		l.use(law.Residual.Value, t, program.One)
	}
}

func (l *lifter) use(r ref, t trend, guard ref) {
	l.pressed[r], l.guard[r] = l.pressed[r]|t, l.Apply(program.Or, l.guard[r], guard)
}

// find returns the nodes to lift, and the cones to blunt.
func (l *lifter) find() (nodes, cones []ref) {
	l.pressLaws()
	for r := ref(len(l.varies) - 1); r > program.One; r-- {
		n, guard := l.Nodes[r], l.guard[r]
		if guard == program.Zero || !l.varies[r] {
			continue
		}
		kind := l.corner(r)
		switch {
		case n.Op == program.Side:
			l.use(l.setup.Program.Switches[n.A].Gap.Value, rises|falls, guard)
		case l.hopeful && kind != 0 && kind == l.pressed[r] && guard == program.One:
			nodes = append(nodes, r)
			l.use(n.B, kind, guard)
			l.use(n.C, kind, guard)
		case n.Op == program.Select:
			l.use(n.A, rises|falls, guard)
			l.use(n.B, rises|falls, l.Apply(program.And, guard, n.A))
			l.use(n.C, rises|falls, l.Apply(program.And, guard, l.Apply(program.Not, n.A)))
		default:
			if root := l.isRoot(r); root && n.Op == program.Sqrt && l.squares[n.A] {
				cones = append(cones, r)
			} else if root {
				nodes = append(nodes, r)
			}
			operands, count := n.Operands()
			for k, operand := range operands[:count] {
				l.use(operand, l.pressed[r].through(l.trendIn(r, k)), guard)
				l.divides[operand] = l.divides[operand] || n.Op == program.Div && k == 1 || n.Op == program.Mul && l.divides[r]
			}
		}
	}
	return nodes, cones
}

// isRoot reports whether node r has an edge, of several outputs, on which an answer can lie.
func (l *lifter) isRoot(r ref) bool {
	switch n := l.Nodes[r]; n.Op {
	case program.Pow:
		if power := l.constant(n.B); !(power > 0) || power == math.Trunc(power) {
			return false
		}
		fallthrough
	case program.Sqrt, program.Asin, program.Acos:
		return l.sole[n.A] == many && !l.divides[r]
	case program.Log: // as in (1 - x - y) * log(1 - x - y)
		return l.sole[n.A] == many && l.Nodes[n.A].Op == program.Sub && l.guard[r] == program.One
	default:
		return false
	}
}

// constant returns the value of a number or a param, and 0 for any other node.
func (l *lifter) constant(r ref) float64 {
	if n := l.Nodes[r]; n.Op == program.Param {
		return l.setup.Params[n.A]
	}
	return l.Nodes[r].Value
}

// rewriter builds the program that has the lifts.
type rewriter struct {
	*lifter
	to     *program.Program
	copier *program.Copier
	d      *symbolic.Differentiator
	lifts  []lift
}

// lifting is a smoother form of some laws.
type lifting struct {
	// setup has an unknown for each lift, and an input for each cone.
	setup Setup
	lifts []lift
	// cones and the lifts' nodes are in graph.
	cones []ref
	graph *program.Graph
}

// liftLaws reports false if the laws need no other form, or would grow too large. A hopeful
// form lifts corners, and takes the coefficients under a root to be positive; it does not suit every row.
func liftLaws(setup Setup, hopeful bool) (lifting, bool) {
	p := setup.Program
	l := &lifter{Graph: p.Graph.Clone(), setup: setup, hopeful: hopeful, varies: p.Graph.Varying(), sole: soleOutputs(p.Graph, len(p.Outputs))}
	l.pressed, l.guard, l.divides = make([]trend, len(l.Nodes)), make([]ref, len(l.Nodes)), make([]bool, len(l.Nodes))
	l.squares = l.findSquares()
	nodes, cones := l.find()
	if len(nodes)+len(cones) == 0 {
		return lifting{}, false
	}
	g := program.NewGraph()
	w := &rewriter{lifter: l, d: symbolic.NewDifferentiator(&symbolic.Algebra{Graph: g})}
	w.to = &program.Program{Graph: g, Inputs: slices.Clone(p.Inputs), Params: p.Params, Outputs: slices.Clone(p.Outputs)}
	w.copier = program.NewCopier(l.Graph, g, w.leaf)
	for _, r := range nodes {
		w.declare(r)
	}
	for _, r := range slices.Backward(cones) { // inner ones first
		w.blunt(r)
	}
	slices.Reverse(cones)
	for _, j := range setup.Laws {
		law := p.Laws[j]
		w.addLaw(w.copier.Copy(law.Residual.Value), w.copier.Copy(law.Within), law.Inequality)
	}
	for k := range w.lifts {
		w.define(&w.lifts[k], g.Leaf(program.Output, len(p.Outputs)+k))
	}
	if w.d.Exhausted() {
		return lifting{}, false
	}
	setup.Program, setup.Laws = w.to, make([]int, len(w.to.Laws))
	for j := range setup.Laws {
		setup.Laws[j] = j
	}
	return lifting{setup, w.lifts, cones, l.Graph}, true
}

func (w *rewriter) leaf(op program.Op, number int) ref {
	if op == program.Side {
		s := w.setup.Program.Switches[number]
		s.Gap = w.d.Function(w.copier.Copy(s.Gap.Value))
		number, w.to.Switches = len(w.to.Switches), append(w.to.Switches, s)
	}
	return w.to.Graph.Leaf(op, number)
}

// declare puts a new unknown in the place of node r. Its guess is defined outside the node's domain too.
func (w *rewriter) declare(r ref) {
	n, g := w.Nodes[r], w.to.Graph
	unknown, one := g.Leaf(program.Output, len(w.to.Outputs)), lift{node: r, upper: math.Inf(1), law: -1}
	switch n.Op {
	case program.Select:
		one.guess, one.lower = r, math.Inf(-1)
	case program.Asin, program.Acos:
		one.guess = w.Apply(n.Op, w.Apply(program.Min, program.One, w.Apply(program.Max, w.Const(-1), n.A)))
		one.lower, one.upper = min(n.Op.Apply(-1, 0, 0), 0), max(n.Op.Apply(-1, 0, 0), math.Pi/2)
	case program.Log:
		one.guess, unknown = w.Apply(program.Abs, n.A), g.Apply(program.Log, unknown)
	default:
		if one.guess = w.Apply(program.Abs, n.A); n.Op == program.Pow && w.constant(n.B) > 1 {
			unknown = g.Apply(program.Pow, unknown, g.Const(w.constant(n.B))) // it has a slope at zero, so the base will do
		} else {
			one.guess = w.Apply(n.Op, one.guess, n.B)
		}
	}
	w.copier.Replace(r, unknown)
	w.lifts, w.to.Outputs = append(w.lifts, one), append(w.to.Outputs, program.Variable{Unknown: true})
}

// define adds the laws that tie an unknown to what it stands for.
func (w *rewriter) define(one *lift, unknown ref) {
	n, g, inverse := w.Nodes[one.node], w.to.Graph, unknown
	switch n.Op {
	case program.Select:
		for _, branch := range []ref{n.B, n.C} {
			excess := g.Sub(w.copier.Copy(branch), unknown)
			if w.pressed[one.node] == falls {
				excess = g.Neg(excess)
			}
			w.addLaw(excess, program.Zero, true)
		}
		return
	case program.Sqrt:
		inverse = g.Mul(unknown, unknown)
	case program.Log:
	case program.Asin:
		inverse = g.Apply(program.Sin, unknown)
	case program.Acos:
		inverse = g.Apply(program.Cos, unknown)
	default:
		inverse = g.Apply(program.Pow, unknown, g.Const(max(1, 1/w.constant(n.B))))
	}
	if one.law = len(w.to.Laws); !w.exact(n.A) {
		one.margin = 2 * epsilon
	}
	w.addLaw(g.Select(g.Apply(program.And, w.copier.Copy(w.guard[one.node]), w.alive(n)), g.Sub(w.copier.Copy(n.A), inverse), unknown), program.Zero, false)
}

// alive returns the truth that a root's operand is not the constant zero of a branch, as in
// sqrt(max(e, 0)). There w = 0 is a better law than w² = 0, which has no slope.
func (w *rewriter) alive(root program.Node) ref {
	n := w.Nodes[root.A]
	for n.Op == program.Mul && !w.varies[n.A] {
		n = w.Nodes[n.B]
	}
	switch {
	case n.Op != program.Select || root.Op != program.Sqrt && root.Op != program.Pow:
	case n.C == program.Zero:
		return w.copier.Copy(n.A)
	case n.B == program.Zero:
		return w.to.Graph.Apply(program.Not, w.copier.Copy(n.A))
	}
	return program.One
}

// exact reports whether r is a difference of two values, which is free of rounding error near zero.
func (w *rewriter) exact(r ref) bool {
	n := w.Nodes[r]
	return n.Op == program.Sub && w.Nodes[n.A].Op.Arity() == 0 && w.Nodes[n.B].Op.Arity() == 0
}

func (w *rewriter) addLaw(residual, within ref, inequality bool) {
	w.to.Laws = append(w.to.Laws, program.Law{
		Residual: w.d.Function(residual), Terms: w.d.Terms(residual, program.Zero), Within: within, Inequality: inequality,
	})
}
