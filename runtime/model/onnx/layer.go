package onnx

import (
	"slices"

	"github.com/pclc/pclc/runtime/internal/simd"
	"github.com/pclc/pclc/runtime/model/onnx/internal/plan"
)

var layers = map[string]operator{
	"MatMul": func(n *node) tensor { return n.matMul(n.filled(0, 1), n.filled(1, 1)) },
	"Gemm":   (*node).gemm, "Conv": (*node).convolve,
	"BatchNormalization": (*node).batchNorm, "GroupNormalization": (*node).groupNorm,
	"InstanceNormalization": func(n *node) tensor {
		x := n.filled(0, 3)
		return n.add(n.mul(n.standardise(x, 2), n.byChannel(1, x)), n.byChannel(2, x))
	},
	"LayerNormalization": unary(func(n *node, x tensor) tensor {
		return n.biased(n.mul(n.standardise(x, n.axis(x, -1)), n.input(1)), 2)
	}),
	"RMSNormalization": unary(func(n *node, x tensor) tensor { return n.mul(n.overRMS(x, n.axis(x, -1)), n.input(1)) }),
}

// weights checks a constant matrix.
func weights(w tensor) *plan.Weights {
	if w.Len() == 0 {
		fail("it has no weights")
	}
	if slices.ContainsFunc(w.Numbers, func(v float64) bool { return v*0 != 0 }) {
		fail("one of its weights is not finite")
	}
	return &plan.Weights{In: w.shape[0], Out: w.shape[1], Numbers: w.Numbers}
}

// multiply returns each row of x times the constant matrix.
func (n *node) multiply(x, matrix tensor) tensor {
	w := weights(matrix)
	if x.last() != w.In {
		fail("the shapes %v and %v cannot be multiplied", x.shape, matrix.shape)
	}
	return n.eachRow(x, w.Out, func(row plan.Vector) plan.Vector { return n.Multiply(row, w) })
}

func (n *node) matMul(a, b tensor) tensor {
	ra, rb := len(a.shape), len(b.shape)
	switch {
	case rb == 1:
		return squeeze(n.matMul(a, b.as(b.Len(), 1)), []int{-1})
	case ra == 1:
		return squeeze(n.matMul(a.as(1, a.Len()), b), []int{-2})
	case a.last() != b.shape[rb-2]:
		fail("the shapes %v and %v cannot be multiplied", a.shape, b.shape)
	case a.Varies() && !b.Varies() && rb == 2:
		return n.multiply(a, b)
	case b.Varies() && !a.Varies() && ra == 2:
		return n.swap(n.multiply(n.swap(b, rb-2, rb-1), n.swap(a, 0, 1)), rb-2, rb-1)
	}
	terms := n.mul(a.as(append(slices.Clone(a.shape), 1)...), b.as(slices.Insert(slices.Clone(b.shape), rb-2, 1)...))
	return squeeze(n.reduce(simd.Add, terms, []int{-2}), []int{-2})
}

func (n *node) gemm() tensor {
	a, b := n.filled(0, 2), n.filled(1, 2)
	if n.integer("transA", 0) != 0 {
		a = n.swap(a, 0, 1)
	}
	if n.integer("transB", 0) != 0 {
		b = n.swap(b, 0, 1)
	}
	y := n.times(n.matMul(a, b), n.number("alpha", 1))
	if n.has(2) {
		return n.add(y, n.times(n.input(2), n.number("beta", 1)))
	}
	return y
}

// biased adds input i to x, if it is given.
func (n *node) biased(x tensor, i int) tensor {
	if n.has(i) {
		return n.add(x, n.input(i))
	}
	return x
}

// byChannel returns input i, shaped to lie along x's second axis.
func (n *node) byChannel(i int, x tensor) tensor {
	v := n.input(i)
	if v.Len() != x.shape[1] {
		fail("input %d has %d numbers for %d channels", i+1, v.Len(), x.shape[1])
	}
	return v.as(with(slices.Repeat([]int{1}, len(x.shape)), 1, v.Len())...)
}

// rootOf returns the root of a variance, kept from zero.
func (n *node) rootOf(variance tensor) tensor {
	return n.apply(simd.Sqrt, n.add(variance, scalar(n.number("epsilon", 1e-5))))
}

// overRMS divides x by its root mean square along the axes from first on.
func (n *node) overRMS(x tensor, first int) tensor {
	return n.mul(x, n.div(scalar(1), n.rootOf(n.mean(n.mul(x, x), axesFrom(first, x)))))
}

func (n *node) standardise(x tensor, first int) tensor {
	return n.overRMS(n.sub(x, n.mean(x, axesFrom(first, x))), first)
}

func (n *node) batchNorm() tensor {
	if n.integer("training_mode", 0) != 0 || len(n.Outputs) > 1 {
		fail(inTraining)
	}
	x := n.filled(0, 2)
	factor := n.div(n.byChannel(1, x), n.rootOf(n.byChannel(4, x)))
	return n.add(n.mul(n.sub(x, n.byChannel(3, x)), factor), n.byChannel(2, x))
}

func (n *node) groupNorm() tensor {
	x, groups := n.filled(0, 2), n.integer("num_groups", 0)
	if groups < 1 || x.shape[1]%groups != 0 {
		fail("%d channels do not make %d groups", x.shape[1], groups)
	}
	y := n.standardise(x.as(x.shape[0], groups, product(x.shape[1:])/groups), 2).as(x.shape...)
	return n.add(n.mul(y, n.byChannel(1, x)), n.byChannel(2, x))
}

// convolve is a convolution along one axis, as over the levels of a column.
func (n *node) convolve() tensor {
	n.require("auto_pad", "NOTSET")
	x, w := n.filled(0, 3), n.fixed(1)
	if len(x.shape) != 3 || len(w.shape) != 3 {
		unsupported("a convolution in more than one dimension")
	}
	pads := append(toInts(n.numbers("pads")), 0, 0)
	groups, stride, dilation := n.integer("group", 1), n.integer("strides", 1), n.integer("dilations", 1)
	batch, channels, length := x.shape[0], x.shape[1], x.shape[2]
	filters, each, width := w.shape[0], w.shape[1], w.shape[2]
	reach := length + pads[0] + pads[1] - dilation*(width-1)
	if min(groups, stride, dilation, reach, w.Len()) < 1 || each*groups != channels || filters%groups != 0 {
		fail("its settings do not suit the shapes %v and %v", x.shape, w.shape)
	}
	positions, size := (reach-1)/stride+1, w.Len()/groups
	source := tensor{Vector: n.Join(x.Vector, plan.Constant(0))}
	var parts []plan.Vector
	for g := range groups {
		patches := n.rearrange(source, []int{batch, positions, each, width}, func(at []int) int {
			if along := at[1]*stride + at[3]*dilation - pads[0]; along >= 0 && along < length {
				return (at[0]*channels+g*each+at[2])*length + along
			}
			return x.Len()
		})
		kernel := tensor{Vector: w.Part(g*size, (g+1)*size), shape: []int{filters / groups, each * width}}
		y := n.multiply(patches.as(batch, positions, each*width), n.swap(kernel, 0, 1))
		parts = append(parts, n.transpose(y, 2, 0, 1).Vector)
	}
	y := n.swap(tensor{Vector: n.Join(parts...), shape: []int{filters, batch, positions}}, 0, 1)
	if n.has(2) {
		return n.add(y, n.byChannel(2, y))
	}
	return y
}
