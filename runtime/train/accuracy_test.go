package train_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/train"
)

// problem is a function of inputs that are drawn evenly from 0 to 1, unless shape changes them.
type problem struct {
	rows, inputs int
	noise        float64
	shape        func(x []float64)
	truth        func(x []float64) []float64
	// limit is on the mean scaled error of a process.
	limit float64
}

func (p problem) draw(rng *rand.Rand, rows int, noise float64) train.Data {
	d := train.Data{Rows: rows}
	for range rows {
		x := make([]float64, p.inputs)
		for i := range x {
			x[i] = rng.Float64()
		}
		if p.shape != nil {
			p.shape(x)
		}
		d.Inputs = append(d.Inputs, x...)
		for _, y := range p.truth(x) {
			d.Outputs = append(d.Outputs, y+noise*rng.NormFloat64())
		}
	}
	return d
}

// friedman is the first test function of Friedman, "Multivariate adaptive regression splines" (1991).
func friedman(x []float64) float64 {
	return 10*math.Sin(math.Pi*x[0]*x[1]) + 20*(x[2]-0.5)*(x[2]-0.5) + 10*x[3] + 5*x[4]
}

func TestAwkwardDataAreLearnt(t *testing.T) {
	for name, p := range map[string]problem{
		"noise, and outputs with inputs of their own": {rows: 150, inputs: 10, noise: 1, limit: 0.07,
			truth: func(x []float64) []float64 { return []float64{friedman(x), friedman(x[5:])} }},
		"more inputs than rows": {rows: 50, inputs: 60, noise: 0.01, limit: 0.02,
			truth: func(x []float64) []float64 { return []float64{3*x[0] - 2*x[30] + x[59], math.Sin(3*x[4]) + x[5]} }},
		"many inputs that all matter": {rows: 100, inputs: 30, noise: 0.1, limit: 0.11, // least squares leaves about 0.095
			truth: func(x []float64) []float64 { return []float64{floats.Sum(x) + 0.5*math.Sin(floats.Sum(x))} }},
		"a negative output that spans decades": {rows: 40, inputs: 2, limit: 0.002,
			truth: func(x []float64) []float64 { return []float64{-math.Exp(-12/(0.3+x[0])) * (1 + x[1])} }},
		"quick waves": {rows: 250, inputs: 2, limit: 0.03,
			truth: func(x []float64) []float64 { return []float64{math.Sin(18*x[0]) * math.Cos(14*x[1])} }},
		"an input that is zero or spans decades": {rows: 80, inputs: 2, limit: 0.01,
			shape: func(x []float64) { x[0] = math.Pow(1e6, x[0]-1) * min(math.Floor(10*x[0]), 1) },
			truth: func(x []float64) []float64 { return []float64{x[0] / (1e-3 + x[0]) * (1 + x[1])} }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rng := rand.New(rand.NewPCG(1, 1))
			data, fresh := p.draw(rng, p.rows, p.noise), p.draw(rng, 300, 0)
			out := len(data.Outputs) / data.Rows
			// So remote a limit must not make the first output seem constant.
			law := fmt.Sprintf("system s\ninput x[1..%d] [1]\noutput y[1..%d] [1]\nlaw limit: y[1] <= 1e30\n", p.inputs, out)
			s := must(train.Train(t.Context(), must(compiler.Compile("s.law", []byte(law))), data, train.Options{Family: train.GP})).Surrogate
			got, mean := make([]float64, len(fresh.Outputs)), 0.0
			must(0, s.Raw(fresh.Inputs, got, nil))
			for j := range out {
				var errs, truth []float64
				for at := j; at < len(got); at += out {
					errs, truth = append(errs, got[at]-fresh.Outputs[at]), append(truth, fresh.Outputs[at])
				}
				mean += floats.Norm(errs, 2) / math.Sqrt(float64(fresh.Rows)) / (floats.Max(truth) - floats.Min(truth)) * 2 / float64(out)
			}
			if t.Logf("the error is %.2g, and the limit %v", mean, p.limit); !(mean < p.limit) || s.Training.Errors[0] == 0 {
				t.Errorf("that is too much, or an output is missing from the validation errors %v", s.Training.Errors)
			}
		})
	}
}

func TestAnInputThatWasConstantHasNoEffect(t *testing.T) {
	s := must(train.Train(t.Context(), reactor, runs(40, curved), train.Options{Hidden: []int{8}, Epochs: 20})).Surrogate
	got := make([]float64, 6)
	if must(0, s.Raw([]float64{5, 0.3, 7, 5, 0.3, 7.000001}, got, nil)); !floats.Equal(got[:3], got[3:]) {
		t.Errorf("got %v, and then %v", got[:3], got[3:])
	}
}

func TestRepeatedRowsDoNotFlatterTheModel(t *testing.T) {
	once := runs(20, curved)
	thrice := train.Data{Rows: 60, Inputs: slices.Repeat(once.Inputs, 3), Outputs: slices.Repeat(once.Outputs, 3)}
	errorOn := func(d train.Data) float64 {
		return must(train.Train(t.Context(), reactor, d, train.Options{Family: train.GP})).Error
	}
	if got, want := errorOn(thrice), errorOn(once); got != want {
		t.Errorf("the validation error is %v with repeats, and %v without", got, want)
	}
}
