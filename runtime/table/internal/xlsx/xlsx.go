// Package xlsx reads the sheets of an Excel workbook as rows of text.
package xlsx

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/pclc/pclc/runtime/wholefile"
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
	// styled says that some style shows a number as a date, a time or a percent.
	styled bool
	// removeFolder removes the place where large sheets are unpacked.
	removeFolder func()
}

// Open opens a workbook, which the caller closes.
func Open(content *io.SectionReader) (*Book, error) {
	spills, err := check(content)
	if err != nil {
		return nil, err
	}
	b, options := &Book{removeFolder: func() {}}, excelize.Options{UnzipSizeLimit: maxUnpacked, UnzipXMLSizeLimit: maxHeldSheet}
	if spills {
		if options.TmpDir, b.removeFolder, err = wholefile.TempFolder(); err != nil {
			return nil, err
		}
	}
	if b.file, err = excelize.OpenReader(io.NewSectionReader(content, 0, content.Size()), options); err != nil {
		b.removeFolder()
		return nil, err
	}
	properties, _ := b.file.GetWorkbookProps() // if these are damaged there are no sheets either
	b.from1904, b.styled = properties.Date1904 != nil && *properties.Date1904, simplifyStyles(b.file)
	return b, nil
}

// check tests the sizes and checksums of the parts, since the library takes a damaged sheet for a short one.
// It reports whether any part is too large to be held in memory.
func check(content *io.SectionReader) (spills bool, err error) {
	archive, err := zip.NewReader(content, content.Size())
	if err != nil {
		return false, errors.New("it is damaged or cut short")
	}
	var unpacked, held uint64
	book := false
	for _, part := range archive.File {
		name, size := strings.ToLower(part.Name), min(part.UncompressedSize64, maxUnpacked+1)
		canSpill := strings.HasPrefix(name, "xl/worksheets/sheet") || name == "xl/sharedstrings.xml"
		if unpacked += size; !canSpill || size <= maxHeldSheet {
			held += size
		}
		if book = book || strings.HasSuffix(name, "workbook.xml"); strings.HasSuffix(name, ".npy") {
			return false, errors.New("it is a NumPy .npz archive; save one array with numpy.save")
		}
	}
	switch {
	case !book:
		return false, errors.New("it is a zip file of another kind; unpack it, or save it as .xlsx or CSV")
	case unpacked > maxUnpacked || held > maxHeld:
		return false, fmt.Errorf("unpacked, it is past the limit of %d MB, or of %d MB besides large sheets", maxUnpacked>>20, maxHeld>>20)
	}
	for _, part := range archive.File {
		r, err := part.Open()
		if err == nil {
			_, err = io.Copy(io.Discard, r)
		}
		if err != nil {
			return false, fmt.Errorf("it is damaged: %w", err)
		}
	}
	return held < unpacked, nil
}

// Close removes any temporary files.
func (b *Book) Close() error {
	defer b.removeFolder()
	return b.file.Close()
}

// Sheets returns the names of the sheets.
func (b *Book) Sheets() []string { return b.file.GetSheetList() }
