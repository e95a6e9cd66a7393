package main

// transpose writes the transposition of eight rows, four columns at a time.
func (w *writer) transpose() {
	w.function("transposeStrip", []string{"dst *float32", "src *float32", "dstRow int", "srcRow int", "cols int"}, func() {
		w.op("LEAQ (BX)(BX*2), R8")
		w.op("LEAQ (SI)(BX*4), R9")
		w.loop("CX", 4, func() {
			for i, row := range []string{"", "(BX*1)", "(BX*2)", "(R8*1)"} {
				w.op("VMOVUPS (SI)%s, X%d", row, i)
				w.op("VINSERTF128 $1, (R9)%s, Y%[2]d, Y%[2]d", row, i)
			}
			w.op("VUNPCKLPS Y1, Y0, Y4")
			w.op("VUNPCKHPS Y1, Y0, Y5")
			w.op("VUNPCKLPS Y3, Y2, Y6")
			w.op("VUNPCKHPS Y3, Y2, Y7")
			for _, pair := range []string{"LPD Y6, Y4", "HPD Y6, Y4", "LPD Y7, Y5", "HPD Y7, Y5"} {
				w.op("VUNPCK%s, Y0", pair)
				w.op("VMOVUPS Y0, (DI)")
				w.op("ADDQ DX, DI")
			}
			w.op("ADDQ $16, SI")
			w.op("ADDQ $16, R9")
		})
	})
}

// widen converts rows four numbers at a time. A row's last four may overlap those before.
func (w *writer) widen() {
	w.function("widen", []string{"dst *float64", "src *float32", "srcRow int", "rows int", "cols int"}, func() {
		w.op("LEAQ -4(CX), R8")
		w.label("row")
		convert := func(at string) {
			w.op("VCVTPS2PD (SI)(%s*4), Y0", at)
			w.op("VMOVUPD Y0, (DI)(%s*8)", at)
		}
		w.loop("R8", 4, func() {
			convert("AX")
			w.op("PREFETCHT1 8192(DI)(AX*8)") // a long table is written faster than it arrives from memory
		})
		convert("R8")
		w.op("ADDQ DX, SI")
		w.op("LEAQ (DI)(CX*8), DI")
		w.op("DECQ BX")
		w.op("JNE row")
	})
}
