// Package x86 encodes the few AVX2 and AVX-512 instructions that kernels are
// made of, after volume 2 of Intel's Software Developer's Manual.
package x86

import (
	"encoding/binary"

	"github.com/pclc/pclc/runtime/kernel/internal/machine"
)

// Opcode is an instruction on packed 64-bit lanes. All have the 66 prefix.
type Opcode struct {
	table, code byte
	// w is VEX.W. EVEX.W is always set.
	w byte
}

const (
	table0F = 1 + iota
	table0F38
	table0F3A
)

// The vector instructions. Those marked exist in one of the two encodings alone.
var (
	Load      = Opcode{table0F, 0x10, 0}
	Store     = Opcode{table0F, 0x11, 0}
	Sqrt      = Opcode{table0F, 0x51, 0}
	And       = Opcode{table0F, 0x54, 0}
	Or        = Opcode{table0F, 0x56, 0}
	Xor       = Opcode{table0F, 0x57, 0}
	Add       = Opcode{table0F, 0x58, 0}
	Mul       = Opcode{table0F, 0x59, 0}
	Sub       = Opcode{table0F, 0x5c, 0}
	Min       = Opcode{table0F, 0x5d, 0}
	Div       = Opcode{table0F, 0x5e, 0}
	Max       = Opcode{table0F, 0x5f, 0}
	Shift     = Opcode{table0F, 0x73, 0} // reg is Left or Right, and second the destination
	Compare   = Opcode{table0F, 0xc2, 0}
	IntAdd    = Opcode{table0F, 0xd4, 0}
	Test      = Opcode{table0F38, 0x0f, 0} // AVX2
	Broadcast = Opcode{table0F38, 0x19, 0}
	Scale     = Opcode{table0F38, 0x2c, 0} // AVX-512
	BlendMask = Opcode{table0F38, 0x65, 0} // AVX-512
	MulAdd    = Opcode{table0F38, 0x98, 1}
	MulSub    = Opcode{table0F38, 0x9a, 1}
	NegMulAdd = Opcode{table0F38, 0x9c, 1}
	Blend     = Opcode{table0F3A, 0x4b, 0} // AVX2; the mask's register is the top half of the next byte
)

// The instructions on mask registers.
var (
	MaskAnd   = Opcode{table0F, 0x41, 0}
	MaskNot   = Opcode{table0F, 0x44, 0}
	MaskOr    = Opcode{table0F, 0x45, 0}
	MaskLoad  = Opcode{table0F, 0x90, 0}
	MaskStore = Opcode{table0F, 0x91, 0}
	MaskTest  = Opcode{table0F, 0x98, 0}
)

// Order says which operands a fused instruction multiplies, and which it adds.
type Order byte

// The orders.
const (
	Order132 Order = iota << 4 // reg*rm, second
	Order213                   // second*reg, rm
	Order231                   // second*rm, reg
)

// In returns a fused instruction in the given order.
func (op Opcode) In(order Order) Opcode { return Opcode{op.table, op.code + byte(order), op.w} }

// The directions of Shift.
const (
	Right machine.Reg = 2
	Left  machine.Reg = 6
)

// The predicates of Compare. Only NotEqual holds for a NaN.
const (
	Equal     = 0x00
	NotEqual  = 0x04
	Less      = 0x11
	LessEq    = 0x12
	GreaterEq = 0x1d
	Greater   = 0x1e
)

// General registers, chosen from those that can address memory without extra bytes.
const (
	AX machine.Reg = 0
	CX machine.Reg = 1
	SI machine.Reg = 6
	DI machine.Reg = 7
)

// Mask limits an AVX-512 instruction to some lanes. The zero Mask is all of them.
type Mask struct {
	Reg machine.Reg
	// Zero clears the other lanes, which otherwise keep their values.
	Zero bool
}

// Assembler appends instructions to Code.
type Assembler struct {
	Code []byte
	// Wide chooses AVX-512 over AVX2.
	Wide bool
}

