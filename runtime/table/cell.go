package table

import (
	"bytes"
	"cmp"
	"math"

	"github.com/pclc/pclc/lang/units"
	"github.com/pclc/pclc/runtime/table/internal/number"
)

// readCell sets a variable from its cell's text, in any spelling, and reports whether that is a number.
func (b *Block) readCell(row, column int) bool {
	l, slot := b.layout, b.layout.slots[column]
	cell, written := &b.cells[row*len(l.slots)+column], &b.written[row*len(l.found)+slot]
	text := b.text[cell.Start:cell.End]
	if v, n := number.Scan(text, '.'); n == len(text) && n > 0 && l.decimal.mark != ',' {
		*written = v
		return true
	}
	digits, percent := cutPercent(text)
	v, form := number.Parse(digits)
	v, sure := l.decimal.resolve(v, form)
	if percent && sure {
		if v = l.fromPercent(slot, v); math.IsNaN(v) {
			form = number.Garbled
		}
	}
	*written = v
	switch {
	case !sure:
		b.fault(row, false, "%s", doubt(l.columns[column].Name, string(text)))
	case form == number.Garbled:
		b.fault(row, false, "column %s has %.40q, which is not a number", l.columns[column].Name, bytes.TrimSpace(text))
	case form.IsNumber():
		*cell = span{}
	}
	return form.IsNumber()
}

// cutPercent returns a cell such as 25% without its sign.
func cutPercent(cell []byte) ([]byte, bool) {
	digits, found := bytes.CutSuffix(bytes.TrimSpace(cell), []byte{'%'})
	if !found || len(digits) == 0 {
		return cell, false
	}
	return digits, true
}

// fromPercent returns a percentage in the unit of a variable's column, or NaN if that has a dimension.
func (l *layout) fromPercent(slot int, v float64) float64 {
	text := cmp.Or(l.found[slot].unit, l.want.variable(slot).Unit)
	if text == "%" {
		return v
	}
	if unit, err := parseUnit(text); err == nil && unit.Dim == units.One.Dim {
		return number.Shift(v, -2) / unit.Scale
	}
	return math.NaN()
}
