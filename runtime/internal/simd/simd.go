// Package simd holds the matrix and vector kernels that networks run on: AVX-512
// or AVX2 assembly where the processor has it, NEON for products on arm64,
// and plain Go elsewhere.
// PCLC_KERNEL=avx2 or portable holds it back.
//
// Kernels work on whole vectors, so widths and lengths are multiples of Lanes.
// Each element of a result is computed in the same way wherever it stands.
package simd

//go:generate go run ./gen

// Float is the type of a kernel's numbers.
type Float interface{ float32 | float64 }

// Lanes divides every length that the kernels accept.
const Lanes = 8

// Pad rounds n up to a multiple of Lanes.
func Pad(n int) int { return (n + Lanes - 1) &^ (Lanes - 1) }

// Matrix is a view of numbers whose element (i, j) is Data[i*Row+j*Col].
type Matrix[T Float] struct {
	Data     []T
	Row, Col int
}

// Rows views data as rows that start stride apart. A stride of 0 repeats one row.
func Rows[T Float](data []T, stride int) Matrix[T] { return Matrix[T]{data, stride, 1} }

// T returns the transposed view.
func (m Matrix[T]) T() Matrix[T] { return Matrix[T]{m.Data, m.Col, m.Row} }

// mustHold panics unless the view has that many rows and columns, since assembly checks nothing.
func (m Matrix[T]) mustHold(rows, cols int) { _ = m.Data[(rows-1)*m.Row+(cols-1)*m.Col] }

// whole reports whether a kernel has work to do on n numbers.
func whole(n int) bool {
	if n%Lanes != 0 {
		panic("simd: length is not a multiple of Lanes")
	}
	return n > 0
}
