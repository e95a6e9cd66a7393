package table

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

// totals finds a spreadsheet's row of sums or means, which would pass for data and spoil a model or a score.
type totals struct {
	rows int
	// sums is by slot, in the table's own units.
	sums []float64
}

// check takes the blocks of a table in order.
func (t *totals) check(b *Block) error {
	// With no label to go by, a sum must be close and of many rows, to be no accident.
	const labelled, unlabelled, manyRows = 1e-2, 1e-7, 10
	for row := range b.Rows {
		values := b.written[row*len(t.sums):][:len(t.sums)]
		what := ""
		switch {
		case t.rows < 2:
		case t.rows >= manyRows && t.match(values, 1, unlabelled), t.match(values, 1, labelled) && b.hasLabel(row, "total", "totals", "grand total", "sum"):
			what = "sums"
		case t.match(values, float64(t.rows), labelled) && b.hasLabel(row, "mean", "average", "avg"):
			what = "means"
		}
		if what != "" {
			return fmt.Errorf("%s: this row holds the %s of the rows above it, and is not data; remove it", b.Place(row), what)
		}
		for slot, v := range values {
			if !math.IsNaN(v) {
				t.sums[slot] += v
			}
		}
		t.rows++
	}
	return nil
}

// match reports whether the values are the sums over a divisor, and at least two of them are not zero.
func (t *totals) match(values []float64, divisor, tolerance float64) bool {
	telling := 0
	for slot, v := range values {
		if math.Abs(v*divisor-t.sums[slot]) > tolerance*math.Abs(t.sums[slot]) {
			return false
		}
		if math.Abs(v) > 0 && !math.IsInf(v, 0) {
			telling++
		}
	}
	return telling >= 2
}

func (b *Block) hasLabel(row int, labels ...string) bool {
	width := len(b.layout.slots)
	return slices.ContainsFunc(b.cells[row*width:][:width], func(cell span) bool {
		return slices.Contains(labels, strings.ToLower(strings.Trim(string(b.text[cell.Start:cell.End]), " :")))
	})
}
