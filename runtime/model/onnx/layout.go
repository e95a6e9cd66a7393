package onnx

import (
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/model/onnx/internal/plan"
)

// layouts has the operators that make constants, or only change where elements stand.
var layouts = map[string]operator{
	"Identity": func(n *node) tensor { return n.input(0) },
	"Constant": (*node).constant, "ConstantOfShape": (*node).constantOfShape, "Range": (*node).sequence,
	"Shape":   (*node).shapeOf,
	"Size":    unary(func(_ *node, x tensor) tensor { return scalar(float64(x.Len())).asWhole(true) }),
	"Reshape": (*node).reshape, "Flatten": (*node).flatten, "Unsqueeze": (*node).unsqueeze,
	"Squeeze": unary(func(n *node, x tensor) tensor {
		if axes := n.integers(1, "axes"); len(axes) > 0 {
			return squeeze(x, axes)
		}
		return x.as(slices.DeleteFunc(slices.Clone(x.shape), func(size int) bool { return size == 1 })...)
	}),
	"Transpose": unary(func(n *node, x tensor) tensor {
		order := toInts(n.numbers("perm"))
		if len(order) == 0 {
			order = axesFrom(0, x)
			slices.Reverse(order)
		}
		return n.transpose(x, order...)
	}),
	"Expand": unary(func(n *node, x tensor) tensor { return n.expand(x, toInts(n.fixed(1).Numbers)) }),
	"Tile":   (*node).tile,
	"Concat": (*node).concat,
}

func (n *node) constant() tensor {
	for _, name := range []string{"value", "value_float", "value_int", "value_floats", "value_ints"} {
		a, whole := n.Attributes[name], name == "value_int" || name == "value_ints"
		switch {
		case a == nil:
		case a.Tensor != nil:
			return constant(a.Tensor)
		case name[len(name)-1] == 's':
			return list(a.Numbers).asWhole(whole)
		case len(a.Numbers) == 1:
			return scalar(a.Numbers[0]).asWhole(whole)
		}
	}
	unsupported("a constant that is not a dense tensor of numbers")
	return tensor{}
}

func (n *node) constantOfShape() tensor {
	value := scalar(0)
	if n.Attributes["value"] != nil {
		value = n.constant()
	}
	if value.Len() != 1 {
		fail("its value is not one number")
	}
	return n.expand(value.as(), toInts(n.fixed(0).Numbers))
}

func (n *node) sequence() tensor {
	start, limit, delta := n.single(0), n.single(1), n.single(2)
	numbers := make([]float64, n.count([]int{max(toInt(math.Ceil((limit-start)/delta)), 0)}))
	for i := range numbers {
		numbers[i] = start + float64(i)*delta
	}
	return list(numbers).asWhole(n.input(0).whole)
}

// bound returns a place from low to high, given one that may count back from size or lie outside.
func bound(at, size, low, high int) int {
	if at < 0 {
		at += size
	}
	return min(max(at, low), high)
}

func (n *node) shapeOf() tensor {
	shape := n.input(0).shape
	rank := len(shape)
	start := bound(n.integer("start", 0), rank, 0, rank)
	var sizes []float64
	for _, size := range shape[start:bound(n.integer("end", rank), rank, start, rank)] {
		sizes = append(sizes, float64(size))
	}
	return list(sizes).asWhole(true)
}

func (n *node) reshape() tensor {
	x, shape := n.input(0), toInts(n.fixed(1).Numbers)
	for i, size := range shape {
		if size == 0 && i < len(x.shape) && n.integer("allowzero", 0) == 0 {
			shape[i] = x.shape[i]
		}
	}
	if open := slices.Index(shape, -1); open >= 0 {
		shape[open] = x.Len() / max(n.count(with(shape, open, 1)), 1)
	}
	if n.count(shape) != x.Len() {
		fail("the shape %v cannot become %v; if that holds the size of the example batch, export with a batch of 1", x.shape, shape)
	}
	return x.as(shape...)
}

func (n *node) flatten() tensor {
	x := n.input(0)
	axis := len(x.shape)
	if n.integer("axis", 1) != axis {
		axis = n.axis(x, 1)
	}
	return x.as(product(x.shape[:axis]), product(x.shape[axis:]))
}

func squeeze(x tensor, axes []int) tensor {
	var shape []int
	for axis, listed := range marked(axes, len(x.shape)) {
		if !listed {
			shape = append(shape, x.shape[axis])
		} else if x.shape[axis] != 1 {
			fail("axis %d of the shape %v is not of size 1", axis, x.shape)
		}
	}
	return x.as(shape...)
}

func (n *node) unsqueeze() tensor {
	x, axes := n.input(0), n.integers(1, "axes")
	shape := slices.Clone(x.shape)
	n.count(append(slices.Repeat([]int{1}, len(axes)), shape...))
	for axis, listed := range marked(axes, len(shape)+len(axes)) {
		if listed {
			shape = slices.Insert(shape, axis, 1)
		}
	}
	return x.as(shape...)
}

func (n *node) tile() tensor {
	x, shape := n.input(0), toInts(n.fixed(1).Numbers)
	if len(shape) != len(x.shape) {
		fail("the repeats %v do not suit the shape %v", shape, x.shape)
	}
	for i, size := range x.shape {
		shape[i] *= size
	}
	steps := strides(x.shape)
	return n.rearrange(x, shape, func(position []int) (place int) {
		for i, at := range position {
			place += at % x.shape[i] * steps[i]
		}
		return place
	})
}

func (n *node) concat() tensor {
	first := n.input(0)
	axis, size := n.axis(first, 0), 0
	var parts []plan.Vector
	for i := range n.Inputs {
		x := n.input(i)
		if len(x.shape) != len(first.shape) || !slices.Equal(with(x.shape, axis, first.shape[axis]), first.shape) {
			fail("the shapes %v and %v do not fit together", first.shape, x.shape)
		}
		parts, size = append(parts, n.swap(x, 0, axis).Vector), size+x.shape[axis]
	}
	shape := with(first.shape, axis, size)
	shape[0], shape[axis] = size, shape[0]
	return n.swap(tensor{n.Join(parts...), shape, first.whole}, 0, axis)
}
