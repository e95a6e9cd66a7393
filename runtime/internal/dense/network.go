// Package dense runs fully connected networks in float32.
package dense

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/pclc/pclc/runtime/internal/simd"
)

// Limits on a network's shape, far above what a processor can train.
const (
	MaxLayers = 100
	MaxWidth  = 1_000_000
	MaxSize   = 100_000_000
)

// Shape describes a network apart from its parameters.
type Shape struct {
	// Widths counts the inputs, the units of each hidden layer, and the outputs.
	Widths []int
	// Activation follows each hidden layer.
	Activation Activation
	// Skip adds a linear path from the inputs to the outputs.
	Skip bool
}

// Check reports whether a network of this shape can be built.
func (s Shape) Check() error {
	switch {
	case len(s.Widths) < 2:
		return errors.New("a network needs inputs and outputs")
	case len(s.Widths)-1 > MaxLayers:
		return fmt.Errorf("a network may have %d layers, not %d", MaxLayers, len(s.Widths)-1)
	case slices.Min(s.Widths) < 1 || slices.Max(s.Widths) > MaxWidth:
		return fmt.Errorf("a network's widths must be from 1 to %d, not %v", MaxWidth, s.Widths)
	case s.Activation > Identity:
		return fmt.Errorf("unknown activation %d", s.Activation)
	case s.Size() > MaxSize:
		return fmt.Errorf("a network may have %d parameters, not %d", MaxSize, s.Size())
	}
	return nil
}

// Layers returns the layers, without weights.
func (s Shape) Layers() []Layer {
	var layers []Layer
	for i := 1; i < len(s.Widths); i++ {
		l := Layer{In: s.Widths[i-1], Out: s.Widths[i], Activation: s.Activation}
		if i == len(s.Widths)-1 {
			if l.Activation = Identity; s.Skip {
				l.Skip = s.Widths[0]
			}
		}
		layers = append(layers, l)
	}
	return layers
}

// Size returns the number of parameters.
func (s Shape) Size() int {
	size := 0
	for _, l := range s.Layers() {
		size += l.Height() * l.Out
	}
	return size
}

// Network is a trained network. It is safe for concurrent use.
type Network struct {
	shape   Shape
	layers  []Layer
	block   int // rows that pass through the layers together
	scratch sync.Pool
}

// buffers hold a block's inputs and the outputs of two layers.
type buffers struct{ inputs, from, to []float32 }

// New returns the network with the given parameters, in the order of Params.
func New(s Shape, params []float32) (*Network, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	if len(params) != s.Size() {
		return nil, fmt.Errorf("a network of widths %v has %d parameters, not %d", s.Widths, s.Size(), len(params))
	}
	if slices.ContainsFunc(params, func(w float32) bool { return w*0 != 0 }) {
		return nil, errors.New("a network's parameter is not finite")
	}
	s.Widths = slices.Clone(s.Widths)
	widest := simd.Pad(slices.Max(s.Widths))
	n := &Network{shape: s, layers: s.Layers(), block: min(48, max(1, 1<<20/widest))}
	for i := range n.layers {
		l := &n.layers[i]
		l.Weights = make([]float32, l.Height()*l.Stride())
		for row := range slices.Chunk(l.Weights, l.Stride()) {
			params = params[copy(row[:l.Out], params):]
		}
	}
	n.scratch.New = func() any {
		size := n.block * widest
		return &buffers{make([]float32, size), make([]float32, size), make([]float32, size)}
	}
	return n, nil
}

// Shape returns the network's shape, which the caller must not change.
func (n *Network) Shape() Shape { return n.shape }

// Params returns a copy of the parameters.
func (n *Network) Params() []float32 { return Params(n.layers) }

// Params returns each layer's rows of weights in turn, without their padding.
func Params(layers []Layer) []float32 {
	var params []float32
	for _, l := range layers {
		for row := range slices.Chunk(l.Weights, l.Stride()) {
			params = append(params, row[:l.Out]...)
		}
	}
	return params
}

// Predict fills the rows of y from those of x. A row's result does not depend on the others.
func (n *Network) Predict(x, y []float64) {
	in, out := n.layers[0].In, n.layers[len(n.layers)-1].Out
	b := n.scratch.Get().(*buffers)
	for len(x) >= in {
		rows := min(n.block, len(x)/in)
		PadRows(b.inputs, x[:rows*in], in)
		values := b.inputs
		for i := range n.layers {
			n.layers[i].Forward(rows, values, b.inputs, b.to)
			values, b.from, b.to = b.to, b.to, b.from
		}
		simd.Widen(rows, out, simd.Rows(values, simd.Pad(out)), y)
		x, y = x[rows*in:], y[rows*out:]
	}
	n.scratch.Put(b)
}

// PadRows copies rows of the given width to the layout of a layer's inputs.
func PadRows(dst []float32, src []float64, width int) {
	for at := 0; len(src) > 0; at, src = at+simd.Pad(width), src[width:] {
		row := dst[at:][:width]
		for j, v := range src[:width] {
			row[j] = float32(v)
		}
	}
}
