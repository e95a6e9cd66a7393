package main

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// leastSquares returns the x that minimises the sum of squares of residuals(x),
// by the method of Levenberg and Marquardt with forward differences. A point
// with a NaN residual is never moved to.
func leastSquares(residuals func(x []float64) []float64, start []float64) ([]float64, error) {
	const iterations = 40
	x, r := slices.Clone(start), residuals(start)
	jacobian := mat.NewDense(len(r), len(x), nil)
	damping := 1e-3
	for range iterations {
		fd.Jacobian(jacobian, func(dst, at []float64) { copy(dst, residuals(at)) }, x,
			&fd.JacobianSettings{OriginValue: r, Step: 1e-6})
		if floats.HasNaN(jacobian.RawMatrix().Data) {
			return nil, errors.New("the model has no solution for some rows")
		}
		var normal mat.SymDense
		var gradient mat.VecDense
		normal.SymOuterK(1, jacobian.T())
		gradient.MulVec(jacobian.T(), mat.NewVecDense(len(r), r))

		before := floats.Dot(r, r)
		for ; damping < 1e9; damping *= 4 {
			trial := dampedStep(x, &normal, &gradient, damping)
			if next := residuals(trial); floats.Dot(next, next) < before {
				x, r, damping = trial, next, damping/8
				break
			}
		}
		if floats.Dot(r, r) > before*(1-1e-3) {
			break
		}
	}
	return x, nil
}

// dampedStep returns where a step from x leads, or x if the system is singular.
func dampedStep(x []float64, normal *mat.SymDense, gradient *mat.VecDense, damping float64) []float64 {
	damped := mat.NewSymDense(len(x), nil)
	damped.CopySym(normal)
	for i := range x {
		damped.SetSym(i, i, normal.At(i, i)*(1+damping))
	}
	var factor mat.Cholesky
	var step mat.VecDense
	if !factor.Factorize(damped) || factor.SolveVecTo(&step, gradient) != nil {
		return x
	}
	return floats.SubTo(make([]float64, len(x)), x, step.RawVector().Data)
}
