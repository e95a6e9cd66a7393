package main

// functions writes the kernels of function.go.
func (w *writer) functions() {
	w.unary("tanh", w.tanh)
}

// unary writes a kernel whose body turns Y0 into its result.
func (w *writer) unary(name string, body func()) {
	w.function(name, []string{"dst *float32", "src *float32", "n int"}, func() {
		w.loop("DX", 8, func() {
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

// oddRational sets Y0 to x·p(x²)/q(x²).
func (w *writer) oddRational(p, q []float32) {
	w.op("VMULPS Y0, Y0, Y1")
	w.polynomial("Y2", "Y1", p...)
	w.polynomial("Y3", "Y1", q...)
	w.op("VMULPS Y2, Y0, Y0")
	w.op("VDIVPS Y3, Y0, Y0")
}

// tanh is a minimax rational function of degrees 13 and 6, up to where tanh rounds to 1.
func (w *writer) tanh() {
	w.clamp(-7.9988117, 7.9988117)
	w.oddRational(
		[]float32{-2.76076847742355e-16, 2.00018790482477e-13, -8.60467152213735e-11, 5.12229709037114e-08, 1.48572235717979e-05, 6.37261928875436e-04, 4.89352455891786e-03},
		[]float32{1.19825839466702e-06, 1.18534705686654e-04, 2.26843463243900e-03, 4.89352518554385e-03})
}
