package table

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/pclc/pclc/lang/units"
	"github.com/pclc/pclc/runtime/table/internal/number"
)

// textSource reads delimited text.
type textSource struct {
	*records
	matcher   *matcher
	delimiter delimiter
	// numeric says which columns held numbers in the first rows.
	numeric []bool
}

func openText(f *File, r *bufio.Reader, size int64, m *matcher) (source, *layout, error) {
	return sniff(newRecords(f.name, r, size), m)
}

func (s *textSource) fetch(b *Block, rows int) error {
	b.text, b.records, b.lines = resize(b.text, number.Padding), b.records[:0], b.lines[:0]
	for len(b.records) < rows && len(b.text) < mostBlockText {
		record, lines, err := s.peek(s.delimiter, 0)
		if errors.Is(err, io.EOF) && len(b.records) > 0 {
			break
		} else if err != nil {
			return err
		}
		start := len(b.text)
		b.text = append(b.text, record...)
		b.records, b.lines = append(b.records, span{Start: uint32(start), End: uint32(len(b.text))}), append(b.lines, s.line)
		s.take(len(record), lines)
	}
	b.text = append(b.text, make([]byte, number.Padding)...)
	return nil
}

func (s *textSource) decode(b *Block) {
	b.reserve(len(b.records))
	row := 0
	for i, record := range b.records {
		b.lines[row] = b.lines[i]
		if s.decodeRow(b, row, record) {
			row++
		} else if n := len(b.Faults); n > 0 && b.Faults[n-1].Row == row {
			b.Faults = b.Faults[:n-1]
		}
	}
	b.Rows = row
}

// decodeRow reports whether a record is a row, rather than a blank line, a comment or the header again.
func (s *textSource) decodeRow(b *Block, row int, record span) bool {
	l, d := b.layout, s.delimiter
	cells, written := b.cells[row*len(l.slots):][:len(l.slots)], b.written[row*len(l.found):][:len(l.found)]
	text, last := b.text, int(record.End)-1
	cursor := number.Cursor{Text: text, At: int(record.Start), Delimiter: byte(d), Point: l.decimal.fast(d)}
	_, commented := uncomment(text[record.Start:record.End])

	// Of the c cells so far, some are filled, some are variables' numbers, and some are variables' names.
	var c, filled, numbers, names, surplus int
	for ; cursor.At <= last; c++ {
		if c < len(cells) && l.slots[c] >= 0 {
			n := cursor.Cells(l.slots[c:], written, cells[c:])
			if cursor.Point != '.' {
				clear(cells[c : c+n])
			}
			if c, filled, numbers = c+n, filled+n, numbers+n; cursor.At > last {
				break
			}
		}
		i := d.skip(text, cursor.At)
		if d == blanks && i == last {
			break
		}
		start, end, next, quoted := d.cell(text[:last+1], i)
		cursor.At = next + 1
		cell := bytes.TrimSpace(text[start:end])
		if len(cell) > 0 || quoted && next == last {
			filled++
		}
		if c >= len(cells) {
			if d == blanks && bytes.HasPrefix(cell, []byte{'#'}) && surplus == 0 {
				break
			} else if len(cell) > 0 {
				surplus = c + 1
			}
			continue
		}
		cells[c] = span{Start: uint32(start), End: uint32(end)}
		if l.slots[c] >= 0 {
			if b.readCell(row, c) {
				numbers++
			} else if numbers == 0 && s.namesVariable(cell) {
				names++
			}
		}
	}
	present := min(c, len(cells))
	lacksValue := false
	for c := present; c < len(cells); c++ {
		cells[c] = span{}
		if slot := l.slots[c]; slot >= 0 {
			written[slot], lacksValue = math.NaN(), lacksValue || !l.want.optional(slot)
		}
	}
	switch {
	case filled == 0, numbers == 0 && isRule(text[record.Start:record.End]):
		return false
	case numbers == 0 && names > 0 && names == l.matched():
		if s.reorders(b, row) {
			b.err = cmp.Or(b.err, fmt.Errorf("%s: a second header, with other columns or units than the first; give each table a file", b.Place(row)))
		}
		return false
	case commented && (present < len(cells) || surplus > 0 || !isRowDespiteMarker(b, row, numbers)):
		return false
	case surplus > 0:
		b.fault(row, true, "the row has %d cells, not %d", surplus, len(cells))
		fill(written, math.NaN())
	case present < len(cells) && !lacksValue && s.numeric[present]:
		// The cell that is lacking may be an earlier one, with this column's number in its place.
		b.fault(row, true, "the row has %d cells, not %d", present, len(cells))
		fill(written, math.NaN())
	}
	return true
}

func (s *textSource) namesVariable(cell []byte) bool {
	slots, _ := s.matcher.lookup(string(cell), true)
	return slots != nil
}

// reorders reports whether a row of variables' names has one in another column or unit than the header does.
func (s *textSource) reorders(b *Block, row int) bool {
	l := b.layout
	for c, cell := range b.cells[row*len(l.slots):][:len(l.slots)] {
		slots, unit := s.matcher.lookup(string(b.text[cell.Start:cell.End]), true)
		if slot := l.slots[c]; slot >= 0 && (!slices.Contains(slots, slot) || unit != "" && unit != l.found[slot].unit || unit == "" && l.found[slot].toDeclared != units.Identity) {
			return true
		}
	}
	return false
}

// isRowDespiteMarker tells a full row that starts with #N/A, or with a label such as #12, from a comment.
func isRowDespiteMarker(b *Block, row, numbers int) bool {
	cell := b.cells[row*len(b.layout.slots)]
	first := b.text[cell.Start:cell.End]
	if _, form := number.Parse(first); form == number.Missing {
		return true
	}
	return numbers > 0 && (b.layout.slots[0] < 0 || len(bytes.Trim(first, "#")) == 0 && len(first) > 1)
}

// matched returns the number of columns that hold variables.
func (l *layout) matched() (n int) {
	for _, slot := range l.slots {
		if slot >= 0 {
			n++
		}
	}
	return n
}

// readCell sets a variable from its cell's text, in any spelling, and reports whether that is a number.
func (b *Block) readCell(row, column int) bool {
	l, decimal := b.layout, b.layout.decimal
	cell, written := &b.cells[row*len(l.slots)+column], &b.written[row*len(l.found)+l.slots[column]]
	text := b.text[cell.Start:cell.End]
	if v, n := number.Scan(text, '.'); n == len(text) && n > 0 && decimal.mark != ',' {
		*written = v
		return true
	}
	v, form := number.Parse(text)
	v, sure := decimal.resolve(v, form)
	*written = v
	switch {
	case !sure:
		b.fault(row, false, "%s", doubt(l.columns[column].Name, string(text)))
	case form == number.Garbled:
		b.fault(row, false, "column %s has %.40q, which is not a number", l.columns[column].Name, strings.TrimSpace(string(text)))
	case form.IsNumber():
		*cell = span{}
	}
	return form.IsNumber()
}
