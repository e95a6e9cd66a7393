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
	width := len(b.layout.slots)
	for row := range b.Rows {
		texts := func() (all []string) {
			for _, cell := range b.cells[row*width:][:width] {
				all = append(all, string(b.text[cell.Start:cell.End]))
			}
			return all
		}
		if err := t.add(b.written[row*len(t.sums):][:len(t.sums)], texts); err != nil {
			return fmt.Errorf("%s: %w", b.Place(row), err)
		}
	}
	return nil
}

// add takes in a row's values, unless they sum up those before. Its texts are seldom asked for.
func (t *totals) add(values []float64, texts func() []string) error {
	// With no label to go by, a sum must be close and of many rows, to be no accident.
	const labelled, unlabelled, manyRows = 1e-2, 1e-7, 10
	const refusal = "this row holds the %s of the rows above it, and is not data; remove it"
	switch {
	case t.rows < 2:
	case t.rows >= manyRows && t.match(values, 1, unlabelled), t.match(values, 1, labelled) && hasLabel(texts(), "total", "totals", "grand total", "sum"):
		return fmt.Errorf(refusal, "sums")
	case t.match(values, float64(t.rows), labelled) && hasLabel(texts(), "mean", "average", "avg"):
		return fmt.Errorf(refusal, "means")
	}
	for slot, v := range values {
		if !math.IsNaN(v) {
			t.sums[slot] += v
		}
	}
	t.rows++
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

func hasLabel(texts []string, labels ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return slices.Contains(labels, strings.ToLower(strings.Trim(text, " :"))) })
}
