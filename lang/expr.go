package lang

import (
	"fmt"

	"github.com/pclc/pclc/lang/syntax"
	"github.com/pclc/pclc/runtime/program"
)

// eval returns the value of e, with the names of in bound.
func (c *checker) eval(e *syntax.Expr, in *scope) value {
	if !c.spend(e.Span, 1) {
		return value{}
	}
	c.depth++
	v := evaluators[e.Kind](c, e, in)
	c.depth--
	return v
}

var evaluators [syntax.Or + 1]func(*checker, *syntax.Expr, *scope) value

func init() {
	evaluators = [...]func(*checker, *syntax.Expr, *scope) value{
		syntax.Number: func(c *checker, e *syntax.Expr, _ *scope) value { return c.plain(e.Number) },
		syntax.Text:   func(c *checker, e *syntax.Expr, _ *scope) value { return c.valueOf(c.labels.add(e.Word.Text)) },
		syntax.Group:  func(c *checker, e *syntax.Expr, in *scope) value { return c.eval(e.Args[0], in) },
		syntax.Name:   (*checker).evalName, syntax.Quantity: (*checker).evalQuantity, syntax.Percent: (*checker).evalQuantity,
		syntax.Prime: (*checker).evalPrime, syntax.Column: (*checker).evalColumn, syntax.Subscript: (*checker).evalSubscript,
		syntax.Call: (*checker).evalCall, syntax.Reduce: (*checker).evalReduce, syntax.List: (*checker).evalList,
		syntax.Subset: (*checker).evalSubset, syntax.Negate: (*checker).evalNegate, syntax.Power: (*checker).evalPower,
		syntax.Product: (*checker).evalProduct, syntax.Sum: (*checker).evalSum, syntax.Range: (*checker).evalRange,
		syntax.Compare: (*checker).evalCompare, syntax.And: (*checker).evalLogic, syntax.Or: (*checker).evalLogic,
	}
}

func (c *checker) number(e *syntax.Expr, in *scope) value { return c.expect(number, e, c.eval(e, in)) }

// expect returns v, the value of e, if it is of the wanted kind.
func (c *checker) expect(want kind, e *syntax.Expr, v value) value {
	if v.kind == want || v.kind == bad {
		return v
	}
	text, note := c.quote(e.Span), ""
	switch {
	case want == number && v.kind == arrayKind:
		note = fmt.Sprintf("take one element, as in %s[i], or add them up, as in sum(%[1]s); law NAME[i in 1..n] states a law for each", text)
	case want == number && v.kind == truth:
		note = "to turn a condition into a number, write if(condition, 1, 0)"
	case want == number && v.kind == label && e.Kind == syntax.Name && c.labels.text(v.element) == text:
		note = fmt.Sprintf("it names an element or a table's column: use it as in Y[%s], or as in TABLE.%[1]s[row]", text)
	case want == number && v.kind == label:
		text += " (" + c.labels.text(v.element) + ")"
	case want == truth:
		note = "compare two values, as in x > 0"
	}
	return c.fail(e.Span, fmt.Sprintf("expected %s, but %s is %s", kindNames[want], text, kindNames[v.kind]), note)
}

func (c *checker) evalName(e *syntax.Expr, in *scope) value {
	name := e.Word.Text
	if bound := in.find(name); bound != nil {
		return bound.value
	}
	if s := c.symbols[name]; s != nil {
		v := c.symbolValue(s, e.Span)
		if s.keyword() == "const" && !v.dim.Dimensionless() {
			return c.keepName(name, v)
		}
		return v
	}
	if k := findConstant(name); k != nil {
		return c.keepName(name, c.measured(c.g.Const(k.value), c.unit(syntax.Word{Text: k.unit})))
	}
	if member, ok := c.labels.byName[name]; ok {
		return c.valueOf(member)
	}
	return c.unknownName(e, in, "")
}

// keepName returns the constant v, as a param if the system is to be shown.
func (c *checker) keepName(name string, v value) value {
	if !c.naming {
		return v
	}
	if _, ok := c.named[name]; !ok {
		x, _ := c.g.Constant(v.ref)
		c.named[name] = c.g.Leaf(program.Param, len(c.Program.Params))
		c.Program.Params = append(c.Program.Params, program.Parameter{Name: name, Unit: c.dimText(v), Value: x})
	}
	return value{kind: number, dim: v.dim, ref: c.named[name]}
}

func (c *checker) evalList(e *syntax.Expr, in *scope) value {
	items := make([]value, len(e.Args))
	for i, arg := range e.Args {
		items[i] = c.eval(arg, in)
	}
	c.spend(e.Span, 10*len(items))
	return newList(items)
}

func (c *checker) evalQuantity(e *syntax.Expr, in *scope) value {
	v, u := c.eval(e.Args[0], in), c.unit(e.Word)
	if u == nil {
		return value{}
	}
	return c.withUnit(e, v, u)
}

func (c *checker) withUnit(e *syntax.Expr, v value, u *unit) value {
	if v.kind == arrayKind {
		return c.mapArray(v, e.Span, func(_ *cell, item value) value { return c.withUnit(e, item, u) })
	}
	if v = c.expect(number, e.Args[0], v); v.kind == bad {
		return v
	}
	if !v.dim.Dimensionless() {
		return c.fail(e.Span, fmt.Sprintf("%s is already %s, so it cannot take a unit", c.quote(e.Args[0].Span), inUnit(v.dim)),
			"units are converted for you; to multiply by one, write * 1 ["+u.text+"]")
	}
	v = c.measured(v.ref, u)
	v.percent = e.Kind == syntax.Percent
	return c.finite(e, v)
}
