package main

import "fmt"

// gemm writes the matrix product for each tile shape, in single (S) or double (D) precision.
func (w *writer) gemm(name, precision string) {
	w.function(name, []string{"t *tiles"}, func() {
		for _, field := range [][2]string{
			{"a", "SI"}, {"start", "R12"}, {"c", "R13"}, {"aRow", "R8"}, {"aCol", "R9"}, {"bRow", "R10"}, {"count", "R11"}, {"shape", "AX"},
		} {
			w.op("MOVQ tiles_%s(DI), %s", field[0], field[1])
		}
		var shapes [][2]int
		for _, vectors := range []int{2, 3, 1, 4, 5, 6, 7, 8} {
			for rows := []int{6, 6, 4, 1}[min(vectors, 4)-1]; rows > 0; rows-- {
				shapes = append(shapes, [2]int{rows, vectors})
				w.op("CMPQ AX, $%d", 16*vectors+rows)
				w.op("JEQ tile%dx%d", rows, vectors)
			}
		}
		w.op("UD2")
		for _, s := range shapes {
			w.tile(s[0], s[1], precision)
		}
		w.label("done")
	})
}

// tile writes the loop over tiles of one shape, whose sums stay in Y0 to Y11.
func (w *writer) tile(rows, vectors int, precision string) {
	name := fmt.Sprintf("tile%dx%d", rows, vectors)
	eachSum := func(f func(sum, offset int), endRow string) {
		for r := range rows {
			for v := range vectors {
				f(r*vectors+v, 32*v)
			}
			if endRow != "" {
				w.op("%s", endRow)
			}
		}
	}
	w.label(name)
	w.op("TESTQ R12, R12")
	w.op("JEQ %szero", name)
	eachSum(func(sum, offset int) { w.op("VMOVUPS %d(R12), Y%d", offset, sum) }, "ADDQ tiles_startRow(DI), R12")
	w.op("JMP %sbegin", name)
	w.label(name + "zero")
	eachSum(func(sum, _ int) { w.op("VXORPS Y%[1]d, Y%[1]d, Y%[1]d", sum) }, "")
	w.label(name + "begin")
	w.op("MOVQ SI, AX")
	if rows > 3 {
		w.op("LEAQ (SI)(R8*2), DX")
		w.op("ADDQ R8, DX")
	}
	w.op("MOVQ tiles_b(DI), BX")
	w.op("MOVQ tiles_depth(DI), CX")
	w.op("PCALIGN $32")
	w.label(name + "term")
	w.term(rows, vectors, precision)
	w.op("DECQ CX")
	w.op("JNE %sterm", name)
	eachSum(func(sum, offset int) { w.op("VMOVUPS Y%d, %d(R13)", sum, offset) }, "ADDQ tiles_cRow(DI), R13")
	w.op("IMUL3Q $%d, R8, AX", rows)
	w.op("ADDQ AX, SI")
	w.op("DECQ R11")
	w.op("JNE %s", name)
	w.op("JMP done")
}

// term adds the outer product of a column of a (at AX, and DX from the fourth row) and a row of b (at BX).
func (w *writer) term(rows, vectors int, precision string) {
	b := make([]string, vectors)
	for v := range b {
		if b[v] = fmt.Sprintf("%d(BX)", 32*v); rows > 1 {
			w.op("VMOVUPS %s, Y%d", b[v], 12+v)
			b[v] = fmt.Sprintf("Y%d", 12+v)
		}
	}
	for r, a := range []string{"(AX)", "(AX)(R8*1)", "(AX)(R8*2)", "(DX)", "(DX)(R8*1)", "(DX)(R8*2)"}[:rows] {
		w.op("VBROADCASTS%s %s, Y15", precision, a)
		for v := range b {
			w.op("VFMADD231P%s %s, Y15, Y%d", precision, b[v], r*vectors+v)
		}
	}
	w.op("ADDQ R9, AX")
	if rows > 3 {
		w.op("ADDQ R9, DX")
	}
	w.op("ADDQ R10, BX")
}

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
		w.loop("R8", 4, func() { convert("AX") })
		convert("R8")
		w.op("ADDQ DX, SI")
		w.op("LEAQ (DI)(CX*8), DI")
		w.op("DECQ BX")
		w.op("JNE row")
	})
}
