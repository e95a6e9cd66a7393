package careful

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/step"
)

type values = []float64

// fixture is a solver for a law file written on one line, with "; " between statements.
type fixture struct {
	*Solver
	row func(inputs, predicted values) Row
}

func prepare(t testing.TB, law string, correlation values) fixture {
	t.Helper()
	prog, err := compiler.Compile("test.law", []byte("system test\n"+strings.ReplaceAll(law, "; ", "\n")))
	if err != nil {
		t.Fatal(err)
	}
	c := &step.Config{Program: prog}
	c.Laws, _ = prog.ChooseLaws(nil, nil)
	c.Params, _ = prog.ParamValues(nil)
	setup := Setup{Program: prog, Laws: c.Laws, Params: c.Params, Correlation: correlation}
	for _, v := range prog.Outputs {
		setup.Log = append(setup.Log, v.Log)
	}
	graph, roots := step.Statement(c)
	statement, n := graph.NewEvaluator(roots...), len(prog.Outputs)
	return fixture{New(setup), func(inputs, predicted values) Row {
		v := slices.Clone(statement.Eval(slices.Concat(inputs, predicted), nil))
		return Row{Inputs: inputs, Predicted: v[:n], Sigma: v[n : 2*n], Lower: v[2*n : 3*n], Upper: v[3*n:]}
	}}
}

const (
	plane = "output x, y [1] +- 1; "
	space = "output x, y, z [1] +- 1; "
)

