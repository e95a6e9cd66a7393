package lang

import (
	"fmt"
	"slices"

	"github.com/pclc/pclc/lang/syntax"
	"github.com/pclc/pclc/lang/units"
)

// A value in degC or degF is absolute, but people also write differences in
// those units. The dimensions agree and the result is 273.15 K out, so such
// mistakes are found by following what kind of temperature each value is.

// heat is a kind of temperature. It is 0 if not known, as for a quantity in K.
type heat uint8

const (
	absolute heat = iota + 1
	difference
	// several is a sum of two or more absolute temperatures.
	several
	// gap is one variable in K less another, which is most likely a difference.
	gap
)

const differenceNote = "degC and degF always count from their own zero: give a difference in K"

const convertedNote = "a temperature in degC or degF is converted to K for you: leave this out"

func isIcePoint(e *syntax.Expr) bool {
	return e.Kind == syntax.Number && e.Number >= 273 && e.Number <= 273.2
}

// fixedCelsius reports whether v is a literal, const or param in degC or degF.
func (c *checker) fixedCelsius(v value) bool {
	return v.heat == absolute && v.written != nil && c.needsOf(v.ref)&^needsParam == 0
}

// inKelvins says how to write the fixed temperature v so that it has one meaning.
func (c *checker) inKelvins(v value) string {
	step, ok := c.g.Constant(c.differenceInSI(v))
	if !ok {
		return differenceNote
	}
	kelvins, _ := c.g.Constant(v.ref)
	return fmt.Sprintf("write %.10g [K] for a difference, or %.10g [K] if the absolute temperature is meant", step, kelvins)
}

// suitsAbsolute reports whether v, the value of e, can be compared with the absolute temperature named other.
func (c *checker) suitsAbsolute(at syntax.Span, e *syntax.Expr, v value, other string) bool {
	switch v.heat {
	case difference:
		c.fail(at, fmt.Sprintf("%s is a difference of temperatures, but %s is an absolute temperature", c.quote(e.Span), other), differenceNote)
	case several:
		c.fail(at, fmt.Sprintf("%s adds absolute temperatures, so it cannot be compared with %s", c.quote(e.Span), other), differenceNote)
	default:
		return true
	}
	return false
}

// compareHeat reports whether a and b, the sides of e, can be compared as temperatures.
func (c *checker) compareHeat(e *syntax.Expr, a, b value) bool {
	first, second := e.Args[0], e.Args[1]
	if a.heat != absolute {
		a, b, first, second = b, a, second, first
	}
	switch {
	case a.heat != absolute:
		return true
	case b.zero():
		c.fail(second.Span, "0 is ambiguous beside a temperature in degC or degF", "write 0 [degC], 0 [degF] or 0 [K]")
	case b.heat == gap && c.fixedCelsius(a):
		c.fail(e.Span, fmt.Sprintf("%s looks like a difference of temperatures, but %s is an absolute temperature", c.quote(second.Span), c.quote(first.Span)), c.inKelvins(a))
	default:
		return c.suitsAbsolute(e.Span, second, b, c.quote(first.Span))
	}
	return false
}

// addHeat sets the heat of sum, the value of e. It refuses one that uses a constant in degC as a difference.
func (c *checker) addHeat(e *syntax.Expr, terms []value, sum *value) bool {
	net, known := 0, true // the count of absolute temperatures, and whether that is all there is
	for i, term := range terms {
		known = known && (term.heat == absolute || term.heat == difference)
		if term.heat == absolute && e.Args[i].Inverse {
			net--
			sum.doubts &^= holdsOffset
		} else if term.heat == absolute {
			net++
		}
	}
	varies := slices.ContainsFunc(terms, func(v value) bool { return c.needsOf(v.ref) != 0 })
	for i, term := range terms {
		arg := e.Args[i]
		if net > 0 && !arg.Inverse && term.heat == 0 && arg.Kind == syntax.Quantity && isIcePoint(arg.Args[0]) {
			c.fail(arg.Span, "this would add the zero of degC a second time", convertedNote)
			return false
		}
		if arg.Inverse || !c.fixedCelsius(term) {
			continue
		}
		if literal := arg.Kind == syntax.Quantity; literal && (net > 1 || varies && !known && net == 1) || net > 1 && varies {
			c.fail(arg.Span, c.quote(arg.Span)+" is an absolute temperature, and cannot be added to a temperature", c.inKelvins(term))
			return false
		}
	}
	inK := func(v value) bool { return v.dim == units.Temperature && v.heat == 0 && v.written != nil }
	variable := func(v value) bool { return c.needsOf(v.ref)&^needsParam != 0 }
	subtracts := len(terms) == 2 && e.Args[1].Inverse
	if subtracts && terms[0].heat == absolute {
		sum.doubts &^= holdsOffset
	}
	switch {
	case known && net == 0, subtracts && inK(terms[0]) && terms[1].heat == absolute:
		sum.heat = difference
	case known && net == 1:
		sum.heat = absolute
	case known && net > 1:
		sum.heat = several
	case subtracts && inK(terms[0]) && inK(terms[1]) && variable(terms[0]) && variable(terms[1]):
		sum.heat = gap
	default:
		sum.heat = 0
	}
	return true
}

// multiplyHeat refuses a product in which a number in degC stands for the unit, or for a step that a difference is divided by.
func (c *checker) multiplyHeat(e *syntax.Expr, factors []value) bool {
	hasDifference := false
	for i, v := range factors {
		switch arg := e.Args[i]; {
		case !c.fixedCelsius(v):
			hasDifference = hasDifference || !arg.Inverse && (v.heat == difference || v.heat == gap)
		case arg.Kind != syntax.Quantity:
		case arg.Args[0].Kind == syntax.Number && arg.Args[0].Number == 1:
			c.fail(arg.Span, c.quote(arg.Span)+" is an absolute temperature, not a unit to multiply or divide by",
				"for the number of degrees Celsius in T, write (T - 0 [degC]) / 1 [K]; for the temperature of x degrees, (x) [degC]")
			return false
		case hasDifference && arg.Inverse:
			c.fail(arg.Span, c.quote(arg.Span)+" is an absolute temperature, but divides a difference", c.inKelvins(v))
			return false
		}
	}
	return true
}

// spread returns v, the value of the sigma or tolerance e, or reports that a zero of degC has got into it.
func (c *checker) spread(e *syntax.Expr, v value) value {
	if v.doubts&holdsOffset != 0 && v.written == nil {
		return c.fail(e.Span, c.quote(e.Span)+" computes with a constant in degC or degF, which is an absolute temperature", differenceNote)
	}
	return v
}
