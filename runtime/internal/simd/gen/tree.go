package main

// classify writes the kernel of tree.go.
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
