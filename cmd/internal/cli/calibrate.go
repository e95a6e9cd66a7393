package cli

import (
	"fmt"
	"strconv"

	"github.com/spf13/pflag"

	"github.com/pclc/pclc/runtime/calibrate"
	"github.com/pclc/pclc/runtime/chart"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/study"
)

func init() {
	register(command{
		name: "calibrate", args: "LAW PREDICTED TRUE -o FILE", minArgs: 3, maxArgs: 3, readsTables: true,
		summary: "Fit a metric to an outside model's errors",
		detail: `The metric decides which outputs move, and how far. PREDICTED holds the model's predictions for
the rows of TRUE, in the same order; use rows that it was not trained on. Several forms of metric
are cross-validated, and the best is written, for --metric. If TRUE breaks a law systematically,
nothing is written.`,
		example: "pclc calibrate plasma.law predicted.csv true.csv -o plasma.metric\npclc project plasma.law new.csv --metric plasma.metric",
		setup: func(flags *pflag.FlagSet) runFunc {
			out := flags.StringP("output", "o", "", "write the metric to `FILE`")
			f := &studyFlags{json: addJSONFlag(flags), plot: addPlotFlag(flags, "the error of each form of metric"), projectFlags: addProjectFlags(flags)}
			return func(e *env, args []string) error {
				if *out == "" || *out == "-" {
					return usagef("name the file to write, with -o FILE")
				}
				return runCalibrate(e, f, args, *out)
			}
		},
	})
}

func runCalibrate(e *env, f *studyFlags, args []string, out string) error {
	prog, err := e.loadLaw(args[0])
	if err == nil {
		err = f.check(prog)
	}
	if err != nil {
		return err
	}
	predicted, truth, err := e.readBeside(prog, args[1], args[2])
	if err != nil {
		return err
	}
	if err := e.auditData(prog, truth, f.projectFlags); err != nil {
		return err
	}
	r, err := calibrate.Fit(prog, truth.Inputs, predicted.Outputs, truth.Outputs, calibrate.Options{Laws: f.laws, Without: f.without, Params: f.params, Threads: f.threads})
	if err != nil {
		return fmt.Errorf("%s: %w", predicted.Name, err)
	}
	if err := e.outputBytes(out, r.Metric.Encode(prog)); err != nil {
		return err
	}
	if *f.json {
		err = writeJSON(e.stdout, calibrationJSON(prog, r))
	} else {
		e.printf("%s", calibrationText(r))
	}
	if err != nil {
		return err
	}
	if r.Rows < truth.Rows {
		e.notef("Skipped for lack of a value: %s.", count(truth.Rows-r.Rows, "row"))
	}
	if (study.Pair{Raw: r.Raw, Projected: r.Chosen.Error}).Worse() {
		e.notef("Under every form of metric, projection raised the mean error; pclc check shows how closely the true data obey the laws.")
	}
	e.notef("Wrote %s. Use it with --metric.", out)
	return e.plot(*f.plot, calibrationFigure(prog.Name, r))
}

func calibrationText(r *calibrate.Result) string {
	rows := [][]string{{"metric", "mean scaled error", "change", "failed", ""}, {"no projection", figure(r.Raw)}}
	passedOver := ""
	for _, c := range r.Candidates {
		if (study.Pair{Raw: c.Error, Projected: r.Chosen.Error}).Worse() && c.Failed <= r.Chosen.Failed {
			passedOver = " Forms with less error were passed over, since their gain may be luck."
		}
		row := []string{c.Name, figure(c.Error), percent(study.Pair{Raw: r.Raw, Projected: c.Error}.Change()), strconv.Itoa(c.Failed), ""}
		if c.Name == r.Chosen.Name {
			row[4] = "chosen"
		}
		rows = append(rows, row)
	}
	return fmt.Sprintf("%s\nCross-validated on %s.%s\n", aligned(rows), count(r.Rows, "row"), passedOver)
}

func calibrationJSON(prog *program.Program, r *calibrate.Result) any {
	var candidates, outputs []map[string]any
	for _, c := range r.Candidates {
		candidates = append(candidates, map[string]any{"name": c.Name, "error": jsonNumber(c.Error), "failed": c.Failed})
	}
	m := r.Metric
	for j, v := range prog.Outputs[:prog.Predicted()] {
		outputs = append(outputs, map[string]any{"name": v.Name, "unit": v.Unit, "sigma": m.Sigma[j], "relative": m.Relative[j], "log": m.Log[j], "floor": m.Floor[j]})
	}
	return map[string]any{"rows": r.Rows, "raw": jsonNumber(r.Raw), "chosen": r.Chosen.Name, "candidates": candidates, "outputs": outputs, "correlation": m.Correlation}
}

func calibrationFigure(name string, r *calibrate.Result) chart.Figure {
	var names []string
	var projected []float64
	for _, c := range r.Candidates {
		names, projected = append(names, c.Name), append(projected, c.Error)
	}
	return chart.Figure{Title: name + ": forms of metric, cross-validated", Panels: []chart.Panel{barsUnderRaw(names, projected, r.Raw)}, Height: 360}
}
