package project

import (
	"fmt"
	"math"
	"slices"
)

// Derivative gives the derivative of each projected row by its prediction, by
// differentiating the optimality conditions with the active bounds held.
// predicted and projected are the outputs before and after Project. For each
// row, jacobian gets a row-major matrix with a row for each output and a column
// for each predicted output. It is NaN for a failed row, and where the
// projection has no derivative.
func (p *Projector) Derivative(inputs, predicted, projected, jacobian []float64) error {
	nOut, n := len(p.Program().Outputs), p.Program().Predicted()
	rows := len(projected) / max(nOut, 1)
	for _, outputs := range [][]float64{predicted, projected} {
		if err := p.checkLengths(rows, inputs, outputs); err != nil {
			return err
		}
	}
	if len(jacobian) != rows*nOut*n {
		return fmt.Errorf("jacobian has %d values, but %d rows of %d by %d need %d", len(jacobian), rows, nOut, n, rows*nOut*n)
	}
	w := p.worker()
	defer w.end()
	d := differentiator{rowSolver: w.rowSolver(), n: n, bySigma: make([]float64, nOut*n)}
	for row := range rows {
		matrix := jacobian[row*nOut*n:][:nOut*n]
		if !d.differentiate(w.inputsOf(inputs, row), w.outputsOf(predicted, row), w.outputsOf(projected, row), matrix) {
			for i := range matrix {
				matrix[i] = math.NaN()
			}
		}
	}
	return nil
}

type differentiator struct {
	*rowSolver
	n               int
	bySigma, sigmas []float64
}

func (d *differentiator) differentiate(inputs, predicted, projected, jacobian []float64) bool {
	problem, status := d.pose(inputs, predicted)
	if status != 0 || slices.ContainsFunc(projected[:d.n], math.IsNaN) || d.solver.Derivative(problem, projected, jacobian, d.bySigma) != nil {
		return false
	}
	for k := range d.n {
		if problem.Predicted[k] != predicted[k] { // raised to its floor
			for i := range projected {
				jacobian[i*d.n+k] = 0
			}
		}
	}
	// A sigma that is a share of the prediction moves with it. It is linear in
	// the prediction's size, so a difference gives its slope to rounding.
	d.sigmas = append(d.sigmas[:0], problem.Sigma[:d.n]...)
	for k, f := range predicted[:d.n] {
		if f == 0 || !d.movesSigma[k] {
			continue
		}
		at := &d.row[len(inputs)+k]
		*at = f * (1 + 1e-7)
		nudge, nudged := *at-f, d.evaluator.Eval(d.row, nil)[len(predicted):]
		for s, sigma := range d.sigmas {
			if slope := (nudged[s] - sigma) / nudge; slope != 0 {
				for i := range projected {
					jacobian[i*d.n+k] += d.bySigma[i*d.n+s] * slope
				}
			}
		}
		*at = f
	}
	return true
}
