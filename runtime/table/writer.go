package table

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/pclc/pclc/runtime/table/internal/number"
)

// Writer takes the rows of a table. Numbers read back exactly, and NaN is an empty cell.
type Writer struct {
	w        io.Writer
	format   Format
	columns  []Column
	encoding encoding
	// pending is what is yet to be written: at first, the header.
	pending []byte
	// spool holds the rows of a binary format until their number and types are known.
	spool *spool
	err   error
}

func newWriter(w io.Writer, format Format, columns []Column) *Writer {
	t := &Writer{w: w, format: format, columns: columns, encoding: ','}
	switch format {
	case unwritable:
		t.err = errors.New("tables are not written in that format; name the file .csv, .tsv, .npy or .parquet")
		return t
	case NPY, Parquet:
		t.encoding = packed
		t.spool, t.err = newSpool(columns)
		return t
	case TSV:
		t.encoding = '\t'
	}
	for _, column := range columns {
		t.pending = appendText(t.pending, t.encoding, column.Name)
	}
	t.pending = t.encoding.endRow(t.pending, 0)
	return t
}

// Write writes a table to w, with the rows that fill adds.
func Write(w io.Writer, format Format, columns []Column, fill func(*Writer) error) error {
	t := newWriter(w, format, columns)
	if t.err != nil {
		return t.err
	}
	if t.spool != nil {
		defer func() { _ = t.spool.file.Close() }() // it has been read, or is not wanted
	}
	if err := fill(t); err != nil {
		return err
	}
	return t.finish()
}

// Add adds any number of rows. Numbers is row-major over the columns of
// numbers, and texts over the columns of text.
func (t *Writer) Add(numbers []float64, texts []string) error {
	textual := 0
	for _, column := range t.columns {
		if column.Text {
			textual++
		}
	}
	rows := (len(numbers) + len(texts)) / max(len(t.columns), 1)
	if len(texts) != rows*textual || len(numbers) != rows*(len(t.columns)-textual) {
		return fmt.Errorf("table: %d numbers and %d texts are not whole rows", len(numbers), len(texts))
	}
	const flushSize = 128 << 10
	for ; rows > 0 && t.err == nil; rows-- {
		start := len(t.pending)
		for i := range t.columns {
			if t.columns[i].Text {
				t.pending, texts = appendText(t.pending, t.encoding, texts[0]), texts[1:]
			} else {
				t.pending, numbers = t.encoding.appendNumber(t.pending, numbers[0]), numbers[1:]
			}
		}
		if t.pending = t.encoding.endRow(t.pending, start); len(t.pending) >= flushSize {
			t.err = t.put(nil)
		}
	}
	return t.err
}

// put writes what is pending, and then rows that are already encoded.
func (t *Writer) put(rows []byte) error {
	w := t.w
	if t.spool != nil {
		w = t.spool.file
	}
	for _, data := range [][]byte{t.pending, rows} {
		if len(data) > 0 && t.err == nil {
			if _, t.err = w.Write(data); t.err != nil && t.spool != nil {
				t.err = fmt.Errorf("cannot keep the rows in a temporary file: %w", t.err)
			}
		}
	}
	t.pending = t.pending[:0]
	return t.err
}

func (t *Writer) finish() error {
	if err := t.put(nil); err != nil || t.spool == nil {
		return err
	}
	if err := t.spool.survey(); err != nil {
		return err
	}
	if t.format == NPY {
		return writeNPY(t.w, t.spool)
	}
	return writeParquet(t.w, t.spool)
}

// encoding is the delimiter of a text format, which follows every cell until the row ends; or packed.
type encoding byte

// packed is a spool's encoding: 8 bytes for a number, and a length before a text.
const packed encoding = 0

func (e encoding) appendNumber(out []byte, v float64) []byte {
	if e == packed {
		return binary.LittleEndian.AppendUint64(out, math.Float64bits(v))
	}
	if !math.IsNaN(v) {
		out = number.Append(out, v)
	}
	return append(out, byte(e))
}

func appendText[T string | []byte](out []byte, e encoding, text T) []byte {
	if e == packed {
		return append(binary.LittleEndian.AppendUint32(out, uint32(len(text))), text...)
	}
	plain := true
	for i := 0; i < len(text) && plain; i++ {
		c := text[i]
		plain = c > ',' || c != byte(e) && c != '"' && c != '\n' && c != '\r'
	}
	if plain {
		return append(append(out, text...), byte(e))
	}
	out = append(out, '"')
	for i := range len(text) {
		if out = append(out, text[i]); text[i] == '"' {
			out = append(out, '"')
		}
	}
	return append(out, '"', byte(e))
}

// endRow ends the row that began at start.
func (e encoding) endRow(out []byte, start int) []byte {
	if e == packed || len(out) == start {
		return out
	}
	for _, c := range out[start:] {
		if c != byte(e) {
			out[len(out)-1] = '\n'
			return out
		}
	}
	return append(out[:len(out)-1], "\"\"\n"...) // a row of empty cells would be skipped as blank
}
