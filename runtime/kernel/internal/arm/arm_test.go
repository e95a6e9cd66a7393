package arm

import (
	"encoding/hex"
	"testing"

	"github.com/pclc/pclc/runtime/kernel/internal/machine"
)

// The wanted bytes are what LLVM's assembler makes of the text.
func TestEncodings(t *testing.T) {
	for _, c := range []struct {
		text, want string
		write      func(*Assembler)
	}{
		{"fabs v1.2d, v10.2d", "41f9e04e", func(a *Assembler) { a.Vector(Abs, 1, 10, 0) }},
		{"fneg v4.2d, v31.2d", "e4fbe06e", func(a *Assembler) { a.Vector(Neg, 4, 31, 0) }},
		{"fsqrt v7.2d, v20.2d", "87fae16e", func(a *Assembler) { a.Vector(Sqrt, 7, 20, 0) }},
		{"not v10.16b, v9.16b", "2a59206e", func(a *Assembler) { a.Vector(Not, 10, 9, 0) }},
		{"fadd v13.2d, v30.2d, v18.2d", "cdd7724e", func(a *Assembler) { a.Vector(Add, 13, 30, 18) }},
		{"fsub v16.2d, v19.2d, v1.2d", "70d6e14e", func(a *Assembler) { a.Vector(Sub, 16, 19, 1) }},
		{"fmul v19.2d, v8.2d, v16.2d", "13dd706e", func(a *Assembler) { a.Vector(Mul, 19, 8, 16) }},
		{"fdiv v22.2d, v29.2d, v31.2d", "b6ff7f6e", func(a *Assembler) { a.Vector(Div, 22, 29, 31) }},
		{"fmla v25.2d, v18.2d, v14.2d", "59ce6e4e", func(a *Assembler) { a.Vector(AddMul, 25, 18, 14) }},
		{"fmls v28.2d, v7.2d, v29.2d", "fcccfd4e", func(a *Assembler) { a.Vector(SubMul, 28, 7, 29) }},
		{"fcmeq v31.2d, v28.2d, v12.2d", "9fe76c4e", func(a *Assembler) { a.Vector(Equal, 31, 28, 12) }},
		{"fcmgt v2.2d, v17.2d, v27.2d", "22e6fb6e", func(a *Assembler) { a.Vector(Greater, 2, 17, 27) }},
		{"fcmge v5.2d, v6.2d, v10.2d", "c5e46a6e", func(a *Assembler) { a.Vector(GreaterEq, 5, 6, 10) }},
		{"and v8.16b, v27.16b, v25.16b", "681f394e", func(a *Assembler) { a.Vector(And, 8, 27, 25) }},
		{"orr v11.16b, v16.16b, v8.16b", "0b1ea84e", func(a *Assembler) { a.Vector(Or, 11, 16, 8) }},
		{"eor v14.16b, v5.16b, v23.16b", "ae1c376e", func(a *Assembler) { a.Vector(Xor, 14, 5, 23) }},
		{"add v17.2d, v26.2d, v6.2d", "5187e64e", func(a *Assembler) { a.Vector(IntAdd, 17, 26, 6) }},
		{"bsl v20.16b, v15.16b, v21.16b", "f41d756e", func(a *Assembler) { a.Vector(Choose, 20, 15, 21) }},
		{"bit v23.16b, v4.16b, v4.16b", "971ca46e", func(a *Assembler) { a.Vector(PutIf, 23, 4, 4) }},
		{"bif v26.16b, v25.16b, v19.16b", "3a1ff36e", func(a *Assembler) { a.Vector(PutUnless, 26, 25, 19) }},
		{"shl v1.2d, v30.2d, 63", "c1577f4f", func(a *Assembler) { a.Vector(ShiftLeft(63), 1, 30, 0) }},
		{"ushr v31.2d, v2.2d, 52", "5f044c6f", func(a *Assembler) { a.Vector(ShiftRight(52), 31, 2, 0) }},
		{"mov v4.16b, v19.16b", "641eb34e", func(a *Assembler) { a.Load(4, machine.Direct(19)) }},
		{"ldr q17, [x2, 65520]", "51fcff3d", func(a *Assembler) { a.Load(17, machine.At(2, 65520)) }},
		{"add x9, x3, 16, lsl 12; str q5, [x9, 32]", "694040912509803d", func(a *Assembler) { a.Store(5, machine.At(3, 65568)) }},
		{"add x9, x4, 4095, lsl 12; add x9, x9, 17, lsl 12; ldr q0, [x9, 16]", "89fc7f91294540912005c03d", func(a *Assembler) { a.Load(0, machine.At(4, 1<<24+65552)) }},
		{"0: ret x11; adr x11, 1f; b 0b; 1:", "60015fd64b000010feffff17", func(a *Assembler) { a.Return(); a.Call(0) }},
		{"movz x0, 0; movk x0, 0, lsl 16; ret", "000080d20000a0f2c0035fd6", func(a *Assembler) { a.Exit() }},
		{"umov x9, v7.d[0]; umov x10, v7.d[1]; orr x9, x9, x10; cbz x9, 1f; movz x0, 28; movk x0, 0, lsl 16; ret; 1:", "e93c084eea3c184e29010aaa890000b4800380d20000a0f2c0035fd6", func(a *Assembler) { a.IfAny(7, a.Pause) }},
	} {
		var a Assembler
		c.write(&a)
		if got := hex.EncodeToString(a.Code); got != c.want {
			t.Errorf("%s: got %s, want %s", c.text, got, c.want)
		}
	}
}
