package net

import (
	"fmt"
	"sync"

	"gorgonia.org/gorgonia"

	"github.com/pclc/pclc/runtime/internal/dense"
	"github.com/pclc/pclc/runtime/internal/simd"
)

// building guards gorgonia's global pools, which building a graph uses.
var building sync.Mutex

// graph is a network's loss and gradients over a batch of rows.
type graph struct {
	layers []dense.Layer
	// weights holds those of every layer, and grads has each layer's gradient.
	weights []float32
	grads   [][]float32
	// x, y and predicted hold the batch, of which the first rows are in use.
	x, y, predicted []float32
	rows            int
	loss            *loss
	// forward computes the loss, and both the gradients too.
	forward, both tape
}

// newGraph returns the graph of a network whose weights are zero, for batches of up to capacity rows.
func newGraph(shape dense.Shape, capacity int, objective *loss) (*graph, error) {
	building.Lock()
	defer building.Unlock()
	g := &graph{layers: shape.Layers(), rows: capacity, loss: objective}
	size := 0
	for _, l := range g.layers {
		size += l.Height() * l.Stride()
	}
	g.weights = make([]float32, size)

	expr := gorgonia.NewGraph()
	input := func(name string, data []float32, cols int) *gorgonia.Node {
		return gorgonia.NodeFromAny(expr, asMatrix(data, cols), gorgonia.WithName(name))
	}
	in, out := simd.Pad(shape.Widths[0]), g.layers[len(g.layers)-1].Stride()
	g.x, g.y = make([]float32, capacity*in), make([]float32, capacity*out)
	x := input("x", g.x, in)
	var weights gorgonia.Nodes
	var err error
	values, free := x, g.weights
	for i := range g.layers {
		l := &g.layers[i]
		l.Weights, free = free[:l.Height()*l.Stride()], free[l.Height()*l.Stride():]
		weights = append(weights, input(fmt.Sprint("weights ", i), l.Weights, l.Stride()))
		if values, err = g.layer(i).apply(capacity, l.Stride(), weights[i], values, x); err != nil {
			return nil, err
		}
	}
	g.predicted = buffer(values)
	cost, err := g.cost().apply(1, 1, values, input("y", g.y, out))
	if err != nil {
		return nil, err
	}
	if g.forward, err = record(expr); err != nil {
		return nil, err
	}
	grads, err := gorgonia.Backpropagate(gorgonia.Nodes{cost}, gorgonia.Nodes{input("one", []float32{1}, 1)}, weights)
	if err != nil {
		return nil, err
	}
	for _, n := range grads {
		g.grads = append(g.grads, buffer(n))
	}
	g.both, err = record(expr)
	return g, err
}

// cost is the loss of its operands: the predictions and the true outputs.
func (g *graph) cost() *fused {
	return &fused{
		name: "loss", variable: 1,
		compute: func(result []float32, in [][]float32) { result[0] = float32(g.loss.compute(g.rows, in[0], in[1])) },
		differentiate: func(in gorgonia.Nodes, result, grad *gorgonia.Node) (gorgonia.Nodes, error) {
			// Computing the loss leaves its gradient behind, so this operation only has to follow it.
			op := &fused{name: "loss gradient", compute: func(result []float32, in [][]float32) {
				simd.Blend(result, g.loss.grad, 0, in[1][0])
			}}
			n, err := op.apply(in[0].Shape()[0], in[0].Shape()[1], result, grad)
			return gorgonia.Nodes{n}, err
		},
	}
}

// layer is layer i of its operands: the weights, the layer's inputs and the network's.
func (g *graph) layer(i int) *fused {
	l := &g.layers[i]
	return &fused{
		name: fmt.Sprint("layer ", i), variable: min(i+1, 2),
		compute: func(result []float32, in [][]float32) { l.Forward(g.rows, in[1], in[2], result) },
		differentiate: func(in gorgonia.Nodes, result, grad *gorgonia.Node) (gorgonia.Nodes, error) {
			capacity := result.Shape()[0]
			var err error
			if l.Activation != dense.Identity {
				if grad, err = g.activationGrad(i).apply(capacity, l.Stride(), grad, result); err != nil {
					return nil, err
				}
			}
			byWeights, err := g.weightGrad(i).apply(l.Height(), l.Stride(), grad, in[1], in[2])
			if i == 0 || err != nil {
				return gorgonia.Nodes{byWeights}, err
			}
			byInputs, err := g.inputGrad(i, capacity).apply(capacity, simd.Pad(l.In), grad, in[0])
			return gorgonia.Nodes{byWeights, byInputs}, err
		},
	}
}

func (g *graph) activationGrad(i int) *fused {
	l := &g.layers[i]
	return &fused{name: fmt.Sprint("activation gradient ", i), compute: func(result []float32, in [][]float32) {
		l.Activation.Back(result[:g.rows*l.Stride()], in[0], in[1])
	}}
}

// zero is what a product that adds to nothing starts from.
var zero simd.Matrix[float32]

func (g *graph) weightGrad(i int) *fused {
	l := &g.layers[i]
	n, one := l.Stride(), simd.Matrix[float32]{Data: []float32{1}}
	return &fused{name: fmt.Sprint("weight gradient ", i), compute: func(result []float32, in [][]float32) {
		grad := simd.Rows(in[0], n)
		simd.Gemm(l.In, n, g.rows, simd.Rows(in[1], simd.Pad(l.In)).T(), grad, zero, simd.Rows(result, n))
		simd.Gemm(l.Skip, n, g.rows, simd.Rows(in[2], simd.Pad(l.Skip)).T(), grad, zero, simd.Rows(result[l.In*n:], n))
		simd.Gemm(1, n, g.rows, one, grad, zero, simd.Rows(result[(l.In+l.Skip)*n:], n))
	}}
}

// inputGrad is grad·Wᵀ. The kernel cannot read its right operand transposed, so
// this transposes the weights or, where they are far larger than the batch, the gradients.
func (g *graph) inputGrad(i, capacity int) *fused {
	l := &g.layers[i]
	op := &fused{name: fmt.Sprint("input gradient ", i)}
	in, out, batch := simd.Pad(l.In), l.Stride(), simd.Pad(capacity)
	if min(l.In, l.Out) < 16*batch {
		turned := simd.Rows(make([]float32, out*in), in)
		op.compute = func(result []float32, operands [][]float32) {
			simd.Transpose(l.In, out, simd.Rows(operands[1], out), turned)
			simd.Gemm(g.rows, in, l.Out, simd.Rows(operands[0], out), turned, zero, simd.Rows(result, in))
		}
		return op
	}
	turned, product := simd.Rows(make([]float32, out*batch), batch), simd.Rows(make([]float32, in*batch), batch)
	op.compute = func(result []float32, operands [][]float32) {
		simd.Transpose(g.rows, out, simd.Rows(operands[0], out), turned)
		simd.Gemm(l.In, batch, l.Out, simd.Rows(operands[1], out), turned, zero, product)
		simd.Transpose(in, g.rows, product, simd.Rows(result, in))
	}
	return op
}
