package lang_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/pclc/pclc/lang"
	"github.com/pclc/pclc/runtime/program"
)

var folder = fstest.MapFS{
	"species.csv": {Data: []byte("name,C,H,W [g/mol]\nCH4,1,4,16\nCH2(S),1,2,14\nNA,0,0,23\nH,0,1,1\n")},
	"gen.csv":     {Data: []byte("bus,kind,Pmax [MW]\n1,slack,\n4,pv,50\n4,pv,20\n")},
}

func check(t *testing.T, src string) *program.Program {
	t.Helper()
	system, err := lang.Check("test.law", []byte(src), folder, lang.ToRun)
	if err != nil {
		t.Fatal(err)
	}
	return system.Program
}

func valueOf(t *testing.T, p *program.Program, r program.Ref, inputs, outputs []float64) float64 {
	t.Helper()
	params, err := p.ParamValues(nil)
	if err != nil {
		t.Fatal(err)
	}
	return p.NewEvaluator(params, r).Eval(inputs, outputs)[0]
}

func near(got, want float64) bool { return math.Abs(got-want) <= 1e-14*math.Abs(want) }

const preamble = `
input u [1]
state s[1..2] [cm]
param k = 2 [km]
const w = {10, 20, 30} [g]
index sp = {H2, O2, "CH2(S)"}
const A[1..2, sp] = {{1, 2, 3}, {4, 5, 6}}
const H = 99
table species = "species.csv" by name
table gen = "gen.csv"
const mass[species] = species.W
let total[i in 1..3] = if(i == 1, 0, total[i-1]) + w[i]
let length = sum(s)
fn growth(a) = a' - a
`

// With u = 3, s = (1, 2) cm and s' = (5, 7) cm.
func TestExpressions(t *testing.T) {
	for text, want := range map[string]float64{
		"-u^2": -9, "2^u^2": 512, "2^-u": 0.125, "12 / u / 2 - 1 - -u": 4, "u**2": 9, "1.5D1": 15, "50%": 0.5,
		"−2 × u² · 10⁻¹ ÷ 3": -0.6, "3×10⁻³ [km]": 3, "2 [µm]": 2e-6,
		"20 [°C]": 293.15, "-40 [degF]": 233.15, "30 [degC] - 20 [degC]": 10, "sin(30 [deg])": 0.5, "60 [rpm]": 2 * math.Pi,
		"k": 2000, "R_gas / N_A / k_B": 1, "mu_0 * eps_0 * c_0^2 > 0.999999999": 1,
		"sigma_SB * 15 * h_planck^3 * c_0^2 / (2 * pi^5 * k_B^4)": 1,
		"sqrt(4 [m^2]) + 1 [m]":                                   3, "log10(1000 * u / 3)": 3, "atan2(1 [m], 100 [cm])": math.Pi / 4,
		"min(u, 2, 5) + max(u, 2) + abs(-u)": 8, "if(u < 0, sqrt(-u), 7)": 7, "1 < u < 2": 0, "u ≥ 3 and not(u != 3) or u < 0": 1,
		"1.2×10³ [°C]": 1473.15, "-1.5 * 10^2 [degC]": 123.15, "6 / 2 * 10^3": 3000, "u^2 × 10^2": 900, "(1 / 2) [rev]": math.Pi,
		"sum(j in species where j in {H}: species.W[j])": 0.001,
		"w[2]": 0.02, "total[3]": 0.06, "w[log10(100)]": 0.02, "max(w)": 0.03, "prod(i in 1..4: i)": 24, "sum(i in 1..0: w[i]) + k": 2000,
		"sum(i in 1..3, j in 1..i where j != 2: j)": 6, "sum(i in {j in 1..9 where not(j in {2, 3})}: i)": 40,
		`A[2, O2] + A[1, "CH2(S)"]`: 8, "sum(j in sp where j != H2: A[1, j])": 5,
		"s'[2]": 0.07, "s[1]'": 0.05, "length' - length": 0.09, "growth(s[2])": 0.05, "sum(s')": 0.12,
		"mass[H] + species.W[NA]": 0.024, "sum(j in species, e in {C, H}: species[j, e])": 9, "H": 99,
		"sum(g in gen where gen.kind[g] == pv: gen.Pmax[g])": 7e7, "sum(i in gen.bus: i)": 5,
	} {
		if strings.ContainsAny(text, "<>≥") && !strings.HasPrefix(text, "if") {
			text = "if(" + text + ", 1, 0)"
		}
		p := check(t, preamble+"let answer = "+text)
		if got := valueOf(t, p, p.Lets[len(p.Lets)-1].Value, []float64{3, 1, 2}, []float64{5, 7}); !near(got, want) {
			t.Errorf("%s = %v, want %v", text, got, want)
		}
	}
}

