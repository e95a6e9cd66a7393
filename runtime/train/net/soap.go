package net

import (
	"gonum.org/v1/gonum/mat"

	"github.com/pclc/pclc/runtime/internal/dense"
	"github.com/pclc/pclc/runtime/internal/simd"
)

// soap optimises one layer by Adam in the eigenbases of its gradient's row and
// column covariances (Vyas et al., "SOAP: improving and stabilizing Shampoo using
// Adam", 2024). On smooth regression that is worth orders of magnitude in loss.
type soap struct {
	layer       *dense.Layer
	left, right *basis
	// mean and square are Adam's moments, in the eigenbases.
	mean, square []float32
	a, b         []float32 // scratch of the size of the weights
	turned       simd.Matrix[float32]
}

// widestBasis is the size past which a side of a layer is left unrotated, as the
// eigenvectors would cost more than they gain.
const widestBasis = 300

// covarianceMemory is the share of a covariance that outlives a step.
const covarianceMemory = 0.98

// basis holds a running covariance and its eigenvectors, as columns of to and rows of from.
type basis struct {
	n                            int
	covariance, latest, to, from simd.Matrix[float32]
}

func newBasis(n int) *basis {
	if n > widestBasis {
		return nil
	}
	square := func() simd.Matrix[float32] { return simd.Rows(make([]float32, n*simd.Pad(n)), simd.Pad(n)) }
	b := &basis{n, square(), square(), square(), square()}
	for i := range n {
		b.to.Data[i*b.to.Row+i], b.from.Data[i*b.to.Row+i] = 1, 1
	}
	return b
}

// observe takes in k samples, which are the rows of g.
func (b *basis) observe(k int, g simd.Matrix[float32]) {
	simd.Gemm(b.n, g.Row, k, g.T(), g, zero, b.latest)
	simd.Blend(b.covariance.Data, b.latest.Data, covarianceMemory, 1)
}

func (b *basis) refresh() {
	stride, c := b.to.Row, mat.NewSymDense(b.n, nil)
	for i := range b.n {
		for j := i; j < b.n; j++ {
			c.SetSym(i, j, float64(b.covariance.Data[i*stride+j]))
		}
	}
	var eigen mat.EigenSym
	if trace := c.Trace(); trace*0 != 0 || !eigen.Factorize(c, true) {
		return
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	for i := range b.n {
		for j, v := range vectors.RawRowView(i) {
			// Rounding drops what would be denormal, alone or in a product.
			v = v + 1 - 1
			b.to.Data[i*stride+j], b.from.Data[j*stride+i] = float32(v), float32(v)
		}
	}
}

func newSoap(l *dense.Layer) *soap {
	like := func() []float32 { return make([]float32, len(l.Weights)) }
	s := &soap{layer: l, left: newBasis(l.Height()), right: newBasis(l.Out), mean: like(), square: like(), a: like(), b: like()}
	if s.left != nil {
		s.turned = simd.Rows(make([]float32, l.Stride()*simd.Pad(l.Height())), simd.Pad(l.Height()))
	}
	return s
}

// rotate takes m into the eigenbases, or back, in place.
func (s *soap) rotate(m []float32, back bool) {
	height, n := s.layer.Height(), s.layer.Stride()
	half := simd.Rows(s.b, n)
	switch {
	case s.left == nil:
		copy(s.b, m)
	case back:
		simd.Gemm(height, n, height, s.left.to, simd.Rows(m, n), zero, half)
	default:
		simd.Gemm(height, n, height, s.left.from, simd.Rows(m, n), zero, half)
	}
	switch {
	case s.right == nil:
		copy(m, s.b)
	case back:
		simd.Gemm(height, n, s.layer.Out, half, s.right.from, zero, simd.Rows(m, n))
	default:
		simd.Gemm(height, n, s.layer.Out, half, s.right.to, zero, simd.Rows(m, n))
	}
}

// step returns the change of the weights for a gradient, which it overwrites.
func (s *soap) step(grad []float32, adam *simd.AdamStep, refresh bool) []float32 {
	g := simd.Rows(grad, s.layer.Stride())
	if s.right != nil {
		s.right.observe(s.layer.Height(), g)
	}
	if s.left != nil {
		simd.Transpose(s.layer.Height(), s.layer.Stride(), g, s.turned)
		s.left.observe(s.layer.Out, s.turned)
	}
	if refresh {
		s.rotate(s.mean, true)
		for _, b := range []*basis{s.left, s.right} {
			if b != nil {
				b.refresh()
			}
		}
		s.rotate(s.mean, false)
	}
	s.rotate(grad, false)
	clear(s.a)
	simd.Adam(s.a, grad, s.mean, s.square, adam)
	s.rotate(s.a, true)
	return s.a
}
