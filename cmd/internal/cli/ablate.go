package cli

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/pclc/pclc/runtime/chart"
	"github.com/pclc/pclc/runtime/study"
)

func init() {
	register(command{
		name: "ablate", args: "MODEL DATA\nLAW PREDICTED TRUE", minArgs: 2, maxArgs: 3, readsTables: true,
		summary: "Measure the errors under each subset of the laws",
		detail: fmt.Sprintf(`The arguments are as for eval. With up to %d laws it tries every subset; with more, each law
alone, each left out, and the named sets. --laws and --without narrow the laws that take part.
Bounds apply in every subset.`, study.MostExhaustive),
		example: "pclc ablate plasma.model test.csv --outputs O2_X,ne --plot ablation.svg",
		setup: func(flags *pflag.FlagSet) runFunc {
			outputs := flags.StringSlice("outputs", nil, "show these outputs: `a,b` (default the five that change most)")
			f := addStudyFlags(flags, "the errors as bars")
			return func(e *env, args []string) error { return runAblate(e, f, *outputs, args) }
		},
	})
}

func runAblate(e *env, f *studyFlags, outputs, args []string) error {
	d, places, err := f.load(e, args)
	if err != nil {
		return err
	}
	var shown []int
	var names []string
	for _, v := range d.Program.Outputs[:d.Program.Predicted()] {
		names = append(names, v.Name)
	}
	for _, name := range outputs {
		if shown = append(shown, slices.Index(names, name)); shown[len(shown)-1] < 0 {
			return fmt.Errorf("%s has no output named %q%s", d.Program.Name, name, didYouMean(name, names))
		}
	}
	a, err := study.Ablate(d, f.options(nil))
	if err != nil {
		return fmt.Errorf("%s: %w", places.Name, err)
	}
	if shown == nil {
		shown = mostChanged(a)
	}
	if *f.json {
		err = writeJSON(e.stdout, ablationJSON(a))
	} else {
		e.printf("%s", ablationText(a, shown))
	}
	if err == nil {
		err = e.plot(*f.plot, ablationFigure(d.Program.Name, a, shown))
	}
	if err == nil && slices.ContainsFunc(a.Subsets, func(s study.Subset) bool { return s.Failed > 0 }) {
		e.notef("Some rows failed, and are left out of their subset's errors; pclc eval with --laws says why.")
		return errRowsFailed
	}
	return err
}

// mostChanged returns the few outputs whose error some subset changes most, in declared order.
func mostChanged(a *study.Ablation) []int {
	const most = 5
	var order []int
	change := map[int]float64{}
	for j, o := range a.Subsets[0].Outputs {
		for _, s := range a.Subsets {
			if c := math.Abs(s.Outputs[j].Scaled.Projected - s.Outputs[j].Scaled.Raw); c > change[j] {
				change[j] = c
			}
		}
		if !o.Flat {
			order = append(order, j)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(change[b], change[a]) })
	return slices.Sorted(slices.Values(order[:min(len(order), most)]))
}

func ablationText(a *study.Ablation, shown []int) string {
	first := a.Subsets[0]
	rows := [][]string{{"laws", "mean", "change"}, {"raw", figure(first.Mean.Raw), ""}}
	for _, j := range shown {
		rows[0], rows[1] = append(rows[0], first.Outputs[j].Name), append(rows[1], figure(first.Outputs[j].Scaled.Raw))
	}
	rows[0] = append(rows[0], "failed")
	best := first
	for _, s := range a.Subsets {
		row := []string{s.Name, figure(s.Mean.Projected), percent(s.Mean.Change())}
		for _, j := range shown {
			row = append(row, percent(s.Outputs[j].RMSE.Change()))
		}
		if rows = append(rows, append(row, strconv.Itoa(s.Failed))); s.Failed <= first.Failed && s.Mean.Projected <= best.Mean.Projected*(1+1e-9) {
			best = s
		}
	}
	return fmt.Sprintf("%s\nScaled errors on %s, and how each subset changes them. Bounds always apply.\nThe mean is least with %s.\n",
		aligned(rows), count(first.Scored, "row"), best.Name)
}

func ablationJSON(a *study.Ablation) any {
	type subset struct {
		Name     string   `json:"name"`
		Enforced []string `json:"enforced"`
		evaluationReport
	}
	var subsets []subset
	for _, s := range a.Subsets {
		subsets = append(subsets, subset{s.Name, s.Laws, evaluationJSON(s.Evaluation)})
	}
	return map[string]any{"subsets": subsets}
}

// ablationFigure has a panel of bars for the mean, and one for each output shown.
func ablationFigure(name string, a *study.Ablation, shown []int) chart.Figure {
	const barWidth, axisWidth, widest = 14, 90, 1400
	width := min(max(340, axisWidth+barWidth*float64(len(a.Subsets))), widest)
	f := chart.Figure{Title: name + ": errors under each subset of the laws", Width: width, Height: 290, Columns: min(3, widest/int(width))}
	panel := func(title string, of func(study.Subset) study.Pair) {
		var names []string
		var projected []float64
		for _, s := range a.Subsets {
			names, projected = append(names, s.Name), append(projected, of(s).Projected)
		}
		p := barsUnderRaw(names, projected, of(a.Subsets[0]).Raw)
		p.Title = title
		f.Panels = append(f.Panels, p)
	}
	panel("mean of the outputs", func(s study.Subset) study.Pair { return s.Mean })
	for _, j := range shown[:min(len(shown), mostPanels-1)] {
		panel(a.Subsets[0].Outputs[j].Name, func(s study.Subset) study.Pair { return s.Outputs[j].Scaled })
	}
	return f
}
