package simd

import "math"

// Function is a function of one number.
type Function uint8

// The functions. In float32 each is good to a few units in the last place, but
// Sin and Cos only to that of 1, and only while |x| < 1e6.
const (
	Tanh Function = iota
	Sigmoid
	Softplus
	Erf
	Exp
	Log
	Sqrt
	Sin
	Cos
	functionCount
)

var functions = [functionCount]struct {
	exact  func(float64) float64
	kernel func(dst, src *float32, n int)
}{
	Tanh:     {math.Tanh, tanh},
	Sigmoid:  {func(x float64) float64 { return 1 / (1 + math.Exp(-x)) }, sigmoid},
	Softplus: {func(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) }, softplus},
	Erf:      {math.Erf, erf},
	Exp:      {math.Exp, exp},
	Log:      {math.Log, log},
	Sqrt:     {math.Sqrt, sqrt},
	Sin:      {math.Sin, sin},
	Cos:      {math.Cos, cos},
}

// Of returns f of x.
func (f Function) Of(x float64) float64 { return functions[f].exact(x) }

// Apply sets each of dst to f of that of src.
func Apply[T Float](f Function, dst, src []T) {
	src = src[:len(dst)]
	if !whole(len(dst)) {
		return
	}
	if single, ok := any(&dst[0]).(*float32); ok && accelerated {
		functions[f].kernel(single, any(&src[0]).(*float32), len(dst))
		return
	}
	for i, x := range src {
		dst[i] = T(f.Of(float64(x)))
	}
}
