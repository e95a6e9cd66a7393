package score

import (
	"math"

	"github.com/pclc/pclc/runtime/program"
)

// Scale says how large an output is in true data, in its declared unit.
type Scale struct {
	// HalfRange is what errors are divided by, and Size the largest magnitude.
	HalfRange, Size float64
	// Reach is the change that would match the largest term of the equation that
	// feels the output most, or 0 if none does.
	Reach float64
}

// Scales holds a Scale for each predicted output.
type Scales []Scale

// Ranges measures the n columns of a table, skipping values that are not finite. It sets no Reach.
func Ranges(truth []float64, n int) Scales {
	scales := make(Scales, n)
	for j := range scales {
		lo, hi := math.Inf(1), math.Inf(-1)
		for at := j; at < len(truth); at += n {
			if v := truth[at]; Finite(v) {
				lo, hi = min(lo, v), max(hi, v)
			}
		}
		if lo <= hi {
			scales[j] = Scale{HalfRange: hi/2 - lo/2, Size: max(-lo, hi)}
		}
	}
	return scales
}

// NewScales measures rows of true predicted outputs.
func NewScales(prog *program.Program, params, inputs, truth []float64) Scales {
	const sampled = 32
	n := prog.Predicted()
	scales, rows := Ranges(truth, n), len(truth)/n
	laws, _ := prog.ChooseLaws(nil, nil)
	gauge := NewGauge(prog, params, laws)
	for i := 0; i < rows; i += 1 + rows/sampled {
		for k, r := range gauge.Read(Row(inputs, len(prog.Inputs), i), Widen(prog, Row(truth, n, i))) {
			if prog.Laws[k].Inequality { // its limit may be far from anything in the data
				continue
			}
			for p, partial := range prog.Laws[k].Residual.Gradient {
				if reach := r.Size / math.Abs(r.Gradient[p]); partial.Output < n && reach > 0 && Finite(reach) {
					if s := &scales[partial.Output]; s.Reach == 0 || reach < s.Reach {
						s.Reach = reach
					}
				}
			}
		}
	}
	return scales
}

// Flat reports whether the output varies too little for its scaled error to mean
// anything: by no more than rounding, or by very little and less than the error rmse.
func (s Scale) Flat(rmse float64) bool {
	const rounding, little = 1e-14, 1e-5
	size := max(s.Size, s.Reach)
	return s.HalfRange <= rounding*size || s.HalfRange <= little*size && rmse > s.HalfRange
}

// RMSE returns each output's root-mean-square error over the given rows. Rows of
// values may end with unknowns.
func (s Scales) RMSE(values, truth []float64, rows []int) []float64 {
	n := len(s)
	width := len(values) / (len(truth) / n)
	sums, rmse := make([]RMS, n), make([]float64, n)
	for _, i := range rows {
		for j := range sums {
			sums[j].Add(values[i*width+j] - truth[i*n+j])
		}
	}
	for j := range sums {
		rmse[j] = sums[j].Value()
	}
	return rmse
}

// Mean returns the mean scaled error, leaving out outputs that are flat given
// the errors raw. It is NaN if all are.
func (s Scales) Mean(rmse, raw []float64) float64 {
	sum, count := 0.0, 0.0
	for j, scale := range s {
		if !scale.Flat(raw[j]) {
			sum, count = sum+rmse[j]/scale.HalfRange, count+1
		}
	}
	return sum / count
}
