package net

import (
	"math"
	"slices"
	"testing"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/internal/dense"
	"github.com/pclc/pclc/runtime/model"
)

// withLaws returns rows where a = 2 + x and b = exp(y), and the given laws of them.
func withLaws(rows int, laws string, weights ...float64) (Data, *Physics) {
	prog := must(compiler.Compile("test.law", []byte("system test\ninput x, y [1]\noutput a, b [1]\n"+laws+"\n")))
	scaling := model.Scaling{Outputs: []model.Feature{{Change: true, Center: 1.5, Scale: 2}, {Log: true, Scale: 0.5}}}
	d := sample(1, rows, 2, func(x []float64) []float64 { return []float64{0.25, 2 * x[1]} })
	d.Inputs = d.X
	for x := range slices.Chunk(d.X, 2) {
		d.Outputs = append(d.Outputs, 2+x[0], math.Exp(x[1]))
	}
	return d, &Physics{Program: prog, Weights: weights, Features: scaling.Outputs}
}

func TestPhysicsGradientsAgreeWithFiniteDifferences(t *testing.T) {
	for _, laws := range []string{
		"law one: a * b = (2 + x) * exp(y)\nlaw two: sin(a) + b^2 = 1e14 * x",
		"law one: a >= 10 + b\nlaw two: a + b <= 100",
		"law one: a + b = 20 within 1\nlaw two: abs(a - 30) = b",
		"unknown u [1] guess 1\nlaw one: u^3 + u = a\nlaw two: u = b + 3",
	} {
		t.Run(laws, func(t *testing.T) {
			d, physics := withLaws(300, laws, 0.5, 0.3)
			net := randomTrainer(d, d.Rows, Config{Hidden: []int{4}, Physics: physics}, dense.Tanh, true)
			if last := net.loss.last; last.Physics < last.Total/10 {
				t.Fatalf("the laws hardly count in %+v", last)
			}
			checkFiniteDifferences(t, net)
		})
	}
}

func TestPhysicsLossIsThePapers(t *testing.T) {
	d, physics := withLaws(20, "law one: 1e9 * a = 1e9 * (2 + x)\nlaw two: b <= 5", 0.1, 0.3)
	net := must(newTrainer(d, d, Config{Hidden: []int{1}, Batch: 7, Physics: physics}, dense.Tanh, false))
	// With no weights a is 0.5 too small, and b is 1.
	span, data := model.RangesOf(d.X, 2)[0], 0.0
	for _, y := range d.Y {
		data += y * y / float64(len(d.Y))
	}
	breach := 0.5 / (span.Max/2 - span.Min/2)
	want := 0.6*data + 0.1*breach*breach
	if got := net.validate(nil).Total; math.Abs(got-want) > 1e-6 {
		t.Errorf("loss %v, want %v", got, want)
	}
}

func TestLawsTeachWhatTheDataDoNot(t *testing.T) {
	// The data say a = 2 + x. The least of 0.1·(d/2)²/2 + 0.9·(d-1)² is at a shift d of 0.987.
	d, physics := withLaws(50, "law one: a = 3 + x", 0.9)
	y, shift := make([]float64, len(d.Y)), 0.0
	must(Train(t.Context(), d, d, Config{Recipe: Paper, Rate: 1e-3, Epochs: 300, Physics: physics})).Network.Predict(d.X, y)
	for i := range d.Rows {
		a, _ := physics.Features[0].Invert(y[2*i], d.X[2*i:])
		shift += (a - d.Outputs[2*i]) / float64(d.Rows)
	}
	if math.Abs(shift-0.987) > 0.005 {
		t.Errorf("a moved by %v", shift)
	}
}
