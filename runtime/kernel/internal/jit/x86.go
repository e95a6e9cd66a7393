package jit

import (
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/kernel/internal/machine"
	"github.com/pclc/pclc/runtime/kernel/internal/tape"
	"github.com/pclc/pclc/runtime/kernel/internal/x86"
)

var (
	avx2Layout = layout{lanes: 4, vectorSet: 1<<16 - 1, tileBases: [MaxTiles]machine.Reg{x86.AX, x86.CX}, scratchBase: x86.SI, constantBase: x86.DI}
	// Mask 0 means no mask.
	avx512Layout = layout{lanes: 8, vectorSet: 1<<32 - 1, maskSet: 0xfe, broadcasts: true, tileBases: avx2Layout.tileBases, scratchBase: x86.SI, constantBase: x86.DI}
)

// The code of a tape longer than longestCached comes from memory on every run. The
// processor does not fetch instructions far enough ahead for that, so it prefetches itself.
const (
	longestCached    = 50_000
	prefetchDistance = 8192
	cacheLine        = 64
)

var x86Opcodes = [tape.NumOps]x86.Opcode{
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

// x86Writer writes AVX2 or AVX-512.
type x86Writer struct {
	*generator
	x86.Assembler
	// The three constants that instructions imply.
	sign, magnitude, ones machine.Operand
	// fetched is how much of the code has been prefetched.
	fetched int
}

func newX86Writer(g *generator, code []byte, wide bool) *x86Writer {
	return &x86Writer{
		generator: g, Code: code, Wide: wide, fetched: prefetchDistance,
		sign: g.constant(1 << 63), magnitude: g.constant(1<<63 - 1), ones: g.constant(math.MaxUint64),
	}
}

func (g *x86Writer) code() []byte { return g.Code }

func (g *x86Writer) prefetch() {
	for ; len(g.tape) > longestCached && g.fetched < len(g.Code)+prefetchDistance; g.fetched += cacheLine {
		g.Prefetch(g.fetched)
	}
}

func (g *x86Writer) load(b *bank, reg machine.Reg, from machine.Operand) {
	if b.masks {
		g.OnMasks(x86.MaskLoad, reg, 0, from)
	} else {
		g.Vector(x86.Load, reg, 0, from)
	}
}

func (g *x86Writer) store(b *bank, reg machine.Reg, to machine.Operand) {
	if b.masks {
		g.OnMasks(x86.MaskStore, reg, 0, to)
	} else {
		g.Vector(x86.Store, reg, 0, to)
	}
}

func (g *x86Writer) storeWhere(live, reg machine.Reg, slot machine.Operand) {
	if g.Wide {
		g.Masked(x86.Store, reg, 0, slot, x86.Mask{Reg: live})
		return
	}
	// AVX2's own masked store is very slow on AMD processors.
	old := g.take(&g.vectors)
	g.load(&g.vectors, old, slot)
	g.blend(old, live, machine.Direct(reg), old)
	g.store(&g.vectors, old, slot)
}

func (g *x86Writer) blend(to, cond machine.Reg, yes machine.Operand, no machine.Reg) {
	if g.Wide {
		g.Masked(x86.BlendMask, to, no, yes, x86.Mask{Reg: cond})
		return
	}
	g.Vector(x86.Blend, to, no, yes)
	g.Byte(byte(cond) << 4)
}

func (g *x86Writer) compute(in *tape.Instr) machine.Reg {
	g.prefetch()
	x, y := in.Args[0], in.Args[1]
	switch in.Op {
	case tape.Copy, tape.Sqrt:
		return g.write(x86Opcodes[in.Op], 0, g.operand(x))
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
	return g.write(x86Opcodes[in.Op], g.register(x), g.operand(y))
}

func (g *x86Writer) write(op x86.Opcode, second machine.Reg, rm machine.Operand) machine.Reg {
	to := g.result()
	g.Vector(op, to, second, rm)
	return to
}

// registerFirst orders two operands, of which only the second can come straight from memory.
// If both are there, the one that is needed again sooner is to be loaded.
func (g *x86Writer) registerFirst(x, y tape.Ref) (first, second tape.Ref) {
	if !g.values[x].inReg && (g.values[y].inReg || g.nextUse(y) < g.nextUse(x)) {
		return y, x
	}
	return x, y
}

func (g *x86Writer) nextUse(operand tape.Ref) tape.Ref {
	return g.later[g.now][slices.Index(g.tape[g.now].Args[:], operand)]
}

func (g *x86Writer) compare(in *tape.Instr) machine.Reg {
	x, y := g.registerFirst(in.Args[0], in.Args[1])
	to := g.write(x86.Compare, g.register(x), g.operand(y))
	if x == in.Args[0] {
		g.Byte(predicates[in.Op][0])
	} else {
		g.Byte(predicates[in.Op][1])
	}
	return to
}

func (g *x86Writer) shift(direction machine.Reg, in *tape.Instr) machine.Reg {
	from := g.register(in.Args[0])
	to := g.result()
	g.Vector(x86.Shift, direction, to, machine.Direct(from))
	g.Byte(byte(in.Imm))
	return to
}

// fused must overwrite one of its three operands. It picks one that is not
// needed again, or else one that has to be loaded anyway.
func (g *x86Writer) fused(in *tape.Instr) machine.Reg {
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
	g.Vector(x86Opcodes[in.Op].In(order), to, g.register(first), g.operand(second))
	return to
}

func (g *x86Writer) onMasks(in *tape.Instr) (to machine.Reg) {
	x := g.register(in.Args[0])
	switch in.Op {
	case tape.Keep:
		from := g.operand(in.Args[1])
		to = g.result()
		g.Masked(x86.Load, to, 0, from, x86.Mask{Reg: x, Zero: true})
	case tape.Not:
		to = g.result()
		g.OnMasks(x86.MaskNot, to, 0, machine.Direct(x))
	default:
		op, y := x86.MaskAnd, g.register(in.Args[1])
		if to = g.result(); in.Op == tape.Or {
			op = x86.MaskOr
		}
		g.OnMasks(op, to, x, machine.Direct(y))
	}
	return to
}

func (g *x86Writer) ifAny(cond machine.Reg, body func()) {
	if g.Wide {
		g.OnMasks(x86.MaskTest, cond, 0, machine.Direct(cond))
	} else {
		g.Vector(x86.Test, cond, 0, machine.Direct(cond))
	}
	g.UnlessZero(body)
}
