package units

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pclc/pclc/lang/spell"
)

// spelledOut maps words that people write in place of a unit to the text to suggest.
var spelledOut = map[string]string{
	"metre": "m", "meter": "m", "second": "s", "gram": "g", "kilogram": "kg", "kelvin": "K", "ampere": "A", "amp": "A",
	"mole": "mol", "newton": "N", "pascal": "Pa", "joule": "J", "watt": "W", "volt": "V", "coulomb": "C", "hertz": "Hz",
	"litre": "L", "liter": "L", "minute": "min", "hour": "h", "year": "yr", "celsius": "degC", "fahrenheit": "degF",
	"degree": "deg", "radian": "rad", "percent": "%", "tesla": "T", "townsend": "Td", "inch": "in", "tonne": "t",
	"dimensionless": "1", "none": "1", "Nm": "N*m", "Ns": "N*s", "Js": "J*s", "Pas": "Pa*s", "mps": "m/s",
	"cc": "cm^3", "micron": "um", "mb": "mbar", "oC": "degC", "oF": "degF", "mins": "min", "hrs": "h", "rps": "rev/s", "kph": "km/h", "wt%": "%", "mol%": "%", "vol%": "%", "ppmv": "ppm",
}

// unknown returns the error for a symbol that is no unit.
func unknown(symbol string) error {
	if absolute, ok := strings.CutSuffix(symbol, "g"); ok {
		if m, ok := lookup(absolute); ok && m.dim == pressure {
			return fmt.Errorf("unknown unit %q; write %s, and where a law needs the absolute pressure, add 1 [atm]", symbol, absolute)
		}
	}
	if meant := suggest(symbol); meant != "" {
		return fmt.Errorf("unknown unit %q; did you mean %s?", symbol, meant)
	}
	return fmt.Errorf("unknown unit %q; write it as a multiple of a known one, as in [0.3048 m]", symbol)
}

// suggest returns the unit text most likely meant by an unknown symbol, or "".
func suggest(symbol string) string {
	if text, ok := spelledOut[symbol]; ok {
		return text
	}
	symbols := slices.Sorted(maps.Keys(table))
	known := append(slices.Sorted(maps.Keys(spelledOut)), symbols...)
	for _, p := range prefixes[:4] {
		for _, s := range symbols {
			if table[s].prefixable {
				known = append(known, p.symbol+s)
			}
		}
	}
	// Case tells milli from mega, so every unit that differs only in case is offered.
	alike := slices.DeleteFunc(slices.Clone(known), func(s string) bool { return spelledOut[s] != "" || !strings.EqualFold(s, symbol) })
	if len(alike) > 0 {
		return strings.Join(alike, " or ")
	}
	if len(symbol) < 4 { // a letter changed in so short a symbol gives some unrelated unit
		return ""
	}
	nearest, _ := spell.Nearest(symbol, known)
	if text, ok := spelledOut[nearest]; ok {
		return text
	}
	return nearest
}

// slips rewrite sound unit text as what its writer may have meant.
var slips = []struct {
	pattern *regexp.Regexp
	meant   string
}{
	{regexp.MustCompile(`\b([CF])\b`), "deg$1"},
	{regexp.MustCompile(`/m([Ks])\b`), "/(m*$1)"},
	{regexp.MustCompile(`^ms(\^?-)`), "m*s$1"},
	{regexp.MustCompile(`/([^/()]+[*·][^/()]+)$`), "/($1)"},
}

// Lookalikes returns the units that text is often written for by mistake, such
// as degC for C, W/(m*K) for W/mK, and J/(kg*K) for J/kg*K.
func Lookalikes(text string) (others []string) {
	for _, slip := range slips {
		if other := slip.pattern.ReplaceAllString(text, slip.meant); other != text {
			others = append(others, other)
		}
	}
	return others
}
