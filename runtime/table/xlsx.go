package table

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/pclc/pclc/runtime/table/internal/xlsx"
)

// openXLSX reads the one sheet that has the variables. It is read as text, so
// that titles, units and missing values are understood as they are there.
func openXLSX(f *File, m *matcher) (found source, l *layout, err error) {
	var book *xlsx.Book
	var sheets []string
	err = guard(f.name, ".xlsx", func() (err error) {
		if book, err = xlsx.Open(f.content); err == nil {
			f.closers, sheets = append(f.closers, book), book.Sheets()
		}
		return err
	})
	switch {
	case err != nil:
		return nil, nil, err
	case slices.Contains(sheets, f.Sheet):
		sheets = []string{f.Sheet}
	case f.Sheet != "" || len(sheets) == 0:
		return nil, nil, fmt.Errorf("%s: there is no sheet %q; it has %s", f.name, f.Sheet, cmp.Or(list(sheets), "none"))
	}
	var fit []string
	var firstErr error
	for _, name := range sheets {
		source, layout, err := openSheet(f, book, name, m)
		if err == nil {
			found, l, fit = source, layout, append(fit, name)
		}
		firstErr = cmp.Or(firstErr, err)
	}
	switch len(fit) {
	case 0:
		return nil, nil, firstErr
	case 1:
		return found, l, nil
	}
	return nil, nil, fmt.Errorf("%s: the sheets %s all have the columns; choose one with --sheet", f.name, list(fit))
}

func openSheet(f *File, book *xlsx.Book, name string, m *matcher) (source, *layout, error) {
	text := &sheetText{name: fmt.Sprintf("%s[%s]", f.name, name)}
	err := guard(text.name, ".xlsx", func() (err error) {
		text.sheet, err = book.Sheet(name)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	f.closers = append(f.closers, text.sheet)
	text.sheet.MarkNumbers = f.Decimal == ','
	records := newRecords(text.name, text, 0)
	records.sheet = true
	return sniff(records, m)
}

// sheetText reads a sheet as tab-separated text.
type sheetText struct {
	name    string
	sheet   *xlsx.Sheet
	pending []byte
	// width is the most cells in a row so far. A sheet leaves out the empty ones at the end of each.
	width int
}

func (s *sheetText) Read(p []byte) (int, error) {
	if len(s.pending) == 0 {
		if err := guard(s.name, ".xlsx", s.readRow); err != nil {
			return 0, err
		}
	}
	n := copy(p, s.pending)
	s.pending = s.pending[n:]
	return n, nil
}

func (s *sheetText) readRow() error {
	cells, err := s.sheet.Next()
	if err != nil {
		return err
	}
	if s.width = max(s.width, len(cells)); len(cells) > 0 {
		cells = append(cells, make([]string, s.width-len(cells))...)
	}
	for _, cell := range cells {
		s.pending = appendText(s.pending, '\t', cell)
	}
	s.pending = append(s.pending[:max(0, len(s.pending)-1)], '\n')
	return nil
}
