package project_test

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pclc/pclc/runtime/program"
)

// referee checks an answer against the definition of ok. It shares nothing with
// the solvers: it evaluates the laws plainly, and uses dense textbook methods.
type referee struct {
	prog      *program.Program
	evaluator *program.Evaluator
	// place says where among the evaluator's results an expression is.
	place     map[program.Ref]int
	precision *mat.Dense
}

func newReferee(prog *program.Program, correlation []float64) *referee {
	r := &referee{prog: prog, place: map[program.Ref]int{}, precision: mat.NewDense(len(prog.Outputs), len(prog.Outputs), nil)}
	roots := []program.Ref{}
	for _, v := range prog.Outputs {
		roots = append(roots, v.Lower, v.Upper, v.Sigma)
	}
	for _, law := range prog.Laws {
		roots = append(append(roots, law.Residual.Value, law.Within), law.Terms...)
		for _, d := range law.Residual.Gradient {
			roots = append(roots, d.Value)
		}
		for _, h := range law.Residual.Hessian {
			roots = append(roots, h.Value)
		}
	}
	roots = slices.DeleteFunc(roots, func(e program.Ref) bool { return e == program.None })
	for k, e := range roots {
		r.place[e] = k
	}
	params, _ := prog.ParamValues(nil)
	r.evaluator = prog.NewEvaluator(params, roots...)
	n := prog.Predicted()
	for i := range n {
		r.precision.Set(i, i, 1)
	}
	if correlation != nil {
		if err := r.precision.Slice(0, n, 0, n).(*mat.Dense).Inverse(mat.NewDense(n, n, correlation)); err != nil {
			panic(err)
		}
	}
	return r
}

// at returns a function that gives an expression's value at a point, or absent if it is None.
func (r *referee) at(inputs, outputs []float64) func(e program.Ref, absent float64) float64 {
	values := slices.Clone(r.evaluator.Eval(inputs, outputs))
	return func(e program.Ref, absent float64) float64 {
		if e == program.None {
			return absent
		}
		return values[r.place[e]]
	}
}

func (r *referee) sigmas(inputs, predicted []float64) (sigmas []float64) {
	value := r.at(inputs, predicted)
	for _, v := range r.prog.Outputs {
		sigmas = append(sigmas, value(v.Sigma, 0))
	}
	return sigmas
}

// lawful checks that the bounds hold exactly and the laws to rounding.
func (r *referee) lawful(inputs, predicted, point []float64) error {
	_, err := r.binding(inputs, r.sigmas(inputs, predicted), point)
	return err
}

// face is a bound or a law that binds, with its derivatives by the outputs' coordinates in sigmas.
type face struct {
	// oneSided says that the normal points out of what is allowed.
	oneSided bool
	normal   []float64
	hessian  *mat.Dense
}

func (r *referee) binding(inputs, sigmas, point []float64) (faces []face, err error) {
	n, value := len(point), r.at(inputs, point)
	stretch := slices.Clone(sigmas)
	for i, v := range r.prog.Outputs {
		low, high := value(v.Lower, math.Inf(-1)), value(v.Upper, math.Inf(1))
		if !(low <= point[i] && point[i] <= high) {
			return nil, fmt.Errorf("%s = %v is out of bounds", v.Name, point[i])
		}
		if v.Log {
			stretch[i] *= point[i]
		}
		if v.Unknown {
			stretch[i] = math.Abs(point[i]) + 1e-3
		}
		for sign, room := range map[float64]float64{-1: point[i] - low, 1: high - point[i]} {
			if room <= 1e-7*stretch[i] {
				faces = append(faces, face{true, make([]float64, n), mat.NewDense(n, n, nil)})
				faces[len(faces)-1].normal[i] = sign
			}
		}
	}
	for _, law := range r.prog.Laws {
		f, size := face{law.Inequality || value(law.Within, 0) > 0, make([]float64, n), mat.NewDense(n, n, nil)}, 0.0
		for _, h := range law.Residual.Hessian {
			v := value(h.Value, 0) * stretch[h.Row] * stretch[h.Col]
			f.hessian.Set(h.Row, h.Col, v)
			f.hessian.Set(h.Col, h.Row, v)
		}
		for _, d := range law.Residual.Gradient {
			i, slope := d.Output, value(d.Value, 0)
			f.normal[i] = slope * stretch[i]
			if size += math.Abs(slope * point[i]); i < r.prog.Predicted() {
				size += math.Abs(f.normal[i])
				if r.prog.Outputs[i].Log {
					f.hessian.Set(i, i, f.hessian.At(i, i)+f.normal[i]*sigmas[i])
				}
			}
		}
		for _, term := range law.Terms {
			size = max(size, math.Abs(value(term, 0)))
		}
		past, sign := value(law.Residual.Value, 0), 1.0
		if past < 0 && !law.Inequality {
			past, sign = -past, -1
		}
		if past -= value(law.Within, 0); !(past <= 1e-12*size) {
			return nil, fmt.Errorf("law %s is off by %.3g of its size", law.Label, past/size)
		}
		if length := floats.Norm(f.normal, 2); length > 0 && past > -1e-7*length {
			floats.Scale(sign/length, f.normal)
			f.hessian.Scale(sign/length, f.hessian)
			faces = append(faces, f)
		}
	}
	return faces, nil
}

