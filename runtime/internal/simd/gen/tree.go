package main

// classify writes the tests of a small tree.
func (w *writer) classify() {
	w.function("classify", []string{"leaves *float32", "tests *Test", "x *float32", "count int", "n int"}, func() {
		w.label("test")
		w.op("MOVL Test_Feature(SI), R8")
		w.op("IMULQ CX, R8")
		w.op("LEAQ (DX)(R8*4), R8")
		w.broadcast("S", "Test_Threshold(SI)", "Y13")
		w.broadcast("S", "Test_First(SI)", "Y14")
		w.broadcast("S", "Test_Middle(SI)", "Y15")
		w.vectors("CX", 8, func() {
			w.op("VMOVUPS (DI)(AX*4), Y0")
			if w.wide {
				w.op("VCMPPS $%d, (R8)(AX*4), Y13, K1", less)
				w.op("VCMPPS $%d, Y0, Y14, K1, K1", equal)
				w.op("VMOVAPS Y15, K1, Y0")
			} else {
				w.op("VCMPPS $%d, (R8)(AX*4), Y13, Y1", less)
				w.op("VCMPPS $%d, Y0, Y14, Y2", equal)
				w.op("VANDPS Y1, Y2, Y1")
				w.op("VBLENDVPS Y1, Y15, Y0, Y0")
			}
			w.op("VMOVUPS Y0, (DI)(AX*4)")
		})
		w.op("ADDQ $Test__size, SI")
		w.op("DECQ BX")
		w.op("JNE test")
	})
}

// accumulate writes the adding of picked rows, in single (S) or double (D) precision.
func (w *writer) accumulate(name, precision string) {
	w.function(name, []string{"sums *byte", "table *byte", "picks *int32", "count int", "width int", "stride int"}, func() {
		w.label("pick")
		w.op("MOVL (DX), R9")
		w.op("IMULQ CX, R9")
		w.op("ADDQ SI, R9")
		w.vectors("CX", 32, func() {
			w.op("VMOVUPS (R9)(AX*1), Y0")
			w.op("VADDP%s (DI)(AX*1), Y0, Y0", precision)
			w.op("VMOVUPS Y0, (DI)(AX*1)")
		})
		w.op("ADDQ $4, DX")
		w.op("ADDQ R8, DI")
		w.op("DECQ BX")
		w.op("JNE pick")
	})
}
