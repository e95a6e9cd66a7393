package project_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/kernel"
	"github.com/pclc/pclc/runtime/metric"
	"github.com/pclc/pclc/runtime/project"
)

func bind(t testing.TB, law string, o project.Options) *project.Projector {
	t.Helper()
	if !strings.HasPrefix(law, "system") {
		law = "system test\n" + strings.ReplaceAll(law, "; ", "\n")
	}
	prog, err := compiler.Compile("test.law", []byte(law))
	if err != nil {
		t.Fatal(err)
	}
	p, err := project.New(prog, o)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

type row = []float64

// The answers were worked out on paper. fast says that the row must not need the safeguarded solver.
var solved = []struct {
	name, law               string
	metric                  *metric.Metric
	inputs, predicted, want row
	distance                float64
	fast                    bool
}{
	{"weights", "output a [1] +- 1; output b [1] +- 2; law l: a + b = 5", nil, nil, row{0, 0}, row{1, 4}, math.Sqrt(5), true},
	{"percent", "output a, b [1] +- 10%; law l: a + b = 35", nil, nil, row{10, 20}, row{11, 24}, math.Sqrt(5), true},
	{"a zero stays zero under a percent", "output a, b [1] +- 10%; law l: a + b = 11", nil, nil, row{0, 10}, row{0, 11}, 1, true},
	{"bound", "output a, b, c [1] >= 0 +- 1; law l: a + b + c = 1", nil, nil, row{-1, 1, 1}, row{0, 0.5, 0.5}, math.Sqrt(1.5), true},
	{"bound let go", "output a, b [1] >= 0 +- 1; law l: a + b = 1", nil, nil, row{-0.3, -0.1}, row{0.4, 0.6}, 0.7 * math.Sqrt2, true},
	{"all on bounds", "output a, b [1] >= 0 <= 1 +- 1; law l: a + b = 1", nil, nil, row{-1, 3}, row{0, 1}, math.Sqrt(5), true},
	{"bound from an input", "input q [1]; output a, b [1] >= -q +- 1; law l: a + b = 0", nil, row{1}, row{-3, 3}, row{-1, 1}, math.Sqrt(8), true},
	{"bound outside the laws", "output a [1] +- 1; output b [1] <= 2 +- 2; law l: a = 1", nil, nil, row{1, 4}, row{1, 2}, 1, true},
	{"near a circle", "output x, y [1] +- 1; law l: x^2 + y^2 = 25", nil, nil, row{3.3, 4.4}, row{3, 4}, 0.5, true},
	{"far from a circle", "output x, y [1] +- 1; law l: x^2 + y^2 = 25", nil, nil, row{30, 40}, row{3, 4}, 45, true},
	{"inequality", "output x, y [1] +- 1; law l: x^2 + y^2 <= 25; law m: x >= -9", nil, nil, row{3.3, 4.4}, row{3, 4}, 0.5, true},
	{"band", "output a, b [1] +- 1; law l: a + b = 4 within 1", nil, nil, row{0, 1}, row{1, 2}, math.Sqrt2, true},
	{"band that repeats a law", "output a, b [1] +- 1; law l: a + b = 4.001 within 0.01; law m: a + b = 4", nil, nil, row{0, 0}, row{2, 2}, math.Sqrt(8), true},
	{"repeated law", "output a, b [1] +- 1; law l: a + b = 4; law m: 3 * a + 3 * b = 12", nil, nil, row{0, 0}, row{2, 2}, math.Sqrt(8), true},
	{"logarithms", "output a, b [1] log +- 10%; law l: a * b = 32", nil, nil, row{2, 4}, row{4, 8}, 10 * math.Ln2 * math.Sqrt2, true},
	{"floor", "output a, b [1] log 1 +- 10%; law l: a * b = 1.21", nil, nil, row{-5, 1}, row{1.1, 1.1}, 10 * math.Log(1.1) * math.Sqrt2, true},
	{"bound on a logarithm", "output a [1] log <= 3 +- 10%; output b [1] log +- 10%; law l: a * b = 9.3", nil, nil, row{3, 3}, row{3, 3.1}, 10 * math.Log(3.1/3), true},
	{"unknown", "output a, b [1] +- 1; unknown x [1] guess 1; law l: a = x^3; law m: b = x^3", nil, nil, row{7, 9, 0}, row{8, 8, 2}, math.Sqrt2, true},
	{"equations alone", "input c [1]; unknown x, y [1] log guess 1; law l: log(x * y) = log(c); law m: x = 4 * y", nil, row{1e-4}, row{0, 0}, row{2e-2, 5e-3}, 0, true},
	{"correlation", "output a, b [1]; law l: a = 2", &metric.Metric{Sigma: row{1, 3}, Correlation: row{1, 0.5, 0.5, 1}}, nil, row{0, 0}, row{2, 3}, 2, true},
	{"correlation and a bound", "output a [1]; output b [1] <= 0; law l: a = 2", &metric.Metric{Sigma: row{1, 3}, Correlation: row{1, 0.5, 0.5, 1}}, nil, row{0, 0}, row{2, 0}, 4 / math.Sqrt(3), true},
	{"smooth side of a corner", "output x, y [1] +- 1; law l: y = abs(x)", nil, nil, row{-5, 6}, row{-5.5, 5.5}, math.Sqrt(0.5), true},
	{"flow near a change of direction", "output q, h [1] +- 1; law l: h = q * abs(q)", nil, nil, row{0.3, 0.45}, row{0.5, 0.25}, 0.2 * math.Sqrt2, true},
	{"outside a root's domain", "output a, b [1] +- 1; law l: b = sqrt(a)", nil, nil, row{-1, 5}, row{1, 1}, math.Sqrt(20), false},
	{"nearer off a bound", "output a, b [1] >= 0 +- 1; law l: a * b = 0; law m: a + b = 1", nil, nil, row{0.6, 3}, row{0, 1}, math.Sqrt(4.36), false},
	{"near the tip of a cone", "output x, y [1] +- 0.5; output z [1] >= 0 +- 1; law l: x^2 + y^2 <= z^2 / 4", nil, nil,
		row{0.06, 0.08, -0.02}, row{0.027, 0.036, 0.09}, 0.11 * math.Sqrt2, false},
	{"past a plateau", "output x [1] +- 1; output y [1] +- 0.01; law l: y = tanh(x)", nil, nil, row{-8, math.Tanh(1) + 9e-4*math.Pow(math.Cosh(1), 2)},
		row{1, math.Tanh(1)}, math.Hypot(9, 0.09*math.Pow(math.Cosh(1), 2)), false},
	{"corner", "output x, y [1] +- 1; law l: y = abs(x)", nil, nil, row{0.5, -2}, row{0, 0}, math.Sqrt(4.25), false},
	{"nearer past a corner", "output x, y [1] +- 1; law l: y = max(x, 0)", nil, nil, row{-1, 5}, row{2, 2}, math.Sqrt(18), false},
	{"saddle", "output x [1] +- 1; output y [1] >= 0 +- 1; law l: y^2 = x", nil, nil, row{1.5, 0}, row{1, 1}, math.Sqrt(1.25), false},
}

func TestKnownAnswers(t *testing.T) {
	for _, c := range solved {
		for _, backend := range []kernel.Backend{kernel.Auto, kernel.Portable} {
			t.Run(fmt.Sprint(c.name, "/", backend), func(t *testing.T) {
				p := bind(t, c.law, project.Options{Metric: c.metric, Backend: backend})
				got, status, distance := slices.Clone(c.predicted), []project.Status{-1}, row{-1}
				if err := p.ProjectDistance(c.inputs, got, status, distance); err != nil || status[0] != 0 {
					t.Fatal(err, p.Describe(status[0]))
				}
				near := func(a, b float64) bool { return math.Abs(a-b) <= 1e-7 }
				if !slices.EqualFunc(got, c.want, near) || !near(distance[0], c.distance) {
					t.Errorf("got %v at %v, want %v at %v", got, distance[0], c.want, c.distance)
				}
				if c.fast && p.Stats().Careful > 0 {
					t.Error("left the fast path")
				}
				again := slices.Clone(got)
				if err := p.Project(c.inputs, again, status); err != nil || c.fast && !slices.Equal(again, got) {
					t.Errorf("projecting %v again gave %v, %v", got, again, err)
				}
			})
		}
	}
}

func TestFailuresNameTheirCause(t *testing.T) {
	p := bind(t, "input total, top, spread, idle [1]; output a [1] >= 0 <= top +- spread; output b [1] log +- 5%; output c [1] +- 1; law mass: a + b = total", project.Options{})
	nan := math.NaN()
	for want, values := range map[string]row{
		"ok":                      {1, 1, 1, nan, 0.5, 0.6, 0},
		"missing: total":          {nan, 1, 1, 0, 0.5, 0.6, 0},
		"missing: top":            {1, math.Inf(1), 1, 0, 0.5, 0.6, 0},
		"missing: a":              {1, 1, 1, 0, math.Inf(-1), 0.6, 0},
		"missing: b":              {1, 1, 1, 0, 0.5, 0, 0},
		"missing: c":              {1, 1, 1, 0, 0.5, 0.6, nan},
		"missing: sigma of a":     {1, 1, -1, 0, 0.5, 0.6, 0},
		"infeasible: bounds of a": {1, -1, 1, 0, 0.5, 0.6, 0},
		"infeasible: mass":        {-1, 1, 1, 0, 0.5, 0.6, 0},
	} {
		status := []project.Status{0}
		if err := p.Project(values[:4], values[4:], status); err != nil {
			t.Fatal(err)
		}
		if got := p.Describe(status[0]); got != want || math.IsNaN(values[4]) != (want != "ok") {
			t.Errorf("got %q and %v, want %q", got, values[4:], want)
		}
	}
}

func TestBadOptions(t *testing.T) {
	prog, err := compiler.Compile("test.law", []byte("system test\nparam k = 1 [1]\noutput a, b [1]\nlaw l: a + b = k\n"))
	if err != nil {
		t.Fatal(err)
	}
	for want, o := range map[string]project.Options{
		"a has no sigma":        {},
		`no law or set named "`: {Laws: []string{"m"}},
		`no param named "j"`:    {Params: map[string]float64{"j": 1}},
		"Sigma has 1 entries":   {Metric: &metric.Metric{Sigma: row{1}}},
		"Sigma for b is -1":     {Metric: &metric.Metric{Sigma: row{1, -1}}},
		"positive definite":     {Metric: &metric.Metric{Sigma: row{1, 1}, Correlation: row{1, 2, 2, 1}}},
		"threads":               {Threads: -1},
	} {
		if _, err := project.New(prog, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestConcurrentCallsAgree(t *testing.T) {
	law, inputs, predicted := gas(">= 0", 3000)
	p := bind(t, law, project.Options{Threads: 3})
	results := make([]row, 4)
	var calls sync.WaitGroup
	for k := range results {
		calls.Go(func() {
			results[k] = slices.Clone(predicted)
			if err := p.Project(inputs, results[k], make([]project.Status, 3000)); err != nil {
				t.Error(err)
			}
		})
	}
	calls.Wait()
	for _, r := range results[1:] {
		if !slices.Equal(r, results[0]) {
			t.Error("calls on the same rows differ")
		}
	}
	if s := p.Stats(); s.Cheap+s.Newton != 12000 {
		t.Errorf("rows left the fast path: %+v", s)
	}
}

// The lawful points are built first, and the predictions moved off them along a normal.
func TestLongChain(t *testing.T) {
	const n = 2000
	p := bind(t, fmt.Sprintf("input total [1]; output x[1..%d] [1] +- 1; law pair[i in 1..%d]: x[2*i] = x[2*i-1]^2; law all: sum(i in 1..%d: x[i]) = total", n, n/2, n), project.Options{})
	for _, strength := range []float64{0.02, 2} {
		var want, got row
		total := 0.0
		for i := range n / 2 {
			x, multiplier := 1+math.Sin(float64(i))/2, -strength*(1+math.Cos(float64(i)))/2
			want, total = append(want, x, x*x), total+x+x*x
			got = append(got, x-2*x*multiplier+0.01, x*x+multiplier+0.01)
		}
		status := []project.Status{0}
		if err := p.Project(row{total}, got, status); err != nil || status[0] != 0 {
			t.Fatal(err, p.Describe(status[0]))
		}
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-7 }) {
			t.Errorf("strength %v: got %v, want %v", strength, got[:4], want[:4])
		}
	}
}

// As in TestLongChain, but with laws so dense that one factorisation serves for every step.
func TestDenseSystem(t *testing.T) {
	const n, laws = 40, 14
	want, got, inputs := make(row, n), make(row, n), make(row, laws)
	law := fmt.Sprintf("input c[1..%d] [1]; output x[1..%d] [1] +- 1", laws, n)
	random := rand.New(rand.NewPCG(3, 4))
	for i := range want {
		want[i] = random.Float64()
		got[i] = want[i]
	}
	for j := range laws {
		law += fmt.Sprintf("; law l%d: c[%d] = 0", j, j+1)
		multiplier := 0.01 * random.NormFloat64()
		for i, x := range want {
			a, b := random.NormFloat64(), 0.2*random.Float64()
			law += fmt.Sprintf(" + %v * x[%d] + %v * x[%[2]d]^2", a, i+1, b)
			inputs[j], got[i] = inputs[j]+a*x+b*x*x, got[i]+multiplier*(a+2*b*x)
		}
	}
	p := bind(t, law, project.Options{})
	if err := p.Project(inputs, got, []project.Status{0}); err != nil || p.Stats().Cheap != 1 {
		t.Fatal(err, p.Stats())
	}
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-7 }) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestDerivativeFollowsRelativeSigmas(t *testing.T) {
	p := bind(t, "output a, b [1] +- 10% + 0.1; output c [1] log 2 +- 20%; law l: a * b + c = 9", project.Options{})
	at := func(predicted row) row {
		projected := slices.Clone(predicted)
		if err := p.Project(nil, projected, []project.Status{0}); err != nil {
			t.Fatal(err)
		}
		return projected
	}
	predicted, jacobian := row{2, 3, 1}, make(row, 9)
	if err := p.Derivative(nil, predicted, at(predicted), jacobian); err != nil {
		t.Fatal(err)
	}
	for k := range predicted {
		up, down := slices.Clone(predicted), slices.Clone(predicted)
		up[k], down[k] = up[k]+1e-3, down[k]-1e-3
		for i := range predicted {
			if want := (at(up)[i] - at(down)[i]) / 2e-3; !(math.Abs(jacobian[3*i+k]-want) < 2e-5) {
				t.Errorf("d%d/d%d = %v, want %v", i, k, jacobian[3*i+k], want)
			}
		}
	}
}
