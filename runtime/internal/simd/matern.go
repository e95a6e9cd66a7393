package simd

import "math"

// Polynomial holds coefficients, from the constant up.
type Polynomial [6]float64

// At evaluates p.
func (p *Polynomial) At(s float64) float64 {
	return p[0] + s*(p[1]+s*(p[2]+s*(p[3]+s*(p[4]+s*p[5]))))
}

// farthest is a distance at which a kernel is nil, though its products are not yet subnormal.
const farthest = 200

// Matern sets dst to p(s)·exp(-s), where s is the square root of src, or 0 if
// rounding has made that negative. Every Matérn kernel of half-integer order has this form.
func Matern(dst, src []float64, p *Polynomial) {
	if src = src[:len(dst)]; whole(len(dst)) && accelerated {
		matern(&dst[0], &src[0], len(dst), p, &maternConstants)
		return
	}
	for i, square := range src {
		s := min(math.Sqrt(max(square, 0)), farthest)
		dst[i] = p.At(s) * math.Exp(-s)
	}
}

// maternConstants has, in every lane: farthest, the terms of the reduction
// s = -k·ln 2 + r, and the Taylor series of exp(-r) from degree 13 down.
var maternConstants = func() (c [19][4]float64) {
	const ln2High = 0x1.62e42feep-1
	values := []float64{farthest, -math.Log2E, 0x1.8p52, ln2High, math.Ln2 - ln2High}
	series := [14]float64{13: 1}
	for n := 1; n < len(series); n++ {
		series[13-n] = -series[14-n] / float64(n)
	}
	for i, v := range append(values, series[:]...) {
		c[i] = [4]float64{v, v, v, v}
	}
	return c
}()
