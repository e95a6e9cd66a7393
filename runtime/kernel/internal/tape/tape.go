// Package tape lowers a graph to the list of instructions that every backend
// starts from: without dead code, with products fused into sums, and with each
// store at the earliest place where it is safe.
package tape

import "math"

// Op is the operation of an [Instr].
type Op uint8

// The operations. Those named as in package program mean the same.
const (
	Const Op = iota // the number with bits Imm
	Load            // what slot Imm held at the start
	Store           // puts A in slot Imm, for the rows where B is true or for all if B is None
	Copy
	Neg
	Abs
	Sqrt
	Add
	Sub
	Mul
	Div
	Min
	Max
	MulAdd    // A*B + C
	MulSub    // A*B - C
	NegMulAdd // C - A*B
	Select
	Keep // B if A, else 0

	// The next ones are for the interpreter alone.

	Call   // program.Op(Imm) of A and B
	AddAdd // (A + B) + C
	MulMul // (A * B) * C

	// The next ones serve to write the elementary functions as machine code.

	BitAnd
	BitOr
	BitXor
	IntAdd
	ShiftLeft  // by Imm bits
	ShiftRight // by Imm bits, filling with zeros
	Scale      // A times 2 to the power B, a whole number
	Wrap       // B, but where A is true, the equivalent angle between -π and π

	// The rest give truths.

	Less
	LessEq
	Equal
	NotEqual
	And
	Or
	Not
	NumOps
)

// IsTruth reports whether the operation gives a truth and not a number.
func (op Op) IsTruth() bool { return op >= Less }

// IsLeaf reports whether the operation's value is in memory from the start.
func (op Op) IsLeaf() bool { return op <= Load }

// Ref is the place of an instruction on its tape, and stands for its result.
type Ref int32

// None is an absent operand.
const None Ref = -1

// Instr is one instruction. Its operands come before it, and absent ones are last.
type Instr struct {
	Op   Op
	Args [3]Ref
	Imm  uint64
}

// Operands returns those that are present.
func (in *Instr) Operands() []Ref {
	n := 0
	for n < len(in.Args) && in.Args[n] != None {
		n++
	}
	return in.Args[:n]
}

// Tape is instructions in the order in which they run. It has at most one Load
// and one Store for a slot, and the Store comes after every use of the Load.
type Tape []Instr

// LastUses returns the last instruction that uses each one, or 0 if none does.
func (t Tape) LastUses() []Ref {
	last := make([]Ref, len(t))
	for i := range t {
		for _, r := range t[i].Operands() {
			last[r] = Ref(i)
		}
	}
	return last
}

// Builder appends to a tape.
type Builder struct {
	tape      Tape
	constants map[uint64]Ref
}

// Do appends an operation that has no Imm.
func (b *Builder) Do(op Op, operands ...Ref) Ref { return b.With(op, 0, operands...) }

// With appends an operation.
func (b *Builder) With(op Op, imm uint64, operands ...Ref) Ref {
	in := Instr{Op: op, Args: [3]Ref{None, None, None}, Imm: imm}
	copy(in.Args[:], operands)
	b.tape = append(b.tape, in)
	return Ref(len(b.tape) - 1)
}

// Const returns the constant v.
func (b *Builder) Const(v float64) Ref { return b.Bits(math.Float64bits(v)) }

// Bits returns the constant with the given bits.
func (b *Builder) Bits(bits uint64) Ref {
	r, ok := b.constants[bits]
	if !ok {
		r = b.With(Const, bits)
		b.constants[bits] = r
	}
	return r
}
