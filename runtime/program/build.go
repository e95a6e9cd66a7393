package program

// Apply returns op applied to its operands, simplified. It assumes that values
// are finite, so that x*0 and x-x are Zero.
func (g *Graph) Apply(op Op, operands ...Ref) Ref {
	var r [3]Ref
	copy(r[:], operands)
	a, b, c := &g.Nodes[r[0]], &g.Nodes[r[1]], &g.Nodes[r[2]]
	if a.Op == Const && b.Op == Const && c.Op == Const {
		return g.Const(op.Apply(a.Value, b.Value, c.Value))
	}
	commutes := op == Add || op == Mul || op == Equal || op == And || op == Or
	if commutes && (b.Op == Const || a.Op != Const && r[1] < r[0]) {
		r[0], r[1] = r[1], r[0]
	}
	if simpler := g.simplify(op, r[0], r[1], r[2]); simpler != None {
		return simpler
	}
	return g.intern(Node{Op: op, A: r[0], B: r[1], C: r[2]})
}

// Add returns a + b.
func (g *Graph) Add(a, b Ref) Ref { return g.Apply(Add, a, b) }

// Sub returns a - b.
func (g *Graph) Sub(a, b Ref) Ref { return g.Apply(Sub, a, b) }

// Mul returns a * b.
func (g *Graph) Mul(a, b Ref) Ref { return g.Apply(Mul, a, b) }

// Div returns a / b.
func (g *Graph) Div(a, b Ref) Ref { return g.Apply(Div, a, b) }

// Neg returns -a.
func (g *Graph) Neg(a Ref) Ref { return g.Apply(Neg, a) }

// Select returns a where cond is true, and b elsewhere.
func (g *Graph) Select(cond, a, b Ref) Ref { return g.Apply(Select, cond, a, b) }

// Sum adds terms as a balanced tree, which rounds less and runs faster than a chain.
func (g *Graph) Sum(terms ...Ref) Ref { return g.Reduce(Add, Zero, terms) }

// Reduce combines terms with op as a balanced tree. No terms give empty.
func (g *Graph) Reduce(op Op, empty Ref, terms []Ref) Ref {
	switch len(terms) {
	case 0:
		return empty
	case 1:
		return terms[0]
	}
	half := len(terms) / 2
	return g.Apply(op, g.Reduce(op, empty, terms[:half]), g.Reduce(op, empty, terms[half:]))
}

// simplify returns a cheaper form of the operation, or None. A commutative
// operation has its constant, if any, in a.
func (g *Graph) simplify(op Op, a, b, c Ref) Ref {
	x, y := g.Nodes[a], g.Nodes[b]
	switch op {
	case Add, Sub:
		return g.simplifySum(op, a, b)
	case Mul, Div:
		return g.simplifyProduct(op, a, b)
	case Neg, Not:
		if x.Op == op {
			return x.A
		}
	case Abs:
		if x.Op == Neg {
			return g.Apply(Abs, x.A)
		}
		if x.Op == Abs || x.Op == Exp || x.Op == Sqrt || x.Op == Mul && x.A == x.B {
			return a
		}
	case Log:
		if x.Op == Exp {
			return x.A
		}
	case Min, Max:
		if a == b {
			return a
		}
	case Pow:
		if y.Op == Const {
			return g.smallPower(a, y.Value)
		}
	case And:
		return firstOf(a == Zero, Zero, a == One || a == b, b)
	case Or:
		return firstOf(a == One, One, a == Zero || a == b, b)
	case Select:
		if x.Op == Not {
			return g.Select(x.A, c, b)
		}
		return firstOf(a == Zero, c, a == One || b == c, b)
	default:
	}
	return None
}

func firstOf(p bool, a Ref, q bool, b Ref) Ref {
	switch {
	case p:
		return a
	case q:
		return b
	}
	return None
}

func (g *Graph) simplifySum(op Op, a, b Ref) Ref {
	x, y := g.Nodes[a], g.Nodes[b]
	switch {
	case b == Zero:
		return a
	case a == Zero && op == Add:
		return b
	case a == Zero:
		return g.Neg(b)
	case a == b && op == Sub:
		return Zero
	case y.Op == Neg && op == Add:
		return g.Sub(a, y.A)
	case y.Op == Neg:
		return g.Add(a, y.A)
	case x.Op == Neg && op == Add:
		return g.Sub(b, x.A)
	case x.Op == Neg:
		return g.Neg(g.Add(x.A, b))
	}
	return None
}

// simplifyProduct moves signs outwards, where sums absorb them, and merges constant factors.
func (g *Graph) simplifyProduct(op Op, a, b Ref) Ref {
	x, y := g.Nodes[a], g.Nodes[b]
	switch {
	case a == Zero:
		return Zero
	case b == One:
		return a
	case x.Op == Neg:
		return g.Neg(g.Apply(op, x.A, b))
	case y.Op == Neg:
		return g.Neg(g.Apply(op, a, y.A))
	case x.Op == Const && x.Value < 0:
		return g.Neg(g.Apply(op, g.Const(-x.Value), b))
	case op == Mul && a == One:
		return b
	case op == Mul && x.Op == Const && y.Op == Mul:
		if inner, ok := g.Constant(y.A); ok {
			if merged := x.Value * inner; merged > 1e-200 && merged < 1e200 {
				return g.Mul(g.Const(merged), y.B)
			}
		}
	}
	return None
}

// smallPower writes a^n with products and a square root, for whole and half n up to 16.
func (g *Graph) smallPower(a Ref, n float64) Ref {
	switch {
	case !(n >= -16 && n <= 16) || 2*n != float64(int(2*n)):
		return None
	case n < 0:
		return g.Div(One, g.smallPower(a, -n))
	case n == 0:
		return One
	case n == 0.5:
		return g.Apply(Sqrt, a)
	case int(2*n)%2 == 1:
		return g.Mul(g.smallPower(a, n-0.5), g.Apply(Sqrt, a))
	case int(n)%2 == 1:
		return g.Mul(g.smallPower(a, n-1), a)
	}
	half := g.smallPower(a, n/2)
	return g.Mul(half, half)
}
