// Package machine has what the assemblers and the register allocator share: the places that hold values.
package machine

// Reg is the number of a register.
type Reg uint8

// Operand is a register, or memory at an offset from a general register.
type Operand struct {
	Offset int32
	Reg    Reg
	Memory bool
	// Single says that memory holds one number for all lanes. It needs AVX-512.
	Single bool
}

// Direct returns a register as an operand.
func Direct(r Reg) Operand { return Operand{Reg: r} }

// At returns memory as an operand.
func At(base Reg, offset int) Operand { return Operand{Offset: int32(offset), Reg: base, Memory: true} }
