package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/train"
)

// trainReport is what train prints.
type trainReport struct {
	model.Training
	Outputs    []string          `json:"outputs"`
	Error      float64           `json:"error"`
	Candidates []train.Candidate `json:"candidates,omitempty"`
	Seconds    float64           `json:"seconds"`
	Weights    string            `json:"weights"`
	Bytes      int               `json:"bytes"`
	// HalfError is the mean scaled difference that f16 weights make.
	HalfError float64 `json:"f16_error,omitempty"`

	result *train.Result
}

func newTrainReport(r *train.Result) *trainReport {
	s := r.Surrogate
	report := &trainReport{Training: s.Training, Error: r.Error, Candidates: r.Candidates, Seconds: r.Elapsed.Seconds(), result: r}
	for _, v := range s.Program.Outputs[:s.Program.Predicted()] {
		report.Outputs = append(report.Outputs, v.Name)
	}
	return report
}

func (r *trainReport) text(path string) string {
	var text strings.Builder
	if len(r.Candidates) > 0 {
		rows := [][]string{{"family", "scaled error", "rows judged", ""}}
		for _, c := range r.Candidates {
			rows = append(rows, []string{string(c.Family), figure(c.Error), strconv.Itoa(c.Rows), ""})
			if string(c.Family) == r.Family {
				rows[len(rows)-1][3] = "chosen"
			} else if c.Brief {
				rows[len(rows)-1][3] = "after a short trial"
			}
		}
		text.WriteString(aligned(rows) + "\n")
	}
	rows := [][]string{{"output", "learnt as", "scaled error"}}
	for j, f := range r.result.Scaling.Outputs {
		form, scaled := "value", "-"
		switch {
		case f.Log && f.Change:
			form = "change of logarithm"
		case f.Log:
			form = "logarithm"
		case f.Change:
			form = "change"
		}
		if r.Errors[j] > 0 {
			scaled = figure(r.Errors[j])
		}
		rows = append(rows, []string{r.Outputs[j], form, scaled})
	}
	text.WriteString(aligned(append(rows, []string{"mean", "", figure(r.Error)})))
	fmt.Fprintf(&text, "Errors are RMSE over half the output's range, before projection, on %s held out.\n\n", count(r.result.Validation.Rows, "row"))

	what := "a " + r.Description
	if r.Ensemble > 1 {
		what = fmt.Sprintf("%d models, each %s,", r.Ensemble, what)
	}
	fmt.Fprintf(&text, "Trained %s from %s in %.1f s.\n", what, count(r.Rows, "row"), r.Seconds)
	if r.Metric != "" {
		fmt.Fprintf(&text, "Metric of projection: %s.\n", r.Metric)
	}
	if r.Weights == "f16" {
		fmt.Fprintf(&text, "Rounding the weights to f16 moves predictions by a mean scaled error of %s, beside the model's own %s.\n", figure(r.HalfError), figure(r.Error))
	}
	fmt.Fprintf(&text, "Wrote %s (%s).\n", path, count(r.Bytes, "byte"))
	return text.String()
}
