package pq

import (
	"io"
	"math"

	"github.com/parquet-go/parquet-go"
)

const (
	// MaxColumns is the most that the library can number.
	MaxColumns = parquet.MaxColumnIndex
	// groupValues is about how many values a row group has. One is held in memory.
	groupValues = 1 << 21
	// batchRows are handed to the library at a time, column by column.
	batchRows = 128
)

// Writer writes a file a row at a time.
type Writer struct {
	w       *parquet.GenericWriter[any]
	columns []Column
	// batch holds batchRows values for each column, of which rows are set. Their bytes are in text.
	batch []Value
	text  []byte
	// inGroup counts the rows of the row group.
	rows, inGroup int
}

// inOrder is a group whose fields keep their order; the library's own sorts them.
type inOrder struct {
	parquet.Group
	fields []parquet.Field
}

func (g inOrder) Fields() []parquet.Field { return g.fields }

// NewWriter starts a file. The columns' names must differ.
func NewWriter(w io.Writer, columns []Column) *Writer {
	root := inOrder{Group: parquet.Group{}}
	for _, c := range columns {
		node := parquet.Leaf(c.typ)
		if c.Nullable {
			node = parquet.Optional(node)
		}
		root.Group[c.Name] = node
		root.fields = append(root.fields, parquet.Group{c.Name: node}.Fields()...)
	}
	return &Writer{
		columns: columns, batch: make([]Value, batchRows*len(columns)),
		w: parquet.NewGenericWriter[any](w, parquet.NewSchema("table", root), parquet.Compression(&parquet.Snappy),
			parquet.PageBufferSize(min(256<<10, 8*groupValues/len(columns)))),
	}
}

func (w *Writer) cell(column int) *Value { return &w.batch[column*batchRows+w.rows] }

// SetFloat sets a cell of the next row, in a column of [Floats]. NaN is null, if a cell may be.
func (w *Writer) SetFloat(column int, v float64) {
	if *w.cell(column) = parquet.DoubleValue(v); math.IsNaN(v) && w.columns[column].Nullable {
		*w.cell(column) = Value{}
	}
}

// SetInteger sets a cell of a column of [Integers].
func (w *Writer) SetInteger(column int, v int64) { *w.cell(column) = parquet.Int64Value(v) }

// SetText sets a cell of a column of [Texts].
func (w *Writer) SetText(column int, text []byte) {
	*w.cell(column) = parquet.ByteArrayValue(w.keep(text))
}

// SetRaw sets a cell to what [AppendRaw] gave for a column of the same type.
func (w *Writer) SetRaw(column int, raw []byte) {
	if *w.cell(column) = (Value{}); len(raw) > 0 {
		*w.cell(column) = w.columns[column].typ.Kind().Value(w.keep(raw[1:]))
	}
}

func (w *Writer) keep(text []byte) []byte {
	w.text = append(w.text, text...)
	return w.text[len(w.text)-len(text):]
}

// EndRow ends a row whose cells have all been set.
func (w *Writer) EndRow() error {
	if w.rows++; w.rows < batchRows {
		return nil
	}
	return w.flush()
}

func (w *Writer) flush() error {
	for c, out := range w.w.ColumnWriters() {
		values := w.batch[c*batchRows:][:w.rows]
		for i := 0; w.columns[c].Nullable && i < len(values); i++ {
			if !values[i].IsNull() {
				values[i] = values[i].Level(0, 1, c)
			}
		}
		if _, err := out.WriteRowValues(values); err != nil {
			return err
		}
	}
	if w.inGroup, w.rows, w.text = w.inGroup+w.rows, 0, w.text[:0]; w.inGroup*len(w.columns) < groupValues {
		return nil
	}
	w.inGroup = 0
	return w.w.Flush()
}

// Close finishes the file.
func (w *Writer) Close() error {
	if err := w.flush(); err != nil {
		return err
	}
	return w.w.Close()
}
