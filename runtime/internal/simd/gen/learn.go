package main

import "fmt"

// learning writes the kernels of learn.go.
func (w *writer) learning() {
	w.function("leakyReLU", []string{"dst *float32", "src *float32", "n int", "slope float32"}, func() {
		w.vectors("DX", 8, func() {
			w.op("VMOVUPS (SI)(AX*4), Y0")
			w.op("VMULPS Y0, Y15, Y1")
			w.op("VMAXPS Y0, Y1, Y0")
			w.op("VMOVUPS Y0, (DI)(AX*4)")
		})
	})
	w.function("leakyReLUBack", []string{"dst *float32", "grad *float32", "y *float32", "n int", "slope float32"}, func() {
		w.op("VXORPS Y14, Y14, Y14")
		w.vectors("BX", 8, func() {
			w.keepIf("S", "Y14", less, "(DX)(AX*4)", w.number(1), "Y0")
			w.op("VMAXPS Y15, Y0, Y0")
			w.op("VMULPS (SI)(AX*4), Y0, Y0")
			w.op("VMOVUPS Y0, (DI)(AX*4)")
		})
	})
	w.function("tanhBack", []string{"dst *float32", "grad *float32", "y *float32", "n int"}, func() {
		w.vectors("BX", 8, func() {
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
		w.vectors("DX", 8, func() {
			w.op("VMULPS (DI)(AX*4), Y15, Y0")
			w.op("VFMADD231PS (SI)(AX*4), Y14, Y0")
			w.op("VMOVUPS Y0, (DI)(AX*4)")
		})
	})
	w.function("adam", []string{"w *float32", "grad *float32", "mean *float32", "square *float32", "n int", "s *AdamStep"}, w.adam)
}

func (w *writer) adam() {
	for i, field := range []string{"keepMean", "takeMean", "keepSquare", "takeSquare", "rate", "epsilon", "tiny"} {
		w.broadcast("S", "AdamStep_"+field+"(R8)", fmt.Sprint("Y", 8+i))
	}
	w.vectors("CX", 8, func() {
		w.op("VMOVUPS (SI)(AX*4), Y0")
		w.op("VMULPS (DX)(AX*4), Y8, Y5")
		w.op("VFMADD231PS Y0, Y9, Y5")
		w.op("VANDPS %s, Y5, Y3", w.bits(magnitude))
		w.keepIf("S", "Y3", notLess, "Y14", "Y5", "Y1")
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
