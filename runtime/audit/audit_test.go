package audit_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/audit"
)

type row = []float64

// check audits rows that are made from three random numbers between 1 and 2, and a normal one.
func check(t *testing.T, law string, rows int, seed uint64, makeRow func(a, b, c, noise float64) row) *audit.Report {
	t.Helper()
	prog, err := compiler.Compile("test.law", []byte("system test\n"+strings.ReplaceAll(law, "; ", "\n")))
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(seed, 1))
	var inputs, truth row
	for range rows {
		r := makeRow(1+random.Float64(), 1+random.Float64(), 1+random.Float64(), random.NormFloat64())
		inputs, truth = append(inputs, r[:len(prog.Inputs)]...), append(truth, r[len(prog.Inputs):]...)
	}
	report, err := audit.Check(prog, inputs, truth, audit.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return report
}

const (
	gas  = "input P [Pa]; output n, m [mol/m^3]; output T [K]; law gas: P = (n + m) * 8 [J/mol/K] * T"
	pipe = "input feed [kg/s]; output a, b [kg/s]; law mass: a + b = feed"
)

func TestBreaksAreExplained(t *testing.T) {
	for _, c := range []struct {
		law     string
		makeRow func(a, b, c, noise float64) row
		want    []string
	}{
		{gas, func(a, b, c, e float64) row { return row{(a + b) * 8 * c * 760 / 101325 * (1 + e/1e3), a, b, c} }, []string{"law gas", "0.0075", "`P [Torr]`"}},
		{gas, func(a, b, c, _ float64) row { return row{(a + b) * 2400 * c, a, b, 300*c - 273.15} }, []string{"`T [degC]`"}},
		{gas, func(a, b, c, _ float64) row { return row{(a + b) * 8 * c, a, b / 1000, c} }, []string{"m multiplied by 1000", "mol/L"}},
		{pipe, func(a, b, _, e float64) row { return row{(a + b) * (1.02 + e/1e3), a, b} }, []string{"left side is 0.980"}},
		{pipe, func(a, b, _, _ float64) row { return row{a + b, a, -b} }, []string{"b multiplied by -1"}},
		{pipe, func(a, _, _, e float64) row { return row{10*e + a - 1.5, 10 * e, 3 * (a - 1.5)} }, []string{"b multiplied by 0.3333"}},
		{"output a, b [1]; law less: a <= b", func(a, _, _, _ float64) row { return row{1.3 * a, a} }, []string{"law less", "1.3 times"}},
		{"output a [1] <= 1; output b [1]; law l: a = b", func(a, _, _, _ float64) row { return row{40 * a, 40 * a} }, []string{"bound of a", "most is 1"}},
		{"output a, b [1]; law l: log(a) = b", func(a, _, _, _ float64) row { return row{-a, math.Log(a)} }, []string{"no value", "a multiplied by -1"}},
		{"output x[1..3] [m]; law same[i in 1..2]: x[i] = x[i+1]", func(a, _, _, _ float64) row { return row{a, a, 100 * a} }, []string{"same[2]", "`x_3 [cm]`"}},
		{"output a, b [m]; unknown u [m] guess 1; law k: a = u; law l: b = 2 * u", func(a, _, _, _ float64) row { return row{a, 3 * a} }, []string{"law l"}},
	} {
		err := check(t, c.law, 200, 1, c.makeRow).Err()
		for _, want := range c.want {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", c.law, err, want)
			}
		}
	}
}

func TestNoiseIsNoBreak(t *testing.T) {
	for seed := range uint64(20) {
		for _, rows := range []int{10, 30, 300} {
			for _, noise := range []float64{1e-3, 0.02, 0.2} {
				if err := check(t, gas, rows, seed, func(a, b, c, e float64) row { return row{(a + b) * 8 * c, a, b, c * (1 + noise*e)} }).Err(); err != nil {
					t.Errorf("%d rows with noise %v: %v", rows, noise, err)
				}
			}
		}
	}
	for law, makeRow := range map[string]func(a, b, c, noise float64) row{
		"output a, b [1]; law zero: a = 0":                                         func(a, b, _, _ float64) row { return row{1e-20 * a, b} },
		"output a [1] >= 0; output b [1]; law l: a + b = 1":                        func(a, _, _, _ float64) row { return row{-1e-20 * a, 1} },
		"output a, b [1]; law l: a = b within 0.6":                                 func(a, _, _, _ float64) row { return row{a + 0.5, a} },
		"output a, b [1]; law l: a <= b":                                           func(a, _, _, _ float64) row { return row{a, 9} },
		"output a, b [1]; unknown u [1] guess 1; law k: u^3 = a; law l: u = b / 2": func(a, _, _, _ float64) row { return row{a * a * a, 2 * a} },
	} {
		if err := check(t, law, 100, 1, makeRow).Err(); err != nil {
			t.Errorf("%s: %v", law, err)
		}
	}
}

func TestErrors(t *testing.T) {
	rows := []row{{4, 1, 3}, {math.NaN(), 1, 1}, {10, 5, 2}, {3, 1, 2}}
	report := check(t, pipe, len(rows), 1, func(_, _, _, _ float64) (r row) { r, rows = rows[0], rows[1:]; return r })
	law := report.Laws[0]
	if report.Rows != 3 || math.Abs(law.RMSE-math.Sqrt(3)) > 1e-12 || math.Abs(law.Relative-3/math.Sqrt(125)) > 1e-12 || law.Worst != 0.3 || law.WorstRow != 2 {
		t.Errorf("got %+v", report)
	}
}

func TestDependencies(t *testing.T) {
	const parts = "input p, q, total [1]; output a, b, c [1]; law one: a + b = p; law two: 1e20 * c = 1e20 * q; law sum: a + b + c = total"
	with := func(gap float64) func(a, b, c, noise float64) row {
		return func(a, b, c, e float64) row { return row{a + b, c, a + b + c + gap, a + e/1e3, b, c} }
	}
	for _, c := range []struct {
		law     string
		makeRow func(a, b, c, noise float64) row
		want    string
	}{
		{parts, with(0), "[law sum repeats one, two; that does no harm]"},
		{parts, with(3e-8), "disagrees by up to 3e-08; if that is only rounding in the inputs, add `within 1e-07`"},
		{parts + " within 1e-7", with(3e-8), "no harm"},
		{parts, with(0.5), "law sum contradicts one, two by up to 0.5"},
		{"output a, b [1]; law k: a = 2 * b; law l: log(a) = log(2 * b)", func(a, _, _, _ float64) row { return row{2 * a, a} }, "law l repeats k; that"},
		{"output a, b, c [1]; law k: a + b = 1; law l: a + b + 1e-20 * c = 1", func(a, _, c, _ float64) row { return row{a, 1 - a, c} }, "[]"},
	} {
		if got := fmt.Sprint(check(t, c.law, 50, 1, c.makeRow).Dependencies); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", c.law, got, c.want)
		}
	}
}
