package net

import (
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/pclc/pclc/runtime/program"
)

// unknownSolver finds the unknowns that break a row's laws least, by Levenberg
// and Marquardt's method. At such a minimum the loss does not change with them,
// so its gradient by the predictions may treat them as constants.
type unknownSolver struct {
	inputs, known, n int
	// eval gives the unknowns' lower and upper bounds, then for each law its
	// weighted breach and the derivatives by the unknowns that columns lists.
	eval    *program.Evaluator
	columns [][]int

	normal, gradient, factor, step, start, lower, upper []float64
}

// newUnknownSolver returns nil if the program has no unknowns.
func newUnknownSolver(s *lawSystem) *unknownSolver {
	prog, known := s.Program, s.Program.Predicted()
	n := len(prog.Outputs) - known
	if n == 0 {
		return nil
	}
	g := program.NewGraph()
	c := s.copyInto(g, g.Leaf)
	roots := make([]program.Ref, 2*n)
	for k, v := range prog.Outputs[known:] {
		for side, bound := range []program.Ref{v.Lower, v.Upper} {
			if roots[side*n+k] = c.Copy(bound); bound == program.None {
				roots[side*n+k] = g.Const(math.Inf(2*side - 1))
			}
		}
	}
	vector := func(n int) []float64 { return make([]float64, n) }
	u := &unknownSolver{
		inputs: len(prog.Inputs), known: known, n: n, normal: vector(n * n), factor: vector(n * n),
		gradient: vector(n), step: vector(n), start: vector(n), lower: vector(n), upper: vector(n),
	}
	for j, share := range s.shares {
		value, partials := s.breach(g, c, j)
		weight := g.Const(math.Sqrt(share))
		roots = append(roots, g.Mul(weight, value))
		var columns []int
		for _, p := range partials {
			if p.Output >= known {
				roots, columns = append(roots, g.Mul(weight, p.Value)), append(columns, p.Output-known)
			}
		}
		u.columns = append(u.columns, columns)
	}
	u.eval = g.NewEvaluator(roots...)
	return u
}

func (u *unknownSolver) solveAll(d Data, outputs []float64) {
	for i := range d.Rows {
		u.solve(d.Inputs[i*u.inputs:], outputs[i*(u.known+u.n):][:u.known+u.n], 200)
	}
}

// solve improves the unknowns at the end of outputs, in at most that many trials.
func (u *unknownSolver) solve(inputs, outputs []float64, trials int) {
	unknowns, least, damping := outputs[u.known:], math.Inf(1), 1e-6
	copy(u.start, unknowns)
	for range trials {
		values := u.eval.Eval(inputs, outputs)
		cost := u.cost(values[2*u.n:])
		if settled := math.Abs(least-cost) <= 1e-10*cost+1e-24; settled {
			return
		}
		if cost < least {
			least, damping = cost, max(damping/10, 1e-12)
			copy(u.start, unknowns)
			u.linearise(values)
		} else {
			damping = max(damping*10, 0.01)
		}
		if math.IsInf(least, 1) || !u.propose(unknowns, damping) {
			break
		}
	}
	copy(unknowns, u.start)
}

// cost returns the sum of squares of the laws that have unknowns.
func (u *unknownSolver) cost(values []float64) float64 {
	sum := 0.0
	for _, columns := range u.columns {
		if len(columns) > 0 {
			sum += values[0] * values[0]
		}
		values = values[1+len(columns):]
	}
	return sum
}

// linearise forms the upper triangle of JᵀJ, and Jᵀr.
func (u *unknownSolver) linearise(values []float64) {
	values = values[copy(u.lower, values):]
	values = values[copy(u.upper, values):]
	clear(u.normal)
	clear(u.gradient)
	for _, columns := range u.columns {
		for a, row := range columns {
			u.gradient[row] += values[0] * values[1+a]
			for b, col := range columns[a:] {
				u.normal[row*u.n+col] += values[1+a] * values[1+a+b]
			}
		}
		values = values[1+len(columns):]
	}
}

// propose sets unknowns to a damped step from the best point so far.
func (u *unknownSolver) propose(unknowns []float64, damping float64) bool {
	copy(u.factor, u.normal)
	copy(u.step, u.gradient)
	for k, at := range u.start {
		diagonal := &u.factor[k*u.n+k]
		*diagonal = *diagonal*(1+damping) + 1e-300
		if pinned := at <= u.lower[k] && u.step[k] > 0 || at >= u.upper[k] && u.step[k] < 0; pinned {
			*diagonal *= 1e30
		}
	}
	triangle, ok := lapack64.Potrf(blas64.Symmetric{Uplo: blas.Upper, N: u.n, Stride: u.n, Data: u.factor})
	if !ok {
		return false
	}
	lapack64.Potrs(triangle, blas64.General{Rows: u.n, Cols: 1, Stride: 1, Data: u.step})
	for k := range unknowns {
		unknowns[k] = min(max(u.start[k]-u.step[k], u.lower[k]), u.upper[k])
	}
	return true
}
