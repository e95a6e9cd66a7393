package compiler_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/num/hyperdual"

	"github.com/pclc/pclc/runtime/program"
)

type number = hyperdual.Number

// expression is the text of a random expression, and the same on hyper-dual numbers.
type expression struct {
	text string
	eval func(leaves []number) number
}

func constant(x float64) number { return number{Real: x} }

func divide(a, b number) number { return hyperdual.Mul(a, hyperdual.Inv(b)) }

func choose(first bool, a, b number) number {
	if first {
		return a
	}
	return b
}

// positive maps any number above 1, and small maps any into (-1, 1).
func positive(a number) number { return hyperdual.Add(constant(1), hyperdual.Mul(a, a)) }

func small(a number) number { return divide(a, positive(a)) }

// chain applies a function, given its value and first two derivatives at a.
func chain(a number, f, slope, curvature float64) number {
	return number{Real: f, E1mag: slope * a.E1mag, E2mag: slope * a.E2mag, E1E2mag: slope*a.E1E2mag + curvature*a.E1mag*a.E2mag}
}

func sine(a number, phase float64) number {
	return chain(a, math.Sin(a.Real+phase), math.Cos(a.Real+phase), -math.Sin(a.Real+phase))
}

// viaInverse applies the inverse of a function, given the result and that function.
func viaInverse(a number, result float64, forward func(number) number) number {
	d := forward(number{Real: result, E1mag: 1, E2mag: 1})
	return chain(a, result, 1/d.E1mag, -d.E1E2mag/(d.E1mag*d.E1mag*d.E1mag))
}

func tangent(a number) number { return divide(sine(a, 0), sine(a, math.Pi/2)) }

func hyperbolic(a number, sign float64) number {
	return hyperdual.Scale(0.5, hyperdual.Add(hyperdual.Exp(a), hyperdual.Scale(sign, hyperdual.Exp(hyperdual.Scale(-1, a)))))
}

func power(a, b number) number { return hyperdual.Exp(hyperdual.Mul(b, hyperdual.Log(a))) }

var forms = []struct {
	format string
	eval   func(a, b number) number
}{
	{"%s + %s", hyperdual.Add}, {"%s - %s", hyperdual.Sub}, {"%s * %s", hyperdual.Mul}, {"%s * %s", hyperdual.Mul},
	{"-%s * 3 * %s", func(a, b number) number { return hyperdual.Scale(-3, hyperdual.Mul(a, b)) }},
	{"%s / pos(%s)", func(a, b number) number { return divide(a, positive(b)) }},
	{"%s / (2 / pos(%s))", func(a, b number) number { return hyperdual.Scale(0.5, hyperdual.Mul(a, positive(b))) }},
	{"pos(%s)^small(%s)", func(a, b number) number { return power(positive(a), small(b)) }},
	{"%s^3 + pos(%s)^-2", func(a, b number) number {
		return hyperdual.Add(hyperdual.Mul(a, hyperdual.Mul(a, a)), power(positive(b), constant(-2)))
	}},
	{"(2 * pos(%s))^2.5 * pos(%s)^0.3", func(a, b number) number {
		return hyperdual.Mul(power(hyperdual.Scale(2, positive(a)), constant(2.5)), power(positive(b), constant(0.3)))
	}},
	{"sqrt(pos(%s)) * log(pos(%s))", func(a, b number) number {
		return hyperdual.Mul(power(positive(a), constant(0.5)), hyperdual.Log(positive(b)))
	}},
	{"exp(small(%s)) - log10(pos(%s))", func(a, b number) number {
		return hyperdual.Sub(hyperdual.Exp(small(a)), hyperdual.Scale(1/math.Ln10, hyperdual.Log(positive(b))))
	}},
	{"sin(%s) * cos(%s)", func(a, b number) number { return hyperdual.Mul(sine(a, 0), sine(b, math.Pi/2)) }},
	{"tan(small(%s)) + atan(%s)", func(a, b number) number {
		return hyperdual.Add(tangent(small(a)), viaInverse(b, math.Atan(b.Real), tangent))
	}},
	{"asin(small(%s)) * acos(small(%s))", func(a, b number) number {
		return hyperdual.Mul(viaInverse(small(a), math.Asin(small(a).Real), func(x number) number { return sine(x, 0) }),
			viaInverse(small(b), math.Acos(small(b).Real), func(x number) number { return sine(x, math.Pi/2) }))
	}},
	{"sinh(small(%s)) / cosh(small(%s))", func(a, b number) number { return divide(hyperbolic(small(a), -1), hyperbolic(small(b), 1)) }},
	{"tanh(small(%s)) * abs(%s + 0.01)", func(a, b number) number {
		b.Real += 0.01
		return hyperdual.Mul(divide(hyperbolic(small(a), -1), hyperbolic(small(a), 1)), hyperdual.Scale(math.Copysign(1, b.Real), b))
	}},
	{"atan2(%s, pos(%s))", func(a, b number) number {
		return viaInverse(divide(a, positive(b)), math.Atan(a.Real/positive(b).Real), tangent)
	}},
	{"min(%s, %s)", func(a, b number) number { return choose(a.Real < b.Real, a, b) }},
	{"max(%s, %s)", func(a, b number) number { return choose(a.Real > b.Real, a, b) }},
	{"guarded(%s, %s)", func(a, b number) number { return choose(a.Real > 0.1, hyperdual.Mul(b, hyperdual.Log(a)), b) }},
}

