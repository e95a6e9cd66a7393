package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/model/onnx"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/project"
	"github.com/pclc/pclc/runtime/study"
	"github.com/pclc/pclc/runtime/train"
	"github.com/pclc/pclc/runtime/train/net"
	"github.com/pclc/pclc/systems/plasma"
)

// plasmaTruth returns true data: the user's, or else 1,000 simulated rows.
func (b *bench) plasmaTruth() problem {
	p := problem{prog: must(compiler.Compile("plasma.law", []byte(plasma.Law)))}
	if b.plasmaData == "" {
		p.inputs = plasma.Sample(1000, 1)
		p.outputs = must(plasma.Simulate(p.inputs))
		return p
	}
	return p.withRows(b.plasmaData)
}

func fit(prog *program.Program, data train.Data, recipe train.Recipe) *model.Surrogate {
	return must(train.Train(context.Background(), prog, data, train.Options{Recipe: recipe, Threads: 1})).Surrogate
}

func (b *bench) learning() {
	heading("Training and predicting, one core", "Task", "pclc", "Peer", "Its time")
	for _, c := range []struct {
		widths []int
		batch  int
	}{{[]int{3, 50, 50, 17}, 10}, {[]int{4, 22, 98, 9, 4}, 256}} {
		ours := timeStep(c.widths, c.batch)
		torch := b.python("", "learning.torch_step", 1, job{"widths": c.widths, "batch": c.batch}, nil, 1)
		shape := strings.ReplaceAll(strings.Trim(fmt.Sprint(c.widths), "[]"), " ", "-")
		line(fmt.Sprintf("A training step, %s, batch %d", shape, c.batch), duration(ours), "PyTorch, fused Adam", versus(ours, torch.seconds[0]))
	}

	p := b.plasmaTruth()
	in, out := p.widths()
	all := train.Data{Rows: p.rows(), Inputs: p.inputs, Outputs: p.outputs}
	seen, held := all.Slice(0, all.Rows*9/10), all.Slice(all.Rows*9/10, all.Rows)
	// predicting prints a model's times from Go and from Python, beside those of a peer that does not project.
	predicting := func(name string, s *model.Surrogate, peer string, theirs []float64) {
		predictor, sizes := must(s.Bind(project.Options{Threads: 1})), sizes[:len(theirs)]
		settings := job{"library": b.library, "model": b.save("plasma.model", must(s.Encode(model.Float32))), "sizes": sizes}
		python := b.python("", "ours.predict", 1, settings, p.inputs, in)
		for i, size := range sizes {
			status := make([]project.Status, size)
			ours := p.timeCalls(size, func(inputs, outputs []float64) { check(predictor.Predict(inputs, outputs, status)) })
			task := name + " and projection, per row of " + count(size)
			line(task+", Go", duration(ours), peer+", no projection", versus(ours, theirs[i]))
			line(task+", Python", duration(python.seconds[i]), peer+", no projection", versus(python.seconds[i], theirs[i]))
		}
	}
	torch := b.python("", "learning.torch_predict", 1, job{"widths": []int{in, 50, 50, out}, "sizes": sizes}, p.inputs, in)
	predicting("The paper's network", fit(p.prog, seen, train.Paper), "PyTorch", torch.seconds)

	var best *model.Surrogate
	ours := fastest(nil, func() { best = fit(p.prog, seen, train.Best) })
	rows, width := p.joined()
	gp := b.python("", "learning.sklearn_gp", 1, job{"inputs": in, "training_rows": seen.Rows, "sizes": sizes[:2]}, rows, width)
	scored := func(name string, predicted []float64) string {
		_, mean := study.ScaledErrors(p.prog, held.Inputs, predicted, held.Outputs)
		return fmt.Sprintf("%s (scaled error %.2g)", name, mean)
	}
	predicted := make([]float64, len(held.Outputs))
	check(must(best.Bind(project.Options{})).Predict(held.Inputs, predicted, make([]project.Status, held.Rows)))
	line(scored("The default training on "+count(seen.Rows)+" rows", predicted), duration(ours),
		scored("scikit-learn's Gaussian process", gp.answers), versus(ours, gp.seconds[0]))
	predicting("That model", best, "That process", gp.seconds[1:])
}

// timeStep times whole epochs on random data, so shuffling and setting up are counted.
func timeStep(widths []int, batch int) float64 {
	const epochs, steps = 20, 100
	random := func(rows int) net.Data {
		d := net.Data{Rows: rows, X: make([]float64, rows*widths[0]), Y: make([]float64, rows*widths[len(widths)-1])}
		for _, values := range [][]float64{d.X, d.Y} {
			for i := range values {
				values[i] = rand.Float64()
			}
		}
		return d
	}
	training, validation := random(steps*batch), random(batch)
	c := net.Config{Recipe: net.Paper, Hidden: widths[1 : len(widths)-1], Epochs: epochs, Batch: batch, FixedEpochs: true}
	return fastest(nil, func() { must(net.Train(context.Background(), training, validation, c)) }) / (epochs * steps)
}

// imported times ONNX models that scikit-learn writes here, and those of --models.
func (b *bench) imported() {
	truth := b.plasmaTruth()
	rows, width := truth.joined()
	b.python("", "learning.export", 1, job{"inputs": len(truth.prog.Inputs), "into": b.scratch}, rows, width)
	paths := must(filepath.Glob(filepath.Join(b.scratch, "*.onnx")))
	if b.models != "" {
		paths = append(paths, must(filepath.Glob(filepath.Join(b.models, "*.onnx")))...)
	}
	// A million rows would take the slowest of these minutes.
	sizes := []int{1, 1000, 100_000}
	heading("Imported models: time per row, and speed over onnxruntime, one core", "Model", "1 row", "1,000 rows", "100,000 rows", "Same answers")
	for _, path := range paths {
		m := must(onnx.Read(path))
		in, out := m.Widths()
		p := problem{prog: &program.Program{Inputs: make([]program.Variable, in), Outputs: make([]program.Variable, out)}, outputs: make([]float64, 1000*out)}
		r := rand.New(rand.NewPCG(1, 1))
		for range 1000 * in {
			p.inputs = append(p.inputs, float64(float32(r.NormFloat64())))
		}
		theirs := b.python("", "learning.onnxruntime", 1, job{"model": path, "sizes": sizes}, p.inputs, in)
		cells := []string{strings.TrimSuffix(filepath.Base(path), ".onnx")}
		for i, size := range sizes {
			ours := p.timeCalls(size, func(inputs, outputs []float64) { check(m.Predict(inputs, outputs)) })
			cells = append(cells, lead(ours, theirs.seconds[i]))
		}
		answers := slices.Clone(p.outputs)
		check(m.Predict(p.inputs, answers))
		line(append(cells, percent(agreement(answers, theirs.answers, out, 1e-4)))...)
	}
}
