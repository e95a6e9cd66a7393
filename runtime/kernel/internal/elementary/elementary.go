// Package elementary writes exp, log, pow and the trigonometric and hyperbolic
// functions as instructions without branches. They need fused multiply-adds, are
// right to a few units in the last place, and treat special values as package math does.
package elementary

import (
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/kernel/internal/tape"
	"github.com/pclc/pclc/runtime/program"
)

type ref = tape.Ref

const (
	// rounder, added to a number, leaves the nearest integer in the sum's low bits.
	rounder = 0x1.8p52
	signBit = 1 << 63
)

type writer struct {
	*tape.Builder
	canScale bool
	// turns lets the sine and cosine of an angle share their work.
	turns map[ref]turn
}

// Target returns a target for one tape. canScale says whether it has tape.Scale.
func Target(canScale bool) tape.Target {
	w := &writer{canScale: canScale, turns: map[ref]turn{}}
	return tape.Target{Function: func(b *tape.Builder, op program.Op, x, y ref) ref {
		w.Builder = b
		return w.function(op, x, y)
	}}
}

func (w *writer) function(op program.Op, x, y ref) ref {
	switch op {
	case program.Exp:
		return w.exp(x, tape.None, 0)
	case program.Log:
		return w.log(x)
	case program.Pow:
		return w.pow(x, y)
	case program.Sinh, program.Cosh:
		return w.hyperbolic(op, x)
	case program.Tanh:
		return w.tanh(x)
	case program.Sin, program.Cos, program.Tan:
		return w.circular(op, x)
	case program.Asin:
		return w.atan2(x, w.otherLeg(x))
	case program.Acos:
		return w.atan2(w.otherLeg(x), x)
	case program.Atan:
		return w.atan2(x, w.Const(1))
	case program.Atan2:
		return w.atan2(x, y)
	default:
		panic("kernel: no machine code for " + op.String())
	}
}

func (w *writer) add(a, b ref) ref             { return w.Do(tape.Add, a, b) }
func (w *writer) sub(a, b ref) ref             { return w.Do(tape.Sub, a, b) }
func (w *writer) mul(a, b ref) ref             { return w.Do(tape.Mul, a, b) }
func (w *writer) div(a, b ref) ref             { return w.Do(tape.Div, a, b) }
func (w *writer) abs(a ref) ref                { return w.Do(tape.Abs, a) }
func (w *writer) mulAdd(a, b, c ref) ref       { return w.Do(tape.MulAdd, a, b, c) }
func (w *writer) plus(a ref, c float64) ref    { return w.add(a, w.Const(c)) }
func (w *writer) times(a ref, c float64) ref   { return w.mul(a, w.Const(c)) }
func (w *writer) under(a ref, c float64) ref   { return w.Do(tape.Less, a, w.Const(c)) }
func (w *writer) over(a ref, c float64) ref    { return w.Do(tape.Less, w.Const(c), a) }
func (w *writer) is(a ref, c float64) ref      { return w.Do(tape.Equal, a, w.Const(c)) }
func (w *writer) and(a, b ref) ref             { return w.Do(tape.And, a, b) }
func (w *writer) or(a, b ref) ref              { return w.Do(tape.Or, a, b) }
func (w *writer) choose(cond, yes, no ref) ref { return w.Do(tape.Select, cond, yes, no) }
func (w *writer) sign(a ref) ref               { return w.Do(tape.BitAnd, a, w.Bits(signBit)) }

// atMost and atLeast keep a NaN.
func (w *writer) atMost(a ref, c float64) ref  { return w.Do(tape.Min, w.Const(c), a) }
func (w *writer) atLeast(a ref, c float64) ref { return w.Do(tape.Max, w.Const(c), a) }

// flip negates a where the sign bit of by is set.
func (w *writer) flip(a, by ref) ref { return w.Do(tape.BitXor, a, w.sign(by)) }

// isSet turns a value that has no bit but the sign into a truth.
func (w *writer) isSet(sign ref) ref { return w.under(w.Do(tape.BitOr, sign, w.Const(1)), 0) }

// reduce returns x less n times a constant, which is given in parts.
func (w *writer) reduce(x, n ref, parts ...float64) ref {
	for _, part := range parts {
		x = w.Do(tape.NegMulAdd, n, w.Const(part), x)
	}
	return x
}

// polynomial evaluates the even and the odd terms apart, which halves the longest chain.
func (w *writer) polynomial(x, square ref, coefficients []float64) ref {
	halves := [2]ref{tape.None, tape.None}
	for k, coefficient := range slices.Backward(coefficients) {
		term := w.Const(coefficient)
		if halves[k%2] != tape.None {
			term = w.mulAdd(halves[k%2], square, term)
		}
		halves[k%2] = term
	}
	return w.mulAdd(halves[1], x, halves[0])
}

// economise returns the first n coefficients of a polynomial that is nearly the
// best for a power series between low and high. It removes each higher term with
// a multiple of a Chebyshev polynomial, as Lanczos did.
func economise(n int, low, high float64, term func(k int) float64) []float64 {
	const terms = 26
	series, chebyshev := make([]float64, terms), make([][terms]float64, terms)
	slope, shift := 2/(high-low), -(high+low)/(high-low)
	chebyshev[0][0], chebyshev[1][0], chebyshev[1][1] = 1, shift, slope
	for k := range series {
		series[k] = term(k)
		for i := 0; k >= 2 && i <= k; i++ {
			chebyshev[k][i] = 2*shift*chebyshev[k-1][i] - chebyshev[k-2][i]
			if i > 0 {
				chebyshev[k][i] += 2 * slope * chebyshev[k-1][i-1]
			}
		}
	}
	for k := terms - 1; k >= n; k-- {
		for i := range k {
			series[i] -= series[k] / chebyshev[k][k] * chebyshev[k][i]
		}
	}
	return series[:n]
}

func factorial(n int) float64 { return math.Gamma(float64(n + 1)) }

// alternate returns -1 for an even k and 1 for an odd one.
func alternate(k int) float64 { return float64(k%2*2 - 1) }
