package careful

import (
	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack"
	"gonum.org/v1/gonum/lapack/gonum"
)

const (
	// maxRotated is the most outputs and constraints for which dense factors are affordable.
	maxRotated = 400
	// negligible is the share of the largest singular value under which one is only rounding error.
	negligible = 4e-15
)

// rotated solves a step's equations in the singular vectors of the Jacobian,
// J = U Σ Vᵀ. There the penalty is diagonal, so the Cholesky factors of
// VᵀHV + Σ²/softness are accurate however small the softness and the singular values are.
type rotated struct {
	// columns lists the free outputs, and rows the binding constraints, by their places in a right-hand side.
	columns, rows, columnOf []int
	// All matrices are row-major.
	jacobian, u, vt, factors []float64
	// hessian is VᵀHV.
	hessian, singular []float64
	a, b, c, work     []float64
}

func (r *rotated) allocate(n, m int) {
	*r = rotated{
		columnOf: make([]int, n), jacobian: vector(m * n), u: vector(m * m), vt: vector(n * n), factors: vector(n * n),
		hessian: vector(n * n), singular: vector(n + m), a: vector(n + m), b: vector(n + m), c: vector(n + m), work: vector(8 * (n + m)),
	}
}

func (s *Solver) factorRotated(shift float64) bool {
	r := &s.kkt.rotated
	if r.work == nil {
		r.allocate(s.n, s.m)
	}
	if !s.rotate() {
		return false
	}
	n := len(r.columns)
	s.budget -= n * n * n / s.kkt.work / 8
	for a := range n {
		direction, product := r.a[:s.n], r.b[:s.n]
		clear(direction)
		for k, i := range r.columns {
			direction[i] = r.vt[a*n+k]
		}
		s.multiply(product, s.hessian, direction)
		for k, i := range r.columns {
			r.c[k] = product[i] + (s.diagonal(i, shift)-s.hessian[i])*direction[i]
		}
		for b := range n {
			r.hessian[a*n+b] = floats.Dot(r.c[:n], r.vt[b*n:][:n])
		}
		copy(r.factors[a*n:][:n], r.hessian[a*n:])
		r.factors[a*n+a] += r.singular[a] * r.singular[a] / s.softness
	}
	return n == 0 || gonum.Implementation{}.Dpotf2(blas.Upper, n, r.factors, n)
}

// rotate decomposes the Jacobian of the working set.
func (s *Solver) rotate() bool {
	r := &s.kkt.rotated
	r.columns, r.rows = r.columns[:0], r.rows[:0]
	for k, h := range s.held {
		if k < s.n && h == free {
			r.columnOf[k], r.columns = len(r.columns), append(r.columns, k)
		} else if k >= s.n && h != free {
			r.rows = append(r.rows, k)
		}
	}
	m, n := len(r.rows), len(r.columns)
	clear(r.singular)
	if m == 0 || n == 0 {
		identity(r.u, m)
		identity(r.vt, n)
		return true
	}
	clear(r.jacobian[:m*n])
	for row, k := range r.rows {
		c := &s.constraints[k-s.n]
		for q := c.from; q < c.to; q++ {
			if i := s.partials[q].output; s.held[i] == free {
				r.jacobian[row*n+r.columnOf[i]] = s.jacobian[q]
			}
		}
	}
	if !finite(floats.Sum(r.jacobian[:m*n])) ||
		!(gonum.Implementation{}).Dgesvd(lapack.SVDAll, lapack.SVDAll, m, n, r.jacobian, n, r.singular, r.u, m, r.vt, n, r.work, len(r.work)) {
		return false
	}
	for k, v := range r.singular {
		if v < negligible*r.singular[0] {
			r.singular[k] = 0
		}
	}
	return true
}

func identity(matrix []float64, n int) {
	clear(matrix[:n*n])
	for i := range n {
		matrix[i*n+i] = 1
	}
}

func (r *rotated) solve(x []float64, softness float64) {
	m, n := len(r.rows), len(r.columns)
	forces, gaps, move := r.a[:n], r.b[:m], r.c[:n]
	clear(gaps)
	for row, k := range r.rows {
		floats.AddScaled(gaps, x[k], r.u[row*m:][:m])
	}
	for k, i := range r.columns {
		move[k] = x[i]
	}
	for a := range forces {
		forces[a] = floats.Dot(r.vt[a*n:][:n], move)
	}
	copy(move, forces)
	for a := range min(m, n) {
		move[a] += r.singular[a] * gaps[a] / softness
	}
	if n > 0 {
		gonum.Implementation{}.Dpotrs(blas.Upper, n, 1, r.factors, n, move, 1)
	}
	// Each multiplier comes from whichever of its two equations does not cancel.
	for a, gap := range gaps {
		switch v := r.singular[a]; {
		case v == 0:
			gaps[a] = -gap / softness
		case v*v > softness:
			gaps[a] = (forces[a] - floats.Dot(r.hessian[a*n:][:n], move)) / v
		default:
			gaps[a] = (v*move[a] - gap) / softness
		}
	}
	for row, k := range r.rows {
		x[k] = floats.Dot(r.u[row*m:][:m], gaps)
	}
	clear(forces)
	for a, v := range move {
		floats.AddScaled(forces, v, r.vt[a*n:][:n])
	}
	for k, i := range r.columns {
		x[i] = forces[k]
	}
}
