package cli

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/pflag"

	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/project"
	"github.com/pclc/pclc/runtime/study"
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
			t.plot = addPlotFlag(flags, "loss curves, and predicted against true for the rows held out,")
			o.Params = params.params
			return t.run
		},
	})
}

type trainFlags struct {
	options      train.Options
	out, weights string
	asJSON       bool
	plot         *string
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
	data, err := e.readCompleteTable(args[1], predictedColumns(prog))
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
	if !t.asJSON {
		e.printf("%s", report.text(t.out))
	} else if err := writeJSON(e.stdout, report); err != nil {
		return err
	}
	return t.draw(e, report.result)
}

// draw plots the predictions for the rows held out, after the losses if there are any.
func (t *trainFlags) draw(e *env, r *train.Result) error {
	if *t.plot == "" {
		return nil
	}
	held := study.Data{Program: r.Surrogate.Program, Metric: r.Surrogate.Metric, Inputs: r.Validation.Inputs, Predicted: r.Predicted, Truth: r.Validation.Outputs}
	evaluation, err := study.Evaluate(held, project.Options{Threads: t.options.Threads})
	if err != nil {
		return err
	}
	f := parityFigure(held, evaluation)
	if r.Members[0].History != nil {
		f.Panels = slices.Insert(f.Panels, 0, lossPanel(r.Members))
	}
	return e.plot(*t.plot, f)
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
