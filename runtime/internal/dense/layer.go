package dense

import "github.com/pclc/pclc/runtime/internal/simd"

// Activation is the function that follows a layer. Its values are stored in model files.
type Activation uint8

// The activations.
const (
	LeakyReLU Activation = iota // with a slope of 0.01 below zero
	Tanh
	Identity
)

const leak = 0.01

// Apply replaces each of y by its activation.
func (a Activation) Apply(y []float32) {
	switch a {
	case LeakyReLU:
		simd.LeakyReLU(y, y, leak)
	case Tanh:
		simd.Apply(simd.Tanh, y, y)
	case Identity:
	}
}

// Back sets dst to grad times the activation's derivative where it gave y.
func (a Activation) Back(dst, grad, y []float32) {
	switch a {
	case LeakyReLU:
		simd.LeakyReLUBack(dst, grad, y, leak)
	case Tanh:
		simd.TanhBack(dst, grad, y)
	case Identity:
		copy(dst, grad)
	}
}

// Layer is an affine map and an activation, laid out for the kernels: every row
// of its weights, inputs and outputs is padded with zeros to whole vectors.
type Layer struct {
	In, Out int
	// Skip is the number of the network's own inputs that the layer also sees.
	Skip       int
	Activation Activation
	// Weights has a row for each input, then one for each skipping input, then the bias.
	Weights []float32
}

// Height returns the number of rows of weights.
func (l *Layer) Height() int { return l.In + l.Skip + 1 }

// Stride returns the padded length of a row of weights or outputs.
func (l *Layer) Stride() int { return simd.Pad(l.Out) }

// Forward computes rows of y from those of x, and of the network's inputs.
func (l *Layer) Forward(rows int, x, inputs, y []float32) {
	n := l.Stride()
	out, bias := simd.Rows(y, n), simd.Rows(l.Weights[(l.In+l.Skip)*n:], 0)
	simd.Gemm(rows, n, l.In, simd.Rows(x, simd.Pad(l.In)), simd.Rows(l.Weights, n), bias, out)
	if l.Skip > 0 {
		simd.Gemm(rows, n, l.Skip, simd.Rows(inputs, simd.Pad(l.Skip)), simd.Rows(l.Weights[l.In*n:], n), out, out)
	}
	l.Activation.Apply(y[:rows*n])
}