const declarations = `
input u [1]
param k = 0.7
output x, y [1]
output z [%]
fn pos(a) = 1 + a^2
fn small(a) = a / pos(a)
fn guarded(a, b) = if(a > 0.1, b * log(a), b)
`

// randomExpression reuses earlier parts, so that the graph has shared nodes.
func randomExpression(rng *rand.Rand) expression {
	var pool []expression
	for i, name := range []string{"x", "y", "z", "u", "k", "1.5"} {
		pool = append(pool, expression{name, func(leaves []number) number { return leaves[i] }})
	}
	for range 1 + rng.IntN(6) {
		form, a, b := forms[rng.IntN(len(forms))], pool[len(pool)-1-rng.IntN(min(len(pool), 2+rng.IntN(6)))], pool[rng.IntN(len(pool))]
		if rng.IntN(2) == 0 {
			a, b = b, a
		}
		pool = append(pool, expression{"(" + fmt.Sprintf(form.format, a.text, b.text) + ")", func(leaves []number) number {
			return form.eval(a.eval(leaves), b.eval(leaves))
		}})
	}
	return pool[len(pool)-1]
}

func TestDerivativesAgreeWithDualNumbers(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		e := randomExpression(rng)
		p := compile(t, declarations+"output w [1]\nlaw a: "+e.text+" = w")
		inputs, outputs := []float64{rng.NormFloat64()}, []float64{rng.NormFloat64(), rng.NormFloat64(), 100 * rng.NormFloat64(), 0}
		f := &p.Laws[0].Residual
		for row := range 3 {
			for col := range row + 1 {
				leaves := []number{constant(outputs[0]), constant(outputs[1]), constant(outputs[2]), constant(inputs[0]), constant(0.7), constant(1.5)}
				leaves[row].E1mag, leaves[col].E2mag = 1, 1
				leaves[2] = hyperdual.Scale(0.01, leaves[2])
				want := e.eval(leaves)
				got := p.NewEvaluator([]float64{0.7}, f.Value, first(f, row), second(f, row, col)).Eval(inputs, outputs)
				size := 1 + math.Abs(want.Real) + math.Abs(want.E1mag) + math.Abs(want.E1E2mag)
				for i, w := range []float64{want.Real, want.E1mag, want.E1E2mag} {
					if !(math.Abs(got[i]-w) <= 1e-9*size) {
						t.Fatalf("%s at %v, %v: derivative %d by outputs %d, %d is %v, want %v", e.text, inputs, outputs, i, row, col, got[i], w)
					}
				}
			}
		}
	}
}

func first(f *program.Function, output int) program.Ref {
	for _, d := range f.Gradient {
		if d.Output == output {
			return d.Value
		}
	}
	return program.Zero
}

func second(f *program.Function, row, col int) program.Ref {
	for _, d := range f.Hessian {
		if d.Row == row && d.Col == col {
			return d.Value
		}
	}
	return program.Zero
}
