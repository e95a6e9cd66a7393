package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/pclc/pclc/runtime/table/internal/number"
)

// The form of a text table is told from its first lines: at least sampleSize
// bytes and probeRows lines that are not comments, if the file has as many.
const (
	sampleSize     = 64 << 10
	mostSampleSize = 32 << 20
	// probeRows are tried under each line that could be the header.
	probeRows = 12
	// mostTitles limits the lines above the header, besides comments.
	mostTitles = 200
)

// line is a record of the sample that is not blank.
type line struct {
	text []byte
	// bare is the text without its comment marker.
	bare      []byte
	commented bool
	// number is its line in the file, and offset its place in the text.
	number, offset int
}

// newLine copies a record, unless it is blank or a rule.
func newLine(record []byte, number int) (line, bool) {
	if len(bytes.Trim(record, " \t\r\n,;")) == 0 || isRule(record) {
		return line{}, false
	}
	l := line{text: bytes.Clone(record), number: number}
	if l.bare, l.commented = uncomment(l.text); l.commented && startsWithMissing(l.text) {
		l.bare, l.commented = l.text, false
	}
	return l, true
}

// isTooWide spares the work of splitting many lines in each way, where one has too many cells by its likeliest delimiter.
func (l line) isTooWide() bool {
	if len(l.text) <= maxColumns || l.commented {
		return false
	}
	for _, d := range delimiters {
		if cells := d.split(l.text); len(cells) > 1 {
			return len(cells) > maxColumns
		}
	}
	return false
}

// isCommonFactor reports whether the line is like "1.0e+03 *", by which MATLAB means the rows under it to be multiplied.
func (l line) isCommonFactor() bool {
	text := bytes.TrimSpace(l.text)
	return bytes.HasPrefix(text, []byte("1.0e")) && bytes.HasSuffix(text, []byte(" *")) && bytes.Count(text, []byte{' '}) == 1
}

// isRunTogether reports whether the line is numbers that fill their fixed widths, as in 1.500-2.500*****.
func (l line) isRunTogether() bool {
	return len(bytes.Trim(l.text, "0123456789.+-EeDd* \r\n")) == 0 && bytes.ContainsRune(l.text, '.')
}

func (l line) mayHaveComma(d delimiter) bool {
	return bytes.IndexByte(l.text, ',') >= 0 && (d != ',' || bytes.IndexByte(l.text, '"') >= 0)
}

// sniffer works out the form of a text table.
type sniffer struct {
	*matcher
	*records
	// lines are the sample; end is where it ends.
	lines []line
	end   line
}

// form is what a sniffer finds.
type form struct {
	layout    *layout
	delimiter delimiter
	// first is the line of the sample at which the rows start.
	first int
	// header has no headings if the table has none.
	header header
}

// sniff finds the header, the delimiter and the decimal mark, and leaves r at the first row.
func sniff(r *records, m *matcher) (source, *layout, error) {
	s := &sniffer{matcher: m, records: r}
	if err := s.sample(); err != nil {
		return nil, nil, err
	}
	f, err := s.form()
	if err != nil {
		return nil, nil, err
	}
	rows := s.lines[f.first:]
	t := &textSource{records: r, matcher: m, form: f, numeric: make([]bool, len(f.layout.slots))}
	if m.decimal == 0 {
		if f.layout.decimal, err = findDecimalMark(rows, f.delimiter, f.layout); err != nil {
			return nil, nil, err
		}
	}
	for _, row := range s.probe(f.first, f.delimiter) {
		for c, cell := range row[:min(len(row), len(t.numeric))] {
			t.numeric[c] = t.numeric[c] || formOf(cell).IsNumber()
		}
	}
	start := append(rows, s.end)[0]
	r.take(start.offset, start.number-1)
	return t, f.layout, nil
}

func (s *sniffer) sample() error {
	s.end.number = 1
	for rows := 0; s.end.offset < sampleSize || rows <= probeRows && s.end.offset < mostSampleSize && s.end.number < 100_000; {
		record, lines, err := s.peek(anyDelimiter, s.end.offset)
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if len(s.lines) == 0 && bytes.IndexByte(record, 0) >= 0 {
			return fmt.Errorf("%s: not a table: it is neither UTF-8 text, nor UTF-16 with a byte-order mark, nor .npy, Parquet or .xlsx", s.name)
		}
		if l, ok := newLine(record, s.end.number); ok {
			if l.offset = s.end.offset; l.isTooWide() {
				return fmt.Errorf("%s:%d: %w", s.name, l.number, errTooWide)
			} else if l.isCommonFactor() {
				return fmt.Errorf("%s:%d: this is MATLAB's display of a matrix, scaled and rounded; save it with writematrix", s.name, l.number)
			}
			if s.lines = append(s.lines, l); !l.commented {
				rows++
			}
		}
		s.end.offset, s.end.number = s.end.offset+len(record), s.end.number+lines
	}
	if len(s.lines) == 0 {
		return fmt.Errorf("%s: the table is empty", s.name)
	}
	return nil
}

// startsWithMissing tells a spreadsheet's #N/A from a comment.
func startsWithMissing(text []byte) bool {
	return formOf(string(text[:bytes.IndexAny(text, " \t,;|\r\n")])) == number.Missing && text[0] == '#'
}

