package number

import "github.com/pclc/pclc/runtime/internal/isa"

var hasAVX2 = isa.Chosen >= isa.AVX2

// decimalsInBulk does the first values of Decimals, and returns how many.
func decimalsInBulk(decimals []Decimal, values []float64) int {
	n := len(values) &^ 3
	if !hasAVX2 || n == 0 {
		return 0
	}
	decimalsAVX2(&decimals[0], &values[0], n)
	return n
}

// cellsInBulk is Cursor.Cells, but may stop at any cell.
func cellsInBulk(c *Cursor, slots []int, values []float64, spans []Span) int {
	if !hasAVX2 || c.At < Padding || c.At > len(c.Text)-Padding {
		return 0
	}
	return cellsAVX2(c, slots, values, &spans[0])
}

//go:noescape
func decimalsAVX2(decimals *Decimal, values *float64, n int)

//go:noescape
func cellsAVX2(c *Cursor, slots []int, values []float64, spans *Span) int
