package elementary

import (
	"math"

	"github.com/pclc/pclc/runtime/kernel/internal/tape"
	"github.com/pclc/pclc/runtime/program"
)

// ln2High is short enough that its product with an exponent is exact.
const (
	ln2High = 0x1.62e42fefa38p-1
	ln2Low  = math.Ln2 - ln2High
)

var (
	// (exp r - 1 - r) / r²
	expSeries = economise(10, -0.347, 0.347, func(k int) float64 { return 1 / factorial(k+2) })
	// (sinh x - x) / x³, in x²
	sinhSeries = economise(7, 0, 1, func(k int) float64 { return 1 / factorial(2*k+3) })
	// (2 atanh s - 2s) / s³, in s²
	logSeries = economise(7, 0, 0.0295, func(k int) float64 { return 2 / float64(2*k+3) })
	// (2 atanh s - 2s - 2s³/3) / s⁵, in s²
	fineLogSeries = economise(8, 0, 0.0295, func(k int) float64 { return 2 / float64(2*k+5) })
)

// splitExp returns n and p such that exp(x + low) is 2ⁿ (1 + p). low may be None.
func (w *writer) splitExp(x, low ref) (n, p ref) {
	n = w.plus(w.mulAdd(x, w.Const(math.Log2E), w.Const(rounder)), -rounder)
	r := w.reduce(x, n, ln2High, ln2Low)
	if low != tape.None {
		r = w.add(r, low)
	}
	square := w.mul(r, r)
	return n, w.mulAdd(w.polynomial(r, square, expSeries), square, r)
}

// powerOfTwo takes a sum of rounder, the exponents' bias and n, and returns 2ⁿ.
func (w *writer) powerOfTwo(biased ref) ref { return w.With(tape.ShiftLeft, 52, biased) }

const biasedRounder = rounder + 1023

// exp returns exp(x + low) times 2 to the power shift.
func (w *writer) exp(x, low ref, shift float64) ref {
	n, p := w.splitExp(w.atMost(w.atLeast(x, -750), 750), low)
	if shift != 0 {
		n = w.plus(n, shift)
	}
	if w.canScale {
		return w.Do(tape.Scale, w.plus(p, 1), n)
	}
	// Neither half of the exponent is out of range, so only the last product can be.
	half := w.mulAdd(n, w.Const(0.5), w.Const(biasedRounder))
	first, second := w.powerOfTwo(half), w.powerOfTwo(w.plus(w.sub(n, w.plus(half, -biasedRounder)), biasedRounder))
	return w.mul(w.mulAdd(p, first, first), second)
}

func (w *writer) hyperbolic(op program.Op, x ref) ref {
	size := w.abs(x)
	rising := w.exp(size, tape.None, -1)
	falling := w.div(w.Const(0.25), rising)
	if op == program.Cosh {
		return w.add(rising, falling)
	}
	z := w.mul(x, x)
	small := w.mulAdd(w.mul(x, z), w.polynomial(z, w.mul(z, z), sinhSeries), x)
	return w.choose(w.under(size, 1), small, w.flip(w.sub(rising, falling), x))
}

func (w *writer) tanh(x ref) ref {
	n, p := w.splitExp(w.atMost(w.abs(w.add(x, x)), 40), tape.None)
	scale := w.powerOfTwo(w.plus(n, biasedRounder))
	expm1 := w.mulAdd(p, scale, w.plus(scale, -1))
	return w.flip(w.div(expm1, w.plus(expm1, 2)), x)
}

// splitLog returns n and m such that a positive x is 2ⁿ m, with m between √½ and √2.
func (w *writer) splitLog(x ref) (n, m ref) {
	root := math.Float64bits(math.Sqrt2 / 2)
	subnormal := w.under(x, 0x1p-1022)
	bits := w.Do(tape.IntAdd, w.choose(subnormal, w.times(x, 0x1p54), x), w.Bits(math.Float64bits(1)-root))
	biased := w.Do(tape.BitOr, w.With(tape.ShiftRight, 52, bits), w.Const(rounder))
	n = w.sub(biased, w.choose(subnormal, w.Const(biasedRounder+54), w.Const(biasedRounder)))
	return n, w.Do(tape.IntAdd, w.Do(tape.BitAnd, bits, w.Bits(1<<52-1)), w.Bits(root))
}

