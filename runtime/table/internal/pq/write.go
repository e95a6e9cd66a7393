package pq

import (
	"io"
	"math"

	"github.com/parquet-go/parquet-go"
)

// Writer writes a file in which any cell may be null.
type Writer struct {
	w   *parquet.Writer
	row []parquet.Row
}

// inOrder is a group whose fields keep their order; the library's own sorts them.
type inOrder struct {
	parquet.Group
	fields []parquet.Field
}

func (g inOrder) Fields() []parquet.Field { return g.fields }

// NewWriter starts a file. The columns' names must differ.
func NewWriter(w io.Writer, columns []Column) *Writer {
	const groupValues = 1 << 21 // a row group is held in memory
	root := inOrder{Group: parquet.Group{}}
	for _, c := range columns {
		node := parquet.Optional(parquet.Leaf(c.typ))
		root.Group[c.Name] = node
		root.fields = append(root.fields, parquet.Group{c.Name: node}.Fields()...)
	}
	return &Writer{
		row: []parquet.Row{make(parquet.Row, len(columns))},
		w: parquet.NewWriter(w, parquet.NewSchema("table", root), parquet.Compression(&parquet.Snappy),
			parquet.PageBufferSize(min(256<<10, 8*groupValues/len(columns))),
			parquet.MaxRowsPerRowGroup(int64(max(256, groupValues/len(columns))))),
	}
}

// Set sets a cell of the next row.
func (w *Writer) Set(column int, v Value) {
	defined := 1
	if v.IsNull() {
		defined = 0
	}
	w.row[0][column] = v.Level(0, defined, column)
}

// SetFloat sets a cell of a column of [Floats]. NaN is null.
func (w *Writer) SetFloat(column int, v float64) {
	if math.IsNaN(v) {
		w.Set(column, Value{})
	} else {
		w.Set(column, parquet.DoubleValue(v))
	}
}

// SetInteger sets a cell of a column of [Integers].
func (w *Writer) SetInteger(column int, v int64) { w.Set(column, parquet.Int64Value(v)) }

// SetText sets a cell of a column of [Texts]. The text must last until EndRow.
func (w *Writer) SetText(column int, text []byte) { w.Set(column, parquet.ByteArrayValue(text)) }

// EndRow writes the cells that have been set.
func (w *Writer) EndRow() error {
	_, err := w.w.WriteRows(w.row)
	return err
}

// Close finishes the file.
func (w *Writer) Close() error { return w.w.Close() }
