// Package interp is the portable backend: an interpreter that applies each
// instruction to a run of rows, so that they share the cost of decoding it.
package interp

import (
	"math"

	"github.com/pclc/pclc/runtime/kernel/internal/tape"
	"github.com/pclc/pclc/runtime/program"
)

// Quad is the number of rows that the interpreter takes at a time.
const Quad = 4

// area is where a cell is.
type area uint8

const (
	inTile area = iota
	inScratch
	inConstants
)

// cell is the place of a value for all the rows of a tile.
type cell struct {
	offset uint32 // in float64s
	// mask is all ones, or zero for a constant, which has one quad for all rows.
	mask int8
	area area
}

type instr struct {
	op       tape.Op
	function program.Op
	to       cell
	args     [3]cell
}

// Program is a tape with a cell for each value.
type Program struct {
	instrs    []instr
	constants []float64
	lanes     int
	// Scratch is the number of float64s that Run needs for its own use.
	Scratch int
}

// Compile prepares s for tiles with the given number of rows, a power of two.
func Compile(s tape.Source, lanes int) *Program {
	t := tape.Lower(s, tape.Target{Triples: true, Function: func(b *tape.Builder, op program.Op, x, y tape.Ref) tape.Ref {
		return b.With(tape.Call, uint64(op), x, y)
	}})
	p := &Program{instrs: make([]instr, 0, len(t)), lanes: lanes}
	slot := func(in *tape.Instr) cell { return cell{uint32(int(in.Imm) * lanes), -1, inTile} }
	cells, last := make([]cell, len(t)), t.LastUses()
	var free []cell
	for i := range t {
		in := &t[i]
		out := instr{op: in.Op, function: program.Op(in.Imm)}
		for k, r := range in.Operands() {
			if out.args[k] = cells[r]; last[r] == tape.Ref(i) && cells[r].area == inScratch {
				free, last[r] = append(free, cells[r]), 0
			}
		}
		switch {
		case in.Op == tape.Const:
			v := math.Float64frombits(in.Imm)
			cells[i], p.constants = cell{uint32(len(p.constants)), 0, inConstants}, append(p.constants, v, v, v, v)
		case in.Op == tape.Load:
			cells[i] = slot(in)
		case in.Op == tape.Store && in.Args[1] != tape.None:
			cells[i], out.op, out.args = slot(in), tape.Select, [3]cell{out.args[1], out.args[0], slot(in)}
		case in.Op == tape.Store:
			cells[i], out.op = slot(in), tape.Copy
		case t[i+1].Op == tape.Store && t[i+1].Args == [3]tape.Ref{tape.Ref(i), tape.None, tape.None}:
			cells[i] = slot(&t[i+1])
		case len(free) > 0:
			cells[i], free = free[len(free)-1], free[:len(free)-1]
		default:
			cells[i], p.Scratch = cell{uint32(p.Scratch), -1, inScratch}, p.Scratch+lanes
		}
		if out.to = cells[i]; !in.Op.IsLeaf() && (out.op != tape.Copy || out.to != out.args[0]) {
			p.instrs = append(p.instrs, out)
		}
	}
	return p
}
