package gauss

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pclc/pclc/runtime/internal/gp"
)

// sample draws rows of three inputs. The first output is smooth, and the second has that much noise.
func sample(rows int, noise float64) Data {
	d, rng := Data{Rows: rows}, rand.New(rand.NewPCG(uint64(rows), 1))
	for range rows {
		a, b, c := 3*rng.Float64()-1.5, 3*rng.Float64()-1.5, 3*rng.Float64()-1.5
		d.X, d.Y = append(d.X, a, b, c), append(d.Y, math.Sin(a+b*b), math.Cos(2*c)+noise*rng.NormFloat64())
	}
	return d
}

// someKernel has no parameter at a special value.
func someKernel() gp.Kernel {
	k, rng := gp.Kernel{Inputs: []int{0, 1, 2}, Hidden: 3}, rand.New(rand.NewPCG(2, 2))
	for range k.Size() {
		k.Params = append(k.Params, 0.4*rng.NormFloat64())
	}
	k.Params[0] = -5
	return k
}

func TestGradientAgreesWithDifferences(t *testing.T) {
	k := someKernel()
	k.Split(k.Params).Bend[1] = 0
	l := newLikelihood(sample(230, 0.1).blocks(&k, 120), []int{0, 1}, 2)
	grad, spare := make([]float64, k.Size()), make([]float64, k.Size())
	l.gradient(grad, &k)
	for i, v := range k.Params {
		const step = 1e-5
		k.Params[i] = v + step
		above := l.gradient(spare, &k)
		k.Params[i] = v - step
		want := (above - l.gradient(spare, &k)) / (2 * step)
		if k.Params[i] = v; !(math.Abs(grad[i]-want) < 1e-7) {
			t.Errorf("parameter %d: got %v, want %v", i, grad[i], want)
		}
	}
}

func TestConditioningAgreesWithTheTextbook(t *testing.T) {
	d, k := sample(131, 0.1), someKernel()
	m := k.Map()
	var placed gp.Points
	m.PlaceAll(&placed, d.X, 3)
	covariance := func(i, j int) float64 {
		s := floats.Distance(placed.Points.Row(i)[:3], placed.Points.Row(j)[:3], 2)
		return m.Shape.At(s) * math.Exp(-s)
	}
	// The last row is predicted from the others.
	n := d.Rows - 1
	among, with := mat.NewDense(n, n, nil), mat.NewDense(1, n, nil)
	for i := range n {
		for j := range n {
			among.Set(i, j, covariance(i, j))
		}
		among.Set(i, i, 1+m.Noise(d.X[3*i:]))
		with.Set(0, i, covariance(n, i))
	}
	var weights, want mat.Dense
	if err := weights.Solve(among, mat.NewDense(n, 2, d.Y[:2*n])); err != nil {
		t.Fatal(err)
	}
	want.Mul(with, &weights)

	for _, rows := range []int{n, n + 1} {
		p, left, err := condition(t.Context(), d.slice(0, rows), []*gp.Part{{Kernel: k, Outputs: []int{0, 1}}}, Config{LeaveOut: true})
		if err != nil {
			t.Fatal(err)
		}
		got := left[len(left)-2:]
		if rows == n {
			err = p.Predict(d.X[3*n:], got)
		}
		if err != nil || !floats.EqualApprox(got, want.RawRowView(0), 1e-9) {
			t.Errorf("from %d rows: got %v, want %v (%v)", rows, got, want.RawRowView(0), err)
		}
	}
}

func rmse(got, want []float64) float64 {
	return floats.Distance(got, want, 2) / math.Sqrt(float64(len(want)))
}

func TestSparseProcessLearnsFromEveryRow(t *testing.T) {
	d, fresh := sample(1500, 0.3), sample(200, 0)
	fit := func(d Data, centres int) (float64, []float64) {
		part, left := &gp.Part{Kernel: plainKernel([]int{2}), Outputs: []int{1}}, make([]float64, 2*centres)
		part.Kernel.Params[0], part.Kernel.Split(part.Kernel.Params).Rate[0] = -3, 1
		if err := conditionSparsely(t.Context(), d, centres, part, left); err != nil {
			t.Fatal(err)
		}
		got := make([]float64, len(fresh.Y))
		if err := gp.New(3, 2, d.slice(0, centres).X, []*gp.Part{part}).Predict(fresh.X, got); err != nil {
			t.Fatal(err)
		}
		for i := 0; i < len(got); i += 2 {
			got[i] = fresh.Y[i]
		}
		return rmse(got, fresh.Y), left
	}
	few, left := fit(d.slice(0, 60), 60)
	if all, _ := fit(d, 60); !(all < few/2) {
		t.Errorf("the error is %v from all rows, and %v from the centres alone", all, few)
	}
	// With every row a centre, the approximation is exact.
	part, want := &gp.Part{Kernel: plainKernel([]int{2}), Outputs: []int{1}}, make([]float64, len(left))
	part.Kernel.Params[0], part.Kernel.Split(part.Kernel.Params).Rate[0] = -3, 1
	if err := conditionExactly(d.slice(0, 60), part, want); err != nil || !floats.EqualApprox(left, want, 1e-3) {
		t.Errorf("leave-one-out predictions differ from the exact ones by %v (%v)", rmse(left, want), err)
	}
}

func TestNoiseInOneOutputDoesNotBlurAnother(t *testing.T) {
	p, _, err := Fit(t.Context(), sample(120, 0.3), Config{})
	if err != nil {
		t.Fatal(err)
	}
	fresh := sample(200, 0)
	got := make([]float64, len(fresh.Y))
	if err := p.Predict(fresh.X, got); err != nil {
		t.Fatal(err)
	}
	for j, limit := range []float64{0.005, 0.15} {
		if e := rmse(Data{200, fresh.X, got}.columns([]int{j}).Values(), fresh.columns([]int{j}).Values()); !(e < limit) {
			t.Errorf("output %d has an error of %v", j, e)
		}
	}
	if !slices.Equal(p.Parts[0].Outputs, []int{0}) {
		t.Errorf("the first kernel has the outputs %v", p.Parts[0].Outputs)
	}
}
