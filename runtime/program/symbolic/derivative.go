package symbolic

import (
	"slices"

	"github.com/pclc/pclc/runtime/program"
)

// MaxWork is the most nodes that differentiation may visit.
const MaxWork = 5_000_000

// Differentiator takes derivatives in reverse mode (Griewank and Walther,
// "Evaluating Derivatives", chapter 3), so a gradient costs as much as its
// expression, and a Hessian is the gradient of each entry of the gradient.
type Differentiator struct {
	*Algebra
	// branches holds the gradient of each Select. A sweep stops at one, since
	// passing a zero into the untaken branch would let its infinities out as NaN.
	branches map[ref][]program.Partial
	work     int

	visited []int32 // by node: the last walk that reached it
	walks   int32
	place   []int32 // by node: its position in the current sweep
	inbox   [][]ref // by position: the contributions to its adjoint
}

// NewDifferentiator returns a Differentiator that adds to a's graph, in which no Abs, Min or Max may vary.
func NewDifferentiator(a *Algebra) *Differentiator {
	return &Differentiator{Algebra: a, branches: map[ref][]program.Partial{}}
}

// Exhausted reports whether the work has passed its limit, so that results are incomplete.
func (d *Differentiator) Exhausted() bool { return d.work > MaxWork || len(d.Nodes) > program.MaxNodes }

// Function returns value with its derivatives.
func (d *Differentiator) Function(value ref) program.Function {
	f := program.Function{Value: value, Gradient: d.gradient(value, allOutputs)}
	for _, first := range f.Gradient {
		for _, second := range d.gradient(first.Value, int32(first.Output)) {
			if f.Uses(second.Output) { // if not, the entry is a zero that did not simplify
				f.Hessian = append(f.Hessian, program.SecondPartial{Row: first.Output, Col: second.Output, Value: second.Value})
			}
		}
	}
	return f
}

const allOutputs = noOutput - 2

// walk visits once each node that the roots reach through nodes for which visit returns true.
func (d *Differentiator) walk(visit func(ref) bool, roots ...ref) {
	d.walks++
	d.visited = append(d.visited, make([]int32, len(d.Nodes)-len(d.visited))...)
	for stack := roots; len(stack) > 0; d.work++ {
		r := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; d.visited[r] == d.walks {
			continue
		}
		if d.visited[r] = d.walks; visit(r) {
			refs, count := d.Nodes[r].Operands()
			stack = append(stack, refs[:count]...)
		}
	}
}

// Terms returns the distinct summands of a law's sides.
func (d *Differentiator) Terms(left, right ref) (terms []ref) {
	d.walk(func(r ref) bool {
		op := d.Nodes[r].Op
		isSum := op == program.Add || op == program.Sub || op == program.Neg
		if !isSum && r != zero {
			terms = append(terms, r)
		}
		return isSum
	}, left, right)
	slices.Sort(terms)
	return terms
}

// gradient returns the nonzero derivatives of root by the outputs up to last.
func (d *Differentiator) gradient(root ref, last int32) []program.Partial {
	if d.leastOutput(root) > last || d.Exhausted() {
		return nil
	}
	var order []ref
	d.walk(func(r ref) bool {
		if d.leastOutput(r) > last {
			return false
		}
		order = append(order, r)
		return d.Nodes[r].Op != program.Select
	}, root)
	slices.Sort(order)
	for _, r := range order {
		if d.Nodes[r].Op == program.Select {
			d.differentiateBranches(r)
		}
	}
	d.work += len(order)
	return d.gather(d.sweep(order, last))
}

func (d *Differentiator) differentiateBranches(r ref) {
	if _, ok := d.branches[r]; ok {
		return
	}
	n := d.Nodes[r]
	taken, other := d.gradient(n.B, allOutputs), d.gradient(n.C, allOutputs)
	var both []program.Partial
	for len(taken)+len(other) > 0 {
		a, b, output := zero, zero, 0
		if len(other) == 0 || len(taken) > 0 && taken[0].Output <= other[0].Output {
			a, output, taken = taken[0].Value, taken[0].Output, taken[1:]
		} else {
			output = other[0].Output
		}
		if len(other) > 0 && other[0].Output == output {
			b, other = other[0].Value, other[1:]
		}
		both = append(both, program.Partial{Output: output, Value: d.Select(n.A, a, b)})
	}
	d.branches[r] = both
}

