package paper

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/systems/plasma"
	"github.com/pclc/pclc/systems/springmass"
)

var tinyPlan = plan{
	reduced: true, epochs: 3,
	states: 300, starts: 3, springNetworks: 1, lambdas: []float64{0, 1},
	plasmaRows: 40, testRows: 20, ensemble: 2,
	widths: []int{2, 3, 60}, sizes: []int{20, 50}, widthDraws: 1, sizeDraws: 1, bestDraws: 1,
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestInterruptedRunResumesAndReportsEveryStudy(t *testing.T) {
	data, err := simulated(plasma.Sample(50, 7))
	if err != nil {
		t.Fatal(err)
	}
	o := Options{Dir: t.TempDir(), SpringMass: true, Plasma: true, Data: Table{"<b>runs.csv", data}, Threads: 1}
	const before = 5
	ctx, interrupt := context.WithCancel(t.Context())
	o.Progress = func(done, _ int) {
		if done == before {
			interrupt()
		}
	}
	if _, err := reproduce(ctx, o, tinyPlan); !errors.Is(err, context.Canceled) {
		t.Fatalf("the interrupted run ended with %v", err)
	}
	o.Threads = 0
	summary, err := reproduce(t.Context(), o, tinyPlan)
	if err != nil {
		t.Fatal(err)
	}
	if summary.Resumed != before {
		t.Errorf("%d trials were resumed, want %d", summary.Resumed, before)
	}

	page := read(t, summary.Report)
	for name := range strings.FieldsSeq("fig2 fig3 table1 lambda fig4ab fig4c fig4d fig5a fig5b fig5c fig5d fig6") {
		rows, err := csv.NewReader(strings.NewReader(read(t, filepath.Join(o.Dir, name+".csv")))).ReadAll()
		if err != nil || len(rows) < 3 || slices.Contains(slices.Concat(rows...), "") {
			t.Errorf("%s.csv has %d rows, with gaps or too few: %v", name, len(rows), err)
		}
		if !strings.Contains(read(t, filepath.Join(o.Dir, name+".svg")), "<svg") || !strings.Contains(page, `id="`+name+`"`) {
			t.Errorf("%s has no plot or no section", name)
		}
	}
	if !strings.Contains(page, "&lt;b&gt;runs.csv is too small for the sizes of 50 rows") {
		t.Error("the page does not say, as plain text, which sizes the file is too small for")
	}
	// Networks that trained for three epochs are far from the paper's, and the page must say so.
	if !strings.Contains(page, `class="differs"`) || !strings.Contains(page, `class="agrees"`) {
		t.Error("the page lacks a verdict of one kind")
	}
}

func TestOtherDataShareNoTrials(t *testing.T) {
	resumed := func(o Options) (n int) {
		q := &queue{dir: o.Dir}
		if _, err := newPlasmaStudies(q, plan{epochs: 1, plasmaRows: 20, testRows: 5, ensemble: 2, sizes: []int{20}}, o); err != nil {
			t.Fatal(err)
		}
		if err := q.run(t.Context(), 0, nil); err != nil {
			t.Fatal(err)
		}
		return q.resumed
	}
	dir := t.TempDir()
	if got := []int{resumed(Options{Dir: dir}), resumed(Options{Dir: dir, Seed: 1}), resumed(Options{Dir: dir})}; !slices.Equal(got, []int{0, 0, len(kinds)}) {
		t.Errorf("three runs, of which the second has another seed, resumed %v trials", got)
	}
}

func TestTablesAreCheckedBeforeAnyTrial(t *testing.T) {
	for want, spoil := range map[string]func(i int, inputs, outputs []float64){
		"runs.csv: in row 4 of the data, O_1D is 0": func(i int, _, outputs []float64) {
			if i == 3 {
				outputs[6] = 0
			}
		},
		"runs.csv: the data break law ideal_gas": func(_ int, inputs, _ []float64) { inputs[0] /= 133.3 },
		"break the laws by a relative 0.0003":    func(i int, inputs, _ []float64) { inputs[1] *= 1 + 3e-4*float64(i%2*2-1) },
	} {
		data, err := simulated(plasma.Sample(50, 7))
		if err != nil {
			t.Fatal(err)
		}
		for i := range data.Rows {
			spoil(i, data.Inputs[i*plasma.Inputs:], data.Outputs[i*plasma.Outputs:])
		}
		s, err := newPlasmaStudies(&queue{dir: t.TempDir()}, tinyPlan, Options{Data: Table{"runs.csv", data}})
		got := fmt.Sprint(err)
		if err == nil {
			got = strings.Join(s.notes, "\n")
		}
		if !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestScoreOfAKnownError(t *testing.T) {
	s := springStudies{scaling: &model.Scaling{Outputs: slices.Repeat([]model.Feature{{Scale: 2}}, springmass.Width)}}
	// From rest, the truth stays at rest. The first mass is given 2 m/s, which is 2 J, in one of two steps.
	e := s.score([]float64{0.5, 0, 1, 0, 0.5, 2, 1, 0, 0.5, 0, 1, 0})
	if !floats.EqualApprox(append(e.States, e.Energy, e.WorstEnergy), []float64{0, math.Sqrt(0.5), 0, 0, math.Sqrt2, 2}, 1e-12) {
		t.Errorf("the score is %+v", e)
	}
}

func TestSharesOfImprovedStarts(t *testing.T) {
	errors := func(starts ...[]float64) motions {
		return motions{Errors: each(starts, func(e []float64) trajectoryError { return trajectoryError{States: e} })}
	}
	flat := []float64{2, 2, 2, 2}
	s := springStudies{starts: 4, networks: map[kind][]*springTrial{nn: {{Stages: []motions{
		errors(flat, flat, flat, flat),
		errors([]float64{1, 1, 1, 1}, []float64{1, 1, 1, 3}, []float64{1, 1, 1, 9}, flat),
	}}}}}
	if inMean, inAll := s.improved(variant{nn, projected}); inMean[0] != 50 || inAll[0] != 25 {
		t.Errorf("the mean improves at %v%% and all four at %v%%, want 50 and 25", inMean, inAll)
	}
}
