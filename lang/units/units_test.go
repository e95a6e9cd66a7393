package units_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pclc/pclc/lang/units"
)

func parse(t *testing.T, text string) units.Unit {
	t.Helper()
	u, err := units.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

func TestValuesInSI(t *testing.T) {
	for _, c := range []struct {
		text string
		two  float64 // two of the unit, in SI
		si   string
	}{
		{"1", 2, "1"}, {"-", 2, "1"}, {"%", 0.02, "1"}, {"ppm", 2e-6, "1"}, {"deg", math.Pi / 90, "1"},
		{"Torr", 266.64473684210526, "Pa"}, {"mTorr", 0.26664473684210526, "Pa"}, {"mmHg", 266.64477483, "Pa"},
		{"psi", 13789.514586336723, "Pa"}, {"hPa", 200, "Pa"}, {"atm", 202650, "Pa"}, {"mbar", 200, "Pa"},
		{"cm^-3", 2e6, "m^-3"}, {"cm⁻³", 2e6, "m^-3"}, {"1/cm3", 2e6, "m^-3"}, {"1e19 m**-3", 2e19, "m^-3"},
		{"kg m-2 s-1", 2, "kg/(m^2*s)"}, {"N·m", 2, "J"}, {"N.m", 2, "J"}, {"W/m/K", 2, "W/(m*K)"}, {"J/K", 2, "J/K"},
		{"µm", 2e-6, "m"}, {"μs", 2e-6, "s"}, {"kΩ", 2e3, "ohm"}, {"mL/min", 2e-6 / 60, "m^3/s"}, {"kcal/mol", 8368, "J/mol"},
		{"keV", 3.204353268e-16, "J"}, {"Td", 2e-21, "V*m^2"}, {"rpm", math.Pi / 15, "1/s"}, {"kWh", 7.2e6, "J"},
		{"degC", 275.15, "K"}, {"°C", 275.15, "K"}, {"deg C", 275.15, "K"}, {"degF", 256.48333333333335, "K"},
		{"degC/s", 2, "K/s"}, {"kJ/(kg*degC)", 2000, "J/(kg*K)"}, {"MVAr", 2e6, "W"},
		{"deg K", 2, "K"}, {"W/(m deg C)", 2, "W/(m*K)"}, {"degR", 10.0 / 9, "K"}, {"hp", 1491.3997431645404, "W"}, {"Btu/h", 0.5861421403444444, "W"},
		{"gpm", 1.261803928e-4, "m^3/s"}, {"mph", 0.89408, "m/s"}, {"ksi", 13789514.586336723, "Pa"}, {"cSt", 2e-6, "m^2/s"}, {"kpc", 6.171355162982734e19, "m"},
		{"10³ m", 2e3, "m"}, {"10¹⁹ m⁻³", 2e19, "m^-3"}, {"×10⁻³ m", 2e-3, "m"}, {"/s", 2, "1/s"}, {"cm⁰·⁵", 0.2, "m^0.5"},
		{"0.1 degC", 273.35, "K"}, {"degC/10", 273.35, "K"}, {"1/degC", 2, "1/K"}, {"MeV/c^2", 3.565323843255796e-30, "kg"},
		{"m^(1/3)", 2, "m^(1/3)"}, {"K^-0.63", 2, "K^-0.63"}, {"(cm/s)^2", 2e-4, "J/kg"}, {"m^{-3}", 2, "m^-3"},
	} {
		u := parse(t, c.text)
		if got := u.ToSI(2); math.Abs(got-c.two) > 1e-14*c.two || u.Dim.String() != c.si {
			t.Errorf("2 %s = %v %v; want %v %s", c.text, got, u.Dim, c.two, c.si)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"metr": `unknown unit "metr"; did you mean m?`, "Kg": "did you mean kg?", "kpa": "did you mean kPa?", "Nm": "N*m",
		"Mpa": "mPa or MPa", "barg": "add 1 [atm]", "s/m^1/3": "needs brackets", "gph": "a multiple of a known one",
		"J/kg K": "use brackets", "m^": "expected a number", "(m": "a ) is missing", "m)": "unexpected", "m/": "expected a symbol",
		"1 500 m": "no spaces", "m 2": "write * or ^", "m^1e9": "too large", "0": "too small", "m^(1/0)": "exponent", strings.Repeat("(", 999): "at most",
	} {
		if _, err := units.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%.20q) gave %v; want %q", text, err, want)
		}
	}
}

func TestDimensionTextReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var factors []string
		for _, base := range []string{"kg", "m", "s", "A", "K", "mol"} {
			factors = append(factors, fmt.Sprintf("%s^(%d/%d)", base, random.IntN(7)-3, 1+random.IntN(3)*random.IntN(2)))
		}
		d := parse(t, strings.Join(factors, "*")).Dim
		if back := parse(t, d.String()); back != (units.Unit{Dim: d, Scale: 1}) {
			t.Fatalf("%v reads back as %+v", d, back)
		}
	}
}

func ExampleConvert() {
	from, _ := units.Parse("degF")
	to, _ := units.Parse("°C")
	c, _ := units.Convert(from, to)
	fmt.Printf("%.1f\n", c.Apply(98.6))
	_, err := units.Convert(from, units.One)
	fmt.Println(err)
	// Output:
	// 37.0
	// a quantity in K cannot be converted to 1
}
