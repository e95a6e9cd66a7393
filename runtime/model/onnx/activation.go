package onnx

import (
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/internal/simd"
)

var activations = map[string]operator{
	"Tanh": applied(simd.Tanh), "Sigmoid": applied(simd.Sigmoid), "Softplus": applied(simd.Softplus),
	"Relu":      unary(func(n *node, x tensor) tensor { return n.max(x, scalar(0)) }),
	"LeakyRelu": unary(func(n *node, x tensor) tensor { return n.leaky(x, scalar(n.number("alpha", 0.01))) }),
	"PRelu":     binary((*node).leaky),
	"Elu":       unary(func(n *node, x tensor) tensor { return n.elu(x, n.number("alpha", 1), 1) }),
	"Celu":      unary(func(n *node, x tensor) tensor { return n.elu(x, n.number("alpha", 1), 1/n.number("alpha", 1)) }),
	"Selu": unary(func(n *node, x tensor) tensor {
		return n.times(n.elu(x, n.number("alpha", 1.67326319217681884765625), 1), n.number("gamma", 1.05070102214813232421875))
	}),
	"Gelu": unary((*node).gelu),
	"Mish": unary(func(n *node, x tensor) tensor { return n.mul(x, n.apply(simd.Tanh, n.apply(simd.Softplus, x))) }),
	"Swish": unary(func(n *node, x tensor) tensor {
		return n.mul(x, n.apply(simd.Sigmoid, n.times(x, n.number("alpha", 1))))
	}),
	"Softsign": unary(func(n *node, x tensor) tensor { return n.div(x, n.add(n.abs(x), scalar(1))) }),
	"HardSigmoid": unary(func(n *node, x tensor) tensor {
		return n.hardSigmoid(x, n.number("alpha", 0.2), n.number("beta", 0.5))
	}),
	"HardSwish":  unary(func(n *node, x tensor) tensor { return n.mul(x, n.hardSigmoid(x, 1.0/6, 0.5)) }),
	"Softmax":    (*node).softmax,
	"LogSoftmax": (*node).softmax,
	"Dropout": func(n *node) tensor {
		if n.has(2) && n.single(2) != 0 {
			fail(inTraining)
		}
		return n.input(0)
	},
}

const inTraining = "it was exported in training mode, where it gives no fixed answer for a row; call eval() on the model first"

func (n *node) leaky(x, slope tensor) tensor {
	if slope.Varies() || slices.ContainsFunc(slope.Numbers, func(s float64) bool { return s > 1 }) {
		return n.add(n.max(x, scalar(0)), n.mul(n.min(x, scalar(0)), slope))
	}
	return n.max(x, n.mul(x, slope))
}

// elu is alpha·(exp(rate·x) - 1) below zero.
func (n *node) elu(x tensor, alpha, rate float64) tensor {
	below := n.sub(n.apply(simd.Exp, n.times(n.min(x, scalar(0)), rate)), scalar(1))
	return n.add(n.max(x, scalar(0)), n.times(below, alpha))
}

func (n *node) gelu(x tensor) tensor {
	var odd tensor
	if n.text("approximate", "none") == "tanh" {
		c := math.Sqrt(2 / math.Pi)
		odd = n.apply(simd.Tanh, n.mul(n.add(n.times(n.mul(x, x), 0.044715*c), scalar(c)), x))
	} else {
		n.require("approximate", "none")
		odd = n.apply(simd.Erf, n.times(x, math.Sqrt2/2))
	}
	return n.mul(n.add(odd, scalar(1)), n.times(x, 0.5))
}

func (n *node) hardSigmoid(x tensor, alpha, beta float64) tensor {
	return n.min(n.max(n.add(n.times(x, alpha), scalar(beta)), scalar(0)), scalar(1))
}

func (n *node) softmax() tensor {
	x := n.input(0)
	axes := []int{n.axis(x, -1)}
	if n.opset < 13 {
		axes = axesFrom(n.axis(x, 1), x)
	}
	x = n.sub(x, n.reduce(simd.Max, x, axes))
	powers := n.apply(simd.Exp, x)
	sum := n.reduce(simd.Add, powers, axes)
	if n.Operator == "LogSoftmax" {
		return n.sub(x, n.apply(simd.Log, sum))
	}
	return n.div(powers, sum)
}
