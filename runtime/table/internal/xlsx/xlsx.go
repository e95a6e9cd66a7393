// Package xlsx reads the sheets of an Excel workbook as rows of text.
package xlsx

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/pclc/pclc/runtime/table/internal/number"
)

// Magic starts every workbook, and any other zip file.
const Magic = "PK\x03\x04"

const (
	// maxUnpacked limits a workbook. Large sheets are unpacked to temporary files.
	maxUnpacked = 2 << 30
	// maxHeld limits the rest, which is held in memory.
	maxHeld      = 256 << 20
	maxHeldSheet = 16 << 20
)

// Book is an open workbook.
type Book struct {
	file     *excelize.File
	from1904 bool
	// date and clock match a number that is shown as a date, and as a time or a duration.
	date, clock *regexp.Regexp
}

// Open opens a workbook, which the caller closes.
func Open(content *io.SectionReader) (*Book, error) {
	if err := check(content); err != nil {
		return nil, err
	}
	file, err := excelize.OpenReader(io.NewSectionReader(content, 0, content.Size()),
		excelize.Options{UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: maxHeldSheet})
	if err != nil {
		return nil, err
	}
	properties, _ := file.GetWorkbookProps() // if these are damaged there are no sheets either
	return &Book{
		file: file, from1904: properties.Date1904 != nil && *properties.Date1904,
		date:  regexp.MustCompile(`(?i)\d-\d+-\d|\d/\d+/\d|^\d\d?\.\d\d?\.\d|\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`),
		clock: regexp.MustCompile(`\d:\d\d`),
	}, nil
}

// check tests the sizes and checksums of the parts, since the library takes a damaged sheet for a short one.
func check(content *io.SectionReader) error {
	archive, err := zip.NewReader(content, content.Size())
	if err != nil {
		return errors.New("it is damaged or cut short")
	}
	var unpacked, held uint64
	book := false
	for _, part := range archive.File {
		name, size := strings.ToLower(part.Name), min(part.UncompressedSize64, maxUnpacked+1)
		spills := strings.HasPrefix(name, "xl/worksheets/sheet") || name == "xl/sharedstrings.xml"
		if unpacked += size; !spills || size <= maxHeldSheet {
			held += size
		}
		if book = book || strings.HasSuffix(name, "workbook.xml"); strings.HasSuffix(name, ".npy") {
			return errors.New("it is a NumPy .npz archive; save one array with numpy.save")
		}
	}
	switch {
	case !book:
		return errors.New("it is a zip file of another kind; unpack it, or save it as .xlsx or CSV")
	case unpacked > maxUnpacked || held > maxHeld:
		return fmt.Errorf("unpacked, it is past the limit of %d MB, or of %d MB besides large sheets", maxUnpacked>>20, maxHeld>>20)
	}
	for _, part := range archive.File {
		r, err := part.Open()
		if err == nil {
			_, err = io.Copy(io.Discard, r)
		}
		if err != nil {
			return fmt.Errorf("it is damaged: %w", err)
		}
	}
	return nil
}

// Close removes any temporary files.
func (b *Book) Close() error { return b.file.Close() }

// Sheets returns the names of the sheets.
func (b *Book) Sheets() []string { return b.file.GetSheetList() }

// Sheet reads a sheet's rows in order. It reads each twice, as the library gives
// either all of a number's digits or the form that tells a date from a number.
type Sheet struct {
	book          *Book
	stored, shown *excelize.Rows
}

// Sheet opens a sheet, which the caller closes.
func (b *Book) Sheet(name string) (s *Sheet, err error) {
	s = &Sheet{book: b}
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
	if !s.stored.Next() || !s.shown.Next() {
		if err := s.stored.Error(); err != nil {
			return nil, err
		}
		return nil, io.EOF
	}
	cells, err := s.stored.Columns(excelize.Options{RawCellValue: true})
	if err != nil {
		return nil, err
	}
	shown, err := s.shown.Columns()
	for c := range min(len(cells), len(shown)) {
		cells[c] = s.book.text(cells[c], shown[c])
	}
	return cells, err
}

func (b *Book) text(stored, shown string) string {
	if stored == shown {
		return stored
	}
	v, err := strconv.ParseFloat(stored, 64)
	_, form := number.Parse([]byte(shown))
	switch {
	case err != nil:
		return stored
	case form.IsNumber():
	case b.date.MatchString(shown):
		t, err := excelize.ExcelDateToTime(v, b.from1904)
		if err != nil {
			return shown
		} else if v == math.Floor(v) && !b.clock.MatchString(shown) {
			return t.Format(time.DateOnly)
		}
		return string(number.AppendTime(nil, t.Round(time.Millisecond).UnixMilli(), time.Millisecond))
	case shown == "TRUE" || shown == "FALSE" || b.clock.MatchString(shown):
		return shown
	}
	return string(number.Append(nil, v)) // Excel stores 0.1 as 0.10000000000000001
}
