package model

import (
	"slices"

	"github.com/pclc/pclc/runtime/internal/dense"
)

// Network is a trained network, as package train makes it.
type Network struct{ Dense *dense.Network }

// Predict implements [Model].
func (n Network) Predict(inputs, outputs []float64) error {
	widths := n.Dense.Shape().Widths
	if _, err := countRows(inputs, widths[0], outputs, widths[len(widths)-1]); err != nil {
		return err
	}
	n.Dense.Predict(inputs, outputs)
	return nil
}

// Linear is an affine map.
type Linear struct {
	// Inputs is the number of inputs.
	Inputs int
	// Weights has a row for each output: a weight for each input, and then a constant.
	Weights []float64
}

// Predict implements [Model].
func (l *Linear) Predict(inputs, outputs []float64) error {
	if _, err := countRows(inputs, l.Inputs, outputs, len(l.Weights)/(l.Inputs+1)); err != nil {
		return err
	}
	for row := range slices.Chunk(inputs, l.Inputs) {
		for weights := range slices.Chunk(l.Weights, l.Inputs+1) {
			sum := weights[l.Inputs]
			for i, x := range row {
				sum += weights[i] * x
			}
			outputs[0], outputs = sum, outputs[1:]
		}
	}
	return nil
}
