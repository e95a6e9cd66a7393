// Package units reads unit text such as "kg/(m^2*s)", and converts between units.
package units

import "fmt"

// Unit is a unit of measurement. A value v in it is v*Scale + Offset in SI.
type Unit struct {
	Dim   Dim
	Scale float64
	// Offset is nonzero only for degC and degF standing alone, which are absolute
	// temperatures. Within a compound unit they are differences.
	Offset float64
}

// One is the unit of a plain number.
var One = Unit{Scale: 1}

// ToSI converts a value in u to SI.
func (u Unit) ToSI(v float64) float64 { return Conversion{u.Scale, u.Offset}.Apply(v) }

// Conversion takes a value v in one unit to v*Scale + Offset in another. A
// difference, such as a sigma, takes Scale alone.
type Conversion struct{ Scale, Offset float64 }

// Identity is the conversion between equal units.
var Identity = Conversion{Scale: 1}

// Convert returns the conversion from one unit to another, or an error if their dimensions differ.
func Convert(from, to Unit) (Conversion, error) {
	if from.Dim != to.Dim {
		return Conversion{}, fmt.Errorf("a quantity in %v cannot be converted to %v", from.Dim, to.Dim)
	}
	return Conversion{from.Scale / to.Scale, (from.Offset - to.Offset) / to.Scale}, nil
}

// Apply converts v. It rounds alike on every processor.
func (c Conversion) Apply(v float64) float64 { return float64(v*c.Scale) + c.Offset }

// Invert converts v back.
func (c Conversion) Invert(v float64) float64 { return (v - c.Offset) / c.Scale }
