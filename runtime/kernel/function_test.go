package kernel_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/pclc/pclc/runtime/kernel"
	"github.com/pclc/pclc/runtime/program"
)

// functionKernel returns a kernel that puts op of slots 0 and 1 in slot 2.
func functionKernel(op program.Op, backend kernel.Backend) (*kernel.Kernel, *kernel.Block) {
	g := program.NewGraph()
	value := g.Apply(op, []program.Ref{g.Leaf(program.Input, 0), g.Leaf(program.Input, 1)}[:op.Arity()]...)
	s := kernel.Spec{Graph: g, Slots: 3, Stores: []kernel.Store{{Slot: 2, Value: value}}, While: -1}
	return kernel.Compile(s, backend), kernel.NewBlock(s.Slots, backend)
}

// apply returns op of each pair, as a kernel computes it.
func apply(op program.Op, backend kernel.Backend, pairs [][2]float64) []float64 {
	k, b := functionKernel(op, backend)
	results := make([]float64, len(pairs))
	for from := 0; from < len(pairs); from += b.Cap() {
		b.SetRows(min(b.Cap(), len(pairs)-from))
		for row := range b.Rows() {
			b.Set(0, row, pairs[from+row][0])
			b.Set(1, row, pairs[from+row][1])
		}
		k.Run(b)
		b.Store(2, 1, results[from:], 1)
	}
	return results
}

var functions = []program.Op{
	program.Exp, program.Log, program.Sin, program.Cos, program.Tan, program.Asin, program.Acos, program.Atan,
	program.Sinh, program.Cosh, program.Tanh, program.Pow, program.Atan2,
}

func TestSpecialValuesMatchPackageMath(t *testing.T) {
	var values []float64
	for _, v := range []float64{0, 1, 2, 3, 0.5, 1.5, 1e-300, 1e-30, 800, 1e13, 1<<52 + 1, 1 << 53, 1e22, 1e300, math.MaxFloat64, math.Inf(1), math.NaN()} {
		values = append(values, v, -v)
	}
	var pairs [][2]float64
	for _, x := range values {
		for _, y := range values {
			pairs = append(pairs, [2]float64{x, y})
		}
	}
	eachBackend(t, func(t *testing.T, backend kernel.Backend) {
		for _, op := range functions {
			for i, got := range apply(op, backend, pairs) {
				x, y := pairs[i][0], pairs[i][1]
				want := op.Apply(x, y, 0)
				if op == program.Atan2 && backend != kernel.Portable {
					want = math.Copysign(want, x) // math.Atan2 loses the sign when x/y underflows
				}
				if !same(got, want) && !(math.Abs(got/want-1) < 1e-12) {
					t.Errorf("%v(%v, %v) = %v, want %v", op, x, y, got, want)
				}
			}
		}
	})
}

// Package math is itself off by many units in places, so accuracy is measured against long series.

func long(v float64) *big.Float { return big.NewFloat(v).SetPrec(256) }

func sum(a, b *big.Float) *big.Float        { return long(0).Add(a, b) }
func difference(a, b *big.Float) *big.Float { return long(0).Sub(a, b) }
func product(a, b *big.Float) *big.Float    { return long(0).Mul(a, b) }
func quotient(a, b *big.Float) *big.Float   { return long(0).Quo(a, b) }

// longExp returns the parts of exp(x) if square is 1, and of exp(ix) if it is -1:
// the even and the odd one. It sums the series for a small part of x, and doubles that.
func longExp(x *big.Float, square float64) (even, odd *big.Float) {
	halvings := max(0, x.MantExp(nil)+12)
	x = long(0).SetMantExp(x, -halvings)
	parts, term := [2]*big.Float{long(0), long(0)}, long(1)
	for k := range 16 {
		parts[k%2] = sum(parts[k%2], term)
		term = quotient(product(term, x), long(float64(k+1)*math.Pow(square, float64(k%2))))
	}
	even, odd = parts[0], parts[1]
	for range halvings {
		even, odd = sum(product(even, even), product(long(square), product(odd, odd))), product(long(2), product(even, odd))
	}
	return even, odd
}

func exp(x *big.Float) *big.Float {
	if x.Sign() < 0 {
		return quotient(long(1), exp(long(0).Neg(x)))
	}
	return sum(longExp(x, 1))
}

