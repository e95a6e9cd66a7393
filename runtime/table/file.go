package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/pclc/pclc/runtime/table/internal/npy"
	"github.com/pclc/pclc/runtime/table/internal/pq"
	"github.com/pclc/pclc/runtime/table/internal/xlsx"
)

// File is a table that is ready to be read. Its format is told from its
// contents. It is not safe for concurrent use.
type File struct {
	// Decimal is the decimal mark, '.' or ','; the other then separates
	// thousands. If it is 0, the table's own numbers must show which it is.
	Decimal byte
	// Sheet names the sheet of a workbook. It is needed only if several have the columns.
	Sheet string

	name string
	// A table is either at hand, in content, or yet to arrive, on stream.
	content *io.SectionReader
	stream  io.Reader
	closers []io.Closer
}

// Open opens the table at path.
func Open(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	f := New(path, file)
	f.closers = append(f.closers, file)
	return f, nil
}

// New returns the table that r holds, which messages call name.
func New(name string, r io.Reader) *File {
	if file, ok := r.(*os.File); ok {
		info, err := file.Stat()
		if err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			if at, err := file.Seek(0, io.SeekCurrent); err == nil {
				return &File{name: name, content: io.NewSectionReader(file, at, info.Size()-at)}
			}
		}
	}
	return &File{name: name, stream: r}
}

// Spool lets the table be read more than once. One that arrives through a pipe
// is copied to a temporary file.
func (f *File) Spool() error {
	if f.content != nil {
		return nil
	}
	spool, err := newScratch()
	if err != nil {
		return err
	}
	f.closers = append(f.closers, spool)
	size, err := io.Copy(spool, f.stream)
	if err != nil {
		return fmt.Errorf("%s: copying it to a temporary file: %w", f.name, err)
	}
	f.content = io.NewSectionReader(spool, 0, size)
	return nil
}

// Close releases the file, and anything temporary. It does not close a reader given to New.
func (f *File) Close() {
	for _, c := range slices.Backward(f.closers) {
		_ = c.Close() // no result is written through these
	}
	f.closers = nil
}

// source gives the rows of a table in one format.
type source interface {
	// fetch puts up to rows more rows in a block, undecoded, or returns io.EOF. Calls do not overlap.
	fetch(b *Block, rows int) error
	// decode sets a fetched block's rows, cells and written values. Calls may overlap.
	decode(b *Block)
	// progress says how much has been fetched, of a total that is 0 if unknown.
	progress() (done, total int64)
}

// unreadable names the files that are mistaken for tables, by their first bytes.
var unreadable = map[string]string{
	"\x1f\x8b":         "compressed with gzip; unpack it, or pipe it through zcat",
	"\xd0\xcf\x11\xe0": "an old or encrypted Excel workbook; save it as .xlsx or CSV",
	"\x89HDF":          "HDF5; save it as CSV, .npy or Parquet",
	"MATLAB ":          "a MAT-file; save it with writetable or writematrix",
	"ARROW1":           "an Arrow file; save it as Parquet",
}

// start begins a pass over the table.
func (f *File) start(m *matcher) (source, *layout, error) {
	var size int64
	r := f.stream
	if f.content != nil {
		size = f.content.Size()
		r = io.NewSectionReader(f.content, 0, size)
	}
	buffered := bufio.NewReaderSize(r, readSize)
	f.stream = buffered
	magic, err := buffered.Peek(8)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, nil, readFailure(f.name, err)
	}
	var open func(*File, *matcher) (source, *layout, error)
	switch {
	case bytes.HasPrefix(magic, []byte(npy.Magic)):
		open = openNPY
	case bytes.HasPrefix(magic, []byte(pq.Magic)):
		open = openParquet
	case bytes.HasPrefix(magic, []byte(xlsx.Magic)):
		open = openXLSX
	default:
		for prefix, what := range unreadable {
			if bytes.HasPrefix(magic, []byte(prefix)) && (prefix != "MATLAB " || isMATFile(buffered)) {
				return nil, nil, fmt.Errorf("%s: this is %s", f.name, what)
			}
		}
		return openText(f, buffered, size, m)
	}
	if err := f.Spool(); err != nil {
		return nil, nil, err
	}
	return open(f, m)
}

// isMATFile tells a MAT-file from text whose title starts alike.
func isMATFile(r *bufio.Reader) bool {
	start, _ := r.Peek(20) // a shorter file is not one
	return bytes.Contains(start, []byte("MAT-file"))
}

func readFailure(name string, err error) error {
	if failure, ok := errors.AsType[*os.PathError](err); ok {
		err = failure.Err
	} else if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF // which cannot be taken for the end of the table
	}
	return fmt.Errorf("cannot read %s: %w", name, err)
}

// guard runs a library's decoder, for which damaged input can mean a panic.
func guard(name, format string, decode func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("%s: a damaged %s file", name, format)
		}
	}()
	if err = decode(); err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("%s: cannot read this %s file: %w", name, format, err)
	}
	return err
}

// scratch is a temporary file.
type scratch struct{ *os.File }

func newScratch() (scratch, error) {
	file, err := os.CreateTemp("", "pclc-")
	if err == nil {
		_ = os.Remove(file.Name()) // where an open file can be removed, even a kill leaves nothing behind
	}
	return scratch{file}, err
}

func (s scratch) Close() error {
	err := s.File.Close()
	_ = os.Remove(s.Name()) // already gone on most systems
	return err
}
