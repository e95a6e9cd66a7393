package main

import "math"

// functions writes the kernels of function.go. Their polynomials are minimax fits in relative error.
func (w *writer) functions() {
	w.unary("tanh", w.tanh)
	w.unary("sigmoid", w.sigmoid)
	w.unary("softplus", w.softplus)
	w.unary("erf", w.erf)
	w.unary("exp", w.exp)
	w.unary("log", w.log)
	w.unary("sqrt", func() { w.op("VSQRTPS Y0, Y0") })
	w.unary("sin", func() { w.sine(0) })
	w.unary("cos", func() { w.sine(0.5) })
}

// unary writes a kernel whose body turns Y0 into its result.
func (w *writer) unary(name string, body func()) {
	w.function(name, []string{"dst *float32", "src *float32", "n int"}, func() {
		w.vectors("DX", 8, func() {
			w.op("VMOVUPS (SI)(AX*4), Y0")
			body()
			w.op("VMOVUPS Y0, (DI)(AX*4)")
		})
	})
}

// clamp keeps Y0 within [low, high], and a NaN as it is.
func (w *writer) clamp(low, high float32) {
	w.op("VMOVUPS %s, Y1", w.number(low))
	w.op("VMAXPS Y0, Y1, Y0")
	w.op("VMOVUPS %s, Y1", w.number(high))
	w.op("VMINPS Y0, Y1, Y0")
}

// polynomial evaluates at x, by Horner's rule, the coefficients given from the highest power down.
func (w *writer) polynomial(dst, x string, coefficients ...float32) {
	w.op("VMOVUPS %s, %s", w.number(coefficients[0]), dst)
	for _, c := range coefficients[1:] {
		w.op("VFMADD213PS %s, %s, %s", w.number(c), x, dst)
	}
}

// odd sets Y0 to x·p(x²), and Y1 to x².
func (w *writer) odd(p ...float32) {
	w.op("VMULPS Y0, Y0, Y1")
	w.polynomial("Y2", "Y1", p...)
	w.op("VMULPS Y2, Y0, Y0")
}

// over divides the result of odd by q(x²).
func (w *writer) over(q ...float32) {
	w.polynomial("Y3", "Y1", q...)
	w.op("VDIVPS Y3, Y0, Y0")
}

func (w *writer) tanh() {
	w.clamp(-9, 9)
	w.odd(1.33545948e-08, 2.06090288e-05, 0.00349558461, 0.133810226, 0.999999979)
	w.over(7.77652944e-07, 0.000328562926, 0.0258769685, 0.467143382, 1)
}

func (w *writer) erf() {
	w.clamp(-4, 4)
	w.odd(1.98677891e-06, 0.000284567691, 0.00388340062, 0.0531019182, 0.193546314, 1.12837914)
	w.over(3.74202342e-05, 0.00118558593, 0.0152073626, 0.115350524, 0.50485851, 1)
}

// rounder, added to a small number, rounds it and leaves it in the low bits of the sum.
const rounder = 3 << 22

// reduce subtracts from Y0 the multiple Y1 of unit, in parts so that nothing is lost.
func (w *writer) reduce(unit float64, parts int) {
	for range parts {
		w.op("VFNMADD231PS %s, Y1, Y0", w.number(float32(unit)))
		unit -= float64(float32(unit))
	}
}

// exp is 2·2^(k-1)·e^r, so that it overflows where it should. It gives zero in place of denormal numbers.
func (w *writer) exp() {
	w.clamp(-87.3, 89)
	w.op("VMOVUPS %s, Y3", w.number(rounder+126))
	w.op("VFMADD231PS %s, Y0, Y3", w.number(math.Log2E))
	w.op("VSUBPS %s, Y3, Y1", w.number(rounder+126))
	w.reduce(math.Ln2, 2)
	w.polynomial("Y2", "Y0", 2.0/5040, 2.0/720, 2.0/120, 2.0/24, 2.0/6, 1, 2, 2)
	w.op("VPSLLD $23, Y3, Y3")
	w.op("VMULPS Y3, Y2, Y0")
}

func (w *writer) sigmoid() {
	w.op("VXORPS %s, Y0, Y0", w.bits(sign))
	w.exp()
	w.op("VMOVUPS %s, Y1", w.number(1))
	w.op("VADDPS Y1, Y0, Y0")
	w.op("VDIVPS Y0, Y1, Y0")
}

// log1p takes x from -1/2 to 1, and is 2 atanh(x/(2+x)).
func (w *writer) log1p() {
	w.op("VADDPS %s, Y0, Y1", w.number(2))
	w.op("VDIVPS Y1, Y0, Y0")
	w.odd(0.281783684, 0.279605948, 0.400249109, 0.666663147, 2)
}

func (w *writer) softplus() {
	w.op("VMAXPS %s, Y0, Y4", w.number(0))
	w.op("VORPS %s, Y0, Y0", w.bits(sign))
	w.exp()
	w.log1p()
	w.op("VADDPS Y4, Y0, Y0")
}

// log splits x into a power of 2 and a factor near 1. It takes a denormal number for zero.
func (w *writer) log() {
	w.op("VMOVUPS Y0, Y5")
	w.op("VPSUBD %s, Y0, Y4", w.number(math.Sqrt2/2))
	w.op("VPSRAD $23, Y4, Y4")
	w.op("VPSLLD $23, Y4, Y1")
	w.op("VPSUBD Y1, Y0, Y0")
	w.op("VSUBPS %s, Y0, Y0", w.number(1))
	w.log1p()
	w.op("VCVTDQ2PS Y4, Y4")
	w.op("VFMADD231PS %s, Y4, Y0", w.number(math.Ln2))
	infinity := float32(math.Inf(1))
	w.keepIf("S", "Y5", less, w.number(0x1p-126), w.number(-infinity), "Y1")
	w.keepIf("S", "Y5", less, w.number(0), w.number(infinity), "Y2") // which makes a NaN of that
	w.keepIf("S", "Y5", notLess, w.number(infinity), "Y5", "Y3")
	for _, special := range []string{"Y1", "Y2", "Y3"} {
		w.op("VADDPS %s, Y0, Y0", special)
	}
}

// sine is sin(x + phase·π).
func (w *writer) sine(phase float32) {
	w.op("VMOVUPS %s, Y3", w.number(phase))
	w.op("VFMADD231PS %s, Y0, Y3", w.number(1/math.Pi))
	w.op("VADDPS %s, Y3, Y3", w.number(rounder))
	w.op("VSUBPS %s, Y3, Y1", w.number(rounder))
	w.op("VSUBPS %s, Y1, Y1", w.number(phase))
	w.reduce(math.Pi, 2)
	w.clamp(-1.7, 1.7)
	w.odd(2.59614648e-06, -0.000198048045, 0.00833298841, -0.166666551, 1)
	w.op("VPSLLD $31, Y3, Y3")
	w.op("VXORPS Y3, Y0, Y0")
}
