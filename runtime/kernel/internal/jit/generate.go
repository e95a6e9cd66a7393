package jit

import (
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/kernel/internal/tape"
	"github.com/pclc/pclc/runtime/kernel/internal/x86"
)

// The general registers hold these addresses throughout, as enter sets them.
const (
	scratchBase  = x86.SI
	constantBase = x86.DI
)

// The code of a tape longer than longestCached comes from memory on every run. The
// processor does not fetch instructions far enough ahead for that, so it prefetches itself.
const (
	longestCached    = 50_000
	prefetchDistance = 8192
	cacheLine        = 64
)

var tileBases = [MaxTiles]x86.Reg{x86.AX, x86.CX}

var opcodes = [tape.NumOps]x86.Opcode{
	tape.Copy: x86.Load, tape.Sqrt: x86.Sqrt, tape.Add: x86.Add, tape.Sub: x86.Sub, tape.Mul: x86.Mul, tape.Div: x86.Div,
	tape.Min: x86.Min, tape.Max: x86.Max, tape.MulAdd: x86.MulAdd, tape.MulSub: x86.MulSub, tape.NegMulAdd: x86.NegMulAdd,
	tape.BitAnd: x86.And, tape.BitOr: x86.Or, tape.BitXor: x86.Xor, tape.IntAdd: x86.IntAdd, tape.Scale: x86.Scale,
	tape.Keep: x86.And, tape.And: x86.And, tape.Or: x86.Or,
}

// predicates holds each comparison as written, and with its operands swapped.
var predicates = [tape.NumOps][2]byte{
	tape.Less: {x86.Less, x86.Greater}, tape.LessEq: {x86.LessEq, x86.GreaterEq},
	tape.Equal: {x86.Equal, x86.Equal}, tape.NotEqual: {x86.NotEqual, x86.NotEqual},
}

// generator writes the machine code of one tape.
type generator struct {
	allocator
	constants []uint64
	// The three constants that instructions imply.
	sign, magnitude, ones x86.Operand
	// entry, save and restore are places in the code.
	entry, save, restore int
}

// angleCell is where paused code leaves the angles that it wants wrapped.
var angleCell = x86.At(scratchBase, 0)

func generate(t tape.Tape, wide bool) *generator {
	g := &generator{}
	g.Assembler = x86.Assembler{Wide: wide, Code: make([]byte, 0, 8*len(t))}
	g.begin(t)
	g.sign, g.magnitude, g.ones = g.constant(1<<63), g.constant(1<<63-1), g.constant(math.MaxUint64)
	if slices.ContainsFunc(t, func(in tape.Instr) bool { return in.Op == tape.Wrap }) {
		g.save, g.restore = g.everyRegister(g.store), g.everyRegister(g.load)
	}
	g.entry = len(g.Code)
	fetched := prefetchDistance
	for i := range t {
		for ; len(t) > longestCached && fetched < len(g.Code)+prefetchDistance; fetched += cacheLine {
			g.Prefetch(fetched)
		}
		g.now = tape.Ref(i)
		switch in := &t[i]; in.Op {
		case tape.Const:
			g.values[i].home = g.constant(in.Imm)
		case tape.Load:
			g.values[i].home = g.slot(in)
		case tape.Store:
			g.storeSlot(in)
			g.retire()
		default:
			reg := g.compute(in)
			g.retire()
			g.assign(g.now, reg)
		}
	}
	g.Exit()
	return g
}

// everyRegister writes a routine that moves each register to or from the cells after angleCell.
func (g *generator) everyRegister(move func(*bank, x86.Reg, x86.Operand)) (start int) {
	start, g.cells = len(g.Code), 1
	for _, b := range []*bank{&g.vectors, &g.masks} {
		for reg := range x86.Reg(32) {
			if b.all>>reg&1 != 0 {
				move(b, reg, g.newCell())
			}
		}
	}
	g.Return()
	return start
}

func (g *generator) constant(bits uint64) x86.Operand {
	place := x86.At(constantBase, 8*len(g.constants))
	if place.Single = g.Wide; g.Wide {
		g.constants = append(g.constants, bits)
	} else {
		g.constants = append(g.constants, bits, bits, bits, bits)
	}
	return place
}

func (g *generator) slot(in *tape.Instr) x86.Operand {
	return x86.At(tileBases[in.Imm>>tileShift], int(uint32(in.Imm))*g.vectorBytes())
}

func (g *generator) storeSlot(in *tape.Instr) {
	slot, reg := g.slot(in), g.register(in.Args[0])
	switch v := &g.values[in.Args[0]]; {
	case in.Args[1] == tape.None:
		if g.store(&g.vectors, reg, slot); !v.home.Memory {
			v.home = slot
		}
	case g.Wide:
		g.Masked(x86.Store, reg, 0, slot, x86.Mask{Reg: g.register(in.Args[1])})
	default: // AVX2's own masked store is very slow on AMD processors
		live, old := g.register(in.Args[1]), g.take(&g.vectors)
		g.load(&g.vectors, old, slot)
		g.blend(old, live, x86.Direct(reg), old)
		g.store(&g.vectors, old, slot)
	}
}

