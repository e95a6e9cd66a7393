package net

import (
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/train/ridge"
)

// startLinear sets the linear path to a ridge regression, and returns each output's error under it.
func (t *trainer) startLinear(train Data) ([]float32, error) {
	linear, left, err := ridge.Fit(train.Rows, train.X, train.Y)
	if err != nil {
		return nil, err
	}
	last := &t.layers[len(t.layers)-1]
	var spread []float32
	for j, weights := range slices.Collect(slices.Chunk(linear.Weights, linear.Inputs+1)) {
		for i, w := range weights { // the bias comes last in both
			last.Weights[(last.In+i)*last.Stride()+j] = float32(w)
		}
		sum := 0.0
		for at := j; at < len(left); at += last.Out {
			sum += (left[at] - train.Y[at]) * (left[at] - train.Y[at])
		}
		spread = append(spread, float32(max(math.Sqrt(sum/float64(len(left)/last.Out)), 1e-9)))
	}
	return spread, nil
}
