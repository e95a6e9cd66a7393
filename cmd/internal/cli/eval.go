package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/pclc/pclc/runtime/study"
)

func init() {
	register(command{
		name: "eval", args: "MODEL DATA\nLAW PREDICTED TRUE", minArgs: 2, maxArgs: 3, readsTables: true,
		summary: "Measure the error of each output and law, raw and projected",
		detail: `DATA and TRUE hold true rows that the model was not trained on. PREDICTED holds an outside
model's predictions for the rows of TRUE, in the same order. An output's scaled error is its RMSE
over half its range in the true data. Rows that fail are left out, and the exit status is then 3.`,
		example: "pclc eval plasma.model test.csv --plot errors.png\npclc eval plasma.law predicted.csv true.csv --json",
		setup: func(flags *pflag.FlagSet) runFunc {
			f := addStudyFlags(flags, "predicted against true values")
			return func(e *env, args []string) error { return runEval(e, f, args) }
		},
	})
}

func runEval(e *env, f *studyFlags, args []string) error {
	d, places, err := f.load(e, args)
	if err != nil {
		return err
	}
	result, err := study.Evaluate(d, f.options(nil))
	if err != nil {
		return fmt.Errorf("%s: %w", places.Name, err)
	}
	if *f.json {
		err = writeJSON(e.stdout, evaluationJSON(result))
	} else {
		e.printf("%s", evaluationText(result))
	}
	if err == nil {
		err = e.plot(*f.plot, parityFigure(d, result))
	}
	if err != nil {
		return err
	}
	return e.reportFailures(d, f.options(nil), result.Status, places)
}

// errorsText lays out the errors of outputs or of states, and says what stands out.
func errorsText(heading string, outputs []study.OutputError, mean study.Pair) (table string, notes []string) {
	rows := [][]string{{heading, "RMSE raw", "projected", "scaled raw", "projected", "change", ""}}
	var harmed, flat []string
	for _, o := range outputs {
		row := []string{withUnit(o.Name, o.Unit), figure(o.RMSE.Raw), figure(o.RMSE.Projected), figure(o.Scaled.Raw), figure(o.Scaled.Projected), percent(o.RMSE.Change()), ""}
		if o.Flat {
			row[3], row[4], row[5], flat = "-", "-", "-", append(flat, o.Name)
		} else if o.Worse {
			row[6], harmed = "worse", append(harmed, o.Name)
		}
		rows = append(rows, row)
	}
	rows = append(rows, []string{"mean", "", "", figure(mean.Raw), figure(mean.Projected), percent(mean.Change())})
	if len(flat) > 0 {
		notes = append(notes, fmt.Sprintf("Left out of the mean, for hardly varying in the true data: %s.", abridged(flat)))
	}
	if len(harmed) > 0 {
		notes = append(notes, fmt.Sprintf("Projection made %d of %s worse: %s.", len(harmed), count(len(outputs), heading), abridged(harmed)))
	}
	return aligned(rows), notes
}

func evaluationText(r *study.Evaluation) string {
	outputs, notes := errorsText("output", r.Outputs, r.Mean)
	rows := [][]string{{"law", "RMSE raw", "projected", "relative raw", "projected", "true data", ""}}
	var loose []string
	for _, law := range r.Laws {
		row := []string{withUnit(law.Name, law.Unit), figure(law.RMSE.Raw), figure(law.RMSE.Projected), figure(law.Relative.Raw), figure(law.Relative.Projected), figure(law.Truth), ""}
		if !law.Enforced {
			row[6] = "not enforced"
		} else if law.Truth > law.Relative.Raw/2 && law.Truth > 1e-12 {
			loose = append(loose, law.Name)
		}
		rows = append(rows, row)
	}
	switch {
	case r.Mean.Worse() && len(loose) == 0:
		notes = append(notes, "Projection raised the mean error. The metric may not suit this model; pclc calibrate fits one.")
	case r.Mean.Worse():
		notes = append(notes, "Projection raised the mean error.")
	}
	if len(loose) > 0 {
		notes = append(notes, fmt.Sprintf("The true data obey %s little better than the raw predictions do, or worse, so projection cannot gain much there.", abridged(loose)))
	}
	judged := count(r.Scored, "row")
	if r.Scored < r.Rows {
		judged = fmt.Sprintf("%s of %s; the others failed, or lack a true value", grouped(r.Scored), count(r.Rows, "row"))
	}
	return fmt.Sprintf("%s\n%s\n%s\n", outputs, aligned(rows), strings.Join(append([]string{"Judged on " + judged + "."}, notes...), "\n"))
}

type outputJSON struct {
	Name   string   `json:"name"`
	Unit   string   `json:"unit"`
	RMSE   jsonPair `json:"rmse"`
	Scaled jsonPair `json:"scaled"`
	Flat   bool     `json:"flat"`
	Worse  bool     `json:"worse"`
}

func outputsJSON(outputs []study.OutputError) []outputJSON {
	list := []outputJSON{}
	for _, o := range outputs {
		list = append(list, outputJSON{o.Name, o.Unit, pairOf(o.RMSE), pairOf(o.Scaled), o.Flat, o.Worse})
	}
	return list
}

type lawJSON struct {
	Name     string     `json:"name"`
	Unit     string     `json:"unit"`
	RMSE     jsonPair   `json:"rmse"`
	Relative jsonPair   `json:"relative"`
	Truth    jsonNumber `json:"true_data"`
	Enforced bool       `json:"enforced"`
}

type evaluationReport struct {
	Rows    int          `json:"rows"`
	Scored  int          `json:"scored"`
	Failed  int          `json:"failed"`
	Mean    jsonPair     `json:"mean"`
	Outputs []outputJSON `json:"outputs"`
	Laws    []lawJSON    `json:"laws"`
}

func evaluationJSON(r *study.Evaluation) evaluationReport {
	report := evaluationReport{r.Rows, r.Scored, r.Failed, pairOf(r.Mean), outputsJSON(r.Outputs), []lawJSON{}}
	for _, law := range r.Laws {
		report.Laws = append(report.Laws, lawJSON{law.Name, law.Unit, pairOf(law.RMSE), pairOf(law.Relative), jsonNumber(law.Truth), law.Enforced})
	}
	return report
}
