package x86

import (
	"encoding/hex"
	"strings"
	"testing"

	"github.com/pclc/pclc/runtime/kernel/internal/machine"
)

// The wanted bytes are what the GNU assembler makes of the text.
func TestEncodings(t *testing.T) {
	single := func(offset int32) machine.Operand {
		return machine.Operand{Offset: offset, Reg: DI, Memory: true, Single: true}
	}
	for _, c := range []struct {
		text, want string
		write      func(*Assembler)
	}{
		{"vandpd ymm3, ymm14, ymm9", "c4c10d54d9", func(a *Assembler) { a.Vector(And, 3, 14, machine.Direct(9)) }},
		{"vorpd zmm10, zmm21, zmm0", "6271d54056d0", func(a *Assembler) { a.Vector(Or, 10, 21, machine.Direct(0)) }},
		{"vxorpd ymm1, ymm12, ymm7", "c59d57cf", func(a *Assembler) { a.Vector(Xor, 1, 12, machine.Direct(7)) }},
		{"vaddpd zmm24, zmm3, zmm14", "6241e54858c6", func(a *Assembler) { a.Vector(Add, 24, 3, machine.Direct(14)) }},
		{"vmulpd ymm15, ymm10, ymm5", "c52d59fd", func(a *Assembler) { a.Vector(Mul, 15, 10, machine.Direct(5)) }},
		{"vsubpd zmm6, zmm17, zmm28", "6291f5405cf4", func(a *Assembler) { a.Vector(Sub, 6, 17, machine.Direct(28)) }},
		{"vminpd ymm13, ymm8, ymm3", "c53d5deb", func(a *Assembler) { a.Vector(Min, 13, 8, machine.Direct(3)) }},
		{"vdivpd zmm20, zmm31, zmm10", "62c185405ee2", func(a *Assembler) { a.Vector(Div, 20, 31, machine.Direct(10)) }},
		{"vmaxpd ymm11, ymm6, ymm1", "c54d5fd9", func(a *Assembler) { a.Vector(Max, 11, 6, machine.Direct(1)) }},
		{"vpaddq zmm2, zmm13, zmm24", "62919548d4d0", func(a *Assembler) { a.Vector(IntAdd, 2, 13, machine.Direct(24)) }},
		{"vmovupd ymm9, [rax]", "c57d1008", func(a *Assembler) { a.Vector(Load, 9, 0, machine.At(AX, 0)) }},
		{"vmovupd [rsi+96], ymm1", "c5fd114e60", func(a *Assembler) { a.Vector(Store, 1, 0, machine.At(SI, 96)) }},
		{"vsqrtpd ymm2, [rcx+128]", "c5fd519180000000", func(a *Assembler) { a.Vector(Sqrt, 2, 0, machine.At(CX, 128)) }},
		{"vmovupd zmm31, [rcx+8128]", "6261fd4810797f", func(a *Assembler) { a.Vector(Load, 31, 0, machine.At(CX, 8128)) }},
		{"vmovupd [rsi+8192], zmm16", "62e1fd48118600200000", func(a *Assembler) { a.Vector(Store, 16, 0, machine.At(SI, 8192)) }},
		{"vbroadcastsd zmm8, [rdi+1016]", "6272fd4819477f", func(a *Assembler) { a.Vector(Load, 8, 0, single(1016)) }},
		{"vscalefpd zmm1, zmm24, QWORD BCST [rdi+1024]", "62f2bd502c8f00040000", func(a *Assembler) { a.Vector(Scale, 1, 24, single(1024)) }},
		{"vfmadd132pd ymm1, ymm12, ymm3", "c4e29d98cb", func(a *Assembler) { a.Vector(MulAdd.In(Order132), 1, 12, machine.Direct(3)) }},
		{"vfmsub213pd zmm17, zmm2, zmm27", "6282ed48aacb", func(a *Assembler) { a.Vector(MulSub.In(Order213), 17, 2, machine.Direct(27)) }},
		{"vfnmadd231pd ymm10, ymm2, [rdi+32]", "c462edbc5720", func(a *Assembler) { a.Vector(NegMulAdd.In(Order231), 10, 2, machine.At(DI, 32)) }},
		{"vblendvpd ymm1, ymm2, ymm11, ymm12", "c4c36d4bcbc0", func(a *Assembler) { a.Vector(Blend, 1, 2, machine.Direct(11)); a.Byte(12 << 4) }},
		{"vtestpd ymm9, ymm9", "c4427d0fc9", func(a *Assembler) { a.Vector(Test, 9, 0, machine.Direct(9)) }},
		{"vcmpneqpd ymm1, ymm2, ymm3", "c5edc2cb04", func(a *Assembler) { a.Vector(Compare, 1, 2, machine.Direct(3)); a.Byte(NotEqual) }},
		{"vcmplt_oqpd k7, zmm20, zmm3", "62f1dd40c2fb11", func(a *Assembler) { a.Vector(Compare, 7, 20, machine.Direct(3)); a.Byte(Less) }},
		{"vpsllq ymm13, ymm8, 52", "c4c11573f034", func(a *Assembler) { a.Vector(Shift, Left, 13, machine.Direct(8)); a.Byte(52) }},
		{"vpsrlq zmm29, zmm18, 52", "62b1954073d234", func(a *Assembler) { a.Vector(Shift, Right, 29, machine.Direct(18)); a.Byte(52) }},
		{"vblendmpd zmm1{k5}, zmm2, zmm3", "62f2ed4d65cb", func(a *Assembler) { a.Masked(BlendMask, 1, 2, machine.Direct(3), Mask{Reg: 5}) }},
		{"vmovupd zmm1{k2}{z}, [rax+64]", "62f1fdca104801", func(a *Assembler) { a.Masked(Load, 1, 0, machine.At(AX, 64), Mask{Reg: 2, Zero: true}) }},
		{"kandb k1, k2, k3", "c5ed41cb", func(a *Assembler) { a.OnMasks(MaskAnd, 1, 2, machine.Direct(3)) }},
		{"korb k7, k6, k5", "c5cd45fd", func(a *Assembler) { a.OnMasks(MaskOr, 7, 6, machine.Direct(5)) }},
		{"knotb k1, k4", "c5f944cc", func(a *Assembler) { a.OnMasks(MaskNot, 1, 0, machine.Direct(4)) }},
		{"kortestb k3, k3", "c5f998db", func(a *Assembler) { a.OnMasks(MaskTest, 3, 0, machine.Direct(3)) }},
		{"kmovb k2, [rsi+64]", "c5f9905640", func(a *Assembler) { a.OnMasks(MaskLoad, 2, 0, machine.At(SI, 64)) }},
		{"kmovb [rsi+128], k2", "c5f9919680000000", func(a *Assembler) { a.OnMasks(MaskStore, 2, 0, machine.At(SI, 128)) }},
		{"0: xor r8d, r8d; ret; call 0b", "4531c0c3e8f7ffffff", func(a *Assembler) { a.Exit(); a.Call(0) }},
		{"prefetcht1 [rip+4089]", "0f1815f90f0000", func(a *Assembler) { a.Prefetch(4096) }},
		{"jz 1f; mov r8d, 9; ret; 1:", "740741b809000000c3", func(a *Assembler) { a.UnlessZero(a.Pause) }},
	} {
		a := Assembler{Wide: strings.Contains(c.text, "zmm")}
		c.write(&a)
		if got := hex.EncodeToString(a.Code); got != c.want {
			t.Errorf("%s: got %s, want %s", c.text, got, c.want)
		}
	}
}
