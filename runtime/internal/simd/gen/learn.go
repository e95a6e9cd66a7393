package main

// learning writes the kernels of learn.go.
func (w *writer) learning() {
	w.function("leakyReLU", []string{"dst *float32", "src *float32", "n int", "slope float32"}, func() {
		w.loop("DX", 8, func() {
			w.op("VMOVUPS (SI)(AX*4), Y0")
			w.op("VMULPS Y0, Y15, Y1")
			w.op("VMAXPS Y0, Y1, Y0")
			w.op("VMOVUPS Y0, (DI)(AX*4)")
		})
	})
	w.function("leakyReLUBack", []string{"dst *float32", "grad *float32", "y *float32", "n int", "slope float32"}, func() {
		w.op("VXORPS Y14, Y14, Y14")
		w.loop("BX", 8, func() {
			w.op("VMOVUPS (SI)(AX*4), Y0")
			w.op("VMULPS Y0, Y15, Y1")
			w.op("VCMPPS $%d, (DX)(AX*4), Y14, Y2", less)
			w.op("VBLENDVPS Y2, Y0, Y1, Y0")
			w.op("VMOVUPS Y0, (DI)(AX*4)")
		})
	})
	w.function("tanhBack", []string{"dst *float32", "grad *float32", "y *float32", "n int"}, func() {
		w.loop("BX", 8, func() {
			w.op("VMOVUPS (DX)(AX*4), Y0")
			w.op("VFNMADD213PS %s, Y0, Y0", w.number(1))
			w.op("VMULPS (SI)(AX*4), Y0, Y0")
			w.op("VMOVUPS Y0, (DI)(AX*4)")
		})
	})
	w.function("difference", []string{"dst *float32", "a *float32", "b *float32", "weight *float32", "sums *float32", "n int"}, func() {
		w.op("VXORPS Y1, Y1, Y1")
		w.loop("R8", 8, func() {
			w.op("VMOVUPS (SI)(AX*4), Y0")
			w.op("VSUBPS (DX)(AX*4), Y0, Y0")
			w.op("VFMADD231PS Y0, Y0, Y1")
			w.op("VMULPS (BX)(AX*4), Y0, Y0")
			w.op("VMOVUPS Y0, (DI)(AX*4)")
		})
		w.op("VMOVUPS Y1, (CX)")
	})
	w.function("blend", []string{"dst *float32", "src *float32", "n int", "keep float32", "take float32"}, func() {
		w.loop("DX", 8, func() {
			w.op("VMULPS (DI)(AX*4), Y15, Y0")
			w.op("VFMADD231PS (SI)(AX*4), Y14, Y0")
			w.op("VMOVUPS Y0, (DI)(AX*4)")
		})
	})
	w.function("adam", []string{"w *float32", "grad *float32", "mean *float32", "square *float32", "n int", "s *AdamStep"}, w.adam)
}

// Predicates of VCMPPS, and masks of a float32.
const (
	less      = 0x11
	notLess   = 0x15
	magnitude = 0x7fffffff
)

func (w *writer) adam() {
	for i, field := range []string{"keepMean", "takeMean", "keepSquare", "takeSquare", "rate", "epsilon", "tiny"} {
		w.op("VBROADCASTSS AdamStep_%s(R8), Y%d", field, 8+i)
	}
	w.op("VMOVUPS %s, Y15", w.bits(magnitude))
	w.loop("CX", 8, func() {
		w.op("VMOVUPS (SI)(AX*4), Y0")
		w.op("VMULPS (DX)(AX*4), Y8, Y1")
		w.op("VFMADD231PS Y0, Y9, Y1")
		w.op("VANDPS Y1, Y15, Y3")
		w.op("VCMPPS $%d, Y14, Y3, Y3", notLess)
		w.op("VANDPS Y3, Y1, Y1")
		w.op("VMULPS (BX)(AX*4), Y10, Y2")
		w.op("VMULPS Y0, Y11, Y3")
		w.op("VFMADD231PS Y0, Y3, Y2")
		w.op("VMAXPS Y2, Y14, Y2")
		w.op("VMOVUPS (DI)(AX*4), Y4")
		w.op("VMOVUPS Y1, (DX)(AX*4)")
		w.op("VMOVUPS Y2, (BX)(AX*4)")
		w.op("VSQRTPS Y2, Y2")
		w.op("VADDPS Y13, Y2, Y2")
		w.op("VDIVPS Y2, Y1, Y1")
		w.op("VFNMADD231PS Y1, Y12, Y4")
		w.op("VMOVUPS Y4, (DI)(AX*4)")
	})
}
