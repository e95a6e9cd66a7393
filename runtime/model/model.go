// Package model holds surrogates: models that predict a system's outputs from
// its inputs, paired with the laws that their predictions must obey. It defines
// the interface that any model implements, feature scaling, the model file, and
// the one path by which predictions are made and projected.
//
// Package train makes surrogates from data.
package model

import "fmt"

// Model predicts outputs from inputs. Both are row-major and in declared units.
// A row of inputs is a program's Inputs, and a row of outputs is its predicted
// outputs, without the unknowns.
//
// Predict must be safe for concurrent use, and a row's result must not depend
// on the other rows. A row that cannot be predicted gets NaN, not an error.
type Model interface {
	Predict(inputs, outputs []float64) error
}

// Func makes a function a [Model].
type Func func(inputs, outputs []float64) error

// Predict calls f.
func (f Func) Predict(inputs, outputs []float64) error { return f(inputs, outputs) }

// countRows returns the number of rows that inputs and outputs both hold.
func countRows(inputs []float64, in int, outputs []float64, out int) (int, error) {
	rows := len(outputs) / out
	if len(outputs) != rows*out || len(inputs) != rows*in {
		return 0, fmt.Errorf("%d input values and %d output values are not the same number of rows of %d and %d", len(inputs), len(outputs), in, out)
	}
	return rows, nil
}
