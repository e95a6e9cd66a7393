package xlsx

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/pclc/pclc/runtime/table/internal/number"
)

// Sheet reads a sheet's rows in order.
type Sheet struct {
	// MarkNumbers writes the number 1.234 as 1.2340, which tells it from a text
	// whose point sets thousands apart. The whole sheet is then held in memory.
	MarkNumbers bool

	book *Book
	name string
	// The library gives either all of a number's digits, or the form that tells it
	// from a date or a truth value. So shown follows stored, when there is need.
	stored, shown *excelize.Rows
	row, shownRow int
}

// Sheet opens a sheet, which the caller closes.
func (b *Book) Sheet(name string) (s *Sheet, err error) {
	s = &Sheet{book: b, name: name}
	if s.stored, err = b.file.Rows(name); err != nil {
		return nil, err
	}
	s.shown, err = b.file.Rows(name)
	return s, err
}

// Close releases the sheet.
func (s *Sheet) Close() error { return errors.Join(s.stored.Close(), s.shown.Close()) }

// Next returns the cells of the next row, or io.EOF. Numbers have all their digits, and dates are in ISO 8601.
func (s *Sheet) Next() ([]string, error) {
	if !s.stored.Next() {
		return nil, cmp.Or(s.stored.Error(), io.EOF)
	}
	s.row++
	cells, err := s.stored.Columns(excelize.Options{RawCellValue: true})
	if err != nil {
		return nil, err
	}
	if s.book.styled || slices.Contains(cells, "0") || slices.Contains(cells, "1") {
		var shown []string
		for ; s.shownRow < s.row && s.shown.Next() && err == nil; s.shownRow++ {
			shown, err = s.shown.Columns()
		}
		for c := range min(len(cells), len(shown)) {
			cells[c] = s.book.text(cells[c], shown[c])
		}
	}
	for c := 0; err == nil && c < len(cells); c++ {
		if cells[c] = shorten(cells[c]); s.MarkNumbers {
			cells[c], err = s.marked(c, cells[c])
		}
	}
	return cells, err
}

// shorten gives back the 0.1 that Excel stores with 17 digits, as 0.10000000000000001.
func shorten(stored string) string {
	significand, _, _ := strings.Cut(strings.TrimLeft(stored, "-0."), "E")
	if len(significand)-strings.Count(significand, ".") == 17 && strings.Contains(stored, ".") {
		if v, err := strconv.ParseFloat(stored, 64); err == nil {
			return string(number.Append(nil, v))
		}
	}
	return stored
}

func (s *Sheet) marked(column int, text string) (string, error) {
	if _, form := number.Parse([]byte(strings.TrimSuffix(text, "%"))); form != number.DoubtfulPoint {
		return text, nil
	}
	cell, _ := excelize.CoordinatesToCellName(column+1, s.row) // the cell has been read
	kind, err := s.book.file.GetCellType(s.name, cell)
	if kind == excelize.CellTypeNumber || kind == excelize.CellTypeUnset {
		end := strings.IndexByte(text, '.') + len(".234")
		text = text[:end] + "0" + text[end:]
	}
	return text, err
}

func (b *Book) text(stored, shown string) string {
	v, err := strconv.ParseFloat(stored, 64)
	switch {
	case stored == shown || err != nil:
		return stored
	case shown == "TRUE" || shown == "FALSE":
		return shown
	case strings.HasSuffix(shown, "%"):
		return string(number.Append(nil, number.Shift(v, 2))) + "%"
	case strings.Contains(shown, "/"):
		if t, err := excelize.ExcelDateToTime(math.Floor(v), b.from1904); err == nil && v == math.Floor(v) {
			return t.Format(time.DateOnly)
		} else if err == nil {
			return string(number.AppendTime(nil, t.Add(duration(v-math.Floor(v))).UnixMilli(), time.Millisecond))
		}
	case strings.Contains(shown, ":") && v >= 0 && v < 1e5:
		d := duration(v)
		return fmt.Sprintf("%02d%s", d/time.Hour, time.Time{}.Add(d).Format(":04:05.999"))
	}
	return stored
}

// duration returns a number of days to the millisecond, as Excel keeps it.
func duration(days float64) time.Duration {
	return time.Duration(days * float64(24*time.Hour)).Round(time.Millisecond)
}