func formOf(cell string) number.Form {
	text, _ := cutPercent([]byte(cell))
	_, form := number.Parse(text)
	return form
}

// probe returns the cells of the first few rows from a line of the sample on.
func (s *sniffer) probe(first int, d delimiter) (rows [][]string) {
	for _, l := range s.lines[first:] {
		if len(rows) == probeRows {
			break
		} else if !l.commented {
			rows = append(rows, d.split(l.text))
		}
	}
	return rows
}

func (s *sniffer) errorAt(i int, err error) error {
	return fmt.Errorf("%s:%d: %w", s.name, s.lines[i].number, err)
}

func (s *sniffer) form() (form, error) {
	h := s.findHeader()
	if h.score >= s.required && h.score > 0 && (h.fit > 0 || !h.prose(s)) {
		return s.withHeader(h)
	}
	first, d, width := s.findNumbers()
	switch {
	case first < 0 && h.score == 0 && len(s.lines) > mostTitles:
		return form{}, fmt.Errorf("%s: the first %d lines hold neither numbers nor a header with any of the variables; %[2]d is the limit on lines above the header", s.name, mostTitles)
	case first < 0 && h.score == 0:
		return s.withHeader(s.widest(max(0, slices.IndexFunc(s.lines, func(l line) bool { return !l.commented }))))
	case first < 0, h.score > 0 && (len(h.headings) == width || !h.prose(s)):
		return s.withHeader(h)
	}
	// A line as wide as the rows is a header, if not of the names that are wanted.
	for i := first - 1; i >= 0; i-- {
		headings := d.headings(s.lines[i].bare)
		prose := d == blanks && s.lines[i].commented && (i < first-1 || !bytes.ContainsAny(s.lines[i].bare, "_[("))
		if len(headings) == width && width > 1 && !prose || width == 1 && !s.lines[i].commented {
			return s.withHeader(header{line: i, headings: headings, delimiter: d, own: d})
		}
	}
	if rows := s.probe(first, d); countsColumns(rows) {
		return form{}, s.errorAt(first, fmt.Errorf("this could be a row, or the column numbers that pandas writes as a header; "+
			"name the columns, or write the table with header=False and index=False"))
	}
	l, err := s.inOrder(s.name, width)
	if err != nil && h.score > 0 && h.score >= s.required && !s.lines[h.line].commented {
		return s.withHeader(h)
	} else if err != nil {
		return form{}, s.errorAt(first, err)
	}
	return form{layout: l, delimiter: d, first: first, header: header{own: d}}, nil
}

// findNumbers finds where the rows of a table with no header start, their
// delimiter and their usual number of cells. First is -1 if there are none.
func (s *sniffer) findNumbers() (first int, d delimiter, width int) {
	// The last lines of the sample that could be titles are the surest to be rows.
	from := max(0, min(len(s.lines), mostTitles+probeRows)-probeRows)
	if i := slices.IndexFunc(s.lines, func(l line) bool { return !l.commented }); i > from || len(s.probe(from, blanks)) == 0 {
		from = max(i, 0)
	}
	most := 0
	for _, candidate := range delimiters {
		widths, total := map[int]int{}, 0
		for _, row := range s.probe(from, candidate) {
			if n := countNumbers(row); isMostlyNumbers(row) {
				widths[len(row)]++
				total += n
			}
		}
		if total > most {
			most, d, width = total, candidate, 0
			for w, rows := range widths {
				if rows > widths[width] || rows == widths[width] && w > width {
					width = w
				}
			}
			for _, w := range s.want.widths() { // rows may end with empty cells
				if w > width && widths[w] > 0 {
					width = w
				}
			}
		}
	}
	if most == 0 {
		return -1, 0, 0
	}
	return slices.IndexFunc(s.lines, func(l line) bool {
		if l.commented {
			return false
		}
		row := d.split(l.text)
		if len(row) == 1 && width > 1 && formOf(string(l.text)) == number.Whole {
			return false // a count of the rows, as Fortran programs write
		}
		return l.isRunTogether() || isMostlyNumbers(row) && (2*len(row) > width || countNumbers(row) == len(row))
	}), d, width
}

func countNumbers(cells []string) (n int) {
	for _, cell := range cells {
		if formOf(cell).IsNumber() {
			n++
		}
	}
	return n
}

func isMostlyNumbers(cells []string) bool {
	garbled := 0
	for _, cell := range cells {
		if formOf(cell) == number.Garbled {
			garbled++
		}
	}
	return 2*garbled <= len(cells) && garbled <= countNumbers(cells) && len(cells) > 0
}

// countsColumns reports whether the first row is 0, 1, 2 and so on, above rows that are not whole numbers.
func countsColumns(rows [][]string) bool {
	if len(rows) < 2 {
		return false
	}
	names := rows[0]
	if len(names) > 0 && names[0] == "" {
		names = names[1:]
	}
	for i, name := range names {
		if name != fmt.Sprint(i) {
			return false
		}
	}
	return len(names) > 1 && !slices.ContainsFunc(rows[1][min(len(rows[1]), len(rows[0])-len(names)):],
		func(cell string) bool { return formOf(cell) == number.Whole })
}
