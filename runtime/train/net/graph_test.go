package net

import (
	"math"
	"math/rand/v2"
	"testing"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"github.com/pclc/pclc/runtime/internal/dense"
)

// sample returns rows of uniform inputs, with the outputs that f gives them.
func sample(seed uint64, rows, in int, f func(x []float64) []float64) Data {
	rng, d := rand.New(rand.NewPCG(seed, 0)), Data{Rows: rows}
	for i := range rows {
		for range in {
			d.X = append(d.X, 2*rng.Float64()-1)
		}
		d.Y = append(d.Y, f(d.X[i*in:])...)
	}
	return d
}

func waves(out int) func(x []float64) []float64 {
	return func(x []float64) []float64 {
		y := make([]float64, out)
		for j := range y {
			y[j] = math.Sin(2*x[0]+float64(j)) * x[1]
		}
		return y
	}
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// randomTrainer returns a trainer with random weights, which has run the first rows of d.
func randomTrainer(d Data, rows int, c Config, activation dense.Activation, skip bool) *trainer {
	c.Batch = d.Rows
	t := must(newTrainer(d, d, c, activation, skip))
	for _, l := range t.layers {
		for i := range l.Height() {
			for j := range l.Out {
				l.Weights[i*l.Stride()+j] = float32(0.5 * t.rng.NormFloat64() / math.Sqrt(float64(l.Height())))
			}
		}
	}
	t.load(&t.train, t.train.order[:rows])
	t.both.run()
	return t
}

// stockGradients builds t's network from gorgonia's own operations, in float64.
func stockGradients(t *trainer, d Data) (loss float64, grads [][]float64) {
	g := gorgonia.NewGraph()
	matrix := func(name string, cols int, data []float64) *gorgonia.Node {
		return gorgonia.NodeFromAny(g, tensor.New(tensor.WithShape(len(data)/cols, cols), tensor.WithBacking(data)), gorgonia.WithName(name))
	}
	in, out := d.widths()
	ones := make([]float64, t.rows)
	for i := range ones {
		ones[i] = 1
	}
	x, bias := matrix("x", in, d.X[:t.rows*in]), matrix("ones", 1, ones)
	var weights gorgonia.Nodes
	values := x
	for i, l := range t.layers {
		var w []float64
		for _, v := range dense.Params(t.layers[i : i+1]) {
			w = append(w, float64(v))
		}
		var sum *gorgonia.Node
		for k, operand := range []*gorgonia.Node{values, x, bias} {
			size := []int{l.In, l.Skip, 1}[k] * l.Out
			if size == 0 {
				continue
			}
			weights, w = append(weights, matrix(string(rune('a'+len(weights))), l.Out, w[:size])), w[size:]
			if term := must(gorgonia.Mul(operand, weights[len(weights)-1])); sum == nil {
				sum = term
			} else {
				sum = must(gorgonia.Add(sum, term))
			}
		}
		switch values = sum; l.Activation {
		case dense.Tanh:
			values = must(gorgonia.Tanh(sum))
		case dense.LeakyReLU:
			values = must(gorgonia.LeakyRelu(sum, 0.01))
		case dense.Identity:
		}
	}
	cost := must(gorgonia.Mean(must(gorgonia.Square(must(gorgonia.Sub(values, matrix("y", out, d.Y[:t.rows*out])))))))
	must(gorgonia.Grad(cost, weights...))
	var value gorgonia.Value
	gorgonia.Read(cost, &value)
	must(0, gorgonia.NewTapeMachine(g, gorgonia.BindDualValues(weights...)).RunAll())
	for _, w := range weights {
		grads = append(grads, must(w.Grad()).Data().([]float64))
	}
	return value.Data().(float64), grads
}

func TestGradientsAgreeWithStockOperations(t *testing.T) {
	for _, c := range []struct {
		hidden     []int
		rows       int
		activation dense.Activation
		skip       bool
	}{
		{[]int{50, 50}, 7, dense.LeakyReLU, false},
		{[]int{22, 98, 9}, 5, dense.Tanh, true},
		{[]int{130, 140}, 7, dense.Tanh, false}, // so wide that the gradients are transposed, not the weights
	} {
		d := sample(1, 7, 3, waves(17))
		fast := randomTrainer(d, c.rows, Config{Hidden: c.hidden}, c.activation, c.skip)
		loss, want := stockGradients(fast, d)
		if math.Abs(fast.loss.last.Total-loss) > 1e-6*loss {
			t.Errorf("%v: loss %v, want %v", c.hidden, fast.loss.last.Total, loss)
		}
		layers := fast.shape.Layers()
		for i := range layers {
			layers[i].Weights = fast.grads[i]
		}
		got := dense.Params(layers)
		for _, grad := range want {
			for i, w := range grad {
				if math.Abs(float64(got[i])-w) > 1e-5*math.Abs(w)+3e-8 {
					t.Fatalf("%v: gradient %v, want %v", c.hidden, got[i], w)
				}
			}
			got = got[len(grad):]
		}
	}
}

// checkFiniteDifferences compares each weight's gradient with the change of the loss.
func checkFiniteDifferences(t *testing.T, net *trainer) {
	t.Helper()
	const h = 1.0 / 128
	for k, l := range net.layers {
		for at, w := range l.Weights {
			if at%l.Stride() >= l.Out {
				continue
			}
			difference := 0.0
			for _, stencil := range [][2]float32{{-2, 1}, {-1, -8}, {1, 8}, {2, -1}} {
				l.Weights[at] = w + h*stencil[0]
				net.forward.run()
				difference += float64(stencil[1]) * net.loss.last.Total / (12 * h)
			}
			l.Weights[at] = w
			if got := float64(net.grads[k][at]); !(math.Abs(got-difference) <= 1e-3*math.Abs(got)+1e-4*net.loss.last.Total) {
				t.Fatalf("layer %d, weight %d: gradient %v, finite difference %v", k, at, got, difference)
			}
		}
	}
}

func TestGradientsAgreeWithFiniteDifferences(t *testing.T) {
	checkFiniteDifferences(t, randomTrainer(sample(2, 9, 3, waves(2)), 9, Config{Hidden: []int{9, 5}}, dense.Tanh, true))
}

// BenchmarkStep times a whole step of the paper's recipe, for its two networks.
func BenchmarkStep(b *testing.B) {
	for name, c := range map[string]struct {
		in, out, batch int
		hidden         []int
	}{"plasma": {3, 17, 10, []int{50, 50}}, "springmass": {4, 4, 256, []int{22, 98, 9}}} {
		b.Run(name, func(b *testing.B) {
			d := sample(1, 80*c.batch, c.in, waves(c.out))
			t := must(newPaperTrainer(d, d, Config{Hidden: c.hidden, Batch: c.batch}))
			optimiser := newAdam(t.graph, t.Rate)
			for b.Loop() {
				must(t.pass(b.Context(), optimiser.step))
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(optimiser.steps), "ns/step")
		})
	}
}
