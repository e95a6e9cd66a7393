package main

import "fmt"

// product is a kind of matrix product.
type product struct {
	// precision is S or D.
	precision string
	// distance sums the squares of differences, in place of products.
	distance bool
}

// gemm writes a product for each tile shape.
func (w *writer) gemm(name string, p product) {
	w.function(name, []string{"t *tiles"}, func() {
		for _, field := range [][2]string{
			{"a", "SI"}, {"start", "R12"}, {"c", "R13"}, {"aRow", "R8"}, {"aCol", "R9"}, {"bRow", "R10"}, {"count", "R11"}, {"shape", "AX"},
		} {
			w.op("MOVQ tiles_%s(DI), %s", field[0], field[1])
		}
		// mostRows is by the number of vectors, as the registers allow.
		mostRows := []int{6, 6, 4, 1, 1, 1, 1, 1}
		switch {
		case w.wide:
			w.op("KMOVW tiles_mask(DI), K1")
			mostRows = []int{6, 6, 6, 6, 1, 1, 1, 1}
		case p.distance:
			mostRows[2] = 1
		}
		var shapes []tile
		for v, most := range mostRows {
			for _, rows := range []int{6, 4, 2, 1} {
				if rows > most {
					continue
				}
				t := tile{w, p, fmt.Sprintf("tile%dx%d", rows, v+1), rows, v + 1}
				shapes = append(shapes, t)
				w.op("CMPQ AX, $%d", 16*t.vectors+rows)
				w.op("JEQ %s", t.name)
			}
		}
		w.op("UD2")
		for _, t := range shapes {
			t.write()
		}
		w.label("done")
	})
}

// tile writes the loop over tiles of one shape, whose sums stay in registers from
// Y0 up. In AVX-512 the last vector of each row is masked by K1.
type tile struct {
	*writer
	product
	name          string
	rows, vectors int
}

// at returns the address of vector v after a pointer.
func (t tile) at(pointer string, v int) string {
	if t.wide {
		v *= 2
	}
	return fmt.Sprintf("%d(%s)", 32*v, pointer)
}

// masked reports whether vector v may be only half there. Eight doubles always are.
func (t tile) masked(v int) bool { return t.wide && t.precision == "S" && v == t.vectors-1 }

func (t tile) load(pointer string, v, register int) {
	if t.masked(v) {
		t.op("VMOVUPS.Z %s, K1, Y%d", t.at(pointer, v), register)
	} else {
		t.op("VMOVUPS %s, Y%d", t.at(pointer, v), register)
	}
}

// eachSum calls f for each sum, and writes endRow after each row.
func (t tile) eachSum(f func(sum, v int), endRow string) {
	for r := range t.rows {
		t.line(func() {
			for v := range t.vectors {
				f(r*t.vectors+v, v)
			}
			if endRow != "" {
				t.op("%s", endRow)
			}
		})
	}
}

func (t tile) write() {
	t.label(t.name)
	t.start()
	t.op("MOVQ SI, AX")
	if t.rows > 3 {
		t.op("LEAQ (SI)(R8*2), DX")
		t.op("ADDQ R8, DX")
	}
	t.op("MOVQ tiles_b(DI), BX")
	t.op("MOVQ tiles_depth(DI), CX")
	t.op("PCALIGN $32")
	t.label(t.name + "term")
	t.term()
	t.op("DECQ CX")
	t.op("JNE %sterm", t.name)
	t.finish()
	t.op("IMUL3Q $%d, R8, AX", t.rows)
	t.op("ADDQ AX, SI")
	t.op("DECQ R11")
	t.op("JNE %s", t.name)
	t.op("JMP done")
}

// start gives the sums their first values.
func (t tile) start() {
	if !t.distance {
		const nextRow = "ADDQ tiles_startRow(DI), R12"
		t.op("TESTQ R12, R12")
		t.op("JEQ %szero", t.name)
		t.op("CMPQ tiles_startCol(DI), $0")
		t.op("JEQ %srepeat", t.name)
		t.eachSum(func(sum, v int) { t.load("R12", v, sum) }, nextRow)
		t.op("JMP %sbegin", t.name)
		t.label(t.name + "repeat")
		t.eachSum(func(sum, _ int) { t.op("VBROADCASTS%s (R12), Y%d", t.precision, sum) }, nextRow)
		t.op("JMP %sbegin", t.name)
		t.label(t.name + "zero")
	}
	t.eachSum(func(sum, _ int) { t.op("VXORPS Y%[1]d, Y%[1]d, Y%[1]d", sum) }, "")
	if !t.distance {
		t.label(t.name + "begin")
	}
}

// term takes in a column of a (at AX, and DX from the fourth row) and a row of b (at BX).
func (t tile) term() {
	first, a, difference := 12, 15, 14
	if t.wide {
		first, a, difference = 24, 31, 30
	}
	for r, address := range []string{"(AX)", "(AX)(R8*1)", "(AX)(R8*2)", "(DX)", "(DX)(R8*1)", "(DX)(R8*2)"}[:t.rows] {
		t.line(func() {
			t.op("VBROADCASTS%s %s, Y%d", t.precision, address, a)
			for v := range t.vectors {
				b := first + v
				if t.rows == 1 {
					b = first
				}
				if r == 0 {
					t.load("BX", v, b)
				}
				x := a
				if t.distance {
					t.op("VSUBP%s Y%d, Y%d, Y%d", t.precision, b, a, difference)
					x, b = difference, difference
				}
				t.op("VFMADD231P%s Y%d, Y%d, Y%d", t.precision, b, x, r*t.vectors+v)
			}
		})
	}
	t.op("ADDQ R9, AX")
	if t.rows > 3 {
		t.op("ADDQ R9, DX")
	}
	t.op("ADDQ R10, BX")
}

// finish stores the sums.
func (t tile) finish() {
	if !t.distance {
		zero := 15
		if t.wide {
			zero = 31
		}
		t.op("CMPB tiles_rectify(DI), $0")
		t.op("JEQ %sstore", t.name)
		t.op("VXORPS Y%[1]d, Y%[1]d, Y%[1]d", zero)
		t.eachSum(func(sum, _ int) { t.op("VMAXP%s Y%d, Y%d, Y%[2]d", t.precision, sum, zero) }, "")
		t.label(t.name + "store")
	}
	t.eachSum(func(sum, v int) {
		if t.masked(v) {
			t.op("VMOVUPS Y%d, K1, %s", sum, t.at("R13", v))
		} else {
			t.op("VMOVUPS Y%d, %s", sum, t.at("R13", v))
		}
	}, "ADDQ tiles_cRow(DI), R13")
}
