package jit

import (
	"slices"

	"github.com/pclc/pclc/runtime/internal/isa"
	"github.com/pclc/pclc/runtime/kernel/internal/machine"
	"github.com/pclc/pclc/runtime/kernel/internal/tape"
)

// layout is how the code for one set of instructions uses its registers.
type layout struct {
	lanes int
	// The sets have a bit for each register. Without mask registers, truths are vectors.
	vectorSet, maskSet uint32
	// broadcasts says that an operand in memory can be one number for all lanes.
	broadcasts bool
	// General registers hold these addresses throughout, as enter sets them.
	tileBases                 [MaxTiles]machine.Reg
	scratchBase, constantBase machine.Reg
}

// writer appends the instructions of one kind of processor.
type writer interface {
	mover
	code() []byte
	// compute writes an instruction that has a result, and returns its register.
	compute(in *tape.Instr) machine.Reg
	// storeWhere stores the lanes of reg in which live is true.
	storeWhere(live, reg machine.Reg, slot machine.Operand)
	// ifAny writes body, to be skipped if cond is false in every lane.
	ifAny(cond machine.Reg, body func())
	Call(place int)
	Return()
	// Pause and Exit return to Go.
	Pause()
	Exit()
}

// generator writes the machine code of one tape.
type generator struct {
	allocator
	writer    writer
	constants []uint64
	// entry, save and restore are places in the code.
	entry, save, restore int
}

func generate(t tape.Tape, level isa.Level) *generator {
	g := &generator{layout: layouts[level]}
	if code := make([]byte, 0, 8*len(t)); level == isa.NEON {
		g.writer = &neonWriter{generator: g, Code: code}
	} else {
		g.writer = newX86Writer(g, code, level == isa.AVX512)
	}
	g.mover = g.writer
	g.begin(t)
	if slices.ContainsFunc(t, func(in tape.Instr) bool { return in.Op == tape.Wrap }) {
		g.save, g.restore = g.everyRegister(g.store), g.everyRegister(g.load)
	}
	g.entry = len(g.writer.code())
	for i := range t {
		g.now = tape.Ref(i)
		switch in := &t[i]; in.Op {
		case tape.Const:
			g.values[i].home = g.constant(in.Imm)
		case tape.Load:
			g.values[i].home = g.slot(in)
		case tape.Store:
			g.storeSlot(in)
			g.retire()
		case tape.Wrap:
			g.finish(g.wrap(in.Args[0]))
		default:
			g.finish(g.writer.compute(in))
		}
	}
	g.writer.Exit()
	return g
}

func (g *generator) finish(result machine.Reg) {
	g.retire()
	g.assign(g.now, result)
}

// everyRegister writes a routine that moves each register to or from the cells after the first, which is wrap's.
func (g *generator) everyRegister(move func(*bank, machine.Reg, machine.Operand)) (start int) {
	start, g.cells = len(g.writer.code()), 1
	for _, b := range []*bank{&g.vectors, &g.masks} {
		for reg := range machine.Reg(32) {
			if b.all>>reg&1 != 0 {
				move(b, reg, g.newCell())
			}
		}
	}
	g.writer.Return()
	return start
}

func (g *generator) constant(bits uint64) machine.Operand {
	place, copies := machine.At(g.constantBase, 8*len(g.constants)), g.lanes
	if place.Single = g.broadcasts; place.Single {
		copies = 1
	}
	for range copies {
		g.constants = append(g.constants, bits)
	}
	return place
}

func (g *generator) slot(in *tape.Instr) machine.Operand {
	return machine.At(g.tileBases[in.Imm>>tileShift], int(uint32(in.Imm))*g.vectorBytes())
}

func (g *generator) storeSlot(in *tape.Instr) {
	slot, reg := g.slot(in), g.register(in.Args[0])
	if in.Args[1] != tape.None {
		g.writer.storeWhere(g.register(in.Args[1]), reg, slot)
		return
	}
	g.store(&g.vectors, reg, slot)
	if v := &g.values[in.Args[0]]; !v.home.Memory {
		v.home = slot
	}
}

// wrap pauses, if some angle needs it, for Go to do the work in the first cell of scratch memory.
func (g *generator) wrap(needed tape.Ref) machine.Reg {
	cond, to, angles := g.register(needed), g.overwritable(1), machine.At(g.scratchBase, 0)
	g.writer.ifAny(cond, func() {
		g.store(&g.vectors, to, angles)
		g.writer.Call(g.save)
		g.writer.Pause()
		g.writer.Call(g.restore)
		g.load(&g.vectors, to, angles)
	})
	return to
}
