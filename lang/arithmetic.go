package lang

import (
	"fmt"
	"slices"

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
	first, second := e.Args[0], e.Args[1]
	switch {
	case a.kind == bad || b.kind == bad:
		return value{}
	case a.dim != b.dim && !a.zero() && !b.zero():
		return c.mismatch(e.Span, what, first, second, a, b)
	case a.heat != absolute && b.heat == absolute || a.zero():
		a, b, first, second = b, a, second, first
	}
	switch {
	case a.heat == absolute && b.heat == difference:
		return c.fail(e.Span, fmt.Sprintf("%s is a difference of temperatures, but %s is an absolute temperature", c.quote(second.Span), c.quote(first.Span)),
			"degC and degF always count from their own zero: give a difference in K")
	case a.heat == absolute && b.zero():
		return c.fail(second.Span, "0 is ambiguous beside a temperature in degC or degF", "write 0 [degC], 0 [degF] or 0 [K]")
	}
	return a
}

func (c *checker) evalNegate(e *syntax.Expr, in *scope) value {
	return c.negate(e.Args[0], c.eval(e.Args[0], in))
}

func (c *checker) negate(e *syntax.Expr, v value) value {
	if v.kind == arrayKind {
		return c.mapArray(v, e.Span, func(_ *cell, item value) value { return c.negate(e, item) })
	}
	v = c.expect(number, e, v)
	if v.ref, v.raw = c.g.Neg(v.ref), c.g.Neg(v.raw); v.heat == absolute {
		v.heat, v.written = 0, nil
	}
	return v
}

func (c *checker) evalSum(e *syntax.Expr, in *scope) value {
	terms, _ := c.numbers(e.Args, in)
	sum := c.alike("terms of different dimensions cannot be added", terms, e.Args)
	if sum.kind == bad || !c.checkHeat(e, terms, &sum) {
		return value{}
	}
	refs := make([]program.Ref, len(terms))
	for i, term := range terms {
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

// checkHeat refuses a sum that uses a constant in degC as a difference, and notes whether the sum is one.
func (c *checker) checkHeat(e *syntax.Expr, terms []value, sum *value) bool {
	net, known := 0, true // the count of absolute temperatures, and whether that is all there is
	for i, term := range terms {
		if known = known && term.heat != 0; term.heat == absolute && e.Args[i].Inverse {
			net--
		} else if term.heat == absolute {
			net++
		}
	}
	varies := slices.ContainsFunc(terms, func(v value) bool { return c.needsOf(v.ref) != 0 })
	for i, term := range terms {
		arg := e.Args[i]
		if term.heat != absolute || term.written == nil || arg.Inverse || c.needsOf(term.ref)&^needsParam != 0 {
			continue
		}
		if literal := arg.Kind == syntax.Quantity; literal && (net > 1 || varies && !known && net == 1) || net > 1 && varies {
			note := "give a difference in K"
			if step, ok := c.g.Constant(c.differenceInSI(term)); ok {
				kelvins, _ := c.g.Constant(term.ref)
				note = fmt.Sprintf("write %.10g [K] for a difference, or %.10g [K] if the absolute temperature is meant", step, kelvins)
			}
			c.fail(arg.Span, c.quote(arg.Span)+" is an absolute temperature, and cannot be added to a temperature", note)
			return false
		}
	}
	if sum.heat = 0; known && net == 0 {
		sum.heat = difference
	} else if known && net == 1 {
		sum.heat = absolute
	}
	return true
}

func (c *checker) evalProduct(e *syntax.Expr, in *scope) value {
	factors, ok := c.numbers(e.Args, in)
	if !ok {
		return value{}
	}
	product := factors[0]
	for i, arg := range e.Args[1:] {
		if arg.Inverse && factors[i+1].ref == program.Zero {
			return c.fail(arg.Span, fmt.Sprintf("division by zero: %s is 0%s", c.quote(arg.Span), c.bindings(in)))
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
	if divide {
		v.ref, v.dim = c.g.Div(a.ref, b.ref), a.dim.Div(b.dim)
	} else {
		v.ref, v.dim = c.g.Mul(a.ref, b.ref), a.dim.Mul(b.dim)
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
	v := value{kind: number, bare: base.bare && exponent.bare, ref: c.g.Apply(program.Pow, base.ref, exponent.ref)}
	if !base.dim.Dimensionless() {
		n, ok := c.g.Constant(exponent.ref)
		if ok {
			v.dim, ok = base.dim.Pow(n)
		}
		if !ok {
			text := c.quote(e.Args[0].Span)
			return c.fail(e.Span, fmt.Sprintf("%s is %s, so its exponent must be a constant, and a simple fraction", text, inUnit(base.dim)),
				fmt.Sprintf("make it dimensionless first, as in (%s / 1 [%s])", text, base.dim))
		}
	}
	return c.finite(e, v)
}

// dimensionless returns v, the value of e, if it has no dimension.
func (c *checker) dimensionless(what string, e *syntax.Expr, v value) value {
	if v.kind == bad || v.dim.Dimensionless() {
		return v
	}
	note := fmt.Sprintf("divide it by a quantity in %s, such as 1 [%[1]s]", v.dim)
	if inverse, _ := v.dim.Pow(-1); len(inverse.String()) < len(v.dim.String()) {
		note = fmt.Sprintf("it lacks a factor in %s; a number takes its unit in brackets, as in 1 [%[1]s]", inverse)
	}
	return c.fail(e.Span, fmt.Sprintf("%s must be dimensionless, but %s is %s", what, c.quote(e.Span), inUnit(v.dim)), note)
}
