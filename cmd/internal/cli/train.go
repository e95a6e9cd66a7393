package cli

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/table"
	"github.com/pclc/pclc/runtime/train"
)

func init() {
	register(command{
		name: "train", args: "LAW DATA -o MODEL", minArgs: 2, maxArgs: 2, readsTables: true,
		summary: "Fit a model to true data, and keep it in one file with its laws",
		detail: `DATA has a column for each input and output. The default recipe needs no tuning: it chooses the
features, compares a linear model, a Gaussian process and a network on rows that they have not
seen, and fits the metric of projection to the winner's errors. Any of the flags that only
networks have chooses a network. The same seed gives the same model on any number of cores.`,
		example: "pclc train plasma.law runs.csv -o plasma.model\npclc train plasma.law runs.csv -o pinn.model --recipe paper --physics-weight 0.005 --ensemble 30",
		setup: func(flags *pflag.FlagSet) runFunc {
			t := new(trainFlags)
			o, params := &t.options, &projectFlags{params: map[string]float64{}}
			flags.StringVarP(&t.out, "output", "o", "", "write the model to `FILE`")
			choiceVar(flags, (*string)(&o.Recipe), "recipe", "how to train", "best", "paper")
			choiceVar(flags, (*string)(&o.Family), "model", "the family", "auto", "mlp", "gp", "linear")
			flags.IntVar(&o.Ensemble, "ensemble", 1, "train `N` models, and predict their mean and spread")
			flags.Uint64Var(&o.Seed, "seed", 0, "the `number` from which all random choices follow")
			choiceVar(flags, &t.weights, "weights", "how the file holds weights", "f32", "f16")
			flags.IntSliceVar(&o.Hidden, "hidden", nil, "a network's hidden layers, as `widths` such as 50,50")
			flags.IntVar(&o.Epochs, "epochs", 0, "train a network for at most `N` passes over the data")
			flags.IntVar(&o.Batch, "batch", 0, "give a network `N` rows in each step")
			flags.Float64Var(&o.LearningRate, "learning-rate", 0, "a network's highest learning `rate`")
			flags.Float64SliceVar(&o.PhysicsWeights, "physics-weight", nil, "put the laws in a network's loss, with one `weight` for all or one for each")
			flags.Func("set", "give the params of the data, which become the model's: `name=value` (may be repeated)", params.setParams)
			addThreadsFlag(flags, &o.Threads)
			flags.BoolVar(&t.asJSON, "json", false, "write the report as JSON")
			o.Params = params.params
			return t.run
		},
	})
}

type trainFlags struct {
	options      train.Options
	out, weights string
	asJSON       bool
}

func (t *trainFlags) run(e *env, args []string) error {
	if t.out == "" || t.out == "-" {
		return usagef("name a file for the model, with -o")
	}
	if err := t.options.Check(); err != nil {
		return usageError{err}
	}
	prog, err := e.loadLaw(args[0])
	if err != nil {
		return err
	}
	data, err := e.readCompleteTable(args[1], table.Want{Inputs: prog.Inputs, Outputs: prog.Outputs[:prog.Predicted()]})
	if err != nil {
		return err
	}
	var report *trainReport
	// The file is opened first, so that a folder that is missing does not cost a long run.
	err = e.output(t.out, func(w io.Writer) error {
		bar := e.progress("choosing features")
		defer bar.close()
		t.options.Progress = func(stage string, done float64) {
			bar.describe(stage)
			bar.set(int64(1000*done), 1000)
		}
		result, err := train.Train(context.Background(), prog, train.Data{Rows: data.Rows, Inputs: data.Inputs, Outputs: data.Outputs}, t.options)
		if err != nil {
			return fmt.Errorf("cannot train on %s: %w", data.Name, err)
		}
		report = newTrainReport(result)
		file, err := t.encode(result, report)
		if err == nil {
			_, err = w.Write(file)
		}
		return err
	})
	if err != nil {
		return err
	}
	if t.asJSON {
		return writeJSON(e.stdout, report)
	}
	e.printf("%s", report.text(t.out))
	return nil
}

// encode returns the model file, and notes in report its size and what rounding costs.
func (t *trainFlags) encode(result *train.Result, report *trainReport) (file []byte, err error) {
	if t.weights == "f16" {
		file, report.HalfError, err = result.Halve()
	} else {
		file, err = result.Surrogate.Encode(model.Float32)
	}
	report.Weights, report.Bytes = t.weights, len(file)
	return file, err
}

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
