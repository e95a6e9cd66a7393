//go:build !amd64

package number

func decimalsInBulk([]Decimal, []float64) int { return 0 }

func cellsInBulk(*Cursor, []int, []float64, []Span) int { return 0 }
