package lang

import (
	"fmt"
	"math"
	"slices"

	"github.com/pclc/pclc/lang/syntax"
	"github.com/pclc/pclc/runtime/program"
)

// callee checks a call's name and number of arguments. It returns the user's fn, or nil for a built-in one.
func (c *checker) callee(e *syntax.Expr, in *scope) (fn *piece, ok bool) {
	name, s := e.Word.Text, c.symbols[e.Word.Text]
	b, isBuiltin := builtins[name]
	want := b.arguments
	switch {
	case s != nil && (s.pieces[0].Broken || s.spoilt):
		return nil, false
	case s != nil && s.keyword() == "fn":
		fn, want = s.pieces[0], len(s.pieces[0].Words)
	case isBuiltin && want == 0:
		want = max(1, len(e.Args))
	case isBuiltin:
	case s != nil || in.find(name) != nil || findConstant(name) != nil:
		c.failHere(e.Word.Span, name+" is not a function", fmt.Sprintf("write %s * (...) for a product, or %[1]s[i] for an element of an array", name))
		return nil, false
	default:
		c.unknownFunction(e.Word)
		return nil, false
	}
	if len(e.Args) != want {
		note := ""
		if name == "if" && fn == nil {
			note = "the form is: if(a < b, value if so, value if not)"
		} else if name == "log" && fn == nil {
			note = "log is the natural logarithm; for another base, write log10(x) or log(x) / log(base)"
		}
		c.failHere(e.Span, fmt.Sprintf("%s takes %s, not %d", name, plural(want, "argument", "arguments"), len(e.Args)), note)
	}
	return fn, len(e.Args) == want
}

func (c *checker) evalCall(e *syntax.Expr, in *scope) value {
	fn, ok := c.callee(e, in)
	switch name := e.Word.Text; {
	case !ok:
		return value{}
	case fn != nil:
		return c.inline(e, fn, in)
	case name == "if":
		return c.evalIf(e, in)
	case name == "not":
		v := c.expect(truth, e.Args[0], c.eval(e.Args[0], in))
		v.ref = c.g.Apply(program.Not, v.ref)
		return v
	case builtins[name].arguments == 0:
		return c.reduceArguments(e, in)
	}
	args, ok := c.numbers(e.Args, in)
	if !ok {
		return value{}
	}
	return c.apply(e, args)
}

func (c *checker) apply(e *syntax.Expr, args []value) value {
	name, x := e.Word.Text, args[0]
	switch name {
	case "sqrt":
		return c.power(e, x, c.plain(0.5))
	case "abs":
		v := value{kind: number, bare: x.bare, percent: x.percent, dim: x.dim, doubts: x.doubts, ref: c.g.Apply(program.Abs, x.ref)}
		if x.heat == difference || x.heat == gap {
			v.heat = x.heat
		}
		return v
	case "atan2":
		if c.alike("the arguments of atan2 differ in dimension", args, e.Args).kind == bad {
			return value{}
		}
		return value{kind: number, ref: c.g.Apply(program.Atan2, x.ref, args[1].ref)}
	}
	if c.dimensionless("the argument of "+name, e.Args[0], x).kind == bad {
		return value{}
	}
	op := builtins[name].op
	angle := op == program.Asin || op == program.Acos || op == program.Atan // in radians, so not bare
	v := value{kind: number, bare: x.bare && !angle, ref: c.g.Apply(op, x.ref)}
	if name == "log10" {
		v.ref = c.g.Div(v.ref, c.g.Const(math.Ln10))
		if k, ok := c.g.Constant(x.ref); ok && k > 0 && math.Pow10(int(math.Round(math.Log10(k)))) == k {
			v.ref = c.g.Const(math.Round(math.Log10(k))) // exact, so that it can be an index
		}
	}
	return c.finite(e, v)
}

// evalIf looks at one branch alone if the condition is constant, so the other may be out of range.
func (c *checker) evalIf(e *syntax.Expr, in *scope) value {
	condition := c.expect(truth, e.Args[0], c.eval(e.Args[0], in))
	switch {
	case condition.kind == bad:
		return condition
	case condition.ref == program.One:
		return c.eval(e.Args[1], in)
	case condition.ref == program.Zero:
		return c.eval(e.Args[2], in)
	}
	branches, _ := c.numbers(e.Args[1:], in)
	v := c.alike("the branches of if differ in dimension", branches, e.Args[1:])
	if v.kind != bad {
		v.ref = c.g.Select(condition.ref, branches[0].ref, branches[1].ref)
	}
	return v
}

func (c *checker) inline(e *syntax.Expr, fn *piece, in *scope) value {
	var parameters *scope
	for i, arg := range e.Args {
		parameters = &scope{fn.Words[i].Text, c.eval(arg, in), parameters}
	}
	if slices.ContainsFunc(c.calls, func(call *syntax.Expr) bool { return call.Word.Text == e.Word.Text }) {
		return c.failHere(e.Span, fmt.Sprintf("fn %s calls itself, and a fn cannot be recursive", e.Word.Text),
			"an indexed let can use its other elements, as in let s[i in 1..n] = if(i == 1, 0, s[i-1]) + x[i]")
	}
	c.spend(e.Span, len(c.calls)/8+len(e.Args))
	fn.symbol.used, c.calls = true, append(c.calls, e)
	v := c.eval(fn.Value, parameters)
	c.calls = c.calls[:len(c.calls)-1]
	return v
}

// checkUnused finds the errors in a fn that nothing calls, as far as they do not depend on its arguments.
func (c *checker) checkUnused(fn *piece) {
	var parameters *scope
	for _, w := range fn.Words {
		if parameters.find(w.Text) != nil {
			c.fail(w.Span, fmt.Sprintf("fn %s has two arguments named %s", fn.target.Text, w.Text))
		}
		parameters = &scope{name: w.Text, outer: parameters}
	}
	if !fn.symbol.used {
		c.eval(fn.Value, parameters)
	}
}
