package model

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
)

// Ensemble is a model that predicts the mean of its members' predictions.
type Ensemble []Model

// Predict implements [Model].
func (e Ensemble) Predict(inputs, outputs []float64) error {
	return e.predictEach(inputs, outputs, nil)
}

// predictEach puts the mean in outputs and, unless each is nil, one member's predictions after another's in that.
func (e Ensemble) predictEach(inputs, outputs, each []float64) error {
	if len(e) == 0 {
		return errors.New("the ensemble has no members")
	}
	own := borrow(len(outputs))
	defer own.release()
	clear(outputs)
	for _, member := range e {
		if err := member.Predict(inputs, own.values); err != nil {
			return err
		}
		floats.Add(outputs, own.values)
		each = each[copy(each, own.values):]
	}
	floats.Scale(1/float64(len(e)), outputs)
	return nil
}

// spread sets std to the sample standard deviation of the members' predictions about their mean.
func spread(each, mean, std []float64) {
	for i := range std {
		sum := 0.0
		for at := i; at < len(each); at += len(mean) {
			sum += (each[at] - mean[i]) * (each[at] - mean[i])
		}
		std[i] = math.Sqrt(sum / float64(len(each)/len(mean)-1))
	}
}
