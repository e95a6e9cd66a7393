package onnx

import (
	"slices"

	"github.com/pclc/pclc/runtime/model/onnx/internal/plan"
	"github.com/pclc/pclc/runtime/model/onnx/internal/wire"
)

// tensor is a value of the graph, with its elements in row-major order.
type tensor struct {
	plan.Vector
	shape []int
	// whole says that its type is an integer, whose division truncates.
	whole bool
}

func constant(c *wire.Tensor) tensor {
	if !c.Type.Known() {
		unsupported("tensor %q, of ONNX data type %d,", c.Name, c.Type)
	}
	return tensor{plan.Constant(c.Numbers...), c.Shape, c.Type.Whole()}
}

func scalar(v float64) tensor { return tensor{Vector: plan.Constant(v)} }

func list(numbers []float64) tensor {
	return tensor{Vector: plan.Constant(numbers...), shape: []int{len(numbers)}}
}

// as returns x with another shape of the same size.
func (x tensor) as(shape ...int) tensor { return tensor{x.Vector, shape, x.whole} }

// asWhole returns x, marked as being of an integer type or not.
func (x tensor) asWhole(whole bool) tensor { return tensor{x.Vector, x.shape, whole} }

func (x tensor) last() int { return x.shape[len(x.shape)-1] }

// product returns the number of elements of a shape that is known to be sound.
func product(shape []int) int {
	n := 1
	for _, size := range shape {
		n *= size
	}
	return n
}

// count checks a new shape, pays for its elements, and returns their number.
func (t *translator) count(shape []int) int {
	if len(shape) > wire.MaxRank {
		fail("a tensor has more than %d dimensions", wire.MaxRank)
	}
	n := 1.0
	for _, size := range shape {
		if n *= float64(max(size, 1)); size < 0 {
			fail("the shape %v is impossible", shape)
		}
	}
	t.spend(int(min(n, float64(t.room)+1)))
	return product(shape)
}

// strides returns the distance between neighbours along each axis.
func strides(shape []int) []int {
	s := make([]int, len(shape))
	for i := range shape {
		s[i] = product(shape[i+1:])
	}
	return s
}

// places returns what place gives for each position in a shape.
func (t *translator) places(shape []int, place func(position []int) int) []int {
	places, position := make([]int, t.count(shape)), make([]int, len(shape))
	for i := range places {
		places[i] = place(position)
		for axis := len(shape) - 1; axis >= 0; axis-- {
			if position[axis]++; position[axis] < shape[axis] {
				break
			}
			position[axis] = 0
		}
	}
	return places
}

// rearrange returns a tensor whose element at each position is that of x at place(position).
func (t *translator) rearrange(x tensor, shape []int, place func(position []int) int) tensor {
	return tensor{x.Pick(t.places(shape, place)), shape, x.whole}
}

// strided returns the tensor that starts at x's element first, and moves by steps along its axes.
func (t *translator) strided(x tensor, shape []int, first int, steps []int) tensor {
	return t.rearrange(x, shape, func(position []int) int { return first + dot(position, steps) })
}

func dot(a, b []int) (sum int) {
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}

// broadcast returns the shape to which two can be expanded.
func broadcast(a, b []int) []int {
	if len(a) < len(b) {
		a, b = b, a
	}
	shape := slices.Clone(a)
	for i, size := range b {
		if at := &shape[len(a)-len(b)+i]; *at == 1 {
			*at = size
		} else if size != 1 && size != *at {
			fail("the shapes %v and %v do not fit together", a, b)
		}
	}
	return shape
}

// expand repeats x to the shape that it has in common with the given one.
func (t *translator) expand(x tensor, shape []int) tensor {
	if shape = broadcast(x.shape, shape); slices.Equal(shape, x.shape) {
		t.spend(x.Len())
		return x
	}
	steps := make([]int, len(shape))
	for i, stride := range strides(x.shape) {
		if x.shape[i] != 1 {
			steps[len(shape)-len(x.shape)+i] = stride
		}
	}
	return t.strided(x, shape, 0, steps)
}

// transpose returns x with its axes in the given order.
func (t *translator) transpose(x tensor, order ...int) tensor {
	if len(order) != len(x.shape) {
		fail("the order %v does not suit the shape %v", order, x.shape)
	}
	marked(order, len(order))
	shape, steps, own := make([]int, len(order)), make([]int, len(order)), strides(x.shape)
	for i, axis := range order {
		shape[i], steps[i] = x.shape[index(axis, len(order))], own[index(axis, len(order))]
	}
	return t.strided(x, shape, 0, steps)
}

// swap exchanges two axes.
func (t *translator) swap(x tensor, a, b int) tensor {
	order := make([]int, len(x.shape))
	for i := range order {
		order[i] = i
	}
	order[a], order[b] = b, a
	return t.transpose(x, order...)
}

// with returns a copy of shape with another size along an axis.
func with(shape []int, axis, size int) []int {
	shape = slices.Clone(shape)
	shape[axis] = size
	return shape
}

// eachRow replaces each row along x's last axis, which is not empty, by the size elements
// that f makes of it. Rows that are the same, as in a fixed batch, are done once.
func (t *translator) eachRow(x tensor, size int, f func(plan.Vector) plan.Vector) tensor {
	shape, width := with(x.shape, len(x.shape)-1, size), x.last()
	t.count(shape)
	var results []plan.Vector
	latest := map[plan.Slot]int{} // the row that starts with a slot
	for i := range x.Len() / width {
		row := x.Part(i*width, (i+1)*width)
		if row.Varies() {
			if k, ok := latest[row.Slots[0]]; ok && row.Same(x.Part(k*width, (k+1)*width)) {
				results = append(results, results[k])
				continue
			}
			latest[row.Slots[0]] = i
		}
		t.spend(stepCost)
		results = append(results, f(row))
	}
	return tensor{Vector: t.Join(results...), shape: shape}
}
