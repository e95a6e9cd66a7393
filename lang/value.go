package lang

import (
	"fmt"
	"math"

	"github.com/pclc/pclc/lang/syntax"
	"github.com/pclc/pclc/lang/units"
	"github.com/pclc/pclc/runtime/program"
)

type kind uint8

const (
	bad kind = iota // an error has been reported
	number
	truth
	label
	arrayKind
	setKind
	tableKind
)

var kindNames = [...]string{number: "a number", truth: "a condition", label: "a name", arrayKind: "an array", setKind: "an index set", tableKind: "a table"}

// value is what an expression stands for.
type value struct {
	kind kind
	// bare says that a number is made of plain numbers, with no unit anywhere.
	bare bool
	// percent says that it was written with %, so that as a sigma or tolerance it is a share.
	percent bool
	// primed says that an array's elements are to be primed.
	primed bool
	heat   heat
	// ref is a number in SI, or a truth.
	ref program.Ref
	dim units.Dim
	// written, if not nil, is the unit in which the number is exactly raw.
	written *unit
	raw     program.Ref

	element element // of a label
	array   *array
	set     *set // also the rows of a table
	table   *table
}

// heat tells temperatures on a scale with an offset, such as degC, from differences of them.
type heat uint8

const (
	absolute heat = iota + 1
	difference
)

// unit is a unit with its text.
type unit struct {
	units.Unit
	text string
}

// zero reports whether v is a bare 0, which fits any dimension.
func (v value) zero() bool { return v.bare && v.ref == program.Zero }

func (c *checker) plain(x float64) value { return value{kind: number, bare: true, ref: c.g.Const(x)} }

// unit returns the unit that w names, or nil after an error.
func (c *checker) unit(w syntax.Word) *unit {
	if u := c.units[w.Text]; u != nil {
		return u
	}
	if c.reported[w.Span] {
		return nil
	}
	parsed, err := units.Parse(w.Text)
	if err != nil {
		note := ""
		if s := c.symbols[w.Text]; s != nil && s.pieces[0].namesElements() {
			note = fmt.Sprintf("an array needs a unit after its index set, as in [%s] [1]", w.Text)
		} else if w.Start > 0 && c.File.Text[w.Start-1] == ']' {
			note = "two indices go in one pair of brackets, as in A[i, j]"
		}
		c.failHere(w.Span, err.Error(), note)
		return nil
	}
	c.units[w.Text] = &unit{parsed, w.Text}
	return c.units[w.Text]
}

// leafUnit returns the unit of the leaf for something declared in u, which may be nil.
func (c *checker) leafUnit(u *unit) *unit {
	if u == nil || c.mode == ToRun {
		return u
	}
	return &unit{units.Unit{Dim: u.Dim, Scale: 1}, u.Dim.String()}
}

// measured returns the quantity that is raw in the unit u.
func (c *checker) measured(raw program.Ref, u *unit) value {
	v := value{kind: number, dim: u.Dim, written: u, raw: raw}
	v.ref = c.g.Add(c.g.Mul(c.g.Const(u.Scale), raw), c.g.Const(u.Offset))
	if u.Offset != 0 {
		v.heat = absolute
	}
	return v
}

// inDeclared returns v in the unit u; a bare number is in it already.
func (c *checker) inDeclared(v value, u *unit) program.Ref {
	switch {
	case v.bare:
		return v.ref
	case v.written != nil && v.written.Unit == u.Unit:
		return v.raw
	}
	return c.g.Div(c.g.Sub(v.ref, c.g.Const(u.Offset)), c.g.Const(u.Scale))
}

// differenceInSI returns v as a difference, in which 2 [degC] is 2 K.
func (c *checker) differenceInSI(v value) program.Ref {
	if v.written == nil {
		return v.ref
	}
	return c.g.Mul(c.g.Const(v.written.Scale), v.raw)
}

// finite returns v, or reports that it is a constant with no finite value.
func (c *checker) finite(e *syntax.Expr, v value) value {
	switch x, _ := c.g.Constant(v.ref); {
	case math.IsNaN(x):
		return c.fail(e.Span, c.quote(e.Span)+" is undefined")
	case math.IsInf(x, 0):
		return c.fail(e.Span, c.quote(e.Span)+" is infinite, or too large to compute with")
	}
	return v
}

// need is the set of the kinds of leaf that an expression uses.
type need uint8

const (
	needsParam need = 1 << iota
	needsInput
	needsOutput // predicted or unknown
	needsUnknown
	needsNext
)

func (c *checker) needsOf(r program.Ref) need {
	for i := len(c.needs); i <= int(r); i++ {
		var all need
		switch n := c.g.Nodes[i]; n.Op {
		case program.Param:
			all = needsParam
		case program.Input:
			all = needsInput
		case program.Output:
			if all = needsOutput; c.Program.Outputs[n.A].Unknown {
				all |= needsUnknown
			} else if c.Program.Outputs[n.A].State >= 0 {
				all |= needsNext
			}
		case program.Const:
		default:
			all = c.needs[n.A] | c.needs[n.B] | c.needs[n.C]
		}
		c.needs = append(c.needs, all)
	}
	return c.needs[r]
}

// culprit names a leaf through which r has one of the needs, as in "the input P".
func (c *checker) culprit(r program.Ref, needs need) string {
	for {
		switch n := c.g.Nodes[r]; {
		case n.Op == program.Param:
			return "the param " + c.Program.Params[n.A].Name
		case n.Op == program.Input:
			return "the input " + c.Program.Inputs[n.A].Name
		case n.Op == program.Output && c.Program.Outputs[n.A].Unknown:
			return "the unknown " + c.Program.Outputs[n.A].Name
		case n.Op == program.Output:
			return "the output " + c.Program.Outputs[n.A].Name
		case c.needsOf(n.A)&needs != 0:
			r = n.A
		case c.needsOf(n.B)&needs != 0:
			r = n.B
		default:
			r = n.C
		}
	}
}

const needsAny = needsParam | needsInput | needsOutput

// without reports whether v is free of the needs. If not, it says that what cannot depend on them.
func (c *checker) without(needs need, at syntax.Span, v value, what, note string) bool {
	if c.needsOf(v.ref)&needs == 0 {
		return true
	}
	if !c.muted(at) {
		c.fail(at, fmt.Sprintf("%s cannot depend on %s", what, c.culprit(v.ref, needs)), note)
	}
	return false
}

// primed returns r with every state replaced by its next value.
func (c *checker) primed(r program.Ref) program.Ref {
	if c.needsOf(r)&needsInput == 0 {
		return r
	}
	n := c.g.Nodes[r]
	if n.Op == program.Input {
		if next, ok := c.next[r]; ok {
			return next
		}
		return r
	}
	p, ok := c.primes[r]
	if !ok {
		refs, count := n.Operands()
		for i := range count {
			refs[i] = c.primed(refs[i])
		}
		p = c.g.Apply(n.Op, refs[:count]...)
		c.primes[r] = p
	}
	return p
}
