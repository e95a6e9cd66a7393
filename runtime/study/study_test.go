package study_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/project"
	"github.com/pclc/pclc/runtime/study"
)

type row = []float64

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func compile(law string) *program.Program {
	return must(compiler.Compile("test.law", []byte("system test\n"+strings.ReplaceAll(law, "; ", "\n"))))
}

func expect(t *testing.T, what string, got, want row) {
	t.Helper()
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 || math.IsNaN(a) && math.IsNaN(b) }) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func ExampleEvaluate() {
	prog := must(compiler.Compile("splitter.law", []byte(`system splitter
input feed [kg/s]
output top, bottom [kg/s] +- 0.1
law mass: top + bottom = feed`)))
	own := model.Func(func(inputs, outputs []float64) error {
		for i, feed := range inputs {
			outputs[2*i], outputs[2*i+1] = 0.3*feed, 0.8*feed
		}
		return nil
	})
	data := must(study.Predict(&model.Surrogate{Program: prog, Model: own}, []float64{4, 8}, []float64{1, 3, 2, 6}))
	result := must(study.Evaluate(data, project.Options{}))
	fmt.Printf("raw %.3f, projected %.3f\n", result.Mean.Raw, result.Mean.Projected)
	// Output: raw 0.422, projected 0.000
}

func TestEvaluate(t *testing.T) {
	nan := math.NaN()
	// The first two rows are off by 1 in a. The third fails, and the fourth has no truth.
	e := must(study.Evaluate(study.Data{
		Program:   compile("input total [1]; output a, b [1] >= 0 +- 1; output trace [1] >= 0 +- 1e-30; law sum: a + b + trace = total"),
		Inputs:    row{3, 9, -1, 5},
		Predicted: row{2, 2, 1e-12, 6, 4, 1e-12, 100, 100, 0, 1, 1, 0},
		Truth:     row{1, 2, 1e-20, 5, 4, 2e-20, 2, 3, 1e-20, nan, 3, 1e-20},
	}, project.Options{}))
	a, b, law := e.Outputs[0], e.Outputs[1], e.Laws[0]
	expect(t, "counts", row{float64(e.Rows), float64(e.Failed), float64(e.Scored)}, row{4, 1, 2})
	expect(t, "a", row{a.RMSE.Raw, a.RMSE.Projected, a.Scaled.Raw, a.Scaled.Projected}, row{1, 0.5, 0.5, 0.25})
	expect(t, "b", row{b.Scaled.Raw, b.Scaled.Projected}, row{0, 0.5})
	expect(t, "mean without the trace", row{e.Mean.Raw, e.Mean.Projected}, row{0.25, 0.375})
	expect(t, "law", row{law.RMSE.Raw, law.RMSE.Projected, law.Relative.Raw, law.Truth}, row{1, 0, 1 / math.Sqrt(45), 0})
	if !e.Outputs[2].Flat || a.Flat || !law.Enforced || e.Status[2] == 0 {
		t.Errorf("got %+v", e)
	}
}

func TestUnknownsDoNotHideOrSpreadErrors(t *testing.T) {
	e := must(study.Evaluate(study.Data{
		Program:   compile("output a, b [1] +- 1; unknown u [1] guess 1; law sum: a + b = 4; law cube: u^3 = a"),
		Predicted: row{2, 4, 4, 2}, Truth: row{1, 3, 3, 1},
	}, project.Options{}))
	expect(t, "raw errors of the laws", row{e.Laws[0].RMSE.Raw, e.Laws[1].RMSE.Raw}, row{2, 0})
	expect(t, "points", e.Points, row{1, 3, 1, 3, 1, math.Cbrt(3)})
}

func TestAblate(t *testing.T) {
	// Law k makes output k exact, so a subset's error counts the laws that it lacks.
	for laws, want := range map[int]int{1: 2, 3: 8, 6: 64, 8: 1 + 8 + 1 + 8 + 1} {
		law := fmt.Sprintf("input q [1]; output x[1..%d] [1] +- 1", laws)
		for k := range laws {
			law += fmt.Sprintf("; law l%d: x[%d] = q", k, k+1)
		}
		d := study.Data{Inputs: row{0, 2}, Predicted: slices.Repeat(row{1}, 2*laws), Truth: append(make(row, laws), slices.Repeat(row{2}, laws)...)}
		if laws > 1 {
			law += "; set pair = l0, l1"
		}
		d.Program = compile(law)
		a := must(study.Ablate(d, project.Options{}))
		if len(a.Subsets) != want || laws > 1 && !slices.ContainsFunc(a.Subsets, func(s study.Subset) bool { return s.Name == "set pair" }) {
			t.Errorf("%d laws: got %d subsets, want %d with the set among them", laws, len(a.Subsets), want)
		}
		for _, s := range a.Subsets {
			expect(t, s.Name, row{s.Mean.Projected}, row{1 - float64(len(s.Laws))/float64(laws)})
		}
	}
}

