package lang

import (
	"fmt"
	"strings"

	"github.com/pclc/pclc/lang/spell"
	"github.com/pclc/pclc/lang/syntax"
	"github.com/pclc/pclc/lang/units"
	"github.com/pclc/pclc/runtime/program"
)

// fail reports an error and returns the bad value, whose uses raise no more
// errors. Inside a fn the fault lies with the arguments, so it points at the call.
func (c *checker) fail(at syntax.Span, message string, notes ...string) value {
	if len(c.calls) > 0 && !c.muted(at) {
		fn := c.symbols[c.calls[len(c.calls)-1].Word.Text].pieces[0]
		notes = append(notes, fmt.Sprintf("this is at %s:%d: %s", c.File.Name, c.File.Line(at), c.quote(fn.Span)))
	}
	if len(c.calls) > 0 {
		at = c.calls[0].Span
	}
	return c.failHere(at, message, notes...)
}

// muted reports whether fail would say nothing, which saves composing a costly message.
func (c *checker) muted(at syntax.Span) bool {
	if len(c.calls) > 0 {
		at = c.calls[0].Span
	}
	return c.stopped || c.reported[at]
}

// failHere is fail for an error that no caller could cause. A place is reported once, however many indices reach it.
func (c *checker) failHere(at syntax.Span, message string, notes ...string) value {
	if !c.stopped && !c.reported[at] {
		c.reported[at] = true
		c.errs = append(c.errs, c.File.Diagnose(at, message, notes...))
		c.stopped = len(c.errs) >= syntax.MaxErrors
	}
	c.steps += failureCost
	return value{}
}

// failureCost is the steps that writing a message is counted as.
const failureCost = 20

// spend counts work, and reports whether checking may go on.
func (c *checker) spend(at syntax.Span, steps int) bool {
	if c.steps += steps; !c.stopped && (c.steps > MaxSteps || len(c.g.Nodes) > program.MaxNodes || c.depth > maxDepth) {
		message := fmt.Sprintf("the laws are too large: written out, they pass the limit of %d operations, or %d distinct ones", MaxSteps, program.MaxNodes)
		if c.depth > maxDepth {
			message = fmt.Sprintf("definitions nest too deeply: the limit is %d levels", maxDepth)
		}
		c.fail(at, message, "name a repeated part with let, which is worked out once")
		c.stopped = true
	}
	return !c.stopped
}

func (c *checker) quote(at syntax.Span) string { return c.File.Quote(at) }

// suggestion returns a note that offers the nearest candidate, or else otherwise.
func suggestion(word string, candidates []string, otherwise string) string {
	if meant, ok := spell.Nearest(word, candidates); ok {
		return "did you mean " + meant + "?"
	}
	return otherwise
}

// inUnit completes "x is ...".
func inUnit(d units.Dim) string {
	if d.Dimensionless() {
		return "dimensionless"
	}
	return "in " + d.String()
}

// mismatch reports that two things which must have one dimension do not.
func (c *checker) mismatch(at syntax.Span, what string, first, second *syntax.Expr, a, b value) value {
	message := fmt.Sprintf("%s: %s is %s, but %s is %s", what, c.quote(first.Span), inUnit(a.dim), c.quote(second.Span), inUnit(b.dim))
	if a.bare && !b.bare {
		first, second, a, b = second, first, b, a
	}
	if b.bare && (second.Kind == syntax.Number || second.Kind == syntax.Negate && second.Args[0].Kind == syntax.Number) {
		text := a.unitText()
		switch compared := at.Start <= min(first.Start, second.Start); { // rather than added, when it is a difference
		case a.heat == absolute && isIcePoint(second) && !second.Inverse:
			return c.fail(at, message, convertedNote)
		case a.written != nil && compared:
			text = a.written.text
		}
		return c.fail(at, message, fmt.Sprintf("give the number its unit, as in %s [%s]", c.quote(second.Span), text))
	}
	return c.fail(at, message, c.missingFactor(c.quote(second.Span), a.dim.Div(b.dim)))
}

// missingFactor says what an expression lacks, and names a built-in constant that would supply it.
func (c *checker) missingFactor(text string, factor units.Dim) string {
	note := fmt.Sprintf("%s lacks a factor in %s", text, factor)
	if misread := c.misreadUnit(factor); misread != "" {
		return note + "; " + misread
	}
	var fits []string
	for _, k := range constants {
		if u, _ := units.Parse(k.unit); u.Dim == factor {
			fits = append(fits, "* "+k.name)
		} else if u.Dim.Mul(factor).Dimensionless() {
			fits = append(fits, "/ "+k.name)
		}
	}
	if len(fits) == 1 {
		note += ", such as " + fits[0]
	}
	return note
}

// misreadUnit names a unit in the file whose likely other meaning would supply the factor, or is "".
func (c *checker) misreadUnit(factor units.Dim) string {
	const mostTried = 200
	if len(c.units) > mostTried {
		return ""
	}
	for _, text := range sortedKeys(c.units) {
		for _, other := range units.Lookalikes(text) {
			u, err := units.Parse(other)
			if off := u.Dim.Div(c.units[text].Dim); err == nil && (off == factor || off.Mul(factor).Dimensionless()) {
				return fmt.Sprintf("did you mean [%s] for [%s], which is %s?", other, text, inUnit(c.units[text].Dim))
			}
		}
	}
	return ""
}

// silence keeps the parts of e from raising errors of their own.
func (c *checker) silence(e *syntax.Expr) {
	c.reported[e.Span], c.reported[e.Word.Span] = true, true
	for _, arg := range e.Args {
		c.silence(arg)
	}
}

// listOf joins the first few of count items.
func listOf(count int, item func(int) string) string {
	const most = 8
	var items []string
	for i := range min(count, most) {
		items = append(items, item(i))
	}
	if count > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items, ", "), count-most)
	}
	return strings.Join(items, ", ")
}

func plural(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}