// Vector appends an instruction on whole vectors. second is 0 if it has no such operand.
func (a *Assembler) Vector(op Opcode, reg, second machine.Reg, rm machine.Operand) {
	if a.Wide {
		a.Masked(op, reg, second, rm, Mask{})
	} else {
		a.vex(op, 1, reg, second, rm)
	}
}

// Masked appends an AVX-512 instruction.
func (a *Assembler) Masked(op Opcode, reg, second machine.Reg, rm machine.Operand, mask Mask) {
	unit, last := int32(64), 0x40|byte(^second&16>>1)|byte(mask.Reg)
	if mask.Zero {
		last |= 0x80
	}
	if rm.Single {
		unit = 8
		if op == Load {
			op = Broadcast
		} else {
			last |= 0x10
		}
	}
	a.Code = append(a.Code, 0x62, byte(^reg&8<<4|^rm.Reg&24<<2|^reg&16)|op.table, 0x85|byte(^second&15<<3), last, op.code)
	a.operands(reg, rm, unit)
}

// OnMasks appends an instruction on mask registers.
func (a *Assembler) OnMasks(op Opcode, reg, second machine.Reg, rm machine.Operand) {
	if op == MaskAnd || op == MaskOr {
		a.vex(op, 1, reg, second, rm)
	} else {
		a.vex(op, 0, reg, second, rm)
	}
}

func (a *Assembler) vex(op Opcode, length byte, reg, second machine.Reg, rm machine.Operand) {
	high, rest := byte(^reg&8<<4), byte(^second&15<<3)|length<<2|1
	if op.table == table0F && rm.Reg < 8 {
		a.Code = append(a.Code, 0xc5, high|rest, op.code)
	} else {
		a.Code = append(a.Code, 0xc4, high|0x40|byte(^rm.Reg&8<<2)|op.table, op.w<<7|rest, op.code)
	}
	a.operands(reg, rm, 1)
}

// operands appends the ModRM byte and the offset. A short offset counts in units of so many bytes.
func (a *Assembler) operands(reg machine.Reg, rm machine.Operand, unit int32) {
	fields := byte(reg&7<<3 | rm.Reg&7)
	switch short := rm.Offset / unit; {
	case !rm.Memory:
		a.Code = append(a.Code, 0xc0|fields)
	case rm.Offset == 0:
		a.Code = append(a.Code, fields)
	case int32(int8(short))*unit == rm.Offset:
		a.Code = append(a.Code, 0x40|fields, byte(short))
	default:
		a.Code = append(a.Code, 0x80|fields)
		a.word(int(rm.Offset))
	}
}

func (a *Assembler) word(v int) { a.Code = binary.LittleEndian.AppendUint32(a.Code, uint32(v)) }

// Byte appends the immediate operand of the last instruction.
func (a *Assembler) Byte(v byte) { a.Code = append(a.Code, v) }

// Call appends a call to a place in Code.
func (a *Assembler) Call(target int) {
	a.Byte(0xe8)
	a.word(target - len(a.Code) - 4)
}

// Prefetch appends a hint to bring a place in Code into the second cache.
func (a *Assembler) Prefetch(target int) {
	a.Code = append(a.Code, 0x0f, 0x18, 0x15)
	a.word(target - len(a.Code) - 4)
}

// Return appends a return.
func (a *Assembler) Return() { a.Byte(0xc3) }

// Exit appends a return with 0 in R8.
func (a *Assembler) Exit() { a.Code = append(a.Code, 0x45, 0x31, 0xc0, 0xc3) }

// Pause appends a return with the place of the next instruction in R8.
func (a *Assembler) Pause() {
	a.Code = append(a.Code, 0x41, 0xb8)
	a.word(len(a.Code) + 5)
	a.Return()
}

// UnlessZero appends what body does, under 128 bytes, to be skipped if the last test found nothing.
func (a *Assembler) UnlessZero(body func()) {
	a.Code = append(a.Code, 0x74, 0)
	start := len(a.Code)
	body()
	a.Code[start-1] = byte(len(a.Code) - start)
}
