package model_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/metric"
	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/project"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func compile(src string) *program.Program { return must(compiler.Compile("test.law", []byte(src))) }

// No law uses knob, but the models do.
const splitter = `system splitter
input feed [kg]
input knob [1]
output top, bottom [kg]
unknown excess [kg]
law mass: top + bottom = feed
law difference: excess = top - bottom
`

// split predicts top = feed/2 + knob + a and bottom = feed/2 - knob + b.
func split(a, b float64) model.Model {
	return &model.Linear{Inputs: 2, Weights: []float64{0.5, 1, a, 0.5, -1, b}}
}

func surrogate(m model.Model) *model.Surrogate {
	return &model.Surrogate{
		Program: compile(splitter), Model: m,
		Metric: &metric.Metric{Sigma: []float64{1, 2}}, Ranges: []model.Range{{Min: 0, Max: 100}, {Min: -1, Max: 1}},
	}
}

// lawful shares the model's excess of mass between the outputs as their variances, 1 to 4.
func lawful(feed, knob, a, b float64) []float64 {
	top, bottom := feed/2+knob+a-(a+b)/5, feed/2-knob+b-4*(a+b)/5
	return []float64{top, bottom, top - bottom}
}

func near(t *testing.T, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if !floats.EqualApprox(got, want, tolerance) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func TestPredictProjectsAndNamesAMissingInput(t *testing.T) {
	p := must(surrogate(split(3, 2)).Bind(project.Options{}))
	r := model.Results{Outputs: make([]float64, 6), Status: make([]project.Status, 2), Raw: make([]float64, 4), Distance: make([]float64, 2)}
	if err := p.PredictInto([]float64{10, 1, 10, math.NaN()}, r); err != nil {
		t.Fatal(err)
	}
	near(t, "outputs", r.Outputs[:3], lawful(10, 1, 3, 2), 1e-9)
	near(t, "raw", r.Raw[:2], []float64{9, 6}, 0)
	near(t, "distance", r.Distance[:1], []float64{math.Sqrt(5)}, 1e-9)
	if got := p.Describe(r.Status[1]); r.Status[0] != 0 || got != "missing: knob" || !math.IsNaN(r.Outputs[3]) {
		t.Errorf("statuses %v (%s), outputs %v", r.Status, got, r.Outputs)
	}
	if err := p.Predict([]float64{10}, r.Outputs, r.Status); err == nil {
		t.Error("too few inputs were accepted")
	}
}

func TestStdIsThatOfTheProjectedMembers(t *testing.T) {
	var members model.Ensemble
	var columns [3][]float64
	for _, bias := range [][2]float64{{1, 0}, {-2, 3}, {0.5, 4}} {
		members = append(members, split(bias[0], bias[1]))
		for j, v := range lawful(10, 1, bias[0], bias[1]) {
			columns[j] = append(columns[j], v)
		}
	}
	s := surrogate(members)
	r := model.Results{Outputs: make([]float64, 3), Status: make([]project.Status, 1), Std: make([]float64, 3)}
	if err := must(s.Bind(project.Options{})).PredictInto([]float64{10, 1}, r); err != nil {
		t.Fatal(err)
	}
	for j, c := range columns {
		near(t, "mean and deviation", []float64{r.Outputs[j], r.Std[j]}, []float64{stat.Mean(c, nil), stat.StdDev(c, nil)}, 1e-8)
	}
	if err := s.Raw([]float64{10, 1}, r.Outputs[:2], r.Std[:2]); err != nil {
		t.Fatal(err)
	}
	near(t, "raw deviation", r.Std[:2], []float64{stat.StdDev([]float64{1, -2, 0.5}, nil), stat.StdDev([]float64{0, 3, 4}, nil)}, 1e-12)
}

func TestRowsDoNotDependOnThreadsOrNeighbours(t *testing.T) {
	const rows = 700
	s, rng := surrogate(everyKind()), rand.New(rand.NewPCG(1, 1))
	inputs, want := make([]float64, 2*rows), make([]float64, 3*rows)
	for i := range inputs {
		inputs[i] = 1 + rng.Float64()
	}
	p := must(s.Bind(project.Options{Threads: 3}))
	if err := p.Predict(inputs, want, make([]project.Status, rows)); err != nil {
		t.Fatal(err)
	}
	var callers sync.WaitGroup
	for first := range 4 {
		callers.Go(func() {
			got, status := make([]float64, 3), make([]project.Status, 1)
			for i := first; i < rows; i += 4 {
				if err := p.Predict(inputs[2*i:][:2], got, status); err != nil || !slices.Equal(got, want[3*i:][:3]) {
					t.Errorf("row %d alone is %v, not %v (%v)", i, got, want[3*i:][:3], err)
					return
				}
			}
		})
	}
	callers.Wait()
}

func TestWithLawsMatchesNamesAndUnits(t *testing.T) {
	s := must(surrogate(model.Ensemble{split(3, 2), split(3, 2)}).WithLaws(compile(`system other
input cap [g]
input knob [1]
input feed [g]
output bottom [g] <= cap
output top [kg]
law mass: top + bottom = feed
`)))
	s = must(model.Decode(must(s.Encode(model.Float32))))
	got, want := make([]float64, 4), lawful(10, 1, 3, 2)
	if err := must(s.Bind(project.Options{})).Predict([]float64{1e6, 1, 10000, 1500, 1, 10000}, got, make([]project.Status, 2)); err != nil {
		t.Fatal(err)
	}
	near(t, "outputs", got, []float64{1000 * want[1], want[0], 1500, 8.5}, 1e-8)
	if in, out := s.Outside([]float64{1e9, 1, 1e5}), s.Outside([]float64{0, 1, 100001}); in != -1 || out != 2 || s.Members() != 2 {
		t.Errorf("outside: %d and %d; members: %d", in, out, s.Members())
	}
	for edit, message := range map[[2]string]string{
		{"knob", "dial"}: "needs the input knob", {"top", "head"}: "output head, which the model does not predict", {"[1]", "[m]"}: "unit of knob",
	} {
		_, err := surrogate(split(0, 0)).WithLaws(compile(strings.ReplaceAll(splitter, edit[0], edit[1])))
		if err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("after %v: got %v, want %q", edit, err, message)
		}
	}
}

func TestScaledAgreesWithItsFeatures(t *testing.T) {
	scaling := model.Scaling{
		Inputs:  []model.Feature{{Log: true, Floor: 0.1, Center: 1, Scale: 2}, {Log: true, Floor: -0.2, Center: -3, Scale: 0.5}},
		Outputs: []model.Feature{{Log: true, Floor: 0.5, Change: true, Center: 0.2, Scale: 0.3}, {Change: true, From: 1, Center: 4, Scale: 7}},
	}
	m := &model.Scaled{Scaling: scaling, Core: split(0.1, -0.2)}
	for _, rows := range []int{0, 1, 7, 301} {
		inputs, got, want := wave(2*rows), make([]float64, 2*rows), make([]float64, 2*rows)
		must(0, m.Predict(inputs, got))
		must(0, m.Core.Predict(scaling.ScaleInputs(inputs), want))
		scaling.UnscaleOutputs(inputs, want)
		near(t, "predictions", got, want, 1e-13)
	}
}
