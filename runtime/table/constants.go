package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/pclc/pclc/runtime/table/internal/number"
)

// Constants is a text table read for its own sake, with no variables to look for.
type Constants struct {
	// Names and Units hold each column's heading, and the unit that it states or "".
	Names, Units []string
	Rows         [][]Constant
	// Lines holds each row's line in the file.
	Lines []int
}

// Constant is one cell of [Constants].
type Constant struct {
	Text string
	// Value is set if IsNumber is. Ambiguous marks a number such as 1,234 that the rest of the table does not settle.
	Value               float64
	IsNumber, Ambiguous bool
}

// ReadConstants reads a whole text table that has a header.
func ReadConstants(name string, data []byte) (*Constants, error) {
	lines, err := allLines(name, data)
	if err != nil {
		return nil, err
	}
	at, d := constantsHeader(lines)
	headings := d.headings(lines[at].bare)
	if len(headings) > maxColumns || countNumbers(headings) == len(headings) {
		return nil, fmt.Errorf("%s:%d: the table needs a header that names its columns, of which there may be %d", name, lines[at].number, maxColumns)
	}
	t := &Constants{}
	for _, heading := range headings {
		column, unit := splitUnit(heading)
		if strings.HasPrefix(heading[len(column):], "(") { // as in CH2(S)
			column, unit = heading, ""
		}
		t.Names, t.Units = append(t.Names, column), append(t.Units, unit)
	}
	rows := slices.DeleteFunc(lines[at+1:], func(l line) bool { // a row may have a label such as #12
		isLabel := l.text[0] == '#' && unicode.IsDigit(rune(l.text[1])) && len(d.split(l.text)) == len(headings)
		return l.commented && !isLabel
	})
	if len(rows)*len(headings) > len(data)+maxColumns {
		return nil, fmt.Errorf("%s:%d: the rows have far fewer cells than this header", name, lines[at].number)
	}
	if len(rows) > 1 && t.takeUnits(joinBrackets(d.split(rows[0].text)), d.split(rows[1].text)) {
		rows = rows[1:]
	}
	return t, t.addRows(name, rows, d)
}

func allLines(name string, data []byte) (lines []line, err error) {
	r := newRecords(name, bufio.NewReaderSize(bytes.NewReader(data), readSize), int64(len(data)))
	for {
		record, count, err := r.peek(anyDelimiter, 0)
		switch {
		case errors.Is(err, io.EOF) && !slices.ContainsFunc(lines, func(l line) bool { return !l.commented }):
			return nil, fmt.Errorf("%s: the table is empty", name)
		case errors.Is(err, io.EOF):
			return lines, nil
		case err != nil:
			return nil, err
		case bytes.IndexByte(record, 0) >= 0:
			return nil, fmt.Errorf("%s: a table of constants must be text: save it as CSV", name)
		}
		if l, ok := newLine(record, r.line); ok {
			lines = append(lines, l)
		}
		r.take(len(record), count)
	}
}

// constantsHeader returns the first line that has a heading for each cell of the row under it, and their delimiter.
func constantsHeader(lines []line) (int, delimiter) {
	isRow := func(l line) bool { return !l.commented }
	first := slices.IndexFunc(lines, isRow)
	for at := first; at < min(len(lines), first+mostTitles); at++ {
		if lines[at].commented {
			continue
		}
		under := lines[at+1+slices.IndexFunc(lines[at+1:], isRow)] // the line itself, if it is the last
		for _, d := range delimiters {
			headings, width := d.headings(lines[at].bare), len(joinBrackets(d.split(under.text)))
			switch {
			case len(headings) < 2 || !bytes.ContainsRune(under.text, rune(d)) || d == blanks && bytes.ContainsAny(under.text, ";\t"):
			case d == blanks && bytes.ContainsRune(under.text, ',') && countNumbers(d.split(under.text)) == 0: // a title, above commas
			case at > 0 && isMostlyNumbers(headings) && (at > first || len(d.headings(lines[at-1].bare)) == len(headings)):
				return at - 1, d // this is a row already, under a header that is a comment or is too short
			case width <= len(headings) && (d != blanks || width == len(headings)):
				return at, d
			}
		}
	}
	return first, ';' // one column
}

// takeUnits reports whether cells is a row of units, which has no number but 1, and a unit above some number in next.
func (t *Constants) takeUnits(cells, next []string) bool {
	found := !slices.ContainsFunc(cells, func(cell string) bool { return cell != "" && cell != "-" }) // none has a unit
	for c, cell := range cells {
		if name, unit := splitUnit(cell); name == "" {
			cells[c] = unit
		}
		_, err := parseUnit(cells[c])
		switch numeric := c < len(next) && formOf(next[c]).IsNumber(); {
		case c >= len(t.Units), numeric && err != nil, cell != "1" && formOf(cell).IsNumber():
			return false
		case !numeric:
			cells[c] = ""
		case cell != "" && cell != "1" && cell != "-":
			found = true
		}
	}
	for c, unit := range cells {
		if found && unit != "" && unit != "-" {
			t.Units[c] = unit
		}
	}
	return found
}

func (t *Constants) addRows(name string, rows []line, d delimiter) error {
	l := &layout{file: name, columns: make([]Column, len(t.Names)), slots: make([]int, len(t.Names))}
	mark, _ := findDecimalMark(rows, d, l) // a doubt matters only in a cell that is used
	sums, numbers := totals{sums: make([]float64, len(t.Names))}, make([]float64, len(t.Names))
	for _, row := range rows {
		cells := d.split(row.text)
		written := len(cells)
		if d != blanks {
			written = max(written, min(len(t.Names), 1+bytes.Count(row.text, []byte{byte(d)})))
		}
		if written != len(t.Names) {
			return fmt.Errorf("%s:%d: the row has %d cells, not %d", name, row.number, written, len(t.Names))
		}
		values := make([]Constant, len(t.Names))
		fill(numbers, math.NaN())
		for c, cell := range cells {
			v, form := number.Parse([]byte(cell))
			v, sure := mark.resolve(v, form)
			values[c], numbers[c] = Constant{Text: cell, Value: v, IsNumber: form.IsNumber() && sure, Ambiguous: !sure}, v
		}
		if err := sums.add(numbers, func() []string { return cells }); err != nil {
			return fmt.Errorf("%s:%d: %w", name, row.number, err)
		}
		t.Rows, t.Lines = append(t.Rows, values), append(t.Lines, row.number)
	}
	return nil
}
