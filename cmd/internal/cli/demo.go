package cli

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"

	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/project"
	"github.com/pclc/pclc/runtime/study"
	"github.com/pclc/pclc/runtime/table"
	"github.com/pclc/pclc/runtime/train"
)

func init() {
	register(command{
		name: "demo", args: "[plasma|springmass]", maxArgs: 1,
		summary: "Simulate a system, train on it, project, and show errors before and after",
		detail: `It needs no files, and trains two models: a network by the paper's recipe, and pclc's default.
With -o, it leaves the law file, the data and the default model in DIR, as a starting point.`,
		example: "pclc demo\npclc demo springmass -o try",
		setup: func(flags *pflag.FlagSet) runFunc {
			dir := flags.StringP("output", "o", "", "leave the law file, data and model in the folder `DIR`")
			return func(e *env, args []string) error { return runDemo(e, append(args, plasmaName)[0], *dir) }
		},
	})
}

// demos says what each system is, how much data it gets, and how the paper trains on it.
var demos = map[string]struct {
	about string
	rows  int
	paper train.Options
}{
	plasmaName: {"An oxygen glow discharge: 17 outputs from pressure, current and radius.", 500,
		train.Options{Recipe: train.Paper}},
	springmassName: {"Two masses on two springs: the state 50 ms on, from the state now.", 20_000,
		train.Options{Recipe: train.Paper, Hidden: []int{22, 98, 9}, Epochs: 60, Batch: 32, NoEarlyStop: true}},
}

const demoTestRows = 200

func runDemo(e *env, name, dir string) error {
	b, err := findBuiltin(name)
	if err != nil {
		return err
	}
	demo := demos[name]
	all := train.Data{Rows: demo.rows + demoTestRows, Inputs: b.sample(demo.rows+demoTestRows, 1)}
	if all.Outputs, err = b.simulate(all.Inputs); err != nil {
		return err
	}
	data, test := all.Slice(0, demo.rows), all.Slice(demo.rows, all.Rows)
	e.printf("%s\nIts laws, from %s.law:\n\n", demo.about, name)
	for _, law := range b.prog.Laws {
		e.printf("  law %s: %s\n", law.Name, law.Text)
	}
	e.printf("\nTraining two models on %s that were just simulated.\n", count(data.Rows, "row"))

	var models [2]*model.Surrogate
	var evaluations [2]*study.Evaluation
	var both errgroup.Group
	for i, o := range []train.Options{demo.paper, {}} {
		both.Go(func() error {
			trained, err := train.Train(context.Background(), b.prog, data, o)
			if err != nil {
				return err
			}
			models[i] = trained.Surrogate
			predicted, err := study.Predict(models[i], test.Inputs, test.Outputs)
			if err == nil {
				evaluations[i], err = study.Evaluate(predicted, project.Options{})
			}
			return err
		})
	}
	if err := both.Wait(); err != nil {
		return err
	}
	e.printf("  paper:   %s, as in Valente et al. (arXiv:2502.15755)\n  default: %s, which pclc chose\n\n%s", models[0].Training.Description, models[1].Training.Description, demoErrors(evaluations))
	if dir != "" {
		if err := b.leave(e, dir, data, test, models[1]); err != nil {
			return err
		}
	}
	e.printf("\n%s", demoAdvice(name, dir))
	return nil
}

// demoErrors sets the two models' errors side by side.
func demoErrors(of [2]*study.Evaluation) string {
	rows := [][]string{{"", "paper", "paper", "default", "default"}, {"", "raw", "projected", "raw", "projected"}}
	add := func(label, format string, pair func(*study.Evaluation) study.Pair) {
		row := []string{label}
		for _, evaluation := range of {
			row = append(row, fmt.Sprintf(format, pair(evaluation).Raw), fmt.Sprintf(format, pair(evaluation).Projected))
		}
		rows = append(rows, row)
	}
	for i, law := range of[0].Laws {
		add("law "+law.Name, "%.0e", func(e *study.Evaluation) study.Pair { return e.Laws[i].Relative })
	}
	// The rest are those that projection hardly moves.
	shown := []string{"O2_X", "O2_plus", "ne"}
	for i, output := range of[0].Outputs {
		if len(of[0].Outputs) <= 4 || slices.Contains(shown, output.Name) {
			add(output.Name, "%.1e", func(e *study.Evaluation) study.Pair { return e.Outputs[i].Scaled })
		}
	}
	add(fmt.Sprintf("mean of %d outputs", len(of[0].Outputs)), "%.1e", func(e *study.Evaluation) study.Pair { return e.Mean })
	text := fmt.Sprintf("Projection moves each prediction to the nearest point that obeys the laws.\n"+
		"Errors on %s (a law's is relative; an output's is its RMSE over half its range):\n\n", count(demoTestRows, "unseen row"))
	for line := range strings.Lines(aligned(rows)) {
		text += "  " + line
	}
	if failed := of[0].Failed + of[1].Failed; failed > 0 {
		text += fmt.Sprintf("\n%s could not be projected.\n", count(failed, "row"))
	}
	return text
}

func demoAdvice(name, dir string) string {
	intro := fmt.Sprintf("To do the same with your own laws and data (pclc demo %s -o DIR leaves these files):", name)
	if dir != "" {
		intro = "To do the same with your own laws and data, start from the files in " + dir + ":"
	}
	return fmt.Sprintf(`%s

  pclc check %[2]s.law train.csv
  pclc train %[2]s.law train.csv -o %[2]s.model
  pclc eval %[2]s.model test.csv
  pclc predict %[2]s.model test.csv --raw -o predictions.csv
  pclc project %[2]s.law predictions.csv -o lawful.csv   # or any other model's predictions
`, intro, name)
}

// leave writes the demo's files. They are there to be edited, so it replaces none that differs.
func (b *builtin) leave(e *env, dir string, data, test train.Data, m *model.Surrogate) error {
	encoded, err := m.Encode(model.Float32)
	if err != nil {
		return err
	}
	files := map[string][]byte{b.name + ".law": []byte(b.law), b.name + ".model": encoded}
	for name, d := range map[string]train.Data{"train.csv": data, "test.csv": test} {
		var text bytes.Buffer
		err := table.Write(&text, table.CSV, table.Columns(b.prog.Inputs, b.prog.Outputs), func(w *table.Writer) error { return b.addRows(w, d.Inputs) })
		if err != nil {
			return err
		}
		files[name] = text.Bytes()
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, name)
		if old, err := os.ReadFile(path); err == nil && !bytes.Equal(old, files[name]) {
			return fmt.Errorf("%s exists and is not the demo's, so nothing was written; name another folder", path)
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for name, content := range files {
		if err := e.outputBytes(filepath.Join(dir, name), content); err != nil {
			return err
		}
	}
	return nil
}
