package onnx

import "slices"

// selections has the operators that pick or replace some of a tensor's elements.
var selections = map[string]operator{
	"Slice": (*node).slice, "Split": (*node).split,
	"Gather": binary(func(n *node, x, indices tensor) tensor { return n.gather(x, indices, n.axis(x, 0)) }),
	"GatherElements": binary(func(n *node, x, indices tensor) tensor {
		return n.lookUp(x, indices, n.elementRows(x, indices, n.axis(x, 0)))
	}),
	"GatherND": func(n *node) tensor {
		x := n.input(0)
		shape, places := n.slicePlaces(x)
		return tensor{x.Pick(places), shape, x.whole}
	},
	"ScatterElements": func(n *node) tensor {
		x, indices := n.input(0), n.fixed(1)
		return n.scatter(x, n.elementRows(x, indices, n.axis(x, 0)).resolve(indices))
	},
	"ScatterND": func(n *node) tensor {
		x := n.input(0)
		_, places := n.slicePlaces(x)
		return n.scatter(x, places)
	},
}

func (n *node) slice() tensor {
	x := n.input(0)
	starts, ends, axes, steps := n.integers(1, "starts"), n.integers(2, "ends"), n.integers(3, "axes"), n.integers(4, "steps")
	if len(axes) == 0 {
		axes = axesFrom(0, x)[:min(len(starts), len(x.shape))]
	}
	if len(steps) == 0 {
		steps = slices.Repeat([]int{1}, len(axes))
	}
	if len(starts) != len(axes) || len(ends) != len(axes) || len(steps) != len(axes) || slices.Contains(steps, 0) {
		fail("its starts, ends, axes and steps do not match")
	}
	marked(axes, len(x.shape))
	shape, moves, first := slices.Clone(x.shape), strides(x.shape), 0
	for i, axis := range axes {
		axis = index(axis, len(shape))
		size, step := shape[axis], steps[i]
		start := bound(starts[i], size, 0, size)
		if step > 0 {
			shape[axis] = (bound(ends[i], size, start, size) - start + step - 1) / step
		} else {
			start = min(start, size-1)
			shape[axis] = (start - bound(ends[i], size, -1, start) - step - 1) / -step
		}
		first, moves[axis] = first+start*moves[axis], step*moves[axis]
	}
	return n.strided(x, shape, first, moves)
}

func (n *node) split() tensor {
	x, sizes := n.input(0), n.integers(1, "split")
	axis := n.axis(x, 0)
	total := x.shape[axis]
	if len(sizes) == 0 {
		for i := range n.Outputs {
			each := (total + len(n.Outputs) - 1) / len(n.Outputs)
			sizes = append(sizes, min(each, total-i*each))
		}
	}
	if len(sizes) == 0 || len(sizes) != len(n.Outputs) {
		fail("it has %d sizes for %d outputs", len(sizes), len(n.Outputs))
	}
	var parts []tensor
	steps, at := strides(x.shape), 0
	for i, size := range sizes {
		if size > total-at || i == len(sizes)-1 && size != total-at {
			fail("its sizes do not add up to %d", total)
		}
		parts, at = append(parts, n.strided(x, with(x.shape, axis, size), at*steps[axis], steps)), at+size
	}
	n.extra = parts[1:]
	return parts[0]
}

// choices says that element i of a result is chosen by index number which[i], from
// among size elements that start at first[i] and are stride apart.
type choices struct {
	shape, first, which []int
	size, stride        int
}

// resolve returns the places that constant indices choose.
func (c choices) resolve(indices tensor) []int {
	places := slices.Clone(c.first)
	for i, k := range c.which {
		places[i] += c.stride * index(toInt(indices.Numbers[k]), c.size)
	}
	return places
}

func (n *node) gather(x, indices tensor, axis int) tensor {
	outer, size, inner := product(x.shape[:axis]), x.shape[axis], product(x.shape[axis+1:])
	grid := []int{outer, indices.Len(), inner}
	c := choices{
		shape: slices.Concat(x.shape[:axis], indices.shape, x.shape[axis+1:]), size: size, stride: inner,
		first: n.places(grid, func(at []int) int { return at[0]*size*inner + at[2] }),
		which: n.places(grid, func(at []int) int { return at[1] }),
	}
	n.count(c.shape)
	return n.lookUp(x, indices, c)
}

// elementRows returns the choices of indices that each stand for their own element.
func (n *node) elementRows(x, indices tensor, axis int) choices {
	steps, own := strides(x.shape), strides(indices.shape)
	if len(indices.shape) != len(x.shape) {
		fail("the shapes %v and %v do not fit together", x.shape, indices.shape)
	}
	for i, size := range indices.shape {
		if i != axis && size > x.shape[i] {
			fail("the shapes %v and %v do not fit together", x.shape, indices.shape)
		}
	}
	others := with(steps, axis, 0)
	return choices{
		shape: indices.shape, size: x.shape[axis], stride: steps[axis],
		first: n.places(indices.shape, func(at []int) int { return dot(at, others) }),
		which: n.places(indices.shape, func(at []int) int { return dot(at, own) }),
	}
}

// slicePlaces returns the shape and places of the slices of x that input 1 lists, with a position on each of its rows.
func (n *node) slicePlaces(x tensor) (shape, places []int) {
	n.filled(1, 1)
	indices := n.fixed(1)
	depth, steps := indices.last(), strides(x.shape)
	if n.integer("batch_dims", 0) != 0 {
		unsupported("batch_dims")
	}
	if depth > len(x.shape) {
		fail("the shapes %v and %v do not fit together", x.shape, indices.shape)
	}
	shape = slices.Concat(indices.shape[:len(indices.shape)-1], x.shape[depth:])
	n.count(shape)
	return shape, n.places([]int{indices.Len() / depth, product(x.shape[depth:])}, func(at []int) int {
		place := at[1]
		for axis, v := range indices.Numbers[at[0]*depth:][:depth] {
			place += steps[axis] * index(toInt(v), x.shape[axis])
		}
		return place
	})
}

// scatter returns x with input 2 at the given places.
func (n *node) scatter(x tensor, places []int) tensor {
	n.require("reduction", "none")
	updates := n.input(2)
	if updates.Len() != len(places) {
		fail("it has %d updates for %d places", updates.Len(), len(places))
	}
	from := n.places([]int{x.Len()}, func(at []int) int { return at[0] })
	for i, place := range places {
		from[place] = x.Len() + i
	}
	return tensor{n.Join(x.Vector, updates.Vector).Pick(from), x.shape, x.whole}
}
