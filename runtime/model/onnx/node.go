package onnx

import (
	"math"

	"github.com/pclc/pclc/runtime/model/onnx/internal/wire"
)

// node is a node in translation. Its methods read its inputs and attributes, and refuse what is absent or wrong.
type node struct {
	*translator
	*wire.Node
	opset int
	// extra holds the outputs after the first.
	extra []tensor
}

// has reports whether input i, which is optional, is given.
func (n *node) has(i int) bool { return i < len(n.Inputs) && n.Inputs[i] != "" }

func (n *node) input(i int) tensor {
	if !n.has(i) {
		fail("input %d is missing", i+1)
	}
	return n.value(n.Inputs[i])
}

// filled is input for a tensor that must have elements and at least that many dimensions.
func (n *node) filled(i, rank int) tensor {
	x := n.input(i)
	if x.Len() == 0 || len(x.shape) < rank {
		fail("input %d cannot have the shape %v", i+1, x.shape)
	}
	return x
}

// fixed returns input i, which must not depend on the row.
func (n *node) fixed(i int) tensor {
	x := n.input(i)
	if x.Varies() {
		unsupported("an input %d that depends on the row", i+1)
	}
	return x
}

// single returns input i, which is one constant.
func (n *node) single(i int) float64 {
	x := n.fixed(i)
	if x.Len() != 1 {
		fail("input %d is not one number", i+1)
	}
	return x.Numbers[0]
}

// numbers returns a list attribute, or nil. It may also be given as a tensor.
func (n *node) numbers(name string) []float64 {
	if a := n.Attributes[name+"_as_tensor"]; a != nil && a.Tensor != nil {
		return constant(a.Tensor).Numbers
	}
	if a := n.Attributes[name]; a != nil {
		return a.Numbers
	}
	return nil
}

func (n *node) number(name string, otherwise float64) float64 {
	if list := n.numbers(name); len(list) > 0 {
		return list[0]
	}
	return otherwise
}

func (n *node) integer(name string, otherwise int) int {
	return toInt(n.number(name, float64(otherwise)))
}

func (n *node) text(name, otherwise string) string {
	if a := n.Attributes[name]; a != nil && len(a.Strings) > 0 {
		return string(a.Strings[0])
	}
	return otherwise
}

// require refuses a text attribute that has other than its default value.
func (n *node) require(name, value string) {
	if got := n.text(name, value); got != value {
		unsupported("%s %q", name, got)
	}
}

// integers returns a list that newer operator sets give as input i, and older ones as an attribute.
func (n *node) integers(i int, name string) []int {
	if n.has(i) {
		return toInts(n.fixed(i).Numbers)
	}
	return toInts(n.numbers(name))
}

// toInt keeps v small enough that products of two cannot overflow. Files use the largest integer for "to the end".
func toInt(v float64) int {
	if math.IsNaN(v) {
		return math.MaxInt32
	}
	return int(min(max(v, -math.MaxInt32), math.MaxInt32))
}

func toInts(list []float64) []int {
	ints := make([]int, len(list))
	for i, v := range list {
		ints[i] = toInt(v)
	}
	return ints
}

// index returns a place among size, given one that may count from the end.
func index(at, size int) int {
	if at < -size || at >= size {
		fail("the axis or index %d is out of range for %d", at, size)
	}
	if at < 0 {
		return at + size
	}
	return at
}

// axis returns the attribute that names one of x's axes.
func (n *node) axis(x tensor, otherwise int) int {
	return index(n.integer("axis", otherwise), len(x.shape))
}

// marked returns for each of rank axes whether it is listed.
func marked(axes []int, rank int) []bool {
	marks := make([]bool, rank)
	for _, a := range axes {
		if marks[index(a, rank)] {
			fail("axis %d is listed twice", a)
		}
		marks[index(a, rank)] = true
	}
	return marks
}
