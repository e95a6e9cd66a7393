// Package arm encodes the few 64-bit Arm instructions that kernels are made of.
package arm

import (
	"encoding/binary"

	"github.com/pclc/pclc/runtime/kernel/internal/machine"
)

// Opcode is a NEON instruction on two 64-bit lanes, with zeros for its registers.
type Opcode uint32

// The instructions of Vector. Each computes to = x op y, unless it says otherwise.
const (
	Abs       Opcode = 0x4ee0f800
	Neg       Opcode = 0x6ee0f800
	Sqrt      Opcode = 0x6ee1f800
	Not       Opcode = 0x6e205800
	Add       Opcode = 0x4e60d400
	Sub       Opcode = 0x4ee0d400
	Mul       Opcode = 0x6e60dc00
	Div       Opcode = 0x6e60fc00
	AddMul    Opcode = 0x4e60cc00 // to += x*y
	SubMul    Opcode = 0x4ee0cc00 // to -= x*y
	Equal     Opcode = 0x4e60e400
	Greater   Opcode = 0x6ee0e400
	GreaterEq Opcode = 0x6e60e400
	And       Opcode = 0x4e201c00
	Or        Opcode = 0x4ea01c00
	Xor       Opcode = 0x6e201c00
	IntAdd    Opcode = 0x4ee08400
	Choose    Opcode = 0x6e601c00 // x where to is set, and y elsewhere
	PutIf     Opcode = 0x6ea01c00 // x where y is set, and to elsewhere
	PutUnless Opcode = 0x6ee01c00 // x where y is clear, and to elsewhere
)

// ShiftLeft returns the instruction that shifts x by n bits.
func ShiftLeft(n uint64) Opcode { return 0x4f405400 | Opcode(n)<<16 }

// ShiftRight returns the instruction that shifts x by n bits, and fills with zeros.
func ShiftRight(n uint64) Opcode { return 0x6f000400 | Opcode(128-n)<<16 }

// The general registers that the assembler keeps for itself.
const (
	result = 0
	temp   = 9
	other  = 10
	// link is where Return goes, so that calls leave the caller's own return address alone.
	link = 11
)

// Assembler appends instructions to Code.
type Assembler struct{ Code []byte }

func (a *Assembler) word(w uint32) { a.Code = binary.LittleEndian.AppendUint32(a.Code, w) }

// Vector appends an instruction. y is 0 if it has no such operand.
func (a *Assembler) Vector(op Opcode, to, x, y machine.Reg) {
	a.word(uint32(op) | uint32(y)<<16 | uint32(x)<<5 | uint32(to))
}

// Load appends a copy to a register.
func (a *Assembler) Load(to machine.Reg, from machine.Operand) {
	if from.Memory {
		a.access(0x3dc00000, to, from)
	} else {
		a.Vector(Or, to, from.Reg, from.Reg)
	}
}

// Store appends a copy to memory.
func (a *Assembler) Store(from machine.Reg, to machine.Operand) { a.access(0x3d800000, from, to) }

// access reaches the first 64 kB in one instruction, and the rest by adding whole pages to the base.
func (a *Assembler) access(op uint32, reg machine.Reg, place machine.Operand) {
	base, offset := uint32(place.Reg), uint32(place.Offset)
	for offset >= 1<<16 {
		pages := min(offset>>12, 1<<12-1)
		a.word(0x91400000 | pages<<10 | base<<5 | temp)
		base, offset = temp, offset-pages<<12
	}
	a.word(op | offset/16<<10 | base<<5 | uint32(reg))
}

// Reach is the length of the longest code in which Call can reach any place.
const Reach = 1 << 27

// Call appends a call to a place in Code.
func (a *Assembler) Call(target int) {
	a.word(0x10000040 | link) // the address after the jump
	a.word(0x14000000 | uint32(target-len(a.Code))/4&(1<<26-1))
}

// Return appends a return from a Call.
func (a *Assembler) Return() { a.word(0xd65f0000 | link<<5) }

// Exit appends a return to Go with 0 in X0.
func (a *Assembler) Exit() { a.leave(0) }

// Pause appends a return to Go with the place of the next instruction in X0.
func (a *Assembler) Pause() { a.leave(uint32(len(a.Code)) + 12) }

func (a *Assembler) leave(value uint32) {
	a.word(0xd2800000 | value&0xffff<<5 | result)
	a.word(0xf2a00000 | value>>16<<5 | result)
	a.word(0xd65f03c0)
}

// IfAny appends what body does, to be skipped if no bit of cond is set.
func (a *Assembler) IfAny(cond machine.Reg, body func()) {
	a.word(0x4e083c00 | uint32(cond)<<5 | temp)
	a.word(0x4e183c00 | uint32(cond)<<5 | other)
	a.word(0xaa000000 | other<<16 | temp<<5 | temp)
	branch := len(a.Code)
	a.word(0)
	body()
	binary.LittleEndian.PutUint32(a.Code[branch:], 0xb4000000|uint32(len(a.Code)-branch)/4<<5|temp)
}
