package simd

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// onEachPath runs a test on the portable kernels and, where it can, on each width of assembly.
func onEachPath(t *testing.T, test func(t *testing.T, rng *rand.Rand)) {
	wasAccelerated, wasWide := accelerated, wide
	defer func() { accelerated, wide = wasAccelerated, wasWide }()
	for _, path := range slices.Compact([][2]bool{{}, {accelerated, false}, {accelerated, wide}}) {
		accelerated, wide = path[0], path[1]
		t.Run(fmt.Sprintf("assembly=%v,wide=%v", accelerated, wide), func(t *testing.T) { test(t, rand.New(rand.NewPCG(1, 2))) })
	}
}

func normal[T Float](rng *rand.Rand, n int) []T {
	v := make([]T, n)
	for i := range v {
		v[i] = T(rng.NormFloat64())
	}
	return v
}

func near[T Float](t *testing.T, what string, got T, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= tolerance) {
		t.Fatalf("%s = %v, want %v", what, got, want)
	}
}

func checkGemm[T Float](t *testing.T, rng *rand.Rand, m, n, k int, tolerance float64) {
	a, b := Rows(normal[T](rng, m*k), k), Rows(normal[T](rng, k*(n+3)), n+3)
	if rng.IntN(2) == 0 {
		a = Rows(a.Data, m).T()
	}
	c := Rows(normal[T](rng, m*(n+1)), n+1)
	start := []Matrix[T]{{}, Rows(normal[T](rng, n), 0), Rows(normal[T](rng, m), 0).T(), c}[rng.IntN(4)]
	before, first := slices.Clone(c.Data), slices.Clone(start.Data)
	kind := product(rng.IntN(3))
	switch kind {
	case plain:
		Gemm(m, n, k, a, b, start, c)
	case rectified:
		GemmRectified(m, n, k, a, b, start, c)
	case distance:
		Distances(m, n, k, a, b, c)
		first, tolerance = nil, 10*tolerance
	}
	for i := range m {
		for j := range n {
			want := 0.0
			if first != nil {
				want = float64(first[i*start.Row+j*start.Col])
			}
			for p := range k {
				x, y := float64(a.Data[i*a.Row+p*a.Col]), float64(b.Data[p*b.Row+j])
				want += pick(kind == distance, (x-y)*(x-y), x*y)
			}
			if kind == rectified {
				want = max(want, 0)
			}
			near(t, "product", c.Data[i*c.Row+j], want, tolerance)
		}
		near(t, "the number after a row", c.Data[i*c.Row+n], float64(before[i*c.Row+n]), 0)
	}
}

func TestGemm(t *testing.T) {
	onEachPath(t, func(t *testing.T, rng *rand.Rand) {
		sizes := [][3]int{{200, 16, 200}, {10, 264, 40}}
		for m := 1; m <= 13; m++ {
			for n := 8; n <= 136; n += 8 {
				sizes = append(sizes, [3]int{m, n, 1 + rng.IntN(9)})
			}
		}
		for _, s := range slices.Repeat(sizes, 2) {
			checkGemm[float32](t, rng, s[0], s[1], s[2], 1e-4)
			checkGemm[float64](t, rng, s[0], s[1], s[2], 1e-12)
		}
	})
}

func sameBits(a, b float64) bool { return a == b || math.IsNaN(a) && math.IsNaN(b) }

func checkCombine[T Float](t *testing.T, rng *rand.Rand, op Operator) {
	const m, n = 3, 24
	operand := func() Matrix[T] {
		data := normal[T](rng, m*n)
		for range 40 {
			data[rng.IntN(m*n)] = []T{0, 1, T(math.NaN()), T(math.Inf(-1))}[rng.IntN(4)]
		}
		return Matrix[T]{data, n * rng.IntN(2), rng.IntN(2)}
	}
	a, b, got := operand(), operand(), make([]T, m*n)
	Combine(op, m, n, Rows(got, n), a, b)
	for at, v := range got {
		x, y := a.Data[at/n*a.Row+at%n*a.Col], b.Data[at/n*b.Row+at%n*b.Col]
		if want := T(op.Of(float64(x), float64(y))); !sameBits(float64(v), float64(want)) {
			t.Fatalf("operator %d of %v and %v = %v, want %v", op, x, y, v, want)
		}
	}
}

func TestCombine(t *testing.T) {
	onEachPath(t, func(t *testing.T, rng *rand.Rand) {
		for range 30 {
			for op := range operatorCount {
				checkCombine[float32](t, rng, op)
				checkCombine[float64](t, rng, op)
			}
		}
	})
}

func TestFunctions(t *testing.T) {
	onEachPath(t, func(t *testing.T, rng *rand.Rand) {
		x := normal[float32](rng, 20008)
		for i := range x {
			x[i] *= float32(math.Pow(10, float64(i%9-4)))
		}
		copy(x, []float32{0, 1, 88.7, 88.8, -86, 3e38, 1e-37, float32(math.NaN()), float32(math.Inf(1)), float32(math.Inf(-1))})
		got := make([]float32, len(x))
		for f := range functionCount {
			Apply(f, got, x)
			for i, v := range got {
				want := float64(float32(f.Of(float64(x[i]))))
				tolerance := 5e-7*math.Abs(want) + 3e-38
				if f == Sin || f == Cos {
					tolerance = pick(math.Abs(float64(x[i])) < 1e6, 5e-7, 2.1)
				}
				if !sameBits(float64(v), want) && (math.IsInf(want, 0) || !(math.Abs(float64(v)-want) <= tolerance)) {
					t.Fatalf("function %d of %v = %v, want %v", f, x[i], v, want)
				}
			}
		}
	})
}

