package lang

import (
	"fmt"

	"github.com/pclc/pclc/lang/syntax"
	"github.com/pclc/pclc/runtime/program"
)

// numbers evaluates every one of args, and reports whether all are sound.
func (c *checker) numbers(args []*syntax.Expr, in *scope) ([]value, bool) {
	values, ok := make([]value, len(args)), true
	for i, arg := range args {
		values[i] = c.number(arg, in)
		ok = ok && values[i].kind != bad
	}
	return values, ok
}

// comparable checks the two sides of the comparison e, and returns a number of their dimension.
func (c *checker) comparable(e *syntax.Expr, what string, a, b value) value {
	switch {
	case a.kind == bad || b.kind == bad:
		return value{}
	case a.dim != b.dim && !a.zero() && !b.zero():
		return c.mismatch(e.Span, what, e.Args[0], e.Args[1], a, b)
	case !c.compareHeat(e, a, b), !c.inScale(a, e.Args[1]), !c.inScale(b, e.Args[0]):
		return value{}
	case a.zero():
		return b
	}
	return a
}

// inScale refuses the 100 of a + b = 100 or of a = 100 * share, and the 90 of angle <= 90. Here e stands beside v.
func (c *checker) inScale(v value, e *syntax.Expr) bool {
	const least = 10 // a smaller number could well be a ratio, or radians
	if v.doubts&inSmallUnit == 0 {
		return true
	}
	if e.Kind == syntax.Negate {
		e = e.Args[0]
	}
	if e.Kind == syntax.Number && e.Number >= least {
		unit := "[%] or " + e.Word.Text + " [deg]"
		if v.written != nil {
			unit = "[" + v.written.text + "]"
		}
		c.fail(e.Span, e.Word.Text+" has no unit, but stands beside a value in a unit such as % or deg",
			fmt.Sprintf("give it that unit, as in %s %s; or write %[1]s [1] if it is a ratio, or in radians", e.Word.Text, unit))
		return false
	}
	if e.Kind == syntax.Product && v.written != nil && v.written.text == "%" {
		for _, factor := range e.Args {
			if factor.Kind == syntax.Number && factor.Number == 100 && !factor.Inverse {
				c.fail(factor.Span, "a value in % is converted for you, so this would be 100 times too large", "leave the factor out, or write 100%")
				return false
			}
		}
	}
	return true
}

func (c *checker) evalNegate(e *syntax.Expr, in *scope) value {
	return c.negate(e.Args[0], c.eval(e.Args[0], in))
}

func (c *checker) negate(e *syntax.Expr, v value) value {
	if v.kind == arrayKind {
		return c.mapArray(v, e.Span, func(_ *cell, item value) value { return c.negate(e, item) })
	}
	v = c.expect(number, e, v)
	if v.ref, v.raw = c.g.Neg(v.ref), c.g.Neg(v.raw); v.heat == absolute || v.heat == several {
		v.heat, v.written = 0, nil
	}
	return v
}

func (c *checker) evalSum(e *syntax.Expr, in *scope) value {
	terms, _ := c.numbers(e.Args, in)
	if e == c.tail.sum {
		c.adoptUnit(terms)
	}
	sum := c.alike("terms of different dimensions cannot be added", terms, e.Args)
	if sum.kind == bad || !c.addHeat(e, terms, &sum) {
		return value{}
	}
	refs := make([]program.Ref, len(terms))
	for i, term := range terms {
		if term.bare && e != c.tail.sum && !c.inScale(sum, e.Args[i]) {
			return value{}
		}
		if refs[i] = term.ref; e.Args[i].Inverse {
			refs[i] = c.g.Neg(term.ref)
		}
	}
	// A short sum keeps its written order, and so rounds as its author expects.
	if sum.ref = refs[0]; len(refs) > 4 {
		sum.ref = c.g.Sum(refs...)
	} else {
		for _, r := range refs[1:] {
			sum.ref = c.g.Add(sum.ref, r)
		}
	}
	return c.finite(e, sum)
}

