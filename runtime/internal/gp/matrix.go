package gp

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"

	"github.com/pclc/pclc/runtime/internal/simd"
)

// Matrix is row-major, with its rows padded with zeros to whole vectors. The
// factorisations here do their cubic work in package simd, several times as
// fast as gonum's LAPACK, and leave the rest to gonum.
type Matrix struct{ blas64.General }

// panel is the number of rows that are worked on together. It suits simd's tiles and lanes.
const panel = 24

// NewMatrix returns a matrix of values, or of zeros if that is nil.
func NewMatrix(rows, cols int, values []float64) Matrix {
	var m Matrix
	m.Reset(rows, cols)
	for i := 0; len(values) > 0; i++ {
		values = values[copy(m.Row(i), values):]
	}
	return m
}

// Reset makes m a matrix of zeros, in its own memory if that is large enough.
func (m *Matrix) Reset(rows, cols int) {
	m.Rows, m.Cols, m.Stride = rows, cols, simd.Pad(cols)
	m.Data = slices.Grow(m.Data[:0], rows*m.Stride)[:rows*m.Stride]
	clear(m.Data)
}

// Row returns row i without its padding.
func (m Matrix) Row(i int) []float64 { return m.Data[i*m.Stride:][:m.Cols] }

// From returns the view whose first element is (i, j).
func (m Matrix) From(i, j int) simd.Matrix[float64] {
	return simd.Rows(m.Data[i*m.Stride+j:], m.Stride)
}

// Values returns a copy of the elements without their padding.
func (m Matrix) Values() []float64 {
	values := make([]float64, 0, m.Rows*m.Cols)
	for i := range m.Rows {
		values = append(values, m.Row(i)...)
	}
	return values
}

// Product sets the rows×cols matrix c to a·b, which have depth terms. cols is padded.
func Product(rows, cols, depth int, a, b, c simd.Matrix[float64]) {
	simd.Gemm(rows, cols, depth, a, b, simd.Matrix[float64]{}, c)
}

// AddUpper adds a·b to the upper triangle of m. Like all that writes an upper
// triangle here, it leaves rubbish just below the diagonal.
func (m Matrix) AddUpper(depth int, a, b simd.Matrix[float64]) {
	for i := 0; i < m.Rows; i += panel {
		left, right := a, b
		left.Data, right.Data = a.Data[i*a.Row:], b.Data[i:]
		simd.Gemm(min(panel, m.Rows-i), m.Stride-i, depth, left, right, m.From(i, i), m.From(i, i))
	}
}

// Factor replaces the upper triangle of a symmetric matrix by U, where UᵀU is
// that matrix. It reports whether the matrix is positive definite.
func (m Matrix) Factor() bool {
	return m.eliminate(m, func(top int) (int, int) { return top, m.Stride }, true)
}

// Forward replaces b by U⁻ᵀb, where m holds U.
func (m Matrix) Forward(b Matrix) {
	m.eliminate(b, func(int) (int, int) { return 0, b.Stride }, false)
}

// Back replaces b by U⁻¹b, where m holds U.
func (m Matrix) Back(b Matrix) {
	u := blas64.Triangular{Uplo: blas.Upper, Diag: blas.NonUnit, N: m.Rows, Stride: m.Stride, Data: m.Data}
	blas64.Trsm(blas.Left, blas.NoTrans, 1, u, b.General)
}

// InvertFactor sets lower to U⁻ᵀ, where m holds U.
func (m Matrix) InvertFactor(lower *Matrix) {
	lower.Reset(m.Rows, m.Rows)
	for i := range m.Rows {
		lower.Row(i)[i] = 1
	}
	// A strip of columns is zero above its diagonal, so it needs only the rest of U.
	const strip = 4 * panel
	for j := 0; j < m.Rows; j += strip {
		m.corner(j).eliminate(lower.corner(j), func(top int) (int, int) { return 0, min(strip, top+panel, lower.Stride-j) }, false)
	}
}

// corner returns what is left of a square matrix without its first j rows and columns.
func (m Matrix) corner(j int) Matrix {
	return Matrix{blas64.General{Rows: m.Rows - j, Cols: m.Cols - j, Stride: m.Stride, Data: m.Data[j*m.Stride+j:]}}
}

// SetGram sets the upper triangle of m to lowerᵀ·lower, for a lower triangle.
func (m Matrix) SetGram(lower Matrix) {
	const strip = 2 * panel
	for j := 0; j < m.Rows; j += strip {
		Product(min(j+strip, m.Rows), min(strip, m.Stride-j), m.Rows-j, lower.From(j, 0).T(), lower.From(j, j), m.From(0, j))
	}
}

// eliminate is forward substitution on the columns of b that span gives for each
// panel. When b is m itself and each pivot's root is taken, it is Cholesky's method.
func (m Matrix) eliminate(b Matrix, span func(top int) (from, to int), root bool) bool {
	negated := make([]float64, panel*max(m.Rows, 1))
	for top := 0; top < m.Rows; top += panel {
		rows := min(panel, m.Rows-top)
		from, to := span(top)
		if top > 0 {
			for p := range top {
				floats.ScaleTo(negated[p*panel:][:rows], -1, m.Data[p*m.Stride+top:][:rows])
			}
			simd.Gemm(rows, to-from, top, simd.Rows(negated, panel).T(), b.From(0, from), b.From(top, from), b.From(top, from))
		}
		for i := top; i < top+rows; i++ {
			if i > top {
				for p := top; p < i; p++ {
					negated[p-top] = -m.Data[p*m.Stride+i]
				}
				simd.Gemm(1, to-from, i-top, simd.Rows(negated, panel), b.From(top, from), b.From(i, from), b.From(i, from))
			}
			pivot, row := m.Data[i*m.Stride+i], b.Data[i*b.Stride:][from:to]
			if root {
				if !(pivot > 0) {
					return false
				}
				pivot = math.Sqrt(pivot)
				clear(row[:i-from])
			}
			floats.Scale(1/pivot, row)
		}
	}
	return true
}
