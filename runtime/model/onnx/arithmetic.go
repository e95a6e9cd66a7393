package onnx

import (
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/internal/simd"
	"github.com/pclc/pclc/runtime/model/onnx/internal/wire"
)

// arithmetic has the elementwise operators. A truth is 1 or 0.
var arithmetic = map[string]operator{
	"Add": folded(simd.Add), "Sub": folded(simd.Sub), "Mul": folded(simd.Mul), "Div": binary((*node).quotient),
	"Sum": folded(simd.Add), "Max": folded(simd.Max), "Min": folded(simd.Min), "And": folded(simd.Min), "Or": folded(simd.Max),
	"Mean": func(n *node) tensor { return n.div(folded(simd.Add)(n), scalar(float64(len(n.Inputs)))) },
	"Pow":  binary((*node).pow), "Mod": binary((*node).mod),

	"Less": binary((*node).less), "Equal": binary((*node).equal),
	"Greater":        binary(func(n *node, x, y tensor) tensor { return n.less(y, x) }),
	"LessOrEqual":    binary(func(n *node, x, y tensor) tensor { return n.add(n.less(x, y), n.equal(x, y)) }),
	"GreaterOrEqual": binary(func(n *node, x, y tensor) tensor { return n.add(n.less(y, x), n.equal(x, y)) }),
	"Not":            unary((*node).not), "IsNaN": unary((*node).isNaN),
	"IsInf": func(n *node) tensor {
		x := n.input(0)
		signed := func(name string, sign int) tensor {
			return n.mul(n.equal(x, scalar(math.Inf(sign))), scalar(n.number(name, 1)))
		}
		return n.add(signed("detect_positive", 1), signed("detect_negative", -1))
	},
	"Where": func(n *node) tensor { return n.where(n.input(0), n.input(1), n.input(2)) },

	"Neg": unary((*node).neg), "Abs": unary((*node).abs),
	"Sign":       unary(func(n *node, x tensor) tensor { return n.sub(n.less(scalar(0), x), n.less(x, scalar(0))) }),
	"Reciprocal": unary(func(n *node, x tensor) tensor { return n.div(scalar(1), x) }),
	"Clip":       (*node).clip,
	"Cast":       func(n *node) tensor { return n.cast(n.input(0), wire.Type(n.integer("to", 0))) },
	"CastLike": func(n *node) tensor {
		if n.input(1).whole {
			return n.cast(n.input(0), wire.Int64)
		}
		return n.input(0).asWhole(false)
	},

	"Exp": applied(simd.Exp), "Log": applied(simd.Log), "Sqrt": applied(simd.Sqrt), "Erf": applied(simd.Erf),
	"Sin": applied(simd.Sin), "Cos": applied(simd.Cos),
	"Tan": mapped(math.Tan), "Asin": mapped(math.Asin), "Acos": mapped(math.Acos), "Atan": mapped(math.Atan),
	"Sinh": mapped(math.Sinh), "Cosh": mapped(math.Cosh), "Asinh": mapped(math.Asinh), "Acosh": mapped(math.Acosh), "Atanh": mapped(math.Atanh),
	"Floor": mapped(math.Floor), "Ceil": mapped(math.Ceil), "Round": mapped(math.RoundToEven),
}

func unary(f func(*node, tensor) tensor) operator {
	return func(n *node) tensor { return f(n, n.input(0)) }
}

func binary(f func(n *node, x, y tensor) tensor) operator {
	return func(n *node) tensor { return f(n, n.input(0), n.input(1)) }
}

// folded combines any number of inputs.
func folded(op simd.Operator) operator {
	return func(n *node) tensor {
		x := n.input(0)
		for i := 1; i < len(n.Inputs); i++ {
			x = n.combine(op, x, n.input(i))
		}
		return x
	}
}

func applied(f simd.Function) operator {
	return func(n *node) tensor { return n.apply(f, n.input(0)) }
}

func mapped(f func(float64) float64) operator {
	return func(n *node) tensor { return n.each(f, n.input(0)) }
}

func (n *node) apply(f simd.Function, x tensor) tensor {
	n.spend(x.Len())
	return tensor{Vector: n.Apply(f, x.Vector), shape: x.shape}
}

func (n *node) combine(op simd.Operator, x, y tensor) tensor {
	x, y = n.expand(x, y.shape), n.expand(y, x.shape)
	return tensor{n.Combine(op, x.Vector, y.Vector), x.shape, x.whole && y.whole}
}

