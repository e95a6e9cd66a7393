package interp

import (
	"math"
	"unsafe"

	"github.com/pclc/pclc/runtime/kernel/internal/tape"
)

// runRow is runQuads for the tile's first row alone, at half the cost. The two must round alike.
func (m *areas) runRow(instrs []instr) {
	for i := range instrs {
		in := &instrs[i]
		x, y := *m.first(&in.args[0]), *m.first(&in.args[1])
		switch in.op {
		case tape.Copy:
		case tape.Neg:
			x = -x
		case tape.Abs:
			x = math.Abs(x)
		case tape.Sqrt:
			x = math.Sqrt(x)
		case tape.Add:
			x += y
		case tape.Sub:
			x -= y
		case tape.Mul:
			x *= y
		case tape.Div:
			x /= y
		case tape.Min:
			x = either(x < y, x, y)
		case tape.Max:
			x = either(x > y, x, y)
		case tape.AddAdd:
			x = x + y + *m.first(&in.args[2])
		case tape.MulMul:
			x = x * y * *m.first(&in.args[2])
		case tape.MulAdd:
			x = float64(x*y) + *m.first(&in.args[2])
		case tape.MulSub:
			x = float64(x*y) - *m.first(&in.args[2])
		case tape.NegMulAdd:
			x = *m.first(&in.args[2]) - float64(x*y)
		case tape.Select:
			x = either(x != 0, y, *m.first(&in.args[2]))
		case tape.Keep, tape.And:
			x = either(x != 0, y, 0)
		case tape.Or:
			x = either(x != 0, x, y)
		case tape.Not:
			x = either(x == 0, 1, 0)
		case tape.Less:
			x = either(x < y, 1, 0)
		case tape.LessEq:
			x = either(x <= y, 1, 0)
		case tape.Equal:
			x = either(x == y, 1, 0)
		case tape.NotEqual:
			x = either(x != y, 1, 0)
		default:
			x = in.function.Apply(x, y, 0)
		}
		*m.first(&in.to) = x
	}
}

func (m *areas) first(c *cell) *float64 {
	return (*float64)(unsafe.Add(m[c.area&3], uintptr(c.offset)*number))
}

func either(cond bool, yes, no float64) float64 {
	if cond {
		return yes
	}
	return no
}
