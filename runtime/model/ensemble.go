package model

import (
	"errors"
	"math"
)

// Ensemble is a model that predicts the mean of its members' predictions.
type Ensemble []Model

// Predict implements [Model].
func (e Ensemble) Predict(inputs, outputs []float64) error {
	_, err := e.predictEach(inputs, outputs)
	return err
}

// predictEach puts the mean in outputs, and returns each member's predictions.
func (e Ensemble) predictEach(inputs, outputs []float64) ([][]float64, error) {
	if len(e) == 0 {
		return nil, errors.New("the ensemble has no members")
	}
	each := make([][]float64, len(e))
	clear(outputs)
	for k, member := range e {
		each[k] = make([]float64, len(outputs))
		if err := member.Predict(inputs, each[k]); err != nil {
			return nil, err
		}
		for i, v := range each[k] {
			outputs[i] += v
		}
	}
	for i := range outputs {
		outputs[i] /= float64(len(e))
	}
	return each, nil
}

// spread sets std to the sample standard deviation of each about mean.
func spread(each [][]float64, mean, std []float64) {
	for i := range std {
		sum := 0.0
		for _, member := range each {
			d := member[i] - mean[i]
			sum += d * d
		}
		std[i] = math.Sqrt(sum / float64(max(len(each)-1, 1)))
	}
}