// each and eachPair are for functions that have no SIMD kernel.
func (n *node) each(f func(float64) float64, x tensor) tensor {
	return n.eachPair(func(v, _ float64) float64 { return f(v) }, x, x)
}

func (n *node) eachPair(f func(x, y float64) float64, x, y tensor) tensor {
	x, y = n.expand(x, y.shape), n.expand(y, x.shape)
	return tensor{n.Map(f, x.Vector, y.Vector), x.shape, x.whole && y.whole}
}

func (n *node) add(x, y tensor) tensor   { return n.combine(simd.Add, x, y) }
func (n *node) sub(x, y tensor) tensor   { return n.combine(simd.Sub, x, y) }
func (n *node) mul(x, y tensor) tensor   { return n.combine(simd.Mul, x, y) }
func (n *node) div(x, y tensor) tensor   { return n.combine(simd.Div, x, y) }
func (n *node) max(x, y tensor) tensor   { return n.combine(simd.Max, x, y) }
func (n *node) min(x, y tensor) tensor   { return n.combine(simd.Min, x, y) }
func (n *node) less(x, y tensor) tensor  { return n.combine(simd.Less, x, y).asWhole(true) }
func (n *node) equal(x, y tensor) tensor { return n.combine(simd.Equal, x, y).asWhole(true) }
func (n *node) not(x tensor) tensor      { return n.equal(x, scalar(0)) }
func (n *node) isNaN(x tensor) tensor    { return n.not(n.equal(x, x)) }
func (n *node) neg(x tensor) tensor      { return n.mul(x, scalar(-1).asWhole(true)) }
func (n *node) abs(x tensor) tensor      { return n.max(x, n.neg(x)) }

// times is mul by a number, which is free for 1.
func (n *node) times(x tensor, factor float64) tensor {
	if factor == 1 {
		return x
	}
	return n.mul(x, scalar(factor))
}

func (n *node) where(cond, x, y tensor) tensor {
	return n.add(n.combine(simd.Mask, cond, x), n.combine(simd.Mask, n.not(cond), y)).asWhole(x.whole)
}

func (n *node) quotient(x, y tensor) tensor {
	if x.whole && y.whole {
		return n.each(math.Trunc, n.div(x, y))
	}
	return n.div(x, y)
}

func (n *node) mod(x, y tensor) tensor {
	floored := n.integer("fmod", 0) == 0
	return n.eachPair(func(x, y float64) float64 {
		r := math.Mod(x, y)
		if floored && r*y < 0 {
			return r + y
		}
		return r
	}, x, y)
}

func (n *node) pow(x, y tensor) tensor {
	x = n.expand(x, y.shape)
	if y.Varies() && len(x.Numbers) > 0 && slices.Min(x.Numbers) > 0 {
		return n.apply(simd.Exp, n.mul(y, n.apply(simd.Log, x)))
	}
	if !x.Varies() || y.Varies() {
		return n.eachPair(math.Pow, x, y)
	}
	switch p := y.Numbers[0]; {
	case y.Len() == 1 && p == 0.5:
		return n.apply(simd.Sqrt, x)
	case y.Len() == 1 && p >= 1 && p <= 8 && p == math.Trunc(p):
		result := x
		for range int(p) - 1 {
			result = n.mul(result, x)
		}
		return result
	case !slices.ContainsFunc(y.Numbers, func(p float64) bool { return p == math.Trunc(p) }):
		return n.apply(simd.Exp, n.mul(n.apply(simd.Log, x), y))
	}
	return n.eachPair(math.Pow, x, y)
}

func (n *node) clip() tensor {
	x := n.input(0)
	for i, op := range []simd.Operator{simd.Max, simd.Min} {
		if n.has(1 + i) {
			x = n.combine(op, x, n.input(1+i))
		} else if limit := n.numbers([]string{"min", "max"}[i]); len(limit) > 0 {
			x = n.combine(op, x, scalar(limit[0]))
		}
	}
	return x
}

func (n *node) cast(x tensor, to wire.Type) tensor {
	switch {
	case !to.Known():
		unsupported("ONNX data type %d", to)
	case to == wire.Bool:
		x = n.not(n.not(x))
	case to.Whole() && !x.whole:
		x = n.each(math.Trunc, x)
	case to == wire.Float && n.double:
		x = n.each(func(v float64) float64 { return float64(float32(v)) }, x)
	}
	return x.asWhole(to.Whole())
}
