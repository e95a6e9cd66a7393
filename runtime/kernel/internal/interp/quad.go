package interp

import "math"

// quad is a number for each of four rows. The compiler keeps a struct of this
// size in registers, but not an array.
type quad struct{ a, b, c, d float64 }

// bits is a quad seen as integers. A truth is all ones or all zeros, so that
// choosing needs no branch, which the rows would make unpredictable.
type bits struct{ a, b, c, d uint64 }

func (x *quad) add(y *quad) quad { return quad{x.a + y.a, x.b + y.b, x.c + y.c, x.d + y.d} }
func (x *quad) sub(y *quad) quad { return quad{x.a - y.a, x.b - y.b, x.c - y.c, x.d - y.d} }
func (x *quad) mul(y *quad) quad { return quad{x.a * y.a, x.b * y.b, x.c * y.c, x.d * y.d} }
func (x *quad) div(y *quad) quad { return quad{x.a / y.a, x.b / y.b, x.c / y.c, x.d / y.d} }

// The conversions stop the compiler from fusing, which it might do for some rows and not others.

func (x *quad) mulAdd(y, z *quad) quad {
	return quad{float64(x.a*y.a) + z.a, float64(x.b*y.b) + z.b, float64(x.c*y.c) + z.c, float64(x.d*y.d) + z.d}
}

func (x *quad) mulSub(y, z *quad) quad {
	return quad{float64(x.a*y.a) - z.a, float64(x.b*y.b) - z.b, float64(x.c*y.c) - z.c, float64(x.d*y.d) - z.d}
}

func (x *quad) negMulAdd(y, z *quad) quad {
	return quad{z.a - float64(x.a*y.a), z.b - float64(x.b*y.b), z.c - float64(x.c*y.c), z.d - float64(x.d*y.d)}
}

func (x *quad) addAdd(y, z *quad) quad {
	return quad{x.a + y.a + z.a, x.b + y.b + z.b, x.c + y.c + z.c, x.d + y.d + z.d}
}

func (x *quad) mulMul(y, z *quad) quad {
	return quad{x.a * y.a * z.a, x.b * y.b * z.b, x.c * y.c * z.c, x.d * y.d * z.d}
}

func (x *quad) sqrt() quad {
	return quad{math.Sqrt(x.a), math.Sqrt(x.b), math.Sqrt(x.c), math.Sqrt(x.d)}
}

func truth(holds bool) uint64 {
	if holds {
		return math.MaxUint64
	}
	return 0
}

func (x *quad) less(y *quad) bits {
	return bits{truth(x.a < y.a), truth(x.b < y.b), truth(x.c < y.c), truth(x.d < y.d)}
}

func (x *quad) lessEq(y *quad) bits {
	return bits{truth(x.a <= y.a), truth(x.b <= y.b), truth(x.c <= y.c), truth(x.d <= y.d)}
}

func (x *quad) equal(y *quad) bits {
	return bits{truth(x.a == y.a), truth(x.b == y.b), truth(x.c == y.c), truth(x.d == y.d)}
}

func (x bits) and(y bits) bits { return bits{x.a & y.a, x.b & y.b, x.c & y.c, x.d & y.d} }
func (x bits) or(y bits) bits  { return bits{x.a | y.a, x.b | y.b, x.c | y.c, x.d | y.d} }
func (x bits) xor(y bits) bits { return bits{x.a ^ y.a, x.b ^ y.b, x.c ^ y.c, x.d ^ y.d} }

func repeat(v uint64) bits { return bits{v, v, v, v} }

func pick(holds bool, yes, no uint64) uint64 {
	if holds {
		return yes
	}
	return no
}
