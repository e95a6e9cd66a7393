package careful

import (
	"fmt"
	"math"
	"math/rand/v2"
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
	{"edge of a mirrored domain", plane + "law l: y = sqrt(-x)", values{3, -4}, values{0, 0}, 5},
	{"edge where a product underflows", plane + "law l: y = sqrt(0.25 * x)", values{-3, -4}, values{0, 0}, 5},
	{"edge of a curved domain", plane + "law l: y = sqrt(1 - x^2)", values{4, -4}, values{1, 0}, 5},
	{"logarithm of a negative", plane + "law l: y = log(x)", values{-1, 2}, values{1, 0}, math.Sqrt(8)},
	{"edge of two outputs", space + "law l: z = sqrt(x - y)", values{1, 3, -1}, values{2, 2, 0}, math.Sqrt(3)},
	{"edge of a power", space + "law l: z = (x - y)^0.54", values{1, 3, -1}, values{2, 2, 0}, math.Sqrt(3)},
	{"edge with a slope", space + "law l: z = (x - y)^1.3", values{1, 3, -1}, values{2, 2, 0}, math.Sqrt(3)},
	{"rim of a dome", space + "law l: z = sqrt(25 - x^2 - y^2)", values{6, 8, -12}, values{3, 4, 0}, 13},
	{"edge of an inverse sine", space + "law l: z = asin(x - y)", values{3, 0, math.Pi/2 + 1}, values{2, 1, math.Pi / 2}, math.Sqrt(3)},
	{"edge of an inverse cosine", space + "law l: z = acos(x - y)", values{3, 0, -1}, values{2, 1, 0}, math.Sqrt(3)},
	{"edge within an edge", space + "law l: z = sqrt(1 - sqrt(x - y))", values{3, 0, -1}, values{2, 1, 0}, math.Sqrt(3)},
	{"root of a ramp", space + "law l: z = sqrt(max(x - y, 0))", values{1, 3, -1}, values{1, 3, 0}, 1},
	{"root of a flat branch", space + "law l: z = sqrt(max(x, 0)^1.5)", values{-1, 1, 0}, values{-1, 1, 0}, 0},
	{"a flat branch under a root, and a line", plane + "law l: y = min(sqrt(max(x, 0)), x)", values{0.5, -1}, values{-0.25, -0.25}, 0.75 * math.Sqrt2},
	{"edge and corner together", space + "law l: z = sqrt(min(x, y))", values{-3, -4, 0}, values{0, 0, 0}, 5},
	{"edge of a corner pressed the other way", space + "law l: z = sqrt(max(x, y))", values{-3, -4, -12}, values{0, -4, 0}, math.Sqrt(153)},
	{"edge beyond a corner", space + "law l: z <= sqrt(1 - abs(x) - abs(y))", values{0.02, -4, -3}, values{0, -1, -3}, math.Hypot(0.02, 3)},
	{"a root that is no cone", space + "law l: z = sqrt(x^2 + -0.25 * y^2)", values{1, 7, -1}, values{3, 6, 0}, math.Sqrt(6)},
	{"the larger of a root outside its domain", space + "law l: z <= max(sqrt(x), y)", values{-1, 1, 0}, values{0, 1, 0}, 1},
	{"the smaller of a root outside its domain", space + "law l: z >= min(sqrt(x) + y, -y)", values{-1, -1, 3}, values{0, -1, 3}, 1},
	{"a corner on the edge of a domain", space + "law l: z <= sqrt(x) + abs(y)", values{-1.4, -0.2, -0.9}, values{0, -0.2, -0.9}, 1.4},
	{"edge in a branch", space + "law l: z = if(x > y, sqrt(x - y), -sqrt(y - x))", values{1, 1, 0}, values{1, 1, 0}, 0},
	{"just off the tip of a cone", "output x, y [1] +- 1; output z [1] >= 0 +- 1; law l: x^2 + y^2 <= z^2", values{3, 4, -4.8}, values{0.06, 0.08, 0.1}, 4.9 * math.Sqrt2},
	{"just off a tip that a law makes", space + "law l: x^2 + y^2 <= z^2; law m: z >= 0", values{3, 4, -4.8}, values{0.06, 0.08, 0.1}, 4.9 * math.Sqrt2},
	{"just off the tip of a root", space + "law l: sqrt(x^2 + y^2) <= z", values{3, 4, -4.8}, values{0.06, 0.08, 0.1}, 4.9 * math.Sqrt2},
	{"a tip that barely holds", space + "law l: sqrt(x^2 + y^2) <= 0.6 * z", values{-0.3296745294, 2.1629559904, -1.313029735}, values{0, 0, 0},
		math.Hypot(math.Hypot(0.3296745294, 2.1629559904), 1.313029735)},
	{"a cone whose tip is a line", space + "law l: sqrt((x - y)^2 + z^2) <= 0", values{1, 3, 1}, values{2, 2, 0}, math.Sqrt(3)},
	{"entropy with a part that is nil", "output x, y, z [1] >= 0 +- 0.01; law l: x + y + z = 1; law m: x * log(x) + y * log(y) + z * log(z) <= -0.5",
		values{0.5, 0.5, -0.05}, values{0.5, 0.5, 0}, 5},
	{"a pendulum all but at rest", plane + "law l: y^2 / 2 + (1 - cos(x)) = 12.5e-16", values{0.3, 0.4}, values{3e-8, 4e-8}, 0.5 - 5e-8},
	{"a ring of corners", "output x[0..11] [1] +- 1; law l: sum(i in 1..11: abs(x[i] - x[i-1])) + abs(x[0] - x[11]) <= 0",
		values{1, -1, 1, -1, 1, -1, 1, -1, 1, -1, 1, -1}, make(values, 12), math.Sqrt(12)},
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

// The way down from the corner x = y ends at x = z = 0, where a descent may not settle.
func TestUnfinishedDescentLeavesCornerInDoubt(t *testing.T) {
	f := prepare(t, space+"law l: z = max(max(min(x, y), 0), max(x - y, x)^1.5)", nil)
	predicted, got := values{0.07631643495528519, 0.3673940902607197, -0.08925805331114196}, make(values, 3)
	if result := f.Solve(f.row(nil, predicted), got); result.Outcome != Solved || floats.Distance(got, values{0, predicted[1], 0}, 2) > 1e-7 {
		t.Errorf("got %v with %+v", got, result)
	}
}

// Each law is z = height(x, y), so the referee needs only its formula. A row may fail, but not be wrong.
func TestRootsOnCornersGiveNoFalseAnswer(t *testing.T) {
	for _, c := range []struct {
		law       string
		height    func(x, y float64) float64
		predicted values
	}{
		{"min(max(sqrt(x^2 + y^2), x - y, 0), sqrt(x)^1.5)", func(x, y float64) float64 { return min(max(math.Hypot(x, y), x-y), math.Pow(x, 0.75)) }, values{0.3, 0.1, -1.5}},
		{"(max(x - y, 0) - max(-2 * x, x * y))^1.5", func(x, y float64) float64 { return math.Pow(max(x-y, 0)-max(-2*x, x*y), 1.5) }, values{1.8, 2.7, 1}},
		{"sqrt(-2 * x * y) + min(y + 0.5, x)^1.5", func(x, y float64) float64 { return math.Sqrt(-2*x*y) + math.Pow(min(y+0.5, x), 1.5) }, values{-1, 4, 3}},
		{
			"max((-2 * x)^1.5, x * y, 0) + sqrt((x - y)^2 + x^2 + y^2) + sqrt(x * y)",
			func(x, y float64) float64 {
				return max(math.Pow(-2*x, 1.5), x*y) + math.Sqrt((x-y)*(x-y)+x*x+y*y) + math.Sqrt(x*y)
			},
			values{-0.1215907084179356, 0.08336485202404804, -0.0529599776680726},
		},
	} {
		f, got := prepare(t, space+"law l: z = "+c.law, nil), make(values, 3)
		result := f.Solve(f.row(nil, c.predicted), got)
		if result.Outcome != Solved {
			continue
		}
		if miss := got[2] - c.height(got[0], got[1]); math.Abs(miss) > 1e-6 {
			t.Errorf("%s: %v breaks the law by %g", c.law, got, miss)
		}
		for k := range 72 {
			sin, cos := math.Sincos(float64(k) * math.Pi / 36)
			x, y := got[0]+1e-3*cos, got[1]+1e-3*sin
			if nearer := (values{x, y, c.height(x, y)}); floats.Distance(nearer, c.predicted, 2) < result.Distance-1e-6 {
				t.Errorf("%s: %v is nearer than %v", c.law, nearer, got)
				break
			}
		}
	}
}

// Twelve dependent switches meet at the origin. The way down, if there is one, is through a narrow sector.
func TestManyTangledCorners(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	solved := 0
	for range 40 {
		var weights [12]float64
		law := space + "law l: z = 0"
		for k := range weights {
			weights[k] = random.Float64() - 0.3
			sin, cos := math.Sincos(float64(k) * math.Pi / 12)
			law += fmt.Sprintf(" + %v * abs(%v * x + %v * y)", weights[k], cos, sin)
		}
		f, from, got := prepare(t, law, nil), values{2 * random.NormFloat64(), 2 * random.NormFloat64(), -1}, make(values, 3)
		result := f.Solve(f.row(nil, from), got)
		if result.Outcome != Solved {
			continue
		}
		solved++
		for degrees := range 360 {
			sin, cos := math.Sincos(float64(degrees) * math.Pi / 180)
			near := values{got[0] + 1e-5*cos, got[1] + 1e-5*sin, 0}
			for k, w := range weights {
				sin, cos := math.Sincos(float64(k) * math.Pi / 12)
				near[2] += w * math.Abs(cos*near[0]+sin*near[1])
			}
			if floats.Distance(near, from, 2) < result.Distance-1e-10 {
				t.Fatalf("%s, from %v: %v is nearer than %v", law, from, near, got)
			}
		}
	}
	if solved < 20 {
		t.Errorf("only %d rows were solved", solved)
	}
}

// The answer shortens every pair by the same length, or to nothing.
func TestManyCones(t *testing.T) {
	const cones, cut = 30, 1.5
	random, predicted, want, total := rand.New(rand.NewPCG(1, 2)), make(values, 2*cones), make(values, 2*cones), 0.0
	for i := range cones {
		x, y := random.NormFloat64(), random.NormFloat64()
		kept := max(0, 1-cut/math.Hypot(x, y))
		predicted[i], predicted[cones+i], want[i], want[cones+i] = x, y, kept*x, kept*y
		total += kept * math.Hypot(x, y)
	}
	f, got := prepare(t, "input c [1]; output x[1..30], y[1..30] [1] +- 1; law l: sum(i in 1..30: sqrt(x[i]^2 + y[i]^2)) <= c", nil), make(values, 2*cones)
	if result := f.Solve(f.row(values{total}, predicted), got); result.Outcome != Solved || floats.Distance(got, want, math.Inf(1)) > 1e-7 {
		t.Errorf("got %v with %+v, want %v", got, result, want)
	}
}

// The distances are those of lawful points that IPOPT found. Each row once ended further off, at no minimum.
func TestNoFalseMinima(t *testing.T) {
	const entropy = "output p[1..6] [1] >= 0 +- 0.05; law l: sum(p) = 1; law m: -sum(i in 1..6: p[i] * log(p[i])) >= 0.3"
	const pipes = "output a, b, c [1] +- 0.1; output g, h [1] +- 0.3; law l: a = b + c; law m: 10 - g = 2 * a * abs(a)^0.852; " +
		"law n: g - h = 3 * b * abs(b)^0.852; law o: g - h = c * abs(c)^0.852"
	for _, c := range []struct {
		law       string
		predicted values
		distance  float64
	}{
		{entropy, values{0.07531362432865127, -0.09607315917711007, 0.19738446544752838, 0.005379350550975832, 0.1207442372656523, 1.0556313611710815}, 4.9684782},
		{pipes, values{0.014024563773515464, -0.6931434915251713, 0.24761629552682543, 8.126469750698845, 10.569193521282227}, 9.8272993},
	} {
		f := prepare(t, c.law, nil)
		if got := f.Solve(f.row(nil, c.predicted), make(values, f.n)); got.Outcome != Solved || got.Distance > c.distance {
			t.Errorf("%s: got %+v, want a distance of %v", c.law, got, c.distance)
		}
	}
}

// At the origin the angle's slope, and so its law's size, is boundless.
func TestSteepSlopeExcusesNoLaw(t *testing.T) {
	f, got := prepare(t, "output x, y, r, a [1] +- 0.1; law l: r = sqrt(x^2 + y^2); law m: a = atan2(y, x)", nil), make(values, 4)
	row := f.row(nil, values{-1.1094899118025112, -1.01620270621209, -0.804707167148356, 1.3649333087925388})
	if f.Solve(row, got).Outcome == Solved && math.Abs(got[3]-math.Atan2(got[1], got[0])) > 1e-3 {
		t.Errorf("got %v", got)
	}
}

func TestRowsThatSeemInfeasible(t *testing.T) {
	for law, predicted := range map[string]values{
		"output a, b, c, d [1] +- 1; law l: a + b + c + d = 1; law m: a + b + c + 1.0000001 * d = 1.00000002; law n: a * b = c": {-2.2, 8.49, 0.146, -0.758},
		"output a, b [1] >= 0 +- 1; output c, d [1] +- 1; law l: a * b * c * d = 30; law m: c * d <= 20":                        {4.3, -2.7, 10.8, -14.8},
	} {
		f := prepare(t, law, nil)
		if got := f.Solve(f.row(nil, predicted), make(values, 4)); got.Outcome != Solved {
			t.Errorf("%s: got %+v", law, got)
		}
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