// judge checks that point is lawful and a local minimum of distance, which it
// returns. The laws must be smooth there.
func (r *referee) judge(inputs, predicted, point []float64) (distance float64, err error) {
	sigmas := r.sigmas(inputs, predicted)
	faces, err := r.binding(inputs, sigmas, point)
	if err != nil {
		return 0, err
	}
	n := len(point)
	z, pull := mat.NewVecDense(n, nil), mat.NewVecDense(n, nil)
	for i, v := range r.prog.Outputs[:r.prog.Predicted()] {
		if z.SetVec(i, (point[i]-predicted[i])/sigmas[i]); v.Log {
			z.SetVec(i, math.Log(point[i]/predicted[i])/sigmas[i])
		}
	}
	pull.MulVec(r.precision, z)
	multipliers, left := balance(faces, pull.RawVector().Data)
	hessian := mat.DenseCopyOf(r.precision)
	for k, f := range faces {
		f.hessian.Scale(multipliers[k], f.hessian)
		hessian.Add(hessian, f.hessian)
	}
	scale := 1 + mat.Norm(hessian, math.Inf(1))
	if off := floats.Norm(left, math.Inf(1)); !(off <= 1e-7*scale) {
		return 0, fmt.Errorf("the distance still falls, at a slope of %.3g", off)
	}
	if least := leastCurvature(hessian, faces); !(least > -1e-6*scale) {
		return 0, fmt.Errorf("the point is a saddle, with a curvature of %.3g", least)
	}
	return math.Sqrt(mat.Dot(z, pull)), nil
}

// decompose returns the singular value decomposition of the matrix of the chosen normals.
func decompose(faces []face, chosen func(k int) bool) *mat.SVD {
	normals := mat.NewDense(len(faces[0].normal), len(faces), nil)
	for k, f := range faces {
		if chosen(k) {
			normals.SetCol(k, f.normal)
		}
	}
	var svd mat.SVD
	svd.Factorize(normals, mat.SVDFull)
	return &svd
}

// balance finds the multipliers that best cancel the pull, none of them negative
// on a one-sided face (Lawson and Hanson, 1974), and what is left of the pull.
func balance(faces []face, pull []float64) (multipliers, left []float64) {
	multipliers, left = make([]float64, len(faces)), slices.Clone(pull)
	used := make([]bool, len(faces))
	for k, f := range faces {
		used[k] = !f.oneSided
	}
	for range 10 * len(faces) {
		svd, fit := decompose(faces, func(k int) bool { return used[k] }), mat.NewVecDense(len(faces), nil)
		if rank := svd.Rank(1e-13); rank > 0 {
			svd.SolveVecTo(fit, mat.NewVecDense(len(pull), pull), rank)
		}
		share, blocked := 1.0, -1
		for k, f := range faces {
			if v := -fit.AtVec(k); f.oneSided && used[k] && v < 0 && multipliers[k]/(multipliers[k]-v) < share {
				share, blocked = multipliers[k]/(multipliers[k]-v), k
			}
		}
		copy(left, pull)
		for k, f := range faces {
			multipliers[k] += share * (-fit.AtVec(k) - multipliers[k])
			floats.AddScaled(left, multipliers[k], f.normal)
		}
		if blocked >= 0 {
			used[blocked] = false
			continue
		}
		best, gain := -1, 1e-12
		for k, f := range faces {
			if v := -floats.Dot(f.normal, left); !used[k] && v > gain {
				best, gain = k, v
			}
		}
		if best < 0 {
			break
		}
		used[best] = true
	}
	return multipliers, left
}

// leastCurvature returns the Hessian's least eigenvalue along all the faces.
func leastCurvature(hessian *mat.Dense, faces []face) float64 {
	n, _ := hessian.Dims()
	if len(faces) == 0 {
		return 0
	}
	svd := decompose(faces, func(int) bool { return true })
	rank := svd.Rank(1e-13)
	if rank == n {
		return 0
	}
	var u, reduced mat.Dense
	svd.UTo(&u)
	tangents := u.Slice(0, n, rank, n)
	reduced.Product(tangents.T(), hessian, tangents)
	var eigen mat.EigenSym
	if !eigen.Factorize(mat.NewSymDense(n-rank, reduced.RawMatrix().Data), false) {
		return math.NaN()
	}
	return eigen.Values(nil)[0]
}
