package careful

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// chain returns a sparse system, a row and its answer. The answer comes first,
// and the prediction is moved off it along the normals of what binds there.
func chain(t testing.TB, n int) (fixture, Row, values) {
	f := prepare(t, fmt.Sprintf("input total [1]; output x[1..%d] [1] >= 0.5 +- 1; law pair[i in 1..%d]: x[2*i] = x[2*i-1]^2 + 0.5; "+
		"law all: sum(i in 1..%d: x[i]) = total", n, n/2, n), nil)
	var want, predicted values
	for i := range n / 2 {
		x, multiplier, push := 1+math.Sin(float64(i)), -1-math.Cos(float64(3*i)), 0.0
		if x < 0.5 {
			x, push = 0.5, 1
		}
		want = append(want, x, x*x+0.5)
		predicted = append(predicted, x-2*x*multiplier+0.3-push, x*x+0.5+multiplier+0.3)
	}
	return f, f.row(values{floats.Sum(want)}, predicted), want
}

// denseSystem is like chain, with every output in every law.
func denseSystem(t testing.TB, n, laws int) (fixture, Row, values) {
	random := rand.New(rand.NewPCG(1, 2))
	want, predicted := make(values, n), make(values, n)
	for i := range want {
		if want[i] = max(0, random.NormFloat64()+1); want[i] == 0 {
			predicted[i] = -1
		}
	}
	floats.Add(predicted, want)
	var law strings.Builder
	fmt.Fprintf(&law, "output x[1..%d] [1] >= 0 +- 1", n)
	for j := range laws {
		multiplier, total := random.NormFloat64()/10, want[j]*want[j]
		predicted[j] += multiplier * 2 * want[j]
		fmt.Fprintf(&law, "; law l%d: x[%d]^2", j, j+1)
		for i, x := range want {
			a := random.NormFloat64()
			total, predicted[i] = total+a*x, predicted[i]+multiplier*a
			fmt.Fprintf(&law, " + %v * x[%d]", a, i+1)
		}
		fmt.Fprintf(&law, " = %v", total)
	}
	f := prepare(t, law.String(), nil)
	return f, f.row(nil, predicted), want
}

var large = map[string]func(testing.TB) (fixture, Row, values){
	"chain of 100":    func(t testing.TB) (fixture, Row, values) { return chain(t, 100) },
	"chain of 10000":  func(t testing.TB) (fixture, Row, values) { return chain(t, 10_000) },
	"dense 200 by 50": func(t testing.TB) (fixture, Row, values) { return denseSystem(t, 200, 50) },
}

func TestLargeSystems(t *testing.T) {
	for name, build := range large {
		f, row, want := build(t)
		got := make(values, len(want))
		if result := f.Solve(row, got); result.Outcome != Solved || floats.Distance(got, want, math.Inf(1)) > 1e-7 {
			t.Errorf("%s: got %v with %+v, want %v", name, got[:4], result, want[:4])
		}
	}
}

func TestLargeInfeasibleRow(t *testing.T) {
	f, row, want := chain(t, 2000)
	row.Inputs[0] = 10
	if result := f.Solve(row, want); result.Outcome != Infeasible {
		t.Errorf("got %+v", result)
	}
}

func BenchmarkLarge(b *testing.B) {
	for name, build := range large {
		f, row, point := build(b)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				f.Solve(row, point)
			}
		})
	}
}

func BenchmarkSmall(b *testing.B) {
	for _, c := range known {
		f := prepare(b, c.law, nil)
		row, point := f.row(nil, c.predicted), make(values, f.n)
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				f.Solve(row, point)
			}
		})
	}
}

func BenchmarkInfeasible(b *testing.B) {
	for name, law := range map[string]string{"linear": "x + y = -1", "product": "x * y = -1", "circle": "x^2 + y^2 = -1"} {
		f := prepare(b, "output x, y [1] >= 0 +- 1; law l: "+law, nil)
		row, point := f.row(nil, values{1, 2}), make(values, 2)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				f.Solve(row, point)
			}
		})
	}
}

func BenchmarkDerivative(b *testing.B) {
	f, row, point := chain(b, 16)
	byPrediction, bySigma := make(values, 16*16), make(values, 16*16)
	for b.Loop() {
		if err := f.Derivative(row, point, byPrediction, bySigma); err != nil {
			b.Fatal(err)
		}
	}
}
