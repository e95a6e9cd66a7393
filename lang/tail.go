package lang

import (
	"fmt"
	"slices"

	"github.com/pclc/pclc/lang/syntax"
	"github.com/pclc/pclc/runtime/program"
)

var attributeNames = map[string]string{
	">=": "lower bound", "<=": "upper bound", "+-": "sigma", "log": "log", "as": "column name", "guess": "guess",
}

// refusal says why a kind of variable cannot have an attribute, or is "".
func refusal(keyword, attribute string) string {
	switch {
	case attribute == "log" || attribute == "as":
		return ""
	case keyword == "input":
		return "an input is known exactly and never moves; if a model predicts this one, make it an output"
	case keyword == "unknown" && attribute == "+-":
		return "an unknown is solved for, not predicted; if a model predicts this one, make it an output"
	case keyword != "unknown" && attribute == "guess":
		return "an output starts from its prediction; if nothing predicts this one, make it an unknown"
	}
	return ""
}

// attributes returns the items of a tail that are allowed, by their keywords.
func (c *checker) attributes(p *piece) map[string]syntax.Attribute {
	tail := map[string]syntax.Attribute{}
	for _, a := range p.Tail {
		if _, twice := tail[a.Text]; twice {
			c.fail(a.Span, "this declaration already has a "+attributeNames[a.Text])
		} else if why := refusal(p.Keyword, a.Text); why != "" {
			c.fail(a.Span, fmt.Sprintf("%s takes no %s", article(p.Keyword), attributeNames[a.Text]), why)
		} else {
			tail[a.Text] = a
		}
	}
	return tail
}

// addTails applies what follows a declaration's unit to each of its elements.
func (c *checker) addTails(p *piece) {
	tail := c.attributes(p)
	if p.unit == nil {
		return
	}
	log, isLog := tail["log"]
	if isLog && p.unit.Offset != 0 {
		c.fail(log.Span, fmt.Sprintf("a temperature in %s has no logarithm", p.unit.text), "declare it in K")
	}
	for i, x := range p.cells {
		floor := c.floor(log.Value, x)
		if p.Keyword == "input" || p.Keyword == "state" {
			v := &c.Program.Inputs[p.firstInput+i]
			v.Log, v.Floor = isLog, floor
		}
		if p.Keyword == "input" {
			continue
		}
		v := &c.Program.Outputs[p.firstOutput+i]
		v.Log, v.Floor = isLog, floor
		c.addBounds(v, tail[">="].Value, tail["<="].Value, x)
		if e := tail["+-"].Value; e != nil {
			v.Sigma = c.sigma(e, x, c.g.Leaf(program.Output, p.firstOutput+i), isLog)
		}
		if v.Unknown {
			v.Guess = c.guess(v, tail["guess"].Value, x)
		}
	}
}

// tailValue evaluates e for one element, and checks that it suits the variable's unit.
func (c *checker) tailValue(e *syntax.Expr, x *cell, what string, barred need, note string) value {
	p := x.piece
	c.tail.sum, c.tail.unit = ungrouped(e), p.unit
	v := c.expect(number, e, c.valueAt(e, x))
	switch {
	case v.kind == bad || !c.without(barred, e.Span, v, "a "+what, note):
		return value{}
	case what == "sigma" && v.doubts&mixesShare != 0:
		return c.fail(e.Span, c.quote(e.Span)+" mixes a share of the prediction with an amount", "write them as the terms of a sum, as in +- 2% + 0.1")
	case !v.bare && v.dim != p.unit.Dim && (!v.percent || what != "sigma"):
		note := c.missingFactor(c.quote(e.Span), p.unit.Dim.Div(v.dim))
		if what == "sigma" && v.scaledNumber() {
			note = "for a share of the prediction, write a number and % with no brackets, as in +- 2%"
		}
		return c.fail(e.Span, fmt.Sprintf("%s is %s, but its %s %s is %s", p.target.Text, inUnit(p.unit.Dim), what, c.quote(e.Span), inUnit(v.dim)), note)
	case v.doubts&mixesBare != 0 && p.unit.scaledNumber():
		return c.fail(e.Span, fmt.Sprintf("it is unclear whether the plain number in %s is in %s", c.quote(e.Span), p.unit.text),
			fmt.Sprintf("write [%s] after it if so, and [1] if not", p.unit.text))
	case what == "sigma":
		return c.spread(e, v)
	case p.unit.Offset != 0 && !c.suitsAbsolute(e.Span, e, v, p.target.Text):
		return value{}
	}
	return v
}

func ungrouped(e *syntax.Expr) *syntax.Expr {
	for e.Kind == syntax.Group {
		e = e.Args[0]
	}
	return e
}