// sweep passes adjoints from the last node of order to its first, and returns what reaches the outputs.
func (d *Differentiator) sweep(order []ref, last int32) (parts []program.Partial) {
	d.place = append(d.place, make([]int32, len(d.Nodes)-len(d.place))...)
	d.inbox = append(d.inbox, make([][]ref, max(0, len(order)-len(d.inbox)))...)
	for i, r := range order {
		d.place[r], d.inbox[i] = int32(i), d.inbox[i][:0]
	}
	d.inbox[len(order)-1] = append(d.inbox[len(order)-1], one)
	for i, r := range slices.Backward(order) {
		adjoint, n := d.collect(d.inbox[i]), d.Nodes[r]
		switch {
		case adjoint == zero:
		case d.Exhausted():
			return nil
		case n.Op == program.Output:
			parts = append(parts, program.Partial{Output: int(n.A), Value: adjoint})
		case n.Op == program.Select:
			for _, p := range d.branches[r] {
				if d.work++; p.Output <= int(last) {
					parts = append(parts, program.Partial{Output: p.Output, Value: d.timesBranches(adjoint, p.Value, nesting)})
				}
			}
		default:
			refs, count := n.Operands()
			for k, operand := range refs[:count] {
				if d.leastOutput(operand) <= last {
					d.inbox[d.place[operand]] = append(d.inbox[d.place[operand]], d.chain(adjoint, r, k))
				}
			}
		}
	}
	return parts
}

// nesting is how deep, in choices within choices, a flat branch is looked for.
const nesting = 4

// timesBranches returns adjoint * slope. On a branch that is flat it is zero even
// if the adjoint is infinite, as it is in sqrt(max(x, 0)).
func (a *Algebra) timesBranches(adjoint, slope ref, depth int) ref {
	switch n := a.Nodes[slope]; {
	case slope == zero:
		return zero
	case a.Varies(adjoint) && a.mayBeFlat(slope, depth):
		return a.Select(n.A, a.timesBranches(adjoint, n.B, depth-1), a.timesBranches(adjoint, n.C, depth-1))
	}
	return a.Times(adjoint, slope)
}

// mayBeFlat reports whether slope is zero, or chooses zero within depth.
func (a *Algebra) mayBeFlat(slope ref, depth int) bool {
	n := a.Nodes[slope]
	return slope == zero || depth > 0 && n.Op == program.Select && (a.mayBeFlat(n.B, depth-1) || a.mayBeFlat(n.C, depth-1))
}

// gather sorts parts by output and adds up those of each.
func (d *Differentiator) gather(parts []program.Partial) []program.Partial {
	slices.SortStableFunc(parts, func(a, b program.Partial) int { return a.Output - b.Output })
	gradient := parts[:0]
	var terms []ref
	for i, p := range parts {
		if terms = append(terms, p.Value); i+1 < len(parts) && parts[i+1].Output == p.Output {
			continue
		}
		if p.Value = d.collect(terms); p.Value != zero {
			gradient = append(gradient, p)
		}
		terms = terms[:0]
	}
	if len(gradient) == 0 {
		return nil
	}
	return gradient
}

// chain returns adjoint times the derivative of the node r by its operand number k.
func (a *Algebra) chain(adjoint, r ref, k int) ref {
	n := a.Nodes[r]
	x, y := n.A, n.B
	switch n.Op {
	case program.Add:
		return adjoint
	case program.Sub:
		return [2]ref{adjoint, a.Neg(adjoint)}[k]
	case program.Neg:
		return a.Neg(adjoint)
	case program.Mul:
		return a.Times(adjoint, [2]ref{y, x}[k])
	case program.Div:
		if k == 0 {
			return a.Over(adjoint, y)
		}
		return a.Neg(a.Times(a.Over(adjoint, y), r))
	case program.Sqrt:
		return a.overRoot(a.scale(0.5, adjoint), r)
	case program.Log:
		return a.Over(adjoint, x)
	case program.Pow:
		if k == 0 {
			return a.Times(adjoint, a.Times(y, a.Apply(program.Pow, x, a.Sub(y, one))))
		}
		// Where the base is 0 the power is too, whatever its exponent.
		return a.Times(adjoint, a.Times(r, a.Select(a.Apply(program.Equal, x, zero), zero, a.Apply(program.Log, x))))
	case program.Atan2:
		return a.Over(a.Times(adjoint, [2]ref{y, a.Neg(x)}[k]), a.Add(a.Times(x, x), a.Times(y, y)))
	default:
		return a.Times(adjoint, a.slope(n.Op, x, r))
	}
}

// slope returns the derivative of a function at x, where its value is fx.
func (a *Algebra) slope(op program.Op, x, fx ref) ref {
	switch op {
	case program.Sin:
		return a.Apply(program.Cos, x)
	case program.Cos:
		return a.Neg(a.Apply(program.Sin, x))
	case program.Tan:
		return a.Add(one, a.Mul(fx, fx))
	case program.Asin:
		return a.Div(one, a.Apply(program.Sqrt, a.Sub(one, a.Times(x, x))))
	case program.Acos:
		return a.Neg(a.slope(program.Asin, x, fx))
	case program.Atan:
		return a.Div(one, a.Add(one, a.Times(x, x)))
	case program.Sinh:
		return a.Apply(program.Cosh, x)
	case program.Cosh:
		return a.Apply(program.Sinh, x)
	case program.Tanh:
		return a.Sub(one, a.Mul(fx, fx))
	default: // Exp; lowering leaves no other
		return fx
	}
}
