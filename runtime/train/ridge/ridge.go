// Package ridge fits linear models by ridge regression.
package ridge

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pclc/pclc/runtime/model"
)

// judgedRows is the most rows on which a penalty is judged.
const judgedRows = 2000

// penalties are shares of the greatest eigenvalue of XᵀX.
var penalties = []float64{0, 1e-8, 1e-6, 1e-5, 1e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 0.3, 1, 10, 1e4}

// Fit regresses rows of y on those of x, with the penalty for each output that
// has the least leave-one-out error. It also returns those leave-one-out
// predictions, for the first rows.
func Fit(rows int, x, y []float64) (*model.Linear, []float64, error) {
	in, out, judged := len(x)/rows, len(y)/rows, min(rows, judgedRows)
	xs, xMean := centred(rows, x)
	ys, yMean := centred(rows, y)
	var gram mat.SymDense
	var eigen mat.EigenSym
	if gram.SymOuterK(1, xs.T()); !eigen.Factorize(&gram, true) {
		return nil, nil, errors.New("ridge regression failed: the inputs' covariance has no eigenvalues")
	}
	var axes, moments, turned, weights, fitted mat.Dense
	eigen.VectorsTo(&axes)
	moments.Product(axes.T(), xs.T(), ys)
	turned.Mul(xs.Slice(0, judged, 0, in), &axes)
	values := eigen.Values(nil)
	greatest := slices.Max(values)

	linear := &model.Linear{Inputs: in, Weights: make([]float64, (in+1)*out)}
	left, least := make([]float64, judged*out), slices.Repeat([]float64{math.Inf(1)}, out)
	inverse, shrunk, free, errs := make([]float64, in), mat.NewDense(in, out, nil), make([]float64, judged), make([]float64, judged)
	for _, penalty := range penalties {
		for i, v := range values {
			// Directions in which the inputs do not vary get no weight.
			if inverse[i] = 0; v > 1e-13*greatest {
				inverse[i] = 1 / (v + penalty*greatest)
			}
			floats.ScaleTo(shrunk.RawRowView(i), inverse[i], moments.RawRowView(i))
		}
		weights.Mul(&axes, shrunk)
		fitted.Mul(&turned, shrunk)
		for r := range free {
			free[r] = 1 - 1/float64(rows)
			for i, z := range turned.RawRowView(r) {
				free[r] -= z * z * inverse[i]
			}
		}
		// With more inputs than rows and no penalty, every row is fitted exactly and says nothing.
		if floats.Max(free) < 1e-7 {
			continue
		}
		for j := range out {
			for r := range errs {
				errs[r] = (fitted.At(r, j) - ys.At(r, j)) / max(free[r], 1e-7)
			}
			if e := floats.Norm(errs, 2); e < least[j] {
				least[j] = e
				row := linear.Weights[j*(in+1):][:in+1]
				row[in] = yMean[j] - floats.Dot(mat.Col(row[:in], j, &weights), xMean)
				for r, e := range errs {
					left[r*out+j] = y[r*out+j] + e
				}
			}
		}
	}
	return linear, left, nil
}

// centred returns a matrix of values less each column's mean, and the means.
func centred(rows int, values []float64) (*mat.Dense, []float64) {
	m, mean := mat.NewDense(rows, len(values)/rows, slices.Clone(values)), make([]float64, len(values)/rows)
	for r := range rows {
		floats.AddScaled(mean, 1/float64(rows), m.RawRowView(r))
	}
	for r := range rows {
		floats.Sub(m.RawRowView(r), mean)
	}
	return m, mean
}