func TestClassify(t *testing.T) {
	onEachPath(t, func(t *testing.T, rng *rand.Rand) {
		x, leaves := normal[float32](rng, 48), make([]float32, 24)
		x[0], x[1], x[25] = 0, -1, 0.5
		Classify(leaves, []Test{{0, 0, 0, 2}, {1, 0.5, 0, 1}, {1, -0.5, 2, 3}}, x)
		for i, leaf := range leaves {
			near(t, "leaf", leaf, pick(x[i] > 0, pick(x[24+i] > -0.5, 3, 2), pick(x[24+i] > 0.5, 1, 0)), 0)
		}
	})
}

func checkAccumulate[T Float](t *testing.T, rng *rand.Rand) {
	table, sums := normal[T](rng, 72), make([]T, 48)
	Accumulate(24, Rows(sums, 24), table, []int32{2, 0})
	Accumulate(24, Rows(sums, 0), table, []int32{1, 0})
	for j := range 24 {
		near(t, "first row", sums[j], float64(table[48+j]+table[24+j]+table[j]), 0)
		near(t, "second row", sums[24+j], float64(table[j]), 0)
	}
}

func TestAccumulate(t *testing.T) {
	onEachPath(t, checkAccumulate[float32])
	onEachPath(t, checkAccumulate[float64])
}

func TestTransposeAndWiden(t *testing.T) {
	onEachPath(t, func(t *testing.T, rng *rand.Rand) {
		for range 100 {
			rows, cols := 1+rng.IntN(26), 1+rng.IntN(26)
			src, turned, wide := Rows(normal[float32](rng, rows*30), 30), make([]float32, rows*cols), make([]float64, rows*cols)
			Transpose(rows, cols, src, Rows(turned, rows))
			Widen(rows, cols, src, wide)
			for at := range wide {
				i, j := at/cols, at%cols
				near(t, "transposed", turned[j*rows+i], float64(src.Data[i*30+j]), 0)
				near(t, "widened", wide[at], float64(src.Data[i*30+j]), 0)
			}
		}
	})
}

func TestLearningKernels(t *testing.T) {
	onEachPath(t, func(t *testing.T, rng *rand.Rand) {
		a, b, got := normal[float32](rng, 40), normal[float32](rng, 40), make([]float32, 40)
		check := func(name string, want func(a, b float64) float64) {
			for i := range got {
				near(t, name, got[i], want(float64(a[i]), float64(b[i])), 1e-6)
			}
		}
		slope := func(x float64) float64 { return 0.55 + math.Copysign(0.45, x) }
		LeakyReLU(got, a, 0.1)
		check("LeakyReLU", func(a, _ float64) float64 { return a * slope(a) })
		LeakyReLUBack(got, a, b, 0.1)
		check("LeakyReLUBack", func(a, b float64) float64 { return a * slope(b) })
		TanhBack(got, a, b)
		check("TanhBack", func(a, b float64) float64 { return a - a*b*b })
		squares, want := Difference(got, a, b, slices.Repeat([]float32{0.5}, 40)), 0.0
		check("Difference", func(a, b float64) float64 { want += (a - b) * (a - b); return (a - b) / 2 })
		near(t, "sum of squares", squares, want, 1e-4)
		Blend(got, b, 2, 3)
		check("Blend", func(a, b float64) float64 { return a + 2*b })
	})
}

func TestAdamFollowsThePublishedAlgorithm(t *testing.T) {
	onEachPath(t, func(t *testing.T, rng *rand.Rand) {
		w, mean, square := make([]float32, 8), make([]float32, 8), make([]float32, 8)
		var want, m, v float64
		for step := 1; step <= 2000; step++ {
			grad := make([]float32, 8)
			if step < 50 {
				grad = normal[float32](rng, 8)
			}
			s := NewAdamStep(step, 0.01, 0.9, 0.95, 1e-8)
			Adam(w, grad, mean, square, &s)
			g, n := float64(grad[3]), float64(step)
			m, v = 0.9*m+0.1*g, 0.95*v+0.05*g*g
			want -= 0.01 * m / (1 - math.Pow(0.9, n)) / (math.Sqrt(v/(1-math.Pow(0.95, n))) + 1e-8)
			near(t, "weight", w[3], want, 1e-6)
		}
		if mean[3] != 0 || square[3] < 1e-37 {
			t.Errorf("idle moments decayed to %g and %g, which are denormal", mean[3], square[3])
		}
	})
}

func BenchmarkGemm(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, s := range [][3]int{{1, 56, 50}, {10, 56, 50}, {256, 104, 22}, {10, 1000, 1000}, {256, 1000, 1000}} {
		m, n, k := s[0], s[1], s[2]
		x, w, y := Rows(normal[float32](rng, m*k), k), Rows(normal[float32](rng, k*n), n), Rows(make([]float32, m*n), n)
		b.Run(fmt.Sprint(s), func(b *testing.B) {
			for b.Loop() {
				Gemm(m, n, k, x, w, Matrix[float32]{}, y)
			}
			b.ReportMetric(float64(2*m*n*k*b.N)/float64(b.Elapsed()), "GFLOP/s")
		})
	}
}
