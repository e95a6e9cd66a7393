package cli

import (
	"fmt"
	"math"
	"strings"

	"github.com/pclc/pclc/runtime/chart"
	"github.com/pclc/pclc/runtime/study"
)

// rolloutReport sums up a rollout.
type rolloutReport struct {
	starts, steps int
	failures      []stepFailure
	drifts        []study.Drift
	// With a truth, comparison is not nil, and the drifts of both kinds of trajectory are known.
	comparison                 *study.Comparison
	rawDrifts, projectedDrifts []study.Drift
}

type stepFailure struct {
	Start  float64 `json:"start"`
	Step   int     `json:"step"`
	Status string  `json:"status"`
}

func (r *rollout) assess() (report *rolloutReport, err error) {
	report = &rolloutReport{starts: len(r.paths), steps: r.steps, failures: []stepFailure{}}
	for k, t := range r.paths {
		if t.Steps < r.steps {
			report.failures = append(report.failures, stepFailure{r.starts.labels[k], t.Steps + 1, t.Status})
		}
	}
	if report.drifts, err = study.Drifts(r.prog, r.params, r.paths); err != nil || r.truth == nil {
		return report, err
	}
	// The params have just been accepted.
	report.rawDrifts, _ = study.Drifts(r.prog, r.params, r.unprojected)
	report.projectedDrifts, _ = study.Drifts(r.prog, r.params, r.projected)
	report.comparison, err = study.Compare(r.prog, r.unprojected, r.projected, r.truth)
	return report, inFile(displayName(r.truthPath), err)
}

func (r *rolloutReport) text() string {
	outcome := "all ok"
	if len(r.failures) > 0 {
		outcome = grouped(len(r.failures)) + " ended early"
	}
	lines := []string{fmt.Sprintf("%s, %s: %s.", count(r.starts, "start"), count(r.steps, "step"), outcome)}
	for _, f := range r.failures[:min(len(r.failures), mostCauses)] {
		lines = append(lines, fmt.Sprintf("  start %g, step %d: %s", f.Start, f.Step, f.Status))
	}
	if len(r.failures) > mostCauses {
		lines = append(lines, fmt.Sprintf("  and %s more", grouped(len(r.failures)-mostCauses)))
	}
	drifts := [][]string{{"law", "largest drift"}}
	for _, d := range r.drifts {
		drifts = append(drifts, []string{withUnit(d.Law, d.Unit), figure(d.Largest)})
	}
	var notes []string
	if c := r.comparison; c != nil {
		var states string
		states, notes = errorsText("state", c.States, c.Mean)
		lines, drifts[0] = append(lines, "", strings.TrimSuffix(states, "\n")), []string{"law", "largest drift raw", "projected"}
		for k, d := range r.rawDrifts {
			drifts[k+1] = append(drifts[k+1][:1], figure(d.Largest), figure(r.projectedDrifts[k].Largest))
		}
		notes = append([]string{"", fmt.Sprintf("Judged on %s. Projection lowered the mean error from %s of %s.", count(c.Points, "true row"), grouped(c.Improved), count(c.Starts, "start"))}, notes...)
		if c.Missed > 0 {
			notes = append(notes, fmt.Sprintf("Left out, as a raw or a projected trajectory ended first: %s.", count(c.Missed, "true row")))
		}
	}
	if len(drifts) > 1 {
		lines = append(lines, "", strings.TrimSuffix(aligned(drifts), "\n"))
	}
	return strings.Join(append(lines, notes...), "\n")
}

func (r *rolloutReport) asJSON() any {
	drifts := []any{}
	for k, d := range r.drifts {
		entry := map[string]any{"law": d.Law, "unit": d.Unit, "largest": jsonNumber(d.Largest)}
		if r.comparison != nil {
			entry["raw"], entry["projected"] = jsonNumber(r.rawDrifts[k].Largest), jsonNumber(r.projectedDrifts[k].Largest)
		}
		drifts = append(drifts, entry)
	}
	report := map[string]any{"starts": r.starts, "steps": r.steps, "failures": r.failures, "drifts": drifts}
	if c := r.comparison; c != nil {
		report["scored"], report["missed"], report["improved"], report["mean"], report["states"] = c.Points, c.Missed, c.Improved, pairOf(c.Mean), outputsJSON(c.States)
	}
	return report
}

// figure draws the first trajectory: each let that is shown, and each state.
func (r *rollout) figure() chart.Figure {
	f := chart.Figure{Title: fmt.Sprintf("%s: the trajectory from start %g", r.prog.Name, r.starts.labels[0]), Width: 380, Height: 190, Columns: 2}
	column := func(rows []float64, width, j int) (values []float64) {
		for ; j < len(rows); j += width {
			values = append(values, rows[j])
		}
		return values
	}
	panel := func(name, unit string, of func(*study.Trajectory) []float64) chart.Panel {
		return chart.Panel{X: chart.Axis{Label: "step"}, Y: chart.Axis{Label: withUnit(name, unit)}, Series: []chart.Series{
			{Name: "raw", Y: of(&r.unprojected[0])}, {Name: "projected", Y: of(&r.projected[0])},
		}}
	}
	states, in := statesOf(r.prog), len(r.prog.Inputs)
	for _, j := range states[:min(len(states), mostPanels/2)] {
		p := panel(r.prog.Inputs[j].Name, r.prog.Inputs[j].Unit, func(t *study.Trajectory) []float64 { return column(t.Inputs, in, j) })
		if r.truth != nil {
			known := chart.Series{Name: "true", Color: chart.Ink, Dashed: true}
			for step, v := range column(r.truth[0], in, j) {
				if !math.IsNaN(v) {
					known.X, known.Y = append(known.X, float64(step)), append(known.Y, v)
				}
			}
			p.Series = append(p.Series, known)
		}
		f.Panels = append(f.Panels, p)
	}
	for j, name := range r.show[:min(len(r.show), mostPanels/2)] {
		let, _ := study.FindLet(r.prog, name) // the rollout found it
		f.Panels = append(f.Panels, panel(name, let.Unit, func(t *study.Trajectory) []float64 { return column(t.Shown, len(r.show), j) }))
	}
	return f
}
