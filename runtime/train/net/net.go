// Package net trains fully connected networks on scaled features.
//
// Gorgonia builds and differentiates a graph of a few fused operations, which
// run on the kernels of package simd. Training uses one core, and the same seed
// gives the same bits; any number of networks can be trained at once.
package net

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/internal/dense"
)

// Recipe is a way to train a network.
type Recipe int

const (
	// Best trains tanh layers beside a linear path, with a second-order optimiser
	// and as much regularisation as the validation error calls for.
	Best Recipe = iota
	// Paper is the recipe of Valente et al.: leaky ReLU, Xavier's weights, Adam,
	// PQ early stopping, and a learning rate that drops on a plateau.
	Paper
)

// Data holds rows for training or validation, row-major.
type Data struct {
	Rows int
	// X and Y are the features of the inputs and of the predicted outputs.
	X, Y []float64
	// Inputs and Outputs are the same columns in declared units. Only Physics needs them.
	Inputs, Outputs []float64
}

// Config says how to train. A zero field means the recipe's own choice.
type Config struct {
	Recipe Recipe
	// Hidden holds the width of each hidden layer.
	Hidden []int
	// Epochs is the most passes over the data, in batches of Batch rows.
	Epochs, Batch int
	// Rate is the highest learning rate.
	Rate float64
	// FixedEpochs runs every epoch. The paper's recipe then keeps one learning rate, and its last weights.
	FixedEpochs bool
	Seed        uint64
	// Physics, if not nil, puts laws in the loss.
	Physics *Physics
	// Progress, if not nil, is called after each epoch.
	Progress func(Epoch)
}

// Loss holds mean squared errors in scaled features.
type Loss struct {
	// Total is (1-Σλ)·Data + Σλ·Physics, where λ are the weights of the laws.
	Total float64
	// Physics is the weighted mean over the laws, or their plain mean if no law has weight.
	Data, Physics float64
}

// Epoch describes one pass over the data.
type Epoch struct {
	// Number counts from 1 to at most Of.
	Number, Of int
	Rate       float64
	// Train is the mean over the epoch's batches, and Valid is taken after them.
	Train, Valid Loss
}

// Result is a trained network.
type Result struct {
	Network *dense.Network
	History []Epoch
	// Kept is the number of the epoch whose weights the network has. It is 0 if
	// no epoch improved on the linear fit from which the best recipe starts.
	Kept int
}

// ErrDiverged says that the loss grew without bound.
var ErrDiverged = errors.New("training diverged")

// Train fits a network to train, and uses valid to decide when to stop. If
// valid has no rows, train stands in for it.
func Train(ctx context.Context, train, valid Data, c Config) (*Result, error) {
	if valid.Rows == 0 {
		valid = train
	}
	if err := c.check(train, valid); err != nil {
		return nil, err
	}
	if c.Recipe == Paper {
		return trainPaper(ctx, train, valid, c)
	}
	return trainBest(ctx, train, valid, c)
}

func (d Data) widths() (in, out int) { return len(d.X) / d.Rows, len(d.Y) / d.Rows }

func (c *Config) check(train, valid Data) error {
	if train.Rows < 1 {
		return errors.New("there are no rows to train on")
	}
	if c.Epochs < 0 || c.Batch < 0 || !(c.Rate >= 0) {
		return errors.New("epochs, batch size and learning rate must be positive")
	}
	in, out := train.widths()
	for _, d := range []Data{train, valid} {
		if len(d.X) != d.Rows*in || len(d.Y) != d.Rows*out {
			return fmt.Errorf("%d inputs and %d outputs do not make %d rows of %d and %d", len(d.X), len(d.Y), d.Rows, in, out)
		}
		for _, values := range [][]float64{d.X, d.Y} {
			if at := slices.IndexFunc(values, func(v float64) bool { return !(math.Abs(v) <= math.MaxFloat32) }); at >= 0 {
				return fmt.Errorf("row %d has the feature %v, which a network cannot learn from", at/(len(values)/d.Rows)+1, values[at])
			}
		}
		if c.Physics != nil {
			if err := c.Physics.check(d); err != nil {
				return err
			}
		}
	}
	return nil
}
