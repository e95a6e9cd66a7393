package ridge

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestFitIsExactWithConstantAndRepeatedInputs(t *testing.T) {
	var x, y []float64
	rng := rand.New(rand.NewPCG(1, 1))
	for range 30 {
		a, b := rng.NormFloat64(), rng.NormFloat64()
		x, y = append(x, a, 0, b, b), append(y, 3*a-2*b+5)
	}
	linear, left, err := Fit(30, x, y)
	if err != nil || !floats.EqualApprox(linear.Weights, []float64{3, 0, -1, -1, 5}, 1e-10) || !floats.EqualApprox(left, y, 1e-10) {
		t.Errorf("got %v, %v", linear, err)
	}
}

func TestNoiseIsNotFittedWithMoreInputsThanRows(t *testing.T) {
	const rows, in = 50, 100
	rng := rand.New(rand.NewPCG(2, 2))
	x, y := make([]float64, rows*in), make([]float64, rows)
	for _, values := range [][]float64{x, y} {
		for i := range values {
			values[i] = rng.NormFloat64()
		}
	}
	linear, left, err := Fit(rows, x, y)
	if err != nil {
		t.Fatal(err)
	}
	// Least squares would have weights of norm 1, and leave no error.
	if size, e := floats.Norm(linear.Weights, 2), floats.Distance(left, y, 2)/math.Sqrt(rows); size > 0.5 || e < 0.7 || e > 1.3 {
		t.Errorf("the weights have norm %v, and the leave-one-out error is %v", size, e)
	}
}
