// Package npy sees a NumPy array file as a table, so that it can be read and
// written a few rows at a time.
package npy

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"codeberg.org/sbinet/npyio/npy"
	"golang.org/x/text/encoding/charmap"
)

// Magic starts every file.
const Magic = "\x93NUMPY"

const (
	maxHeaderSize = 16 << 20
	maxRowSize    = 16 << 20
)

// Array is an array of two dimensions, or of records.
type Array struct {
	Rows   int64
	Fields []Field
	// Named says that the fields have names.
	Named bool
	// RowSize is in bytes.
	RowSize int

	file     *io.SectionReader
	start    int64
	byColumn bool
}

var errDamaged = errors.New("its header is damaged")

// Open reads a file's header. An array of one dimension is taken as a row if
// isRow says so of its length, and otherwise as a column.
func Open(file *io.SectionReader, maxColumns int, isRow func(length int) bool) (*Array, error) {
	header, start, err := readHeader(file)
	if err != nil {
		return nil, err
	}
	a := &Array{file: file, start: start, Named: strings.HasPrefix(header.Descr.Type, "[")}
	shape := header.Descr.Shape
	switch {
	case len(shape) == 1 && !a.Named && isRow(shape[0]):
		shape = []int{1, shape[0]}
	case len(shape) == 1:
		shape = append(shape, 1)
	case len(shape) != 2 || a.Named:
		return nil, fmt.Errorf("the array has shape %v; reshape it to rows and columns", shape)
	}
	if shape[0] < 0 || shape[1] < 1 {
		return nil, fmt.Errorf("the array has shape %v", shape)
	}
	if shape[1] > maxColumns || strings.Count(header.Descr.Type, "), (") >= maxColumns {
		return nil, fmt.Errorf("more than the limit of %d columns", maxColumns)
	}
	if err := a.addFields(header.Descr.Type, shape[1]); err != nil {
		return nil, err
	}
	a.Rows, a.byColumn = int64(shape[0]), header.Descr.Fortran && !a.Named
	switch room := file.Size() - start; {
	case a.RowSize == 0:
		return nil, errDamaged
	case room/int64(a.RowSize) < a.Rows:
		return nil, fmt.Errorf("it is cut short: it has %d of its %d rows", room/int64(a.RowSize), a.Rows)
	case room > a.Rows*int64(a.RowSize):
		return nil, errors.New("there is more after its array; save one array to a file")
	}
	return a, nil
}

func readHeader(file *io.SectionReader) (_ npy.Header, size int64, err error) {
	var lead [12]byte
	if _, err := file.ReadAt(lead[:], 0); err != nil {
		return npy.Header{}, 0, errDamaged
	}
	version, from, length := lead[6], int64(12), int64(binary.LittleEndian.Uint32(lead[8:]))
	if version == 1 {
		from, length = 10, length&0xffff
	}
	if version > 3 {
		return npy.Header{}, 0, fmt.Errorf("it is of a newer format, version %d", version)
	} else if length > min(maxHeaderSize, file.Size()-from) {
		return npy.Header{}, 0, errDamaged
	}
	text := make([]byte, length)
	if _, err = file.ReadAt(text, from); err == nil && version < 3 {
		text, err = charmap.ISO8859_1.NewDecoder().Bytes(text)
	}
	if err != nil {
		return npy.Header{}, 0, err
	}
	// The library takes the first brace for the header's last, though a name may have one.
	text = bytes.Replace(text, []byte("}"), []byte(`\x7d`), max(0, bytes.Count(text, []byte("}"))-1))
	r, err := npy.NewReader(bytes.NewReader(append(prefix(2, len(text)), text...)))
	if err != nil {
		return npy.Header{}, 0, errDamaged
	}
	return r.Header, from + length, nil
}

func prefix(version byte, length int) []byte {
	lead := binary.LittleEndian.AppendUint32(append([]byte(Magic), version, 0), uint32(length))
	if version == 1 {
		return lead[:10]
	}
	return lead
}

func (a *Array) addFields(descr string, width int) error {
	if !a.Named {
		for range width {
			if err := a.addField("", strings.Trim(descr, "'")); err != nil {
				return err
			}
		}
		return nil
	}
	field := regexp.MustCompile(`^[\[,] ?\(('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"), '([^']*)'\)`)
	for descr != "]" {
		match := field.FindStringSubmatch(descr)
		if match == nil {
			return errors.New("each of its fields must hold a single value")
		}
		if err := a.addField(unquote(match[1]), match[2]); err != nil {
			return err
		}
		descr = descr[len(match[0]):]
	}
	return nil
}

func (a *Array) addField(name, dtype string) error {
	f, err := parseField(name, dtype, a.RowSize)
	if a.RowSize += f.size; a.RowSize > maxRowSize {
		return fmt.Errorf("a row is longer than the limit of %d MB", maxRowSize>>20)
	}
	if f.kind != 'V' { // padding
		a.Fields = append(a.Fields, f)
	}
	return err
}

// unquote reads a Python string, whose escapes are Go's.
func unquote(quoted string) string {
	var name []rune
	for rest := quoted[1 : len(quoted)-1]; rest != ""; {
		r, _, tail, err := strconv.UnquoteChar(rest, quoted[0])
		if err != nil {
			return quoted
		}
		name, rest = append(name, r), tail
	}
	return string(name)
}

// Read fills rows, whose length is a multiple of RowSize, starting from a row.
func (a *Array) Read(rows []byte, first int64) error {
	if !a.byColumn {
		_, err := a.file.ReadAt(rows, a.start+first*int64(a.RowSize))
		return err
	}
	size := a.Fields[0].size
	column := make([]byte, len(rows)/len(a.Fields))
	for c, f := range a.Fields {
		if _, err := a.file.ReadAt(column, a.start+(int64(c)*a.Rows+first)*int64(size)); err != nil {
			return err
		}
		for row := range len(column) / size {
			copy(rows[row*a.RowSize+f.offset:], column[row*size:][:size])
		}
	}
	return nil
}

// Header returns the start of a file of records, whose fields have these names and NumPy types.
func Header(names, dtypes []string, rows int) []byte {
	fields := make([]string, len(names))
	for i, name := range names {
		fields[i] = fmt.Sprintf("(%+q, '%s')", name, dtypes[i])
	}
	text := fmt.Sprintf("{'descr': [%s], 'fortran_order': False, 'shape': (%d,), }", strings.Join(fields, ", "), rows)
	const alignment = 64
	version := byte(1)
	if len(text)+alignment > 0xffff {
		version = 2
	}
	text += strings.Repeat(" ", alignment-1-(len(prefix(version, 0))+len(text))%alignment) + "\n"
	return append(prefix(version, len(text)), text...)
}