// The answers were worked out on paper. Where several points are nearest, only the distance is given.
var known = []struct {
	name, law       string
	predicted, want values
	distance        float64
}{
	{"lawful already", plane + "law l: y = x^2", values{2, 4}, values{2, 4}, 0},
	{"far from a parabola", plane + "law l: y = x^2", values{18, 0}, values{2, 4}, math.Sqrt(272)},
	{"on a parabola's axis", plane + "law l: y = x^2", values{0, 2.5}, nil, 1.5},
	{"on an ellipse's axis", plane + "law l: x^2 / 4 + y^2 = 1", values{0.5, 0}, nil, math.Sqrt(11.0 / 12)},
	{"centre of a circle", plane + "law l: x^2 + y^2 = 4", values{0, 0}, nil, 2},
	{"a hair from the centre", plane + "law l: x^2 + y^2 = 25", values{3e-5, 4e-5}, values{3, 4}, 5 - 5e-5},
	{"no slope and no curvature", space + "law l: x * y * z = 1", values{0, 0, 0}, nil, math.Sqrt(3)},
	{"saddle on a bound", "output x [1] +- 1; output y [1] >= 0 +- 1; law l: y^2 = x", values{1.5, 0}, values{1, 1}, math.Sqrt(1.25)},
	{"at rest", plane + "law l: (x - 1)^2 + 9 * y^2 = 0", values{4, 4}, values{1, 0}, 5},
	{"at rest, multiplied out", plane + "law l: x^2 - 2 * x + 1 + y^2 = 0", values{4, 4}, values{1, 0}, 5},
	{"at rest along a line", plane + "law l: (x - y)^2 = 0", values{1, 3}, values{2, 2}, math.Sqrt2},
	{"at rest, not quadratic", plane + "law l: cosh(x) - 1 + y^2 = 0", values{3, 4}, values{0, 0}, 5},
	{"nearly at rest", plane + "law l: x^2 + y^2 = 25e-12", values{3, 4}, values{3e-6, 4e-6}, 5 - 5e-6},
	{"no speed", plane + "law l: sqrt(x^2 + y^2) = 0", values{3, 4}, values{0, 0}, 5},
	{"tip of a cone", space + "law l: sqrt(x^2 + y^2) <= z", values{1, 2, -4}, values{0, 0, 0}, math.Sqrt(21)},
	{"circles that touch", plane + "law l: (x - 1)^2 + y^2 = 1; law m: (x + 1)^2 + y^2 = 1", values{3, 4}, values{0, 0}, 5},
	{"more laws than outputs", plane + "law l: x + y = 10; law m: x * y = 21; law n: 2 * x + 2 * y = 20", values{6, 3}, values{7, 3}, 1},
	{"a large law and a small one repeat a third", plane + "law l: x + y = 1000000.3; law m: x = 1000000; law n: y = 0.3", values{1000003, 4.3}, values{1e6, 0.3}, 5},
	{"laws that agree only to rounding", plane + "law l: x + y = 1; law m: x + y = 1 + 1e-13", values{1, 2}, values{0, 1}, math.Sqrt2},
	{"bounds leave one point", "output x, y [1] >= 0 +- 1; law l: x + y = 0", values{3, 4}, values{0, 0}, 5},
	{"three inequalities in a plane", plane + "law l: x <= 1; law m: y <= 1; law n: x + y <= 2", values{4, 5}, values{1, 1}, 5},
	{"outside a disc", plane + "law l: x^2 + y^2 >= 25", values{0.3, 0.4}, values{3, 4}, 4.5},
	{"band", plane + "law l: x^2 + y^2 = 30 within 5", values{0.3, 0.4}, values{3, 4}, 4.5},
	{"outside the domain", plane + "law l: y = sqrt(x)", values{-1, 5}, values{1, 1}, math.Sqrt(20)},
	{"edge of the domain", plane + "law l: y = sqrt(x)", values{-3, -4}, values{0, 0}, 5},
	{"edge of a curved domain", plane + "law l: y = sqrt(1 - x^2)", values{4, -4}, values{1, 0}, 5},
	{"logarithm of a negative", plane + "law l: y = log(x)", values{-1, 2}, values{1, 0}, math.Sqrt(8)},
	{"corner", plane + "law l: y = abs(x)", values{0.5, -2}, values{0, 0}, math.Sqrt(4.25)},
	{"past a corner", plane + "law l: y = max(x, 0)", values{-1, 5}, values{2, 2}, math.Sqrt(18)},
	{"flat piece", plane + "law l: max(x, 0) = 2", values{-1, 5}, values{2, 5}, 3},
	{"three at a corner", space + "law l: max(max(x, y), z) = 1", values{2, 3, 3}, values{1, 1, 1}, 3},
	{"many corners", "output x[1..5] [1] +- 1; law l: sum(i in 1..5: abs(x[i])) <= 1", values{3, -1, 1, 0, 0.5}, values{1, 0, 0, 0, 0}, 2.5},
	{"jump", plane + "law l: y = if(x > 0, 4, 0)", values{-1, 4}, values{0, 4}, 1},
	{"branch with a domain", plane + "law l: y = if(x > 0, sqrt(x), 0)", values{-1, 5}, values{1, 1}, math.Sqrt(20)},
	{"wild scales", "output n [1] +- 1e22; output k [1] +- 1e-24; law l: n * k = 0.04", values{1e22, 1e-24}, values{2e22, 2e-24}, math.Sqrt2},
	{"twenty decades off", "output a, b [1] log +- 100%; law l: a * b = 1", values{1e-10, 1e-10}, values{1, 1}, 10 * math.Ln10 * math.Sqrt2},
	{"only a trace tells two laws apart", "output a [1] +- 1; output b [1] +- 1e-6; law l: a + b = 1; law m: a + 2 * b = 1.000003", values{0.999997, 0}, values{0.999997, 3e-6}, 3},
	{"pinned", "output a, b [1] +- 10%; law l: a + b = 11", values{0, 10}, values{0, 11}, 1},
	{"unknown angle", plane + "unknown t [1] guess 4; law l: x = 5 * cos(t); law m: y = 5 * sin(t)", values{6, 8, 0}, values{3, 4}, 5},
	{"unknown with no guess", plane + "unknown n [1]; law l: x = 1e-20 * n; law m: y = 1e-20 * n", values{1, 3, 0}, values{2, 2}, math.Sqrt2},
	{"unknowns in a chain, from nothing", plane + "unknown m, n [1] guess 1e-30; law l: x = m; law m: m = n; law n: y = m", values{1, 3, 0, 0}, values{2, 2}, math.Sqrt2},
	{"unknown whose square counts", plane + "unknown n [1] guess 1; law l: x = 1e-40 * n^2; law m: y = x", values{1, 3, 0}, values{2, 2}, math.Sqrt2},
	{"unknown many decades off", plane + "unknown n [1] log guess 1e-20; law l: x = n; law m: y = n", values{1, 3, 0}, values{2, 2}, math.Sqrt2},
	{"unknown that is zero", plane + "unknown n [1] guess 3; law l: n * (1 + x^2) = 0; law m: x = y + n", values{1, 3, 0}, values{2, 2}, math.Sqrt2},
}

