package jit

import (
	"github.com/pclc/pclc/runtime/kernel/internal/arm"
	"github.com/pclc/pclc/runtime/kernel/internal/machine"
	"github.com/pclc/pclc/runtime/kernel/internal/tape"
)

var neonLayout = layout{lanes: 2, vectorSet: 1<<32 - 1, tileBases: [MaxTiles]machine.Reg{1, 2}, scratchBase: 3, constantBase: 4}

var neonOpcodes = [tape.NumOps]arm.Opcode{
	tape.Neg: arm.Neg, tape.Abs: arm.Abs, tape.Sqrt: arm.Sqrt, tape.Not: arm.Not,
	tape.Add: arm.Add, tape.Sub: arm.Sub, tape.Mul: arm.Mul, tape.Div: arm.Div, tape.IntAdd: arm.IntAdd,
	tape.MulAdd: arm.AddMul, tape.NegMulAdd: arm.SubMul, tape.BitAnd: arm.And, tape.BitOr: arm.Or, tape.BitXor: arm.Xor,
	tape.Keep: arm.And, tape.And: arm.And, tape.Or: arm.Or, tape.Equal: arm.Equal,
}

// neonWriter writes NEON, whose operands must all be in registers.
type neonWriter struct {
	*generator
	arm.Assembler
}

func (g *neonWriter) code() []byte { return g.Code }

func (g *neonWriter) load(_ *bank, reg machine.Reg, from machine.Operand) { g.Load(reg, from) }
func (g *neonWriter) store(_ *bank, reg machine.Reg, to machine.Operand)  { g.Store(reg, to) }
func (g *neonWriter) ifAny(cond machine.Reg, body func())                 { g.IfAny(cond, body) }

func (g *neonWriter) storeWhere(live, reg machine.Reg, slot machine.Operand) {
	old := g.take(&g.vectors)
	g.Load(old, slot)
	g.Store(g.write(arm.PutIf, old, reg, live), slot)
}

func (g *neonWriter) compute(in *tape.Instr) machine.Reg {
	if in.Op == tape.Copy {
		return g.overwritable(0)
	}
	x, y := g.register(in.Args[0]), machine.Reg(0)
	if in.Args[1] != tape.None {
		y = g.register(in.Args[1])
	}
	switch in.Op {
	case tape.MulAdd, tape.NegMulAdd:
		return g.write(neonOpcodes[in.Op], g.overwritable(2), x, y)
	case tape.MulSub:
		subtrahend := g.register(in.Args[2])
		return g.write(arm.AddMul, g.write(arm.Neg, g.take(&g.vectors), subtrahend, 0), x, y)
	case tape.Min: // NEON's own treat NaNs and zeros otherwise
		return g.write(arm.Choose, g.write(arm.Greater, g.take(&g.vectors), y, x), x, y)
	case tape.Max:
		return g.write(arm.Choose, g.write(arm.Greater, g.take(&g.vectors), x, y), x, y)
	case tape.Select:
		return g.choose(x, y, in.Args[2])
	case tape.ShiftLeft:
		return g.write(arm.ShiftLeft(in.Imm), g.result(), x, 0)
	case tape.ShiftRight:
		return g.write(arm.ShiftRight(in.Imm), g.result(), x, 0)
	case tape.Less:
		return g.write(arm.Greater, g.result(), y, x)
	case tape.LessEq:
		return g.write(arm.GreaterEq, g.result(), y, x)
	case tape.NotEqual:
		equal := g.write(arm.Equal, g.result(), x, y)
		return g.write(arm.Not, equal, equal, 0)
	default:
		return g.write(neonOpcodes[in.Op], g.result(), x, y)
	}
}

func (g *neonWriter) write(op arm.Opcode, to, x, y machine.Reg) machine.Reg {
	g.Vector(op, to, x, y)
	return to
}

// choose must overwrite one of its three operands. It picks one that is not needed again, if there is one.
func (g *neonWriter) choose(cond, yes machine.Reg, no tape.Ref) machine.Reg {
	switch {
	case g.expiring(0):
		return g.write(arm.Choose, cond, yes, g.register(no))
	case g.expiring(1):
		return g.write(arm.PutUnless, yes, g.register(no), cond)
	}
	return g.write(arm.PutIf, g.overwritable(2), yes, cond)
}