func (c *checker) evalProduct(e *syntax.Expr, in *scope) value {
	factors, ok := c.numbers(e.Args, in)
	if !ok || !c.multiplyHeat(e, factors) {
		return value{}
	}
	product := factors[0]
	for i, arg := range e.Args[1:] {
		if arg.Inverse && factors[i+1].ref == program.Zero {
			return c.fail(arg.Span, fmt.Sprintf("division by zero: %s is 0%s", c.quote(arg.Span), c.bindings(in)))
		}
		if arg.Inverse && product.bare && e.Args[i].Kind == syntax.Number && arg.Kind == syntax.Quantity && factors[i+1].scaledNumber() {
			return c.fail(e.Span, "it is unclear what the unit in "+c.quote(e.Span)+" belongs to",
				fmt.Sprintf("write (%s / %s) [%s], or %[1]s / (%[2]s [%[3]s])", c.quote(e.Args[i].Span), c.quote(arg.Args[0].Span), arg.Word.Text))
		}
		product = c.multiply(product, factors[i+1], arg.Inverse)
	}
	return c.sized(e, product)
}

func (c *checker) multiply(a, b value, divide bool) value {
	if a.zero() || b.zero() {
		return c.plain(0)
	}
	v := value{kind: number, bare: a.bare && b.bare, percent: a.percent && b.bare || a.bare && b.percent && !divide}
	op := program.Div
	if v.dim, v.doubts = a.dim.Div(b.dim), a.doubts&holdsOffset; !divide {
		op, v.dim, v.doubts = program.Mul, a.dim.Mul(b.dim), (a.doubts|b.doubts)&holdsOffset
	}
	if v.ref = c.g.Apply(op, a.ref, b.ref); a.bare && !divide {
		a, b = b, a
	}
	if !b.bare {
		return v
	}
	// A multiple of a constant keeps its unit, so that param k = 2 * 3 [km] is set in km.
	if v.doubts |= a.doubts &^ inSmallUnit; a.written != nil && a.heat == 0 && c.needsOf(v.ref) == 0 {
		v.written, v.raw = a.written, c.g.Apply(op, a.raw, b.ref)
	}
	return v
}

// sized is finite that also keeps the exponents of a dimension within bounds.
func (c *checker) sized(e *syntax.Expr, v value) value {
	if _, ok := v.dim.Pow(1); !ok {
		return c.fail(e.Span, "the unit of "+c.quote(e.Span)+" has too large an exponent")
	}
	return c.finite(e, v)
}

func (c *checker) evalPower(e *syntax.Expr, in *scope) value {
	base, exponent := c.number(e.Args[0], in), c.number(e.Args[1], in)
	if unit := e.Args[1]; unit.Kind == syntax.Quantity && exponent.kind != bad && !exponent.dim.Dimensionless() {
		return c.fail(unit.Span, "an exponent must be dimensionless, but this one is "+inUnit(exponent.dim),
			fmt.Sprintf("to give the power a unit, write (%s^%s) [%s]", c.quote(e.Args[0].Span), c.quote(unit.Args[0].Span), unit.Word.Text))
	}
	return c.power(e, base, c.dimensionless("an exponent", e.Args[1], exponent))
}

// power raises base, the value of e's first argument.
func (c *checker) power(e *syntax.Expr, base, exponent value) value {
	if base.kind == bad || exponent.kind == bad {
		return value{}
	}
	v := value{kind: number, bare: base.bare && exponent.bare, doubts: base.doubts &^ (mixesBare | inSmallUnit), ref: c.g.Apply(program.Pow, base.ref, exponent.ref)}
	if !base.dim.Dimensionless() {
		n, ok := c.g.Constant(exponent.ref)
		if ok {
			v.dim, ok = base.dim.Pow(n)
		}
		if !ok {
			text := c.quote(e.Args[0].Span)
			return c.fail(e.Span, fmt.Sprintf("%s is %s, so its exponent must be a constant, and a simple fraction", text, inUnit(base.dim)),
				fmt.Sprintf("divide it first by the unit that the formula assumes, as in (%s / 1 [%s])", text, base.unitText()))
		}
	}
	return c.finite(e, v)
}

// dimensionless returns v, the value of e, if it has no dimension.
func (c *checker) dimensionless(what string, e *syntax.Expr, v value) value {
	if v.kind == bad || v.dim.Dimensionless() {
		return v
	}
	note := fmt.Sprintf("divide it by a reference, or by the unit that the formula assumes, such as 1 [%s]", v.unitText())
	if inverse, _ := v.dim.Pow(-1); v.written == nil && len(inverse.String()) < len(v.dim.String()) {
		note = fmt.Sprintf("it lacks a factor in %s; a number takes its unit in brackets, as in 1 [%[1]s]", inverse)
	}
	return c.fail(e.Span, fmt.Sprintf("%s must be dimensionless, but %s is %s", what, c.quote(e.Span), inUnit(v.dim)), note, c.misreadUnit(v.dim))
}