// adoptUnit gives the declared unit to the plain terms of a tail's sum, as in
// <= L - 5. In degC such a term could be a temperature or a difference.
func (c *checker) adoptUnit(terms []value) {
	if u := c.tail.unit; !u.Dim.Dimensionless() && u.Offset == 0 && slices.ContainsFunc(terms, func(v value) bool { return v.dim == u.Dim }) {
		for i, term := range terms {
			if term.bare {
				terms[i] = c.measured(term.ref, u)
			}
		}
	}
}

// declaredValue is tailValue in the variable's unit, or None.
func (c *checker) declaredValue(e *syntax.Expr, x *cell, what string, barred need, note string) program.Ref {
	if e == nil {
		return program.None
	}
	v := c.tailValue(e, x, what, barred, note)
	if v.kind == bad || c.finite(e, value{kind: number, ref: c.inDeclared(v, x.piece.unit)}).kind == bad {
		return program.None
	}
	return c.inDeclared(v, x.piece.unit)
}

// constant is Graph.Constant for a ref that may be None.
func (c *checker) constant(r program.Ref) (float64, bool) {
	if r == program.None {
		return 0, false
	}
	return c.g.Constant(r)
}

func (c *checker) floor(e *syntax.Expr, x *cell) float64 {
	floor, ok := c.constant(c.declaredValue(e, x, "floor", needsAny, ""))
	if ok && floor <= 0 {
		c.fail(e.Span, fmt.Sprintf("the floor of a logarithm must be positive, not %v", floor))
	}
	return floor
}

func (c *checker) addBounds(v *program.Variable, lower, upper *syntax.Expr, x *cell) {
	const note = "write it as a law, as in law NAME: a <= b"
	v.Lower = c.declaredValue(lower, x, "bound", needsOutput, note)
	v.Upper = c.declaredValue(upper, x, "bound", needsOutput, note)
	low, hasLow := c.constant(v.Lower)
	switch high, hasHigh := c.constant(v.Upper); {
	case hasLow && hasHigh && low > high:
		c.fail(upper.Span, fmt.Sprintf("no value of %s is both >= %v and <= %v", v.Name, low, high))
	case hasHigh && v.Log && high <= 0:
		c.fail(upper.Span, fmt.Sprintf("%s is marked log, so it is positive and cannot be <= %v", v.Name, high))
	}
}

// sigma adds up the terms of an expected error, of which those in percent are shares of the prediction.
func (c *checker) sigma(e *syntax.Expr, x *cell, prediction program.Ref, log bool) program.Ref {
	e = ungrouped(e)
	terms := []*syntax.Expr{e}
	if e.Kind == syntax.Sum && !slices.ContainsFunc(e.Args, func(t *syntax.Expr) bool { return t.Inverse }) {
		terms = e.Args
	}
	g, u := c.g, x.piece.unit
	share, fixed := program.Zero, program.Zero
	for _, term := range terms {
		v := c.tailValue(term, x, "sigma", needsUnknown, "")
		switch size, _ := g.Constant(v.ref); {
		case v.kind == bad:
			return program.None
		case size < 0:
			c.fail(term.Span, "a sigma must be positive")
		case v.percent:
			share = g.Add(share, v.ref)
		case log:
			c.fail(term.Span, x.piece.target.Text+" is marked log, so its sigma must be a percent", "write it as in +- 5%")
		case v.bare:
			fixed = g.Add(fixed, v.ref)
		default:
			fixed = g.Add(fixed, g.Div(c.differenceInSI(v), g.Const(u.Scale)))
		}
	}
	if share == program.Zero && fixed == program.Zero {
		c.fail(e.Span, "a sigma must be positive", "what is known exactly is an input")
	}
	if !log {
		share = g.Mul(share, g.Apply(program.Abs, g.Add(prediction, g.Const(u.Offset/u.Scale))))
	}
	return c.finite(e, value{ref: g.Add(share, fixed)}).ref
}

// guess returns where the search for an unknown starts. By default that is
// midway between its bounds, or else 1, or 1 inside its only bound.
func (c *checker) guess(v *program.Variable, e *syntax.Expr, x *cell) program.Ref {
	g := c.g
	switch {
	case e != nil:
		guess := c.declaredValue(e, x, "guess", needsUnknown, "")
		if start, ok := c.constant(guess); ok && v.Log && start <= 0 {
			c.fail(e.Span, fmt.Sprintf("%s is marked log, so its guess must be positive", v.Name))
		}
		return guess
	case v.Lower != program.None && v.Upper != program.None:
		return g.Add(g.Mul(g.Const(0.5), v.Lower), g.Mul(g.Const(0.5), v.Upper))
	case v.Lower != program.None:
		return g.Apply(program.Max, program.One, g.Add(v.Lower, program.One))
	case v.Upper != program.None && v.Log:
		return g.Apply(program.Min, program.One, v.Upper)
	case v.Upper != program.None:
		return g.Apply(program.Min, program.One, g.Sub(v.Upper, program.One))
	}
	return program.One
}