// The input L is 30 cm, and the prediction is -8.
func TestTails(t *testing.T) {
	sigma := func(v program.Variable) program.Ref { return v.Sigma }
	upper := func(v program.Variable) program.Ref { return v.Upper }
	guess := func(v program.Variable) program.Ref { return v.Guess }
	for _, c := range []struct {
		declaration string
		field       func(program.Variable) program.Ref
		want        float64
	}{
		{"output x [mm] <= 7", upper, 7},
		{"output x [mm] <= 2 [cm]", upper, 20},
		{"output x [mm] <= L / 2", upper, 150},
		{"output x [mm] <= L - 5", upper, 295},
		{"output x [mm] >= 0 +− 0.5", sigma, 0.5},
		{"output x [deg] <= 90", upper, 90},
		{"output x [deg] <= pi / 2", upper, 90},
		{"output x [degC] <= 373.15 [K]", upper, 100},
		{"output x[1..2] [m] <= {3, 4}", upper, 3},
		{"output x[i in 2..3] [cm] <= i * L", upper, 60},
		{"output x [mm] +- 0.5", sigma, 0.5},
		{"output x [mm] >= -9 +- 25% + 1 [cm]", sigma, 12},
		{"output x [mm] ± 0.1 * L", sigma, 30},
		{"output x [mm] log +- 25%", sigma, 0.25},
		{"output x [%] +- 2", sigma, 2},
		{"output x [degC] +- 9 [degF]", sigma, 5},
		{"output x [degC] +- 1%", sigma, 2.6515},
		{"const share = 25%\noutput x [m] +- 2 * share", sigma, 4},
		{"unknown x [m] guess L\nlaw a: x = L", guess, 0.3},
		{"unknown x [m] >= 2 <= 6\nlaw a: x = L", guess, 4},
	} {
		p := check(t, "input L [cm]\n"+c.declaration)
		if got := valueOf(t, p, c.field(p.Outputs[0]), []float64{30}, []float64{-8, 0}); !near(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.declaration, got, c.want)
		}
	}
}

func TestABoundInTheDeclaredUnitIsExact(t *testing.T) {
	p := check(t, "input cold [degF]\noutput T [degF] >= cold <= 98.6 [degF]")
	if low, high := valueOf(t, p, p.Outputs[0].Lower, []float64{0.1}, []float64{0}), valueOf(t, p, p.Outputs[0].Upper, []float64{0.1}, []float64{0}); low != 0.1 || high != 98.6 {
		t.Errorf("the bounds are %v and %v", low, high)
	}
}

func TestColumns(t *testing.T) {
	p := check(t, `
unknown T [K]
state Y[{H2, "CH2(S)"}] [1] as "y({})"
input V[{1, 3}] [pu] log 1e-3
output V[i in 1..4 where i != 1 and i != 3], M[1..1, {a, b}] [pu]
param c = {1, 2} [mm]
law heat: T = sum(V) * 1 [K]
law kept[k in {H2, "CH2(S)"}]: 2 * Y[k] = 2 * Y'[k]
law ordered: Y'[H2] >= Y[H2]`)
	var got []string
	for _, v := range slices.Concat(p.Inputs, p.Outputs) {
		got = append(got, strings.TrimSuffix(v.Name+"="+v.Alias, "="))
	}
	for _, law := range p.Laws {
		got = append(got, fmt.Sprint(law.Label, ":", law.Conserved != program.None))
	}
	want := "Y_H2=y(H2) Y_CH2(S)=y(CH2(S)) V_1 V_3 Y_H2_next=y(H2)_next Y_CH2(S)_next=y(CH2(S))_next V_2 V_4 M_1_a M_1_b T " +
		"heat:false kept[H2]:true kept[CH2(S)]:true ordered:false"
	if strings.Join(got, " ") != want {
		t.Errorf("got  %s\nwant %s", strings.Join(got, " "), want)
	}
	if p.Name != "test" || p.Outputs[1].State != 1 || p.Inputs[2].Floor != 1e-3 || p.Params[1] != (program.Parameter{Name: "c_2", Unit: "mm", Value: 2}) {
		t.Errorf("wrong details in %+v", p)
	}
}

func TestAParamIsSetInTheUnitWritten(t *testing.T) {
	p := check(t, "output x [1]\nparam a = 5×10³ [kJ/mol]\nparam b = 2 * 3 [km]\nparam c = 90 [deg] / 2\nparam d = -4 [degC]")
	if got, want := fmt.Sprint(p.Params), "[{a kJ/mol 5000} {b km 6} {c deg 45} {d degC -4}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestASetLeavesOutLawsOverNoElements(t *testing.T) {
	p := check(t, "output x[1..1] [1]\nlaw step[i in 2..1]: x[i] = x[i-1]\nlaw end: x[1] = 1\nset all = step, end\nset steps = step")
	if got, want := fmt.Sprint(p.Sets), "[{all [end]}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTolerances(t *testing.T) {
	p := check(t, "input a [K]\noutput x [K]\nlaw one: x = a within 2 [degC]\nlaw two: a = x within 10%")
	for i, want := range []float64{2, 30} {
		if got := valueOf(t, p, p.Laws[i].Within, []float64{300}, []float64{0}); !near(got, want) {
			t.Errorf("%s holds within %v, want %v", p.Laws[i].Name, got, want)
		}
	}
}

// Trying each of these lines at each bus would pass the limit on steps many times over.
func TestFiltersOnALargeGrid(t *testing.T) {
	const n = 2000
	table, want := []byte("from,to\n"), make([]float64, n+1)
	for l := 1; l <= n; l++ {
		from, to := l*l%n+1, l*7%n+1
		table = fmt.Appendf(table, "%d,%d\n", from, to)
		if want[from] += float64(l); to != from {
			want[to] += float64(l)
		}
	}
	src := fmt.Sprintf(`table line = "t.csv"
output x [1]
let s[i in 1..%d] = sum(l in line where line.from[l] == i or i == line.to[l]: l)`, n)
	system, err := lang.Check("grid.law", []byte(src), fstest.MapFS{"t.csv": {Data: table}}, lang.ToRun)
	if err != nil {
		t.Fatal(err)
	}
	for i, let := range system.Program.Lets {
		if got, _ := system.Program.Graph.Constant(let.Value); got != want[i+1] {
			t.Fatalf("%s = %v, want %v", let.Name, got, want[i+1])
		}
	}
}
