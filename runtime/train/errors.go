package train

import (
	"errors"
	"math"

	"github.com/pclc/pclc/runtime/internal/score"
	"github.com/pclc/pclc/runtime/model"
)

// scaledErrors returns each output's error on the rows of d over half its range,
// and their mean. An output that hardly varies has 0, and is left out of the mean.
func scaledErrors(scales score.Scales, d Data, predicted []float64) (each []float64, mean float64) {
	if !score.Finite(predicted...) {
		return nil, math.Inf(1)
	}
	rows := make([]int, d.Rows)
	for i := range rows {
		rows[i] = i
	}
	each, count := make([]float64, len(scales)), 0.0
	for j, rmse := range scales.RMSE(predicted, d.Outputs, rows) {
		if !scales[j].Flat(rmse) {
			each[j] = rmse / scales[j].HalfRange
			mean, count = mean+each[j], count+1
		}
	}
	return each, mean / max(count, 1)
}

func (r *Result) recordErrors(d Data, predicted []float64) error {
	r.Validation, r.Predicted = d, predicted
	if r.Surrogate.Training.Errors, r.Error = scaledErrors(r.scales, d, predicted); math.IsInf(r.Error, 0) {
		return errors.New("training diverged: the model's predictions for the validation rows are not finite")
	}
	return nil
}

// Halve returns the model file with f16 weights, and the error that they add:
// the mean scaled difference that they make to predictions for the validation rows.
func (r *Result) Halve() (file []byte, added float64, err error) {
	if file, err = r.Surrogate.Encode(model.Float16); err != nil {
		return nil, 0, err
	}
	rounded, err := model.Decode(file)
	if err != nil {
		return nil, 0, err
	}
	full := r.Validation
	if full.Outputs, err = predict(r.Surrogate.Model, full); err != nil {
		return nil, 0, err
	}
	predicted, err := predict(rounded.Model, full)
	if err != nil {
		return nil, 0, err
	}
	if _, added = scaledErrors(r.scales, full, predicted); math.IsInf(added, 0) {
		return nil, 0, errors.New("with f16 weights the model's predictions are not finite; keep them as f32")
	}
	return file, added, nil
}