// finishLog returns usual where x is positive and finite, and the logarithm of x elsewhere.
func (w *writer) finishLog(x, usual ref) ref {
	notPositive := w.choose(w.is(x, 0), w.Const(math.Inf(-1)), w.Const(math.NaN()))
	return w.choose(w.over(x, 0), w.choose(w.under(x, math.Inf(1)), usual, x), notPositive)
}

// log uses log m = 2 atanh s, with s = f / (2 + f) and f = m - 1, so that 2s = f - s f.
func (w *writer) log(x ref) ref {
	n, m := w.splitLog(x)
	f := w.plus(m, -1)
	s := w.div(f, w.plus(m, 1))
	z := w.mul(s, s)
	rest := w.mulAdd(s, w.Do(tape.MulSub, z, w.polynomial(z, w.mul(z, z), logSeries), f), w.times(n, ln2Low))
	return w.finishLog(x, w.mulAdd(n, w.Const(ln2High), w.add(f, rest)))
}

// double is a number with twice the usual precision, as an unevaluated sum.
type double struct{ high, low ref }

// sum adds two doubles, of which a is zero or the larger.
func (w *writer) sum(a, b double) double {
	high := w.add(a.high, b.high)
	return double{high, w.add(w.add(w.sub(a.high, high), b.high), w.add(a.low, b.low))}
}

func (w *writer) product(a, b double) double {
	high := w.mul(a.high, b.high)
	return double{high, w.mulAdd(a.low, b.high, w.mulAdd(a.high, b.low, w.Do(tape.MulSub, a.high, b.high, high)))}
}

// fineLog is log with the ten more bits that pow loses in its exponential.
func (w *writer) fineLog(x ref) double {
	const twoThirds = 0x1.5555555555555p-1
	n, m := w.splitLog(x)
	f, divisor := w.plus(m, -1), w.plus(m, 1)
	inverse := w.div(w.Const(1), divisor)
	s := double{high: w.mul(f, inverse)}
	left := w.Do(tape.NegMulAdd, s.high, w.sub(m, w.plus(divisor, -1)), w.Do(tape.NegMulAdd, s.high, divisor, f))
	s.low = w.mul(left, inverse)
	z := w.product(s, s)
	tail := w.mul(z.high, w.polynomial(z.high, w.mul(z.high, z.high), fineLogSeries))
	series := w.sum(double{w.Const(twoThirds), w.Const(2.0/3 - twoThirds)}, double{tail, w.times(z.low, fineLogSeries[0])})
	ofM := w.sum(double{w.add(s.high, s.high), w.add(s.low, s.low)}, w.product(w.product(z, s), series))
	whole := w.sum(double{w.times(n, ln2High), w.times(n, ln2Low)}, ofM)
	return double{w.finishLog(x, whole.high), whole.low}
}

// isWhole is the truth that a, which is not negative, is a whole number or infinite.
func (w *writer) isWhole(a ref) ref {
	a = w.atMost(a, 0x1p52)
	return w.Do(tape.Equal, w.plus(w.plus(a, 0x1p52), -0x1p52), a)
}

func (w *writer) pow(x, y ref) ref {
	base, size := w.abs(x), w.abs(y)
	exponent := w.product(double{y, w.Const(0)}, w.fineLog(base))
	result := w.exp(exponent.high, w.Do(tape.Keep, w.under(w.abs(exponent.high), 750), exponent.low), 0)
	whole := w.isWhole(size)
	odd := w.and(whole, w.Do(tape.Not, w.isWhole(w.times(size, 0.5))))
	undefined := w.and(w.Do(tape.Not, whole), w.and(w.under(x, 0), w.over(x, math.Inf(-1))))
	result = w.choose(undefined, w.Const(math.NaN()), w.flip(result, w.Do(tape.Keep, odd, x)))
	unity := w.or(w.or(w.is(y, 0), w.is(x, 1)), w.and(w.is(x, -1), w.is(size, math.Inf(1))))
	return w.choose(unity, w.Const(1), result)
}
