package units

import (
	"math"
	"strings"
)

// measure is a unit while it is being put together. Powers of ten are kept
// apart from the factor, so that cm^-3 is exactly 1e6.
type measure struct {
	dim            Dim
	factor, decade float64
	offset         float64
	prefixable     bool
	// isNumber says that it is written with no symbol.
	isNumber bool
}

func metric(factor, decade float64, d Dim) measure {
	return measure{dim: d, factor: factor, decade: decade, prefixable: true}
}

func plain(factor float64, d Dim) measure { return measure{dim: d, factor: factor} }

const (
	pound        = 0.45359237
	poundForce   = pound * 9.80665
	inch         = 0.0254
	day          = 86400
	mile         = 63360 * inch
	gallon       = 231 * inch * inch * inch
	astronomical = 149597870700
)

var (
	mass, length, duration = dim(1), dim(0, 1), dim(0, 0, 1)
	force, pressure        = dim(1, 1, -2), dim(1, -1, -2)
	energy, power          = dim(1, 2, -2), dim(1, 2, -3)
	frequency, luminous    = dim(0, 0, -1), dim(0, 0, 0, 0, 0, 0, 1)
)

var table = map[string]measure{
	"g": metric(1, -3, mass), "m": metric(1, 0, length), "s": metric(1, 0, duration),
	"A": metric(1, 0, dim(0, 0, 0, 1)), "K": metric(1, 0, Temperature),
	"mol": metric(1, 0, dim(0, 0, 0, 0, 0, 1)), "cd": metric(1, 0, luminous),

	"rad": metric(1, 0, Dim{}), "sr": metric(1, 0, Dim{}), "Hz": metric(1, 0, frequency),
	"N": metric(1, 0, force), "Pa": metric(1, 0, pressure), "J": metric(1, 0, energy), "W": metric(1, 0, power),
	"C": metric(1, 0, dim(0, 0, 1, 1)), "V": metric(1, 0, dim(1, 2, -3, -1)), "F": metric(1, 0, dim(-1, -2, 4, 2)),
	"ohm": metric(1, 0, dim(1, 2, -3, -2)), "S": metric(1, 0, dim(-1, -2, 3, 2)), "Wb": metric(1, 0, dim(1, 2, -2, -1)),
	"T": metric(1, 0, dim(1, 0, -2, -1)), "H": metric(1, 0, dim(1, 2, -2, -2)),
	"lm": metric(1, 0, luminous), "lx": metric(1, 0, dim(0, -2, 0, 0, 0, 0, 1)), "Bq": metric(1, 0, frequency),
	"Gy": metric(1, 0, dim(0, 2, -2)), "Sv": metric(1, 0, dim(0, 2, -2)), "kat": metric(1, 0, dim(0, 0, -1, 0, 0, 1)),

	"L": metric(1, -3, dim(0, 3)), "t": metric(1, 3, mass), "M": metric(1, 3, dim(0, -3, 0, 0, 0, 1)),
	"bar": metric(1, 5, pressure), "Torr": metric(101325.0/760, 0, pressure),
	"eV": metric(1.602176634e-19, 0, energy), "cal": metric(4.184, 0, energy), "Wh": metric(3600, 0, energy),
	"VA": metric(1, 0, power), "var": metric(1, 0, power), "Ah": metric(3600, 0, dim(0, 0, 1, 1)),
	"Da": metric(1.66053906892e-27, 0, mass), "yr": metric(365.25*day, 0, duration),
	"pc": metric(648000/math.Pi*astronomical, 0, length), "St": metric(1, -4, dim(0, 2, -1)),
	"G": plain(1e-4, dim(1, 0, -2, -1)), "c": plain(299792458, dim(0, 1, -1)),

	"atm": plain(101325, pressure), "mmHg": plain(133.322387415, pressure), "psi": plain(poundForce/(inch*inch), pressure),
	"Td": plain(1e-21, dim(1, 4, -3, -1)), "erg": plain(1e-7, energy), "dyn": plain(1e-5, force),
	"cP": plain(1e-3, dim(1, -1, -1)), "angstrom": plain(1e-10, length), "au": plain(astronomical, length),
	"in": plain(inch, length), "ft": plain(12*inch, length), "lb": plain(pound, mass), "lbf": plain(poundForce, force),
	"mi": plain(mile, length), "mph": plain(mile/3600, dim(0, 1, -1)), "ksi": plain(1000*poundForce/(inch*inch), pressure),
	"gal": plain(gallon, dim(0, 3)), "gpm": plain(gallon/60, dim(0, 3, -1)), "hp": plain(550*12*inch*poundForce, power),
	"Btu": plain(1055.05585262, energy), "degR": plain(5.0/9, Temperature), "barn": plain(1e-28, dim(0, 2)),
	"min": plain(60, duration), "h": plain(3600, duration), "day": plain(day, duration),
	"deg": plain(math.Pi/180, Dim{}), "rev": plain(2*math.Pi, Dim{}), "rpm": plain(2*math.Pi/60, frequency),
	"%": plain(1e-2, Dim{}), "ppm": plain(1e-6, Dim{}), "ppb": plain(1e-9, Dim{}), "pu": plain(1, Dim{}),

	"degC": {dim: Temperature, factor: 1, offset: 273.15},
	"degF": {dim: Temperature, factor: 5.0 / 9, offset: 459.67 * 5 / 9},
}

// variants are other accepted spellings of the symbols in table.
var variants = map[string]string{
	"l": "L", "torr": "Torr", "Ohm": "ohm", "\u03a9": "ohm", "\u2126": "ohm", "VAr": "var", "VAR": "var", "Var": "var",
	"°C": "degC", "℃": "degC", "°F": "degF", "℉": "degF", "°": "deg", "\u00c5": "angstrom", "\u212b": "angstrom",
	"sec": "s", "hr": "h", "d": "day", "amu": "Da", "degK": "K", "°K": "K", "°R": "degR", "psia": "psi", "lbm": "lb", "BTU": "Btu", "AU": "au",
}

var prefixes = []struct {
	symbol string
	decade float64
}{
	{"k", 3}, {"m", -3}, {"c", -2}, {"M", 6}, {"u", -6}, {"\u00b5", -6}, {"\u03bc", -6}, {"n", -9}, {"G", 9},
	{"h", 2}, {"da", 1}, {"d", -1}, {"p", -12}, {"f", -15}, {"a", -18}, {"z", -21}, {"y", -24}, {"r", -27}, {"q", -30},
	{"T", 12}, {"P", 15}, {"E", 18}, {"Z", 21}, {"Y", 24}, {"R", 27}, {"Q", 30},
}

func named(symbol string) (measure, bool) {
	if standard, ok := variants[symbol]; ok {
		symbol = standard
	}
	m, ok := table[symbol]
	return m, ok
}

// lookup finds a symbol, with or without a prefix. A whole symbol wins, so min is no milli-inch.
func lookup(symbol string) (measure, bool) {
	if m, ok := named(symbol); ok {
		return m, true
	}
	for _, p := range prefixes {
		if rest, ok := strings.CutPrefix(symbol, p.symbol); ok {
			if m, ok := named(rest); ok && m.prefixable {
				m.decade += p.decade
				return m, true
			}
		}
	}
	return measure{}, false
}