func TestKnownAnswers(t *testing.T) {
	for _, c := range known {
		t.Run(c.name, func(t *testing.T) {
			f := prepare(t, c.law, nil)
			row, got := f.row(nil, c.predicted), make(values, f.n)
			result := f.Solve(row, got)
			if result.Outcome != Solved || math.Abs(result.Distance-c.distance) > 1e-7 {
				t.Fatalf("got %v with %+v, want a distance of %v", got, result, c.distance)
			}
			for i, want := range c.want {
				if !(math.Abs(got[i]-want) <= 1e-7*row.Sigma[i]) {
					t.Errorf("got %v, want %v", got, c.want)
				}
			}
			again := make(values, f.n)
			if allocations := testing.AllocsPerRun(1, func() { f.Solve(row, again) }); allocations > 0 || !slices.Equal(again, got) {
				t.Errorf("solving again gave %v, with %v allocations", again, allocations)
			}
		})
	}
}

func TestHintIsBettered(t *testing.T) {
	f := prepare(t, plane+"law l: x * y = 1", nil)
	row, got := f.row(nil, values{0.1, 0.1}), make(values, 2)
	for _, row.Hint = range []values{{-1, -1}, {1, 1}} {
		if f.Solve(row, got); !floats.EqualApprox(got, values{1, 1}, 1e-7) {
			t.Errorf("from %v: got %v", row.Hint, got)
		}
	}
}

// Four switches meet at the origin, and turning one of them or all of them leads no nearer.
func TestTangledCorner(t *testing.T) {
	f := prepare(t, space+"law l: z = min(min(0.5 * x + 2.75 * y - 0.5, 1.75 * y - 0.5 * x + 1), x + 0.25 * y - 0.5 + 0.3 * x^2)"+
		" - abs(min(1.75 * y - 2 * x + 1 - abs(-1.75 * y - 1), max(0.75 * y, -0.5 * x - 1.25 * y)))", nil)
	predicted, got := values{2.0845, -2.0693, 1.1027}, make(values, 3)
	if result := f.Solve(f.row(nil, predicted), got); result.Outcome != Solved || result.Distance > floats.Distance(predicted, values{0, 0, -0.5}, 2)-1e-9 {
		t.Errorf("got %v with %+v", got, result)
	}
}

func TestInfeasibleRowsNameTheirLaw(t *testing.T) {
	for _, law := range []string{
		"output x, y [1] >= 0 +- 1; law fine: x = y; law bad: x + y = -1",
		plane + "law fine: x = y; law bad: x^2 + y^2 = -1",
		plane + "law fine: x = y; law bad: exp(x) + y^2 <= -1",
		plane + "law fine: x <= 9; law bad: abs(x) + abs(y) = -1",
		"output x, y [1] log +- 9%; law fine: x <= 9; law bad: x + y = -1",
		"output x, y [1] >= 0 +- 1; law fine: x <= 9; law bad: x * y = -1",
		"output x [1] +- 1; output y [1] +- 1; law fine: x <= 9; law bad: sin(x) + cos(y) = 3",
	} {
		f := prepare(t, law, nil)
		if got := f.Solve(f.row(nil, values{1, 2}), make(values, 2)); got.Outcome != Infeasible || got.Law != 1 {
			t.Errorf("%s: got %+v", law, got)
		}
	}
}