// log and atan2 improve on package math by Newton's method.
func log(x float64) *big.Float {
	guess := long(math.Log2(x) * math.Ln2)
	for range 2 {
		guess = sum(guess, difference(quotient(long(x), exp(guess)), long(1)))
	}
	return guess
}

func atan2(y, x *big.Float) *big.Float {
	roughY, _ := y.Float64()
	roughX, _ := x.Float64()
	guess := long(math.Copysign(math.Atan2(roughY, roughX), roughY))
	cos, sin := longExp(guess, -1)
	return sum(guess, quotient(difference(product(y, cos), product(x, sin)), sum(product(x, cos), product(y, sin))))
}

func exact(op program.Op, x, y float64) *big.Float {
	leg := func() *big.Float { return long(0).Sqrt(difference(long(1), product(long(x), long(x)))) }
	square := 1.0
	switch op {
	case program.Exp:
		return exp(long(x))
	case program.Log:
		return log(x)
	case program.Pow:
		return exp(product(long(y), log(x)))
	case program.Asin:
		return atan2(long(x), leg())
	case program.Acos:
		return atan2(leg(), long(x))
	case program.Atan:
		return atan2(long(x), long(1))
	case program.Atan2:
		return atan2(long(x), long(y))
	case program.Sin, program.Cos, program.Tan:
		square = -1
	default:
	}
	even, odd := longExp(long(x), square)
	switch op {
	case program.Sin, program.Sinh:
		return odd
	case program.Cos, program.Cosh:
		return even
	default:
		return quotient(odd, even)
	}
}

// argument returns operands at which op is finite, from all of its range and from its hard places.
func argument(r *rand.Rand, op program.Op) [2]float64 {
	uniform := func(size float64) float64 { return size * (2*r.Float64() - 1) }
	spread := func(low, high int) float64 { return math.Ldexp(1+r.Float64(), low+r.IntN(high-low)) }
	oneOf := func(values ...float64) float64 { return values[r.IntN(len(values))] }
	sign := oneOf(-1, 1)
	x := oneOf(uniform(1), uniform(4), sign*spread(-60, 0))
	switch op {
	case program.Exp:
		x = oneOf(x, uniform(727)-18)
	case program.Sinh, program.Cosh, program.Tanh:
		x = oneOf(x, x, uniform(25), uniform(710.4))
	case program.Log, program.Pow:
		x = oneOf(spread(-1074, 1023), spread(-1, 1), 1+sign*spread(-50, -1))
		return [2]float64{x, oneOf(uniform(1), uniform(709)) / (math.Log2(x) * math.Ln2)}
	case program.Sin, program.Cos, program.Tan:
		x = oneOf(x, sign*spread(0, 39), math.Pi/2*math.Round(spread(0, 38)))
	case program.Asin, program.Acos:
		x = oneOf(uniform(1), x/4, sign*(1-spread(-52, -1)))
	default:
		scale := oneOf(1, 1, 0x1p-1066, 0x1p1021)
		return [2]float64{oneOf(x*scale, sign*spread(-400, 400)), uniform(4) * scale}
	}
	return [2]float64{x}
}

func TestMachineCodeIsRightToFewUnitsInTheLastPlace(t *testing.T) {
	eachBackend(t, func(t *testing.T, backend kernel.Backend) {
		if backend == kernel.Portable {
			t.Skip("it calls package math")
		}
		r, pairs := rand.New(rand.NewPCG(3, uint64(backend))), make([][2]float64, 600)
		for _, op := range functions {
			for i := range pairs {
				pairs[i] = argument(r, op)
			}
			worst := 0.0
			for i, got := range apply(op, backend, pairs) {
				want := exact(op, pairs[i][0], pairs[i][1])
				rounded, _ := want.Float64()
				unit := math.Nextafter(math.Abs(rounded), math.Inf(1)) - math.Abs(rounded)
				off, _ := quotient(difference(long(got), want), long(unit)).Float64()
				if worst = max(worst, math.Abs(off)); worst > 3 {
					t.Fatalf("%v%v = %v, want %v: off by %.1f units", op, pairs[i], got, rounded, off)
				}
			}
			t.Logf("%v: %.2f units", op, worst)
		}
	})
}
