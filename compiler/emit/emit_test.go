package emit_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/compiler/emit"
	"github.com/pclc/pclc/runtime/metric"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/project"
)

// Each system's rows have values near 1. settles is the least share of those with an answer that emitted code must find.
var systems = []struct {
	name, law string
	metric    *metric.Metric
	settles   float64
}{
	{name: "bounds", settles: 1, law: `system gas
param k = 1 [1]
param unused = 2 [1]
input P, I [1]
output n[1..3] [1] >= 0.7 +- 0.1
output T [1] log +- 5%
output v [1] <= 1.2 +- 0.2
law pressure: 3 * P = k * sum(i in 1..3: n[i]) * T
law current: I = n[1] * v
law order[i in 1..2]: n[i] <= n[i+1] + 0.2`},
	{name: "functions", settles: 0.9, law: `system functions
input a [1]
output x, y, z [1] +- 0.1
law f: 9 * x + sin(x) - cos(y) / tan(a / 2) + exp(-z) - (log(y) - sqrt(z)) + x^a + atan2(y, -a) = 12
law g: asin(x / 3) * acos(y / 3) - atan(z) + sinh(y) / (cosh(z) * tanh(x)) + 9 * y = 10
law h: 4 * z = abs(a - 1) + min(a, 1) - max(-20, -x) + if(a <= 1, y, 2 * a) + 1`},
	{name: "unknowns", settles: 0.9, law: `system tank
input q [1]
output h, w [1] +- 0.1
unknown u [1] guess 1
law drain: u^3 + u = 2 * h
law level: h * u = w
law width: w = q^2`},
	{name: "correlated", settles: 1, metric: &metric.Metric{Sigma: []float64{0.1, 0.2}, Correlation: []float64{1, 0.5, 0.5, 1}}, law: `system plain
output x, y [1]
law line: x + 2 * y = 3`},
	{name: "hard", settles: 0.5, law: `system hard
input r [1]
output x [1] +- 0.1
output y [1] +- 0.3
law ring: (x - 1)^2 + (y - 1)^2 = r - 0.9`},
	{name: "names", settles: 1, law: `system θ
param func = 1 [1]
param double = 1 [1]
input int, math, 温度 [1]
output θ, u03B8, NAN, s, t1, y0 [1] +- 0.1
law return: θ + u03B8 + NAN = int + math + 温度 # */ ??/ \
law ρ: s * t1 = func * double * y0`},
}

var builders = map[string]builder{
	"go": buildGo, "c": buildC("-O1"), "c native": buildC("-O2", "-march=native", "-ffp-contract=fast"), "c scalar": buildC("-DPCLC_LANES=1"),
}

func TestEmittedCodeAgreesWithTheRuntime(t *testing.T) {
	for _, system := range systems {
		prog := must(compiler.Compile(system.name+".law", []byte(system.law)))
		for name, build := range builders {
			t.Run(system.name+"/"+name, func(t *testing.T) {
				t.Parallel()
				f, r := folder{t, t.TempDir()}, rand.New(rand.NewPCG(1, 2))
				build(f, prog, emit.Options{Metric: system.metric})
				for variant := range 4 {
					j, o := randomJob(r, prog, variant, system.metric)
					answers := f.ask(prog, j)
					checkDerivatives(t, prog, j, answers)
					if share := checkProjection(t, prog, j, o, answers); share < system.settles {
						t.Errorf("variant %d: only %.0f%% of the rows are settled", variant, 100*share)
					}
				}
			})
		}
	}
}

// randomJob returns rows, and the same choices for emitted code and for the runtime.
// Variant 0 has the defaults, 1 other params and sigmas, and the others fewer laws.
func randomJob(r *rand.Rand, prog *program.Program, variant int, built *metric.Metric) (job, project.Options) {
	const rows = 43
	near := func(size float64, n int) (values []float64) {
		for range n {
			values = append(values, size*(0.75+0.5*r.Float64()))
		}
		return values
	}
	j := job{
		params: must(prog.ParamValues(nil)), sigmas: make([]float64, prog.Predicted()),
		inputs: near(1, rows*len(prog.Inputs)), predicted: near(1, rows*len(prog.Outputs)),
	}
	j.predicted[5*len(prog.Outputs)] = math.NaN()
	o := project.Options{Metric: built, Params: map[string]float64{}}
	if variant == 1 {
		j.params, j.sigmas, o.Metric = near(1, len(prog.Params)), near(0.1, prog.Predicted()), new(metric.Metric)
		if built != nil {
			*o.Metric = *built
		}
		o.Metric.Sigma = j.sigmas
		for i, v := range prog.Outputs[:prog.Predicted()] {
			o.Metric.Log = append(o.Metric.Log, v.Log)
			j.sigmas[i] *= float64(min(i, 1)) // the first keeps its built-in sigma
		}
		if built != nil {
			o.Metric.Sigma = append([]float64{built.Sigma[0]}, j.sigmas[1:]...)
		}
	}
	for i, param := range prog.Params {
		o.Params[param.Name] = j.params[i]
	}
	for k, name := range prog.LawNames() {
		if j.keep = append(j.keep, 1); k < variant-1 {
			j.keep[k], o.Without = 0, append(o.Without, name)
		}
	}
	return j, o
}

func agree(tolerance float64) func(a, b float64) bool {
	return func(a, b float64) bool {
		return math.Abs(a-b) <= tolerance*(1+math.Abs(b)) || math.IsNaN(a) && math.IsNaN(b)
	}
}