const spring = "input k [1]; state x, v [1] +- 1; let E = k * x^2 + v^2; law energy: E' = E"

// turning rotates (x, v) by 0.1 and lets it grow, by a share that may be below the solver's tolerance.
func turning(law string, growth float64) *model.Surrogate {
	return &model.Surrogate{Program: compile(law), Model: model.Func(func(inputs, outputs []float64) error {
		sin, cos := math.Sincos(0.1)
		for i := range len(inputs) / 3 {
			x, v := inputs[3*i+1]*(1+growth), inputs[3*i+2]*(1+growth)
			outputs[2*i], outputs[2*i+1] = cos*x-sin*v, sin*x+cos*v
		}
		return nil
	})}
}

func TestConservedQuantitiesDoNotDrift(t *testing.T) {
	const steps = 20_000
	for _, law := range []string{spring, strings.Replace(spring, "E' = E", "E = E'", 1)} {
		for _, growth := range []float64{0.01, 1e-13} {
			s := turning(law, growth)
			paths := must(study.Rollout(s, row{1, 1, 0}, study.RolloutOptions{Steps: steps, Show: []string{"E"}}))
			expect(t, "last row", paths[0].Inputs[3*steps:], row{1, math.Cos(0.1 * steps), math.Sin(0.1 * steps)})
			if drift := must(study.Drifts(s.Program, nil, paths))[0].Largest; drift > 1e-11 || math.Abs(paths[0].Shown[steps]-1) > 1e-11 {
				t.Errorf("growth %v: drift %v", growth, drift)
			}
		}
	}
}

func TestCompare(t *testing.T) {
	s, starts := turning(spring, 0.1), row{1, 1, 0}
	raw := must(study.Rollout(s, starts, study.RolloutOptions{Steps: 2, Raw: true}))
	projected := must(study.Rollout(s, starts, study.RolloutOptions{Steps: 2}))
	c := must(study.Compare(s.Program, raw, projected, [][]float64{{1, 1, 0, 1, math.Cos(0.1), math.Sin(0.1), 1, math.Cos(0.2), math.Sin(0.2), 1, 0, 0}}))
	x := c.States[0].RMSE
	expect(t, "x", row{x.Raw, x.Projected}, row{math.Hypot(0.1*math.Cos(0.1), 0.21*math.Cos(0.2)) / math.Sqrt2, 0})
	expect(t, "counts", row{float64(c.Points), float64(c.Missed), float64(c.Improved)}, row{2, 1, 1})
	expect(t, "raw drift", row{must(study.Drifts(s.Program, nil, raw))[0].Largest}, row{1.21*1.21 - 1})
}

func TestDrivingChangesWhatIsHeld(t *testing.T) {
	path := must(study.Rollout(turning(spring, 0), row{1, 1, 0}, study.RolloutOptions{Steps: 3, Show: []string{"E"}, Drive: func(_, step int, inputs []float64) {
		if step == 1 {
			inputs[0] = 2
		}
	}}))[0]
	raised := 1 + math.Pow(math.Cos(0.1), 2)
	expect(t, "energy", path.Shown, row{1, raised, raised, raised})
}

func TestAFailedStepEndsOneTrajectory(t *testing.T) {
	s := &model.Surrogate{
		Program: compile("state level [1] >= 0 +- 1; output flow [1] +- 1; let twice = 2 * flow; law drain: level' = level - 1; law rate: flow = level"),
		Model:   model.Func(func(_, outputs []float64) error { clear(outputs); return nil }),
	}
	starts := append(row{2.5, math.NaN()}, slices.Repeat(row{10}, 100)...)
	paths := must(study.Rollout(s, starts, study.RolloutOptions{Steps: 4, Show: []string{"twice"}}))
	expect(t, "short", paths[0].Inputs, row{2.5, 1.5, 0.5})
	expect(t, "a let of outputs", paths[0].Shown, row{math.NaN(), 5, 3})
	expect(t, "whole", paths[101].Inputs, row{10, 9, 8, 7, 6})
	if got := []string{paths[0].Status, paths[1].Status, paths[2].Status}; !slices.Equal(got, []string{"infeasible: drain", "missing: level", "ok"}) {
		t.Error(got)
	}
	for want, o := range map[string]study.RolloutOptions{"did you mean twice": {Show: []string{"twise"}}, "limit": {Steps: 1 << 30}} {
		if _, err := study.Rollout(s, starts, o); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestRoundingIsNoHarm(t *testing.T) {
	for pair, want := range map[study.Pair]bool{{Projected: 1e-40}: false, {Raw: 1, Projected: 1.001}: false, {Raw: 1e-8, Projected: 2e-8}: true} {
		if pair.Worse() != want {
			t.Errorf("%v: got %v", pair, !want)
		}
	}
}
