package simd

import "unsafe"

// Operator is a function of two numbers, a and b. A truth is 1 or 0.
type Operator uint8

// The operators, in the order in which the generator writes them.
const (
	Add Operator = iota
	Sub
	Mul
	Div
	Max // b if b > a, else a; so a NaN in a is kept
	Min // b if b < a, else a
	Less
	Equal
	Mask // b if a is not 0, else 0
	operatorCount
)

// Of returns the operator's result.
func (op Operator) Of(a, b float64) float64 {
	switch op {
	case Add:
		return a + b
	case Sub:
		return a - b
	case Mul:
		return a * b
	case Div:
		return a / b
	case Max:
		return pick(b > a, b, a)
	case Min:
		return pick(b < a, b, a)
	case Less:
		return pick(a < b, 1, 0)
	case Equal:
		return pick(a == b, 1, 0)
	default:
		return pick(a != 0, b, 0)
	}
}

func pick(cond bool, a, b float64) float64 {
	if cond {
		return a
	}
	return b
}

// combination describes a Combine to the assembly. Strides and width are in bytes.
type combination struct {
	a, b, dst          unsafe.Pointer
	aRow, bRow, dstRow int
	rows, width        int
	form               int // 3*operator, plus 1 if a repeats along a row or 2 if b does
}

// Combine sets each element of the m×n matrix dst to op of those of a and b.
// One of these may have a Col of 0, to repeat a number along each row.
func Combine[T Float](op Operator, m, n int, dst, a, b Matrix[T]) {
	if m == 0 || !whole(n) {
		return
	}
	a.mustHold(m, n)
	b.mustHold(m, n)
	dst.mustHold(m, n)
	if !accelerated || a.Col+b.Col == 0 {
		for i := range m {
			for j := range n {
				dst.Data[i*dst.Row+j] = T(op.Of(float64(a.Data[i*a.Row+j*a.Col]), float64(b.Data[i*b.Row+j*b.Col])))
			}
		}
		return
	}
	size := int(unsafe.Sizeof(a.Data[0]))
	c := combination{
		a: unsafe.Pointer(&a.Data[0]), b: unsafe.Pointer(&b.Data[0]), dst: unsafe.Pointer(&dst.Data[0]),
		aRow: a.Row * size, bRow: b.Row * size, dstRow: dst.Row * size, rows: m, width: n * size,
		form: 3*int(op) + (1 - a.Col) + 2*(1-b.Col),
	}
	if size == 4 {
		combine32(&c)
	} else {
		combine64(&c)
	}
}
