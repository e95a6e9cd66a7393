package gauss

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pclc/pclc/runtime/internal/gp"
	"github.com/pclc/pclc/runtime/internal/parallel"
	"github.com/pclc/pclc/runtime/internal/simd"
)

// sparseCentres is the number of centres when there are too many rows for each to be one.
const sparseCentres = 2000

// condition finds the parts' weights. It also returns the predictions for d's
// first rows, each made without that row.
func condition(ctx context.Context, d Data, parts []*gp.Part, c Config) (*gp.Process, []float64, error) {
	in, out := d.widths()
	centres := d
	if d.Rows > gp.MaxCentres {
		centres = d.slice(0, sparseCentres)
	}
	var left []float64
	if c.LeaveOut {
		left = make([]float64, len(centres.Y))
	}
	err := parallel.Do(c.Threads, len(parts), func(i int) (err error) {
		// All the rows may be harder on rounding than the blocks from which the noise was learnt.
		for range 8 {
			part := *parts[i]
			part.Kernel.Params = slices.Clone(part.Kernel.Params)
			if centres.Rows == d.Rows {
				err = conditionExactly(d, &part, left)
			} else {
				err = conditionSparsely(ctx, d, centres.Rows, &part, left)
			}
			if err == nil || ctx.Err() != nil {
				*parts[i] = part
				break
			}
			parts[i].Kernel.Params = part.Kernel.Params
			parts[i].Kernel.Params[0] = max(parts[i].Kernel.Params[0], -30) + 2
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	return gp.New(in, out, slices.Clone(centres.X), parts), left, nil
}

// conditionExactly makes every row a centre. It puts the part's leave-one-out
// predictions in left (Rasmussen and Williams, equation 5.12).
func conditionExactly(d Data, part *gp.Part, left []float64) error {
	in, out := d.widths()
	part.Weights = d.columns(part.Outputs)
	factor, err := part.Solve(d.X, in)
	if err != nil || left == nil {
		return err
	}
	var lower gp.Matrix
	factor.InvertFactor(&lower)
	for i, precision := range columnSquares(lower) {
		for k, j := range part.Outputs {
			left[i*out+j] = d.Y[i*out+j] - part.Weights.Row(i)[k]/precision
		}
	}
	return nil
}

func columnSquares(m gp.Matrix) []float64 {
	sums := make([]float64, m.Cols)
	for i := range m.Rows {
		for j, v := range m.Row(i) {
			sums[j] += v * v
		}
	}
	return sums
}

// conditionSparsely fits all the rows with the first n as centres: the subset
// of regressors (Rasmussen and Williams, section 8.3.1). That is a ridge
// regression on the rows' covariances with the centres, once those are whitened.
func conditionSparsely(ctx context.Context, d Data, n int, part *gp.Part, left []float64) error {
	const chunk = 192
	in, out := d.widths()
	m := part.Kernel.Map()
	// The centres keep a trace of the noise, which lets their covariance be factored.
	quiet := part.Kernel
	quiet.Params = slices.Clone(quiet.Params)
	quiet.Params[0] = max(quiet.Params[0]-9, min(quiet.Params[0], -25))
	factor, centres, err := quiet.Map().Factor(d.slice(0, n).X, in)
	if err != nil {
		return err
	}
	var points gp.Points
	var features, turned gp.Matrix
	// whiten sets a column of features for each row, and returns its outputs. Both are divided by its noise.
	whiten := func(rows Data) gp.Matrix {
		m.PlaceAll(&points, rows.X, in)
		features.Reset(n, rows.Rows)
		gp.Product(n, features.Stride, m.Width(), centres.Points.From(0, 0), points.Duals.From(0, 0), features.From(0, 0))
		simd.Matern(features.Data, features.Data, &m.Shape)
		factor.Forward(features)
		y, trust := rows.columns(part.Outputs), make([]float64, rows.Rows)
		for r := range trust {
			trust[r] = 1 / math.Sqrt(m.Noise(rows.X[r*in:]))
			floats.Scale(trust[r], y.Row(r))
		}
		turned.Reset(rows.Rows, n)
		for c := range n {
			floats.Mul(features.Row(c), trust)
			for r, v := range features.Row(c) {
				turned.Row(r)[c] = v
			}
		}
		return y
	}
	normal, weights := gp.NewMatrix(n, n, nil), gp.NewMatrix(n, len(part.Outputs), nil)
	for c := range n {
		normal.Row(c)[c] = 1
	}
	for from := 0; from < d.Rows; from += chunk {
		if err := ctx.Err(); err != nil {
			return err
		}
		y := whiten(d.slice(from, from+chunk))
		normal.AddUpper(y.Rows, features.From(0, 0), turned.From(0, 0))
		simd.Gemm(n, y.Stride, y.Rows, features.From(0, 0), y.From(0, 0), weights.From(0, 0), weights.From(0, 0))
	}
	if !normal.Factor() {
		return errors.New("the equations of a sparse Gaussian process are not positive definite")
	}
	normal.Forward(weights)
	y := whiten(d.slice(0, n))
	normal.Forward(features)
	fitted := gp.NewMatrix(n, y.Cols, nil)
	gp.Product(n, y.Stride, n, features.From(0, 0).T(), weights.From(0, 0), fitted.From(0, 0))
	for i, leverage := range columnSquares(features)[:len(left)/out] {
		for k, j := range part.Outputs {
			left[i*out+j] = d.Y[i*out+j] - (y.Row(i)[k]-fitted.Row(i)[k])*math.Sqrt(m.Noise(d.X[i*in:]))/max(1-leverage, 1e-3)
		}
	}
	normal.Back(weights)
	factor.Back(weights)
	part.Kernel, part.Weights = quiet, weights
	return nil
}
