package net

import (
	"fmt"
	"hash"
	"hash/fnv"
	"slices"

	"github.com/chewxy/hm"
	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// fused is a gorgonia operation on float32 matrices that owns the buffer of its
// result, so that running it allocates nothing.
type fused struct {
	// name tells the operation from the others of its graph.
	name    string
	compute func(result []float32, operands [][]float32)
	// differentiate returns the gradient by each operand, or nil for one that is data.
	differentiate func(operands gorgonia.Nodes, result, grad *gorgonia.Node) (gorgonia.Nodes, error)
	// variable is how many of the operands, from the first, have a gradient.
	variable int

	types    []hm.Type // of the operands, then the result
	operands [][]float32
	result   *tensor.Dense
}

var _ gorgonia.SDOp = (*fused)(nil)

// apply adds the operation to its operands' graph, with a result of the given shape.
func (op *fused) apply(rows, cols int, operands ...*gorgonia.Node) (*gorgonia.Node, error) {
	op.result, op.operands = newMatrix(rows, cols), make([][]float32, len(operands))
	op.types = slices.Repeat([]hm.Type{gorgonia.TensorType{Dims: 2, Of: tensor.Float32}}, len(operands)+1)
	return gorgonia.ApplyOp(op, operands...)
}

func newMatrix(rows, cols int) *tensor.Dense { return asMatrix(make([]float32, rows*cols), cols) }

func asMatrix(data []float32, cols int) *tensor.Dense {
	return tensor.New(tensor.WithShape(len(data)/cols, cols), tensor.WithBacking(data))
}

func numbers(v gorgonia.Value) []float32 { return v.(*tensor.Dense).Float32s() }

func (op *fused) Do(operands ...gorgonia.Value) (gorgonia.Value, error) {
	for i, v := range operands {
		op.operands[i] = numbers(v)
	}
	op.compute(op.result.Float32s(), op.operands)
	return op.result, nil
}

func (op *fused) DiffWRT(operands int) []bool {
	wrt := make([]bool, operands)
	for i := range op.variable {
		wrt[i] = true
	}
	return wrt
}

func (op *fused) SymDiff(operands gorgonia.Nodes, result, grad *gorgonia.Node) (gorgonia.Nodes, error) {
	grads, err := op.differentiate(operands, result, grad)
	return append(grads, make(gorgonia.Nodes, len(operands)-len(grads))...), err
}

func (op *fused) InferShape(...gorgonia.DimSizer) (tensor.Shape, error) {
	return op.result.Shape().Clone(), nil
}

func (op *fused) Arity() int            { return len(op.operands) }
func (op *fused) Type() hm.Type         { return hm.NewFnType(op.types...) }
func (op *fused) ReturnsPtr() bool      { return false }
func (op *fused) CallsExtern() bool     { return false }
func (op *fused) OverwritesInput() int  { return -1 }
func (op *fused) String() string        { return op.name }
func (op *fused) WriteHash(h hash.Hash) { _, _ = fmt.Fprint(h, op.name) }

func (op *fused) Hashcode() uint32 {
	h := fnv.New32a()
	op.WriteHash(h)
	return h.Sum32()
}

// tape runs a graph's operations in order. Gorgonia's TapeMachine does the same,
// but its bookkeeping costs several times a small network's whole step.
type tape []*fused

// record returns the tape of all the operations in g, each bound to its operands.
func record(g *gorgonia.ExprGraph) (tape, error) {
	sorted, err := gorgonia.Sort(g)
	if err != nil {
		return nil, err
	}
	var t tape
	for _, n := range slices.Backward(sorted) {
		op, ok := n.Op().(*fused)
		if !ok {
			continue
		}
		for i, operands := 0, g.From(n.ID()); operands.Next(); i++ {
			op.operands[i] = buffer(operands.Node().(*gorgonia.Node))
		}
		t = append(t, op)
	}
	return t, nil
}

// buffer returns the memory that holds a node's value.
func buffer(n *gorgonia.Node) []float32 {
	if op, ok := n.Op().(*fused); ok {
		return op.result.Float32s()
	}
	return numbers(n.Value())
}

func (t tape) run() {
	for _, op := range t {
		op.compute(op.result.Float32s(), op.operands)
	}
}
