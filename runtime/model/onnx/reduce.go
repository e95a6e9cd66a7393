package onnx

import (
	"slices"

	"github.com/pclc/pclc/runtime/internal/simd"
	"github.com/pclc/pclc/runtime/model/onnx/internal/plan"
)

var reductions = map[string]operator{
	"ReduceSum": reducedBy(simd.Add), "ReduceProd": reducedBy(simd.Mul), "ReduceMax": reducedBy(simd.Max), "ReduceMin": reducedBy(simd.Min),
	"ReduceMean":      reduced((*node).mean),
	"ReduceSumSquare": reduced((*node).sumSquares),
	"ReduceL1":        reduced(func(n *node, x tensor, axes []int) tensor { return n.reduce(simd.Add, n.abs(x), axes) }),
	"ReduceL2":        reduced(func(n *node, x tensor, axes []int) tensor { return n.apply(simd.Sqrt, n.sumSquares(x, axes)) }),
	"ReduceLogSumExp": reduced(func(n *node, x tensor, axes []int) tensor {
		top := n.reduce(simd.Max, x, axes)
		return n.add(n.apply(simd.Log, n.reduce(simd.Add, n.apply(simd.Exp, n.sub(x, top)), axes)), top)
	}),
	"GlobalAveragePool": unary(func(n *node, x tensor) tensor { return n.mean(x, axesFrom(2, x)) }),
	"CumSum":            (*node).cumulativeSum,
}

func reducedBy(op simd.Operator) operator {
	return reduced(func(n *node, x tensor, axes []int) tensor { return n.reduce(op, x, axes) })
}

// reduced makes an operator of f, which leaves the axes that it reduces with a size of 1.
func reduced(f func(n *node, x tensor, axes []int) tensor) operator {
	return func(n *node) tensor {
		x, axes := n.input(0), n.integers(1, "axes")
		if len(axes) == 0 && n.integer("noop_with_empty_axes", 0) == 0 {
			axes = axesFrom(0, x)
		}
		return n.keepDims(f(n, x, axes), axes)
	}
}

// keepDims drops the axes that were reduced, unless the node says to keep them.
func (n *node) keepDims(x tensor, axes []int) tensor {
	if n.integer("keepdims", 1) == 0 {
		return squeeze(x, axes)
	}
	return x
}

// axesFrom lists x's axes from the given one on.
func axesFrom(first int, x tensor) (axes []int) {
	for a := first; a < len(x.shape); a++ {
		axes = append(axes, a)
	}
	return axes
}

// reduce combines x along the axes, by halves, which takes few steps and rounds little.
func (n *node) reduce(op simd.Operator, x tensor, axes []int) tensor {
	if x.Len() == 0 {
		unsupported("reducing an empty tensor")
	}
	shape := slices.Clone(x.shape)
	var gone, kept []int
	for axis, listed := range marked(axes, len(shape)) {
		if listed {
			gone, shape[axis] = append(gone, axis), 1
		} else {
			kept = append(kept, axis)
		}
	}
	v, size := n.transpose(x, append(gone, kept...)...).Vector, product(shape)
	var odd []plan.Vector
	for v.Len() > size {
		half := v.Len() / size / 2 * size
		if 2*half < v.Len() {
			odd = append(odd, v.Part(2*half, v.Len()))
		}
		v = n.Combine(op, v.Part(0, half), v.Part(half, 2*half))
	}
	for _, rest := range odd {
		v = n.Combine(op, v, rest)
	}
	return tensor{v, shape, x.whole}
}

func (n *node) mean(x tensor, axes []int) tensor {
	sum := n.reduce(simd.Add, x, axes)
	return n.div(sum, scalar(float64(x.Len()/sum.Len())))
}

func (n *node) sumSquares(x tensor, axes []int) tensor { return n.reduce(simd.Add, n.mul(x, x), axes) }

func (n *node) cumulativeSum() tensor {
	x := n.filled(0, 1)
	axis := index(toInt(n.single(1)), len(x.shape))
	x = n.swap(x, 0, axis)
	sums, size := make([]plan.Vector, x.shape[0]), product(x.shape[1:])
	sum, exclusive := plan.Constant(make([]float64, size)...), n.integer("exclusive", 0) != 0
	for i := range sums {
		if n.spend(stepCost); n.integer("reverse", 0) != 0 {
			i = len(sums) - 1 - i
		}
		sums[i] = sum
		if sum = n.Combine(simd.Add, sum, x.Part(i*size, (i+1)*size)); !exclusive {
			sums[i] = sum
		}
	}
	return n.swap(tensor{n.Join(sums...), x.shape, x.whole}, 0, axis)
}
