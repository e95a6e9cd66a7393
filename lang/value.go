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
	doubts doubts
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

// doubts are the things in a number that are sound in some places, but would be misread in others.
type doubts uint8

const (
	// holdsOffset says that a constant in degC or degF went in as an absolute temperature.
	holdsOffset doubts = 1 << iota
	// mixesBare says that a plain number stands beside one with a unit, as in 90 - angle.
	mixesBare
	// mixesShare says that a percent stands beside something else, as in max(2%, 0.1).
	mixesShare
	// inSmallUnit says that it is a variable in a unit such as % or deg, or a sum with one.
	inSmallUnit
)

// unit is a unit with its text.
type unit struct {
	units.Unit
	text string
}

// zero reports whether v is a bare 0, which fits any dimension.
func (v value) zero() bool { return v.bare && v.ref == program.Zero }

// scaledNumber reports whether v is written in a unit such as deg or %, where no dimension check can catch a slip.
func (v value) scaledNumber() bool { return v.written != nil && v.written.scaledNumber() }

func (u *unit) scaledNumber() bool { return u.Dim.Dimensionless() && u.Scale != 1 }

// unitText returns the unit to suggest for a number that goes with v: its own, unless that has an offset.
func (v value) unitText() string {
	if v.written == nil || v.written.Offset != 0 {
		return v.dim.String()
	}
	return v.written.text
}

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
	if c.fixedCelsius(v) {
		v.doubts = holdsOffset
	}
	if u.scaledNumber() && u.Scale < 1 && c.needsOf(raw)&^needsParam != 0 {
		v.doubts = inSmallUnit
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
