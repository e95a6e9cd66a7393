package interp

import (
	"math"
	"unsafe"

	"github.com/pclc/pclc/runtime/kernel/internal/tape"
	"github.com/pclc/pclc/runtime/program"
)

const (
	number = 8 // bytes
	stride = Quad * number
	sign   = 1 << 63
)

// operand is a cell's address. Its methods take the offset of a row, in bytes.
type operand struct {
	base unsafe.Pointer
	mask int
}

func (x operand) at(o int) unsafe.Pointer { return unsafe.Add(x.base, o&x.mask) }
func (x operand) quad(o int) *quad        { return (*quad)(x.at(o)) }
func (x operand) bits(o int) *bits        { return (*bits)(x.at(o)) }

// areas has a fourth entry to spare a bounds check.
type areas [4]unsafe.Pointer

func (m *areas) find(c *cell) operand {
	return operand{unsafe.Add(m[c.area&3], uintptr(c.offset)*number), int(c.mask)}
}

// Run applies the program to rows from..to of a tile. from is a multiple of
// Quad, and the rows after to in the last quad are left with any value.
func (p *Program) Run(tile, scratch []float64, from, to int) {
	m := areas{
		inTile:      unsafe.Pointer(unsafe.SliceData(tile)),
		inScratch:   unsafe.Pointer(unsafe.SliceData(scratch)),
		inConstants: unsafe.Pointer(unsafe.SliceData(p.constants)),
	}
	if to-from > 1 && p.lanes >= Quad {
		m.runQuads(p.instrs, from*number, to*number)
		return
	}
	for row := from; row < to; row++ {
		m[inTile] = unsafe.Pointer(&tile[row])
		m.runRow(p.instrs)
	}
}

func (m *areas) runQuads(instrs []instr, from, to int) {
	for i := range instrs {
		in := &instrs[i]
		d, x, y := operand{m.find(&in.to).base, -1}, m.find(&in.args[0]), m.find(&in.args[1])
		switch o := from; in.op {
		case tape.Copy:
			for ; o < to; o += stride {
				*d.bits(o) = *x.bits(o)
			}
		case tape.Neg:
			for ; o < to; o += stride {
				*d.bits(o) = x.bits(o).xor(repeat(sign))
			}
		case tape.Abs:
			for ; o < to; o += stride {
				*d.bits(o) = x.bits(o).and(repeat(sign - 1))
			}
		case tape.Sqrt:
			for ; o < to; o += stride {
				*d.quad(o) = x.quad(o).sqrt()
			}
		case tape.Add:
			for ; o < to; o += stride {
				*d.quad(o) = x.quad(o).add(y.quad(o))
			}
		case tape.Sub:
			for ; o < to; o += stride {
				*d.quad(o) = x.quad(o).sub(y.quad(o))
			}
		case tape.Mul:
			for ; o < to; o += stride {
				*d.quad(o) = x.quad(o).mul(y.quad(o))
			}
		case tape.Div:
			for ; o < to; o += stride {
				*d.quad(o) = x.quad(o).div(y.quad(o))
			}
		case tape.Min:
			for ; o < to; o += stride {
				u, v, s, t := x.quad(o), y.quad(o), x.bits(o), y.bits(o)
				*d.bits(o) = bits{pick(u.a < v.a, s.a, t.a), pick(u.b < v.b, s.b, t.b), pick(u.c < v.c, s.c, t.c), pick(u.d < v.d, s.d, t.d)}
			}
		case tape.Max:
			for ; o < to; o += stride {
				u, v, s, t := x.quad(o), y.quad(o), x.bits(o), y.bits(o)
				*d.bits(o) = bits{pick(u.a > v.a, s.a, t.a), pick(u.b > v.b, s.b, t.b), pick(u.c > v.c, s.c, t.c), pick(u.d > v.d, s.d, t.d)}
			}
		case tape.AddAdd:
			for z := m.find(&in.args[2]); o < to; o += stride {
				*d.quad(o) = x.quad(o).addAdd(y.quad(o), z.quad(o))
			}
		case tape.MulMul:
			for z := m.find(&in.args[2]); o < to; o += stride {
				*d.quad(o) = x.quad(o).mulMul(y.quad(o), z.quad(o))
			}
		case tape.MulAdd:
			for z := m.find(&in.args[2]); o < to; o += stride {
				*d.quad(o) = x.quad(o).mulAdd(y.quad(o), z.quad(o))
			}
		case tape.MulSub:
			for z := m.find(&in.args[2]); o < to; o += stride {
				*d.quad(o) = x.quad(o).mulSub(y.quad(o), z.quad(o))
			}
		case tape.NegMulAdd:
			for z := m.find(&in.args[2]); o < to; o += stride {
				*d.quad(o) = x.quad(o).negMulAdd(y.quad(o), z.quad(o))
			}
		case tape.Select:
			for z := m.find(&in.args[2]); o < to; o += stride {
				*d.bits(o) = y.bits(o).xor(*z.bits(o)).and(*x.bits(o)).xor(*z.bits(o))
			}
		case tape.Keep, tape.And:
			for ; o < to; o += stride {
				*d.bits(o) = x.bits(o).and(*y.bits(o))
			}
		case tape.Or:
			for ; o < to; o += stride {
				*d.bits(o) = x.bits(o).or(*y.bits(o))
			}
		case tape.Not:
			for ; o < to; o += stride {
				*d.bits(o) = x.bits(o).xor(repeat(math.MaxUint64))
			}
		case tape.Less:
			for ; o < to; o += stride {
				*d.bits(o) = x.quad(o).less(y.quad(o))
			}
		case tape.LessEq:
			for ; o < to; o += stride {
				*d.bits(o) = x.quad(o).lessEq(y.quad(o))
			}
		case tape.Equal:
			for ; o < to; o += stride {
				*d.bits(o) = x.quad(o).equal(y.quad(o))
			}
		case tape.NotEqual:
			for ; o < to; o += stride {
				*d.bits(o) = x.quad(o).equal(y.quad(o)).xor(repeat(math.MaxUint64))
			}
		default:
			call(in.function, d, x, y, from, to)
		}
	}
}

func call(function program.Op, d, x, y operand, from, to int) {
	for o := from; o < to; o += number {
		*(*float64)(d.at(o)) = function.Apply(*(*float64)(x.at(o)), *(*float64)(y.at(o)), 0)
	}
}