func (g *generator) blend(to, cond x86.Reg, yes x86.Operand, no x86.Reg) {
	if g.Wide {
		g.Masked(x86.BlendMask, to, no, yes, x86.Mask{Reg: cond})
		return
	}
	g.Vector(x86.Blend, to, no, yes)
	g.Byte(byte(cond) << 4)
}

// compute writes an instruction that has a result, and returns its register.
func (g *generator) compute(in *tape.Instr) x86.Reg {
	x, y := in.Args[0], in.Args[1]
	switch in.Op {
	case tape.Copy, tape.Sqrt:
		return g.write(opcodes[in.Op], 0, g.operand(x))
	case tape.Neg:
		return g.write(x86.Xor, g.register(x), g.sign)
	case tape.Abs:
		return g.write(x86.And, g.register(x), g.magnitude)
	case tape.Add, tape.Mul, tape.BitAnd, tape.BitOr, tape.BitXor, tape.IntAdd:
		x, y = g.registerFirst(x, y)
	case tape.MulAdd, tape.MulSub, tape.NegMulAdd:
		return g.fused(in)
	case tape.ShiftLeft:
		return g.shift(x86.Left, in)
	case tape.ShiftRight:
		return g.shift(x86.Right, in)
	case tape.Select:
		cond, no, yes := g.register(x), g.register(in.Args[2]), g.operand(y)
		to := g.result()
		g.blend(to, cond, yes, no)
		return to
	case tape.Wrap:
		return g.wrap(x)
	case tape.Less, tape.LessEq, tape.Equal, tape.NotEqual:
		return g.compare(in)
	case tape.Keep, tape.And, tape.Or, tape.Not:
		if g.Wide {
			return g.onMasks(in)
		}
		if in.Op == tape.Not {
			return g.write(x86.Xor, g.register(x), g.ones)
		}
		x, y = g.registerFirst(x, y)
	default:
	}
	return g.write(opcodes[in.Op], g.register(x), g.operand(y))
}

func (g *generator) write(op x86.Opcode, second x86.Reg, rm x86.Operand) x86.Reg {
	to := g.result()
	g.Vector(op, to, second, rm)
	return to
}

// registerFirst orders two operands, of which only the second can come straight from memory.
// If both are there, the one that is needed again sooner is to be loaded.
func (g *generator) registerFirst(x, y tape.Ref) (first, second tape.Ref) {
	if !g.values[x].inReg && (g.values[y].inReg || g.nextUse(y) < g.nextUse(x)) {
		return y, x
	}
	return x, y
}

func (g *generator) nextUse(operand tape.Ref) tape.Ref {
	return g.later[g.now][slices.Index(g.tape[g.now].Args[:], operand)]
}

func (g *generator) compare(in *tape.Instr) x86.Reg {
	x, y := g.registerFirst(in.Args[0], in.Args[1])
	to := g.write(x86.Compare, g.register(x), g.operand(y))
	if x == in.Args[0] {
		g.Byte(predicates[in.Op][0])
	} else {
		g.Byte(predicates[in.Op][1])
	}
	return to
}

func (g *generator) shift(direction x86.Reg, in *tape.Instr) x86.Reg {
	from := g.register(in.Args[0])
	to := g.result()
	g.Vector(x86.Shift, direction, to, x86.Direct(from))
	g.Byte(byte(in.Imm))
	return to
}

// fused must overwrite one of its three operands. It picks one that is not
// needed again, or else one that has to be loaded anyway.
func (g *generator) fused(in *tape.Instr) x86.Reg {
	lost := 2
	for k, r := range in.Args {
		if g.expiring(k) {
			lost = k
			break
		}
		if !g.values[r].inReg {
			lost = k
		}
	}
	order, x, y := x86.Order231, in.Args[0], in.Args[1]
	if lost < 2 {
		order, x, y = x86.Order213, in.Args[1-lost], in.Args[2]
	}
	to := g.overwritable(lost)
	first, second := g.registerFirst(x, y)
	if lost < 2 && first != x {
		order = x86.Order132
	}
	g.Vector(opcodes[in.Op].In(order), to, g.register(first), g.operand(second))
	return to
}

func (g *generator) onMasks(in *tape.Instr) (to x86.Reg) {
	x := g.register(in.Args[0])
	switch in.Op {
	case tape.Keep:
		from := g.operand(in.Args[1])
		to = g.result()
		g.Masked(x86.Load, to, 0, from, x86.Mask{Reg: x, Zero: true})
	case tape.Not:
		to = g.result()
		g.OnMasks(x86.MaskNot, to, 0, x86.Direct(x))
	default:
		op, y := x86.MaskAnd, g.register(in.Args[1])
		if to = g.result(); in.Op == tape.Or {
			op = x86.MaskOr
		}
		g.OnMasks(op, to, x, x86.Direct(y))
	}
	return to
}

// wrap pauses, if some angle needs it, for Go to do the work.
func (g *generator) wrap(needed tape.Ref) x86.Reg {
	cond, to := g.register(needed), g.overwritable(1)
	if g.Wide {
		g.OnMasks(x86.MaskTest, cond, 0, x86.Direct(cond))
	} else {
		g.Vector(x86.Test, cond, 0, x86.Direct(cond))
	}
	g.UnlessZero(func() {
		g.store(&g.vectors, to, angleCell)
		g.Call(g.save)
		g.Pause()
		g.Call(g.restore)
		g.load(&g.vectors, to, angleCell)
	})
	return to
}
