package simd

import "math"

// Tanh sets dst to the hyperbolic tangent of src.
func Tanh(dst, src []float32) {
	if src = src[:len(dst)]; whole(len(dst)) && accelerated {
		tanh(&dst[0], &src[0], len(dst))
		return
	}
	for i, x := range src {
		dst[i] = float32(math.Tanh(float64(x)))
	}
}
