package model

import (
	"github.com/pclc/pclc/runtime/metric"
	"github.com/pclc/pclc/runtime/program"
)

// Surrogate is a model with the laws that it must obey: what a model file holds.
// To project a model of your own, fill in Program, Model and Metric.
type Surrogate struct {
	Program *program.Program
	Model   Model
	// Metric holds the model's expected errors. If it is nil, the law file's sigmas apply.
	Metric *metric.Metric
	// Ranges has the training range of each input, or is nil if that is not known.
	Ranges   []Range
	Training Training
}

// Range is the least and the greatest value of a column.
type Range struct{ Min, Max float64 }

// Training records how a model was made. It affects no prediction.
type Training struct {
	// Recipe is "best" or "paper", or empty for a model trained elsewhere.
	Recipe string `json:"recipe,omitempty"`
	// Family is "mlp", "gp", "linear", or the format of an imported model.
	Family string `json:"family"`
	// Description says in a line what the model is.
	Description string `json:"description,omitempty"`
	// Rows is the number of rows that training was given.
	Rows           int       `json:"rows,omitempty"`
	Seed           uint64    `json:"seed"`
	Hidden         []int     `json:"hidden,omitempty"`
	Epochs         int       `json:"epochs,omitempty"`
	Ensemble       int       `json:"ensemble,omitempty"`
	PhysicsWeights []float64 `json:"physics_weights,omitempty"`
	// Metric names the form of metric that was fitted, if one was.
	Metric string `json:"metric,omitempty"`
	// Errors has each predicted output's scaled error in validation, before
	// projection, or 0 for an output that hardly varies.
	Errors []float64 `json:"errors,omitempty"`
}

// RangesOf returns the range of each column of rows that are width wide.
func RangesOf(rows []float64, width int) []Range {
	ranges := make([]Range, width)
	for i, v := range rows {
		r := &ranges[i%width]
		if i < width {
			*r = Range{v, v}
		}
		r.Min, r.Max = min(r.Min, v), max(r.Max, v)
	}
	return ranges
}
