package net

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// startLinear sets the linear path to a ridge regression, with the penalty that
// validates best for each output. It returns the outputs' errors on the training rows.
func (t *trainer) startLinear(train Data) []float64 {
	in, out := train.widths()
	x, y := mat.NewDense(train.Rows, in, append([]float64(nil), train.X...)), mat.NewDense(train.Rows, out, append([]float64(nil), train.Y...))
	xMean, yMean := centre(x), centre(y)
	var gram mat.SymDense
	var moments, solved, residual mat.Dense
	gram.SymOuterK(1, x.T())
	moments.Mul(x.T(), y)
	unit := max(gram.Trace()/float64(in), 1e-30)

	last := &t.layers[len(t.layers)-1]
	path := last.Weights[last.In*last.Stride():]
	set := func(w *mat.Dense) {
		for j := range out {
			for i := range in {
				path[i*last.Stride()+j] = float32(w.At(i, j))
			}
			path[in*last.Stride()+j] = float32(yMean.AtVec(j) - mat.Dot(xMean, w.ColView(j)))
		}
	}
	chosen, least, added := mat.NewDense(in, out, nil), make([]float64, out), 0.0
	set(chosen)
	t.validate(least)
	for _, penalty := range []float64{1e-10, 1e-4, 1e-2, 0.1, 1} {
		for i := range in {
			gram.SetSym(i, i, gram.At(i, i)+penalty*unit-added)
		}
		added = penalty * unit
		var factor mat.Cholesky
		if !factor.Factorize(&gram) || factor.SolveTo(&solved, &moments) != nil {
			continue
		}
		set(&solved)
		squares := make([]float64, out)
		t.validate(squares)
		for j, e := range squares {
			if e < least[j] {
				least[j] = e
				chosen.SetCol(j, mat.Col(nil, j, &solved))
			}
		}
	}
	set(chosen)

	residual.Mul(x, chosen)
	residual.Sub(&residual, y)
	errors := make([]float64, out)
	for j := range errors {
		errors[j] = math.Sqrt(max(mat.Dot(residual.ColView(j), residual.ColView(j))/float64(train.Rows), least[j]/4))
	}
	return errors
}

// centre subtracts each column's mean, and returns the means.
func centre(m *mat.Dense) *mat.VecDense {
	rows, cols := m.Dims()
	mean := mat.NewVecDense(cols, nil)
	for i := range rows {
		mean.AddScaledVec(mean, 1/float64(rows), m.RowView(i))
	}
	for i := range rows {
		for j := range cols {
			m.RawRowView(i)[j] -= mean.AtVec(j)
		}
	}
	return mean
}
