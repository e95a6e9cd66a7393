package sparse

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestAgreesWithDenseAlgebra(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for trial := range 60 {
		n, density := 1+random.IntN(70), random.Float64()*random.Float64()
		dense, waitsFor := mat.NewSymDense(n, nil), make([][]int32, n)
		var entries []Entry
		var values, x []float64
		for i := range n {
			for k := range i + 1 {
				if k < i && random.Float64() > density {
					continue
				}
				v := random.NormFloat64()
				if k == i {
					v = float64(n+3) * float64(1-2*random.IntN(2))
				} else if random.IntN(10) == 0 {
					waitsFor[i] = append(waitsFor[i], int32(k))
				}
				dense.SetSym(i, k, v)
				entries, values = append(entries, Entry{int32(i), int32(k)}), append(values, v)
			}
			x = append(x, random.NormFloat64())
		}
		f := NewLDL(entries, waitsFor)
		for i, earlier := range waitsFor {
			for _, k := range earlier {
				if slices.Index(f.order, k) > slices.Index(f.order, int32(i)) {
					t.Errorf("trial %d: row %d did not wait for %d", trial, i, k)
				}
			}
		}
		var eigen mat.EigenSym
		eigen.Factorize(dense, false)
		want := floats.Count(func(v float64) bool { return v < 0 }, eigen.Values(nil))
		if got := f.Factor(values, make([]float64, n)); got != want {
			t.Errorf("trial %d: %d negative eigenvalues, want %d", trial, got, want)
		}
		var b mat.VecDense
		b.MulVec(dense, mat.NewVecDense(n, x))
		if f.Solve(b.RawVector().Data); !floats.EqualApprox(b.RawVector().Data, x, 1e-10) {
			t.Errorf("trial %d: wrong solution", trial)
		}
	}
}

func TestArrowDoesNotFillIn(t *testing.T) {
	const n = 10_000
	var entries []Entry
	for i := range int32(n - 1) {
		entries = append(entries, Entry{i + 1, 0})
	}
	if f := NewLDL(entries, make([][]int32, n)); len(f.rows) > n+200 {
		t.Errorf("the factors have %d entries", len(f.rows))
	}
}