// A weak acid's concentrations span thirteen decades, and all start from 1.
func TestStiffEquations(t *testing.T) {
	for _, kind := range []string{"log", ">= 0"} {
		f := prepare(t, "input K [1]; unknown H, OH, A, HA [1] "+kind+" guess 1; law water: H * OH = 1e-14; "+
			"law acid: H * A = K * HA; law matter: A + HA = 0.1; law charge: H = A + OH", nil)
		for _, k := range (values{1e-16, 1e-10, 1e-5, 1, 1e5}) {
			low, high := 1e-8, 1.0
			for range 100 {
				if h := math.Sqrt(low * high); h > 0.1*k/(k+h)+1e-14/h {
					high = h
				} else {
					low = h
				}
			}
			got := make(values, 4)
			if result := f.Solve(f.row(values{k}, got), got); result.Outcome != Solved || math.Abs(got[0]/low-1) > 1e-9 {
				t.Errorf("%s, K = %v: got %v with %+v, want H = %v", kind, k, got, result, low)
			}
		}
	}
}

func TestExplain(t *testing.T) {
	const law = "input e[1..2] [1]; output y[1..3] [1] >= 0 +- 0.01; output T [1] +- 1; law heat: T * y[1] = 100; " +
		"law element[k in 1..2]: y[k] + y[3] / 2 = e[k]; law mass: y[1] + y[2] + y[3] = 1"
	predicted, got := values{0.2, 0.5, 0.31, 500}, make(values, 4)
	f := prepare(t, law, nil)
	row := f.row(values{0.35, 0.65 + 2e-8}, predicted)
	conflict, ok := f.Explain(row)
	if f.Solve(row, got).Outcome != Infeasible || !ok || !slices.Equal(conflict.Laws, []int{1, 2, 3}) || conflict.Loosen != 3 || conflict.Within != 1e-6 {
		t.Errorf("got %+v, %v", conflict, ok)
	}
	if loose := prepare(t, law+" within 1e-6", nil); loose.Solve(row, got).Outcome != Solved {
		t.Error("the advice does not mend the row")
	}
	for _, inputs := range []values{{0.35, 0.65}, {1.5, -0.5}} {
		if conflict, ok := f.Explain(f.row(inputs, predicted)); ok {
			t.Errorf("inputs %v agree, but got %+v", inputs, conflict)
		}
	}
}

func TestDerivativeAgreesWithDifferences(t *testing.T) {
	const law = "output a [1] +- 0.5; output b [1] log +- 20%; output c [1] >= 0 +- 1; output d [1] +- 30%; unknown u [1] guess 1; " +
		"law l: a * b + c + d = u^3; law m: a^2 + u = 2 + abs(d) / 9; law n: a + b + d <= 4; law again: 2 * a^2 + 2 * u = 4 + abs(d) / 4.5"
	for _, correlation := range []values{nil, {1, 0.5, 0, 0.2, 0.5, 1, 0.3, 0, 0, 0.3, 1, 0, 0.2, 0, 0, 1}} {
		f := prepare(t, law, correlation)
		for _, predicted := range []values{{1, 1, 0.5, 0.5, 0}, {1, 2, -2, 1, 0}, {0.5, 4, 1, 2, 0}} {
			row, point, derivatives := f.row(nil, predicted), make(values, 5), [2]values{make(values, 20), make(values, 20)}
			f.Solve(row, point)
			if err := f.Derivative(row, point, derivatives[0], derivatives[1]); err != nil {
				t.Fatal(err)
			}
			for which, by := range []values{row.Predicted, row.Sigma} {
				for k, was := range by[:4] {
					const h = 1e-3
					up, down := make(values, 5), make(values, 5)
					by[k] = was + h
					f.Solve(row, up)
					by[k] = was - h
					f.Solve(row, down)
					by[k] = was
					for i := range up {
						if got, want := derivatives[which][4*i+k], (up[i]-down[i])/(2*h); !(math.Abs(got-want) < 1e-4*(1+math.Abs(want))) {
							t.Errorf("at %v: derivative %d of %d by %d is %v, want %v", predicted, which, i, k, got, want)
						}
					}
				}
			}
		}
	}
}

func TestNoDerivativeAtACentre(t *testing.T) {
	f := prepare(t, plane+"law l: x^2 + y^2 = 1", nil)
	if got := make(values, 4); f.Derivative(f.row(nil, values{0, 0}), values{0.6, 0.8}, got, make(values, 4)) == nil {
		t.Errorf("got %v", got)
	}
}
