package units

import (
	"math"
	"strconv"
	"strings"
)

// Dim is a physical dimension: a rational power of each SI base unit. Dims
// compare with ==, and the zero Dim is dimensionless.
type Dim struct {
	// powers counts in steps of 1/grain, which keeps sums of exponents exact.
	powers [len(baseSymbols)]int64
}

const (
	// grain is divisible by every denominator up to 16, and by 10,000.
	grain = 16 * 27 * 625 * 7 * 11 * 13
	// maxPower is the largest exponent that Pow gives a base unit.
	maxPower = 1000
)

var baseSymbols = [...]string{"kg", "m", "s", "A", "K", "mol", "cd"}

// Temperature is the dimension of the kelvin.
var Temperature = dim(0, 0, 0, 0, 1)

// dim takes whole exponents in the order of baseSymbols.
func dim(powers ...int64) (d Dim) {
	for i, p := range powers {
		d.powers[i] = p * grain
	}
	return d
}

// Dimensionless reports whether d is the dimension of a plain number.
func (d Dim) Dimensionless() bool { return d == Dim{} }

// Mul returns the dimension of a product.
func (d Dim) Mul(e Dim) Dim {
	for i, p := range e.powers {
		d.powers[i] += p
	}
	return d
}

// Div returns the dimension of a quotient.
func (d Dim) Div(e Dim) Dim {
	for i, p := range e.powers {
		d.powers[i] -= p
	}
	return d
}

// Pow returns d to the power n. It fails if an exponent would be huge, or
// neither a simple fraction nor a decimal of up to four places.
func (d Dim) Pow(n float64) (Dim, bool) {
	for i, p := range d.powers {
		if p == 0 {
			continue
		}
		exact := float64(p) * n
		if !(math.Abs(exact) <= maxPower*grain) || math.Abs(exact-math.Round(exact)) > 1e-4 {
			return Dim{}, false
		}
		d.powers[i] = int64(math.Round(exact))
	}
	return d, true
}

// String returns the SI unit of d in the form that a physicist would most
// likely write, such as Pa or J/K. Parse reads it back.
func (d Dim) String() string {
	for _, idiom := range idioms {
		if idiom.dim == d {
			return idiom.text
		}
	}
	if d.powers[0] == 0 {
		return d.format("", 0)
	}
	// The kilogram is the mark of a derived unit: see which one leaves the least over.
	text, least := d.format("", 0), d.cost()
	for _, symbol := range []string{"J", "W", "Pa", "N", "V", "ohm", "T", "F", "H", "S", "Wb"} {
		named := table[symbol].dim
		if rest := d.Div(named); rest.cost()+2 < least {
			text, least = rest.format(symbol, grain), rest.cost()+2
		}
		if rest := d.Mul(named); rest.cost()+2.5 < least {
			text, least = rest.format(symbol, -grain), rest.cost()+2.5
		}
	}
	return text
}

// idioms are the customary forms that are not the shortest.
var idioms = []struct {
	text string
	dim  Dim
}{
	{"C", dim(0, 0, 1, 1)},
	{"C/m^3", dim(0, -3, 1, 1)},
	{"J/kg", dim(0, 2, -2)},
	{"W/kg", dim(0, 2, -3)},
	{"J/(kg*K)", dim(0, 2, -2, 0, -1)},
	{"kg/(m^2*s)", dim(1, -2, -1)},
	{"W/m^2", dim(1, 0, -3)},
	{"W/m^3", dim(1, -1, -3)},
	{"N/m", dim(1, 0, -2)},
}

// cost measures how long d is to read in base units.
func (d Dim) cost() (c float64) {
	for _, p := range d.powers {
		if p != 0 {
			c += 1 + math.Abs(float64(p))/grain
		}
	}
	return c
}

// format writes a power of a named unit times d in base units.
func (d Dim) format(named string, power int64) string {
	var above, below, inverse []string
	add := func(symbol string, p int64) {
		switch {
		case p > 0:
			above = append(above, symbol+exponent(p))
		case p < 0:
			below, inverse = append(below, symbol+exponent(-p)), append(inverse, symbol+exponent(p))
		}
	}
	add(named, power)
	for i, p := range d.powers {
		add(baseSymbols[i], p)
	}
	top := strings.Join(above, "*")
	if top == "" {
		if len(below) == 1 && strings.Contains(below[0], "^") {
			return inverse[0]
		}
		top = "1"
	}
	switch len(below) {
	case 0:
		return top
	case 1:
		return top + "/" + below[0]
	}
	return top + "/(" + strings.Join(below, "*") + ")"
}

func exponent(p int64) string {
	switch {
	case p == grain:
		return ""
	case p%(grain/10000) == 0:
		return "^" + strconv.FormatFloat(float64(p)/grain, 'f', -1, 64)
	}
	common := int64(grain)
	for rest := max(p, -p); rest > 0; {
		common, rest = rest, common%rest
	}
	return "^(" + strconv.FormatInt(p/common, 10) + "/" + strconv.FormatInt(grain/common, 10) + ")"
}
