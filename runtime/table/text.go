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

	"github.com/pclc/pclc/runtime/table/internal/number"
)

// textSource reads delimited text.
type textSource struct {
	*records
	form
	matcher *matcher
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

	// Of the c cells so far, some are filled, and some are variables' numbers.
	var c, filled, numbers, surplus int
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
		if l.slots[c] >= 0 && b.readCell(row, c) {
			numbers++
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
	case filled == 0, numbers == 0 && s.isHeading(b, row, text[record.Start:record.End]):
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

// isHeading reports whether a record that has no numbers is a rule, or a header or row of units as in joined
// files. It ends the table with an error at one that would change the meaning of the rows under it.
func (s *textSource) isHeading(b *Block, row int, record []byte) bool {
	if isRule(record) {
		return true
	}
	l, refusal := b.layout, ""
	again := line{text: bytes.TrimPrefix(record, []byte("\ufeff"))}
	again.bare, again.commented = uncomment(again.text)
	headings, named := s.header.own.headings(again.bare), s.header.headings
	if named == nil {
		for _, column := range l.columns {
			named = append(named, column.Name)
		}
	}
	score := s.matcher.score(headings)
	prose := again.commented && len(headings) != len(named) && len(headings) != score
	if score >= l.matched() && score > 0 && !prose {
		if !sameHeadings(headings, named) && !sameHeadings(s.header.own.headings(again.text), named) {
			refusal = "a second header, with other columns or units than the first; give each table a file"
		}
	} else if cells := unitsRow(l, s.header.own, again); !l.suits(cells) {
		return false
	} else if !l.hasUnits(cells) {
		refusal = "a row of units, other than those of the rows above it; put it directly under the header, and give each table a file"
	}
	if refusal != "" {
		b.err = cmp.Or(b.err, fmt.Errorf("%s: %s", b.Place(row), refusal))
	}
	return true
}

// sameHeadings overlooks spacing, a column of row names, and the time that COMSOL adds.
func sameHeadings(a, b []string) bool {
	plain := func(headings []string) (words []string) {
		for _, heading := range headings {
			heading, _, _ = strings.Cut(heading, " @ ")
			words = append(words, strings.Fields(heading)...)
		}
		return words
	}
	return slices.Equal(plain(a), plain(b))
}

// isRowDespiteMarker tells a full row that starts with #N/A, or with a label such as #12, from a comment.
func isRowDespiteMarker(b *Block, row, numbers int) bool {
	l := b.layout
	cells := b.cells[row*len(l.slots):][:len(l.slots)]
	for c, cell := range cells {
		text := b.text[cell.Start:cell.End]
		if (c == 0 || l.slots[0] < 0 && l.slots[c] >= 0) && len(text) > 1 && formOf(string(text)) == number.Missing {
			return true
		}
	}
	first := b.text[cells[0].Start:cells[0].End]
	return numbers > 0 && (l.slots[0] < 0 || len(bytes.Trim(first, "#")) == 0 && len(first) > 1)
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
