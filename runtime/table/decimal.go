package table

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/pclc/pclc/runtime/table/internal/number"
)

// decimalMark says how a table's doubtful numbers, such as 1,234, are read.
type decimalMark struct {
	mark byte
	// stated says that the user chose the mark, so that the other one separates thousands.
	stated bool
}

// fast returns the mark of the numbers that need no second look.
func (m decimalMark) fast(d delimiter) byte {
	if m.mark == ',' && d != ',' {
		return ','
	}
	return '.'
}

// resolve returns the value of a number that was parsed as v, or NaN if it is in doubt.
func (m decimalMark) resolve(v float64, form number.Form) (_ float64, sure bool) {
	if form < number.DoubtfulPoint || (form == number.DoubtfulComma) == (m.mark == ',') {
		return v, true
	}
	if m.stated {
		return math.Round(v * 1000), true
	}
	return math.NaN(), false
}

func doubt(column, cell string) string {
	cell = strings.TrimSpace(cell)
	return fmt.Sprintf("column %s has %s, which is ambiguous: it could be %s or %s; say which with --decimal point or --decimal comma",
		column, cell, strings.ReplaceAll(cell, ",", "."), strings.NewReplacer(",", "", ".", "").Replace(cell))
}

// findDecimalMark tells the mark from the variables' values in the first rows.
// It is an error if some of them are doubtful, and nothing settles them.
func findDecimalMark(rows []line, d delimiter, l *layout) (decimalMark, error) {
	var seen [number.DoubtfulComma + 1]int
	var doubts [len(seen)]error
	commasElsewhere := false
	for _, row := range rows {
		if row.commented || !row.mayHaveComma(d) && seen[number.Point] > seen[number.Comma] {
			continue
		}
		for c, cell := range d.split(row.text) {
			form := formOf(cell)
			if c >= len(l.slots) || l.slots[c] < 0 {
				commasElsewhere = commasElsewhere || form == number.Comma
			} else if seen[form]++; seen[form] == 1 && form >= number.DoubtfulPoint {
				doubts[form] = fmt.Errorf("%s: %s", l.place(row.number), doubt(l.columns[c].Name, cell))
			}
		}
	}
	point := decimalMark{mark: '.'}
	switch {
	case seen[number.Comma] > seen[number.Point]:
		return decimalMark{mark: ','}, nil
	case seen[number.Point] > 0:
		return point, nil
	case d == ';' && (seen[number.Whole] > 0 || commasElsewhere):
		// Where semicolons are usual, 950 is followed by 1.200.
		return point, cmp.Or(doubts[number.DoubtfulComma], doubts[number.DoubtfulPoint])
	}
	return point, doubts[number.DoubtfulComma]
}