func checkDerivatives(t *testing.T, prog *program.Program, j job, answers []answer) {
	t.Helper()
	var values, triples []program.Ref
	withPlaces := *prog
	withPlaces.Graph = prog.Graph.Clone()
	for e, law := range prog.Laws {
		values = append(values, law.Residual.Value)
		for _, d := range law.Residual.Gradient {
			triples = append(triples, withPlaces.Graph.Const(float64(e)), withPlaces.Graph.Const(float64(d.Output)), d.Value)
		}
	}
	evaluator := withPlaces.NewEvaluator(j.params, append(values, triples...)...)
	for row, a := range answers {
		want := evaluator.Eval(j.inputs[row*len(prog.Inputs):], j.predicted[row*len(prog.Outputs):])
		if got := slices.Concat(a.residuals, a.jacobian); !slices.EqualFunc(got, want, agree(1e-13)) {
			t.Fatalf("row %d: the residuals and the Jacobian are %v, want %v", row, got, want)
		}
	}
}

// checkProjection wants each row right or failed, and returns the share that is right of those that have an answer.
func checkProjection(t *testing.T, prog *program.Program, j job, o project.Options, answers []answer) float64 {
	t.Helper()
	const ok, unusable = 0, 1
	points, status, distances := slices.Clone(j.predicted), make([]project.Status, len(answers)), make([]float64, len(answers))
	if err := must(project.New(prog, o)).ProjectDistance(j.inputs, points, status, distances); err != nil {
		t.Fatal(err)
	}
	solved, solvable := 0.0, 0.0
	for row, a := range answers {
		want := append([]float64{distances[row]}, points[row*len(prog.Outputs):][:len(prog.Outputs)]...)
		if status[row] == 0 {
			solvable++
		}
		if a.status == ok {
			solved++
		} else {
			want = slices.Repeat([]float64{math.NaN()}, len(want))
		}
		got := append([]float64{a.distance}, a.outputs...)
		if !slices.EqualFunc(got, want, agree(1e-6)) || (a.status == unusable) != (status[row].Cause() == project.Missing) {
			t.Fatalf("without %v, row %d: status %d with %v, but the runtime has %v with %v", o.Without, row, a.status, got, status[row].Cause(), want)
		}
	}
	return solved / solvable
}

func TestAMinimumThatMayNotBeTheNearestMustBeAskedFor(t *testing.T) {
	prog := must(compiler.Compile("v.law", []byte("system v\noutput x, y [1] +- 1\nlaw vee: y = abs(x)")))
	for _, name := range []string{"go", "c"} {
		f := folder{t, t.TempDir()}
		builders[name](f, prog, emit.Options{})
		for accept, want := range []float64{math.NaN(), 0.55} {
			got := f.ask(prog, job{keep: []float64{1}, sigmas: []float64{0, 0}, predicted: []float64{0.1, 1}, acceptLocal: accept})[0]
			if (got.status == 0) != (accept == 1) || !slices.EqualFunc(got.outputs, []float64{want, want}, agree(1e-9)) {
				t.Errorf("%s with acceptLocal %d gives %v", name, accept, got)
			}
		}
	}
}

// A .lawc file can hold any text at all.
func TestTextStaysText(t *testing.T) {
	prog := must(compiler.Compile("a.law", []byte("system a\ninput k [1]\noutput x [1] +- 1\nlaw l: x = k")))
	const text = "*/ \"\n#error oops\r\x00\u202e\ufeff\xff ??/ \\"
	prog.Name, prog.Inputs[0].Name, prog.Outputs[0].Unit = "1"+text, "", text
	prog.Laws[0].Name, prog.Laws[0].Label, prog.Laws[0].Text = text, text, text
	for _, name := range []string{"go", "c"} {
		f := folder{t, t.TempDir()}
		builders[name](f, prog, emit.Options{})
		if got := f.ask(prog, job{keep: []float64{1}, sigmas: []float64{0}, inputs: []float64{2}, predicted: []float64{3}}); got[0].outputs[0] != 2 {
			t.Errorf("%s gives %v", name, got)
		}
	}
}

func TestGoPackages(t *testing.T) {
	for _, c := range []struct{ system, pkg, want string }{
		{"Tank", "", "package tank\n...func Project("},
		{"tank", "tank", "package tank\n...func Project("},
		{"tank", "main", "package main\n...func TankProject("},
		{"func", "", "package lawsfunc\n...func Project("},
		{"水", "flow", "package flow\n...func X水Project("},
	} {
		prog := must(compiler.Compile("a.law", []byte("system "+c.system+"\noutput x [1] +- 1\nlaw l: x = 1")))
		source := string(must(emit.Go(prog, emit.Options{Package: c.pkg})))
		for want := range strings.SplitSeq(c.want, "...") {
			if !strings.Contains(source, want) {
				t.Errorf("system %s in package %q lacks %q", c.system, c.pkg, want)
			}
		}
	}
}

func TestAHugeSystemIsRefused(t *testing.T) {
	const n = 3000
	law := fmt.Sprintf("system rod\noutput T[1..%d] [1] >= 0 +- 1\nlaw heat[i in 2..%d]: T[i-1] + T[i+1] = 2 * T[i]^2", n, n-1)
	if _, _, err := emit.C(must(compiler.Compile("rod.law", []byte(law))), emit.Options{}); err == nil || !strings.Contains(err.Error(), "too large") {
		t.Errorf("got %v", err)
	}
}
