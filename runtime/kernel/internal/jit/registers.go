package jit

import (
	"math"
	"math/bits"

	"github.com/pclc/pclc/runtime/kernel/internal/machine"
	"github.com/pclc/pclc/runtime/kernel/internal/tape"
)

// never is the next use of a value that has none.
const never tape.Ref = math.MaxInt32

// value says where an instruction's result is now: in a register, at home in memory, or both.
type value struct {
	home  machine.Operand
	next  tape.Ref
	reg   machine.Reg
	inReg bool
}

// bank is the registers of one kind. The sets have a bit for each.
type bank struct {
	holds [32]tape.Ref
	// locked registers are operands of the instruction being written.
	all, free, locked uint32
	masks             bool
}

// mover writes the copies between registers and memory.
type mover interface {
	load(b *bank, reg machine.Reg, from machine.Operand)
	store(b *bank, reg machine.Reg, to machine.Operand)
}

// allocator gives out registers in one pass over a tape. When they run out, it
// evicts the value whose next use is furthest off, which is Belady's rule.
type allocator struct {
	mover
	*layout
	tape   tape.Tape
	now    tape.Ref
	values []value
	// later holds, for each operand of each instruction, its next use after that one.
	later          [][3]tape.Ref
	vectors, masks bank
	// cells counts the vectors of scratch memory, of which spare are not in use.
	cells int
	spare []machine.Operand
}

func (a *allocator) begin(t tape.Tape) {
	a.tape, a.values, a.later = t, make([]value, len(t)), make([][3]tape.Ref, len(t))
	for i := len(t) - 1; i >= 0; i-- {
		if a.values[i].next == 0 {
			a.values[i].next = never
		}
		operands := t[i].Operands()
		for k, r := range operands {
			if a.later[i][k] = a.values[r].next; a.later[i][k] == 0 {
				a.later[i][k] = never
			}
		}
		for _, r := range operands {
			a.values[r].next = tape.Ref(i)
		}
	}
	a.vectors = bank{all: a.vectorSet, free: a.vectorSet}
	a.masks = bank{all: a.maskSet, free: a.maskSet, masks: true}
}

func (a *allocator) vectorBytes() int { return 8 * a.lanes }

func (a *allocator) bankOf(r tape.Ref) *bank {
	if a.maskSet != 0 && a.tape[r].Op.IsTruth() {
		return &a.masks
	}
	return &a.vectors
}

func (a *allocator) newCell() machine.Operand {
	if n := len(a.spare) - 1; n >= 0 {
		cell := a.spare[n]
		a.spare = a.spare[:n]
		return cell
	}
	a.cells++
	return machine.At(a.scratchBase, (a.cells-1)*a.vectorBytes())
}

// take returns a register that holds nothing, and locks it. It stays free until it is assigned.
func (a *allocator) take(b *bank) machine.Reg {
	if b.free&^b.locked == 0 {
		a.evict(b)
	}
	reg := machine.Reg(bits.TrailingZeros32(b.free &^ b.locked))
	b.locked |= 1 << reg
	return reg
}

func (a *allocator) evict(b *bank) {
	var victim *value
	furthest := -1
	for set := b.all &^ b.locked; set != 0; set &= set - 1 {
		v := &a.values[b.holds[bits.TrailingZeros32(set)]]
		distance := int(v.next - a.now)
		if v.home.Memory {
			distance *= 4 // it needs no store, and can often be used where it is
		}
		if distance > furthest {
			victim, furthest = v, distance
		}
	}
	if !victim.home.Memory {
		victim.home = a.newCell()
		a.store(b, victim.reg, victim.home)
	}
	victim.inReg = false
	b.free |= 1 << victim.reg
}

func (a *allocator) assign(r tape.Ref, reg machine.Reg) {
	b := a.bankOf(r)
	b.holds[reg], b.free = r, b.free&^(1<<reg)
	a.values[r].reg, a.values[r].inReg = reg, true
}

// operand returns the place of a value, which keeps it until the instruction is written.
func (a *allocator) operand(r tape.Ref) machine.Operand {
	if v := &a.values[r]; !v.inReg {
		return v.home
	}
	return machine.Direct(a.register(r))
}

// register is operand for places where memory will not do.
func (a *allocator) register(r tape.Ref) machine.Reg {
	v, b := &a.values[r], a.bankOf(r)
	if !v.inReg {
		a.assign(r, a.take(b))
		a.load(b, v.reg, v.home)
	}
	b.locked |= 1 << v.reg
	return v.reg
}

// expiring reports whether operand k is in a register that nothing will need after this instruction.
func (a *allocator) expiring(k int) bool {
	return a.later[a.now][k] == never && a.values[a.tape[a.now].Args[k]].inReg
}

// result returns a register for the result, once all operands have their places.
func (a *allocator) result() machine.Reg {
	b := a.bankOf(a.now)
	for k, r := range a.tape[a.now].Operands() {
		if a.expiring(k) && a.bankOf(r) == b {
			return a.register(r)
		}
	}
	return a.take(b)
}

// overwritable returns a register for the result that starts with the value of operand k.
func (a *allocator) overwritable(k int) machine.Reg {
	r := a.tape[a.now].Args[k]
	if a.expiring(k) {
		return a.register(r)
	}
	from, reg := a.operand(r), a.take(&a.vectors)
	a.load(&a.vectors, reg, from)
	return reg
}

// retire frees what the instruction just written was the last to need.
func (a *allocator) retire() {
	for k, r := range a.tape[a.now].Operands() {
		v := &a.values[r]
		if v.next = a.later[a.now][k]; v.next != never {
			continue
		}
		if v.inReg {
			a.bankOf(r).free |= 1 << v.reg
		}
		if v.home.Memory && v.home.Reg == a.scratchBase {
			a.spare = append(a.spare, v.home)
		}
		*v = value{}
	}
	a.vectors.locked, a.masks.locked = 0, 0
}
