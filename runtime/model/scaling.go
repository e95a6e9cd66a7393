package model

import (
	"math"

	"github.com/pclc/pclc/runtime/metric"
)

// Feature maps a column to the scale on which a model sees it:
// (value - Center) / Scale, where the value is the column's own or its logarithm.
type Feature struct {
	// Log says to take the logarithm, of Floor for a value below Floor. A negative
	// Floor is for a negative column: the value and Floor then change sign first.
	Log   bool
	Floor float64
	// Change is for the next value of a state. It says to subtract the value (or
	// the logarithm) of input number From before centring.
	Change bool
	From   int
	// Scale is positive.
	Center, Scale float64
}

// Scaling has a feature for each input and for each predicted output.
type Scaling struct {
	Inputs, Outputs []Feature
}

func (f *Feature) sign() float64 { return math.Copysign(1, f.Floor) }

// PositiveLog reports whether f is the logarithm of a positive column, which is the only kind that a metric knows.
func (f *Feature) PositiveLog() bool { return f.Log && f.sign() > 0 }

func (f *Feature) level(v float64) float64 {
	if f.Log {
		return math.Log(max(f.sign()*v, f.sign()*f.Floor))
	}
	return v
}

// Apply returns the feature of v. inputs is v's row of inputs, which only a Change needs.
func (f *Feature) Apply(v float64, inputs []float64) float64 {
	level := f.level(v)
	if f.Change {
		level -= f.level(inputs[f.From])
	}
	return (level - f.Center) / f.Scale
}

// Invert returns the value whose feature is z, and its derivative by z.
func (f *Feature) Invert(z float64, inputs []float64) (v, slope float64) {
	v = f.Center + f.Scale*z
	if f.Change {
		v += f.level(inputs[f.From])
	}
	if f.Log {
		v = f.sign() * math.Exp(v)
		return v, v * f.Scale
	}
	return v, f.Scale
}

// ScaleInputs returns the features of rows of inputs.
func (s *Scaling) ScaleInputs(inputs []float64) []float64 {
	return s.apply(make([]float64, len(inputs)), s.Inputs, inputs, inputs)
}

// ScaleOutputs returns the features of rows of predicted outputs, given their inputs.
func (s *Scaling) ScaleOutputs(inputs, outputs []float64) []float64 {
	return s.apply(make([]float64, len(outputs)), s.Outputs, inputs, outputs)
}

func (s *Scaling) apply(scaled []float64, features []Feature, inputs, values []float64) []float64 {
	for at, row := 0, 0; at < len(values); row++ {
		for j := range features {
			scaled[at] = features[j].Apply(values[at], inputs[row*len(s.Inputs):])
			at++
		}
	}
	return scaled
}

// Metric returns the metric that weighs all the output features alike: the paper's W = I.
func (s *Scaling) Metric() *metric.Metric {
	m := new(metric.Metric)
	for _, f := range s.Outputs {
		if f.Log && !f.PositiveLog() {
			f = Feature{Scale: f.Scale * math.Exp(f.Center)}
		}
		m.Sigma, m.Log, m.Floor = append(m.Sigma, f.Scale), append(m.Log, f.Log), append(m.Floor, f.Floor)
	}
	return m
}

// UnscaleOutputs turns rows of output features into values, in place.
func (s *Scaling) UnscaleOutputs(inputs, features []float64) {
	for at, row := 0, 0; at < len(features); row++ {
		for j := range s.Outputs {
			features[at], _ = s.Outputs[j].Invert(features[at], inputs[row*len(s.Inputs):])
			at++
		}
	}
}

// RMSE returns each output's root-mean-square error in its feature, over rows of
// inputs and of true outputs. A row of predicted may end with unknowns, as
// projected rows do. A NaN prediction makes its column's error NaN.
func (s *Scaling) RMSE(inputs, predicted, truth []float64) []float64 {
	out := len(s.Outputs)
	rmse, rows := make([]float64, out), len(truth)/out
	for row := range rows {
		x, p := inputs[row*len(s.Inputs):], predicted[row*(len(predicted)/rows):]
		for j := range s.Outputs {
			d := s.Outputs[j].Apply(p[j], x) - s.Outputs[j].Apply(truth[row*out+j], x)
			rmse[j] += d * d
		}
	}
	for j, sum := range rmse {
		rmse[j] = math.Sqrt(sum / float64(rows))
	}
	return rmse
}
