package elementary

import (
	"math"

	"github.com/pclc/pclc/runtime/kernel/internal/tape"
	"github.com/pclc/pclc/runtime/program"
)

// A quarter turn, in three parts.
const (
	quarterHigh   = 0x1.921fb54442d18p0
	quarterMiddle = 0x1.1a62633145c07p-54
	quarterLow    = math.Pi/2 - quarterHigh - quarterMiddle
)

// longestAngle is where three parts stop being enough.
const longestAngle = 0x1p40

var (
	// (sin r - r) / r³ and (cos r - 1) / r², in r²
	sinSeries = economise(7, 0, 0.618, func(k int) float64 { return alternate(k) / factorial(2*k+3) })
	cosSeries = economise(7, 0, 0.618, func(k int) float64 { return alternate(k) / factorial(2*k+2) })
	// (atan t - t) / t³, in t²
	atanSeries = economise(11, 0, 0.172, func(k int) float64 { return alternate(k) / float64(2*k+3) })
)

// Wrap is what tape.Wrap does to each number. It is too rare to be worth machine code.
func Wrap(x float64) float64 {
	if math.Abs(x) > longestAngle {
		return math.Atan2(math.Sincos(x))
	}
	return x
}

// turn is an angle as a count of quarter turns, added to rounder, and its sine and cosine up to their signs.
type turn struct{ quarters, odd, sin, cos ref }

func (w *writer) turn(x ref) turn {
	if t, ok := w.turns[x]; ok {
		return t
	}
	angle := w.Do(tape.Wrap, w.over(w.abs(x), longestAngle), x)
	t := turn{quarters: w.mulAdd(angle, w.Const(2/math.Pi), w.Const(rounder))}
	r := w.reduce(angle, w.plus(t.quarters, -rounder), quarterHigh, quarterMiddle, quarterLow)
	z := w.mul(r, r)
	square := w.mul(z, z)
	sin := w.choose(w.is(x, 0), x, w.mulAdd(w.mul(r, z), w.polynomial(z, square, sinSeries), r)) // keeps -0
	cos := w.mulAdd(z, w.polynomial(z, square, cosSeries), w.Const(1))
	t.odd = w.With(tape.ShiftLeft, 63, t.quarters)
	swap := w.isSet(t.odd)
	t.sin, t.cos = w.choose(swap, cos, sin), w.choose(swap, sin, cos)
	w.turns[x] = t
	return t
}

func (w *writer) circular(op program.Op, x ref) ref {
	t := w.turn(x)
	switch op {
	case program.Sin:
		return w.flip(t.sin, w.With(tape.ShiftLeft, 62, t.quarters))
	case program.Cos:
		return w.flip(t.cos, w.With(tape.ShiftLeft, 62, w.plus(t.quarters, 1)))
	default:
		return w.Do(tape.BitXor, w.div(t.sin, t.cos), t.odd)
	}
}

// otherLeg returns √(1 - x²).
func (w *writer) otherLeg(x ref) ref { return w.Do(tape.Sqrt, w.Do(tape.NegMulAdd, x, x, w.Const(1))) }

// atan2 folds the point into the first eighth of the circle, and measures its
// angle from the nearer of that sector's two edges.
func (w *writer) atan2(y, x ref) ref {
	across, up := w.abs(x), w.abs(y)
	steep, level := w.Do(tape.Less, across, up), w.Do(tape.Equal, across, up)
	short, long := w.choose(steep, across, up), w.choose(steep, up, across)
	scale := w.choose(w.over(long, 0x1p1000), w.Const(0.5), w.choose(w.under(long, 0x1p-900), w.Const(0x1p100), w.Const(1)))
	short, long = w.mul(short, scale), w.mul(long, scale)
	diagonal := w.or(w.Do(tape.Less, w.times(long, math.Sqrt2-1), short), w.and(level, w.over(long, 0)))
	t := w.div(w.choose(diagonal, w.sub(short, long), short), w.choose(diagonal, w.add(short, long), long))
	t = w.choose(level, w.Const(0), t)
	z := w.mul(t, t)
	rest := w.mulAdd(w.mul(t, z), w.polynomial(z, w.mul(z, z), atanSeries), w.Do(tape.Keep, diagonal, w.Const(quarterMiddle/2)))
	angle := w.add(w.add(t, rest), w.Do(tape.Keep, diagonal, w.Const(math.Pi/4)))
	angle = w.choose(steep, w.sub(w.Const(math.Pi/2), angle), angle)
	return w.flip(w.choose(w.isSet(w.sign(x)), w.sub(w.Const(math.Pi), angle), angle), y)
}
