package main

import "fmt"

// combine writes each operator in each of its forms, in single (S) or double (D) precision.
func (w *writer) combine(name, precision string) {
	// Each turns a in Y0 and b in Y1 into Y2. Y14 holds zeros, and Y15 ones.
	plain := func(op, operands string) func() {
		return func() { w.op("V%sP%s %s, Y2", op, precision, operands) }
	}
	operators := []func(){
		plain("ADD", "Y1, Y0"), plain("SUB", "Y1, Y0"), plain("MUL", "Y1, Y0"), plain("DIV", "Y1, Y0"),
		plain("MAX", "Y0, Y1"), plain("MIN", "Y0, Y1"),
		func() { w.keepIf(precision, "Y0", less, "Y1", "Y15", "Y2") },
		func() { w.keepIf(precision, "Y0", equal, "Y1", "Y15", "Y2") },
		func() { w.keepIf(precision, "Y0", notEqual, "Y14", "Y1", "Y2") },
	}
	w.function(name, []string{"c *combination"}, func() {
		for _, field := range [][2]string{{"a", "SI"}, {"b", "DX"}, {"dst", "BX"}, {"rows", "R8"}, {"width", "CX"}, {"form", "AX"}} {
			w.op("MOVQ combination_%s(DI), %s", field[0], field[1])
		}
		w.op("VXORPS Y14, Y14, Y14")
		w.op("VMOVUPS %s, X15", w.number(1))
		if precision == "D" {
			w.op("VCVTPS2PD X15, X15")
		}
		w.broadcast(precision, "X15", "Y15")
		for form := range 3 * len(operators) {
			w.op("CMPQ AX, $%d", form)
			w.op("JEQ form%d", form)
		}
		w.op("UD2")
		for form := range 3 * len(operators) {
			w.label(fmt.Sprint("form", form))
			operands := []string{"SI", "DX"}
			if repeated := form%3 - 1; repeated >= 0 {
				w.broadcast(precision, "("+operands[repeated]+")", fmt.Sprint("Y", repeated))
				operands[repeated] = ""
			}
			w.vectors("CX", 32, func() {
				for i, pointer := range operands {
					if pointer != "" {
						w.op("VMOVUPS (%s)(AX*1), Y%d", pointer, i)
					}
				}
				operators[form/3]()
				w.op("VMOVUPS Y2, (BX)(AX*1)")
			})
			w.op("ADDQ combination_aRow(DI), SI")
			w.op("ADDQ combination_bRow(DI), DX")
			w.op("ADDQ combination_dstRow(DI), BX")
			w.op("DECQ R8")
			w.op("JNE form%d", form)
			w.op("JMP done")
		}
		w.label("done")
	})
}
