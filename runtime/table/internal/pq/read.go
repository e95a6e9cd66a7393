// Package pq sees a Parquet file as a flat table, to be read and written a few rows at a time.
package pq

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
)

// Magic starts every file that has rows.
const Magic = "PAR1\x15"

// Value is one cell.
type Value = parquet.Value

// Reader reads a file's rows in order.
type Reader struct {
	Columns []Column
	// Done counts the rows that have been read.
	Done, Rows int64

	content *io.SectionReader
	file    *parquet.File
	// group is the next row group; left counts the rows to come in the present one.
	group   int
	left    int64
	readers []parquet.ColumnChunkValueReader
	values  []Value
	// index, if not nil, is the last of the columns.
	index *rangeIndex
}

// Open reads a file's footer.
func Open(content *io.SectionReader) (*Reader, error) {
	if err := checkFooter(content); err != nil {
		return nil, err
	}
	file, err := parquet.OpenFile(content, content.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, err
	}
	r := &Reader{content: content, file: file}
	r.addLeaves(file.Root())
	r.readers = make([]parquet.ColumnChunkValueReader, len(r.Columns))
	for _, group := range file.Metadata().RowGroups {
		if r.Rows += group.NumRows; group.NumRows < 0 || len(group.Columns) != len(r.Columns) {
			return nil, errDamaged
		}
	}
	if r.Rows != file.NumRows() {
		return nil, errDamaged
	}
	if r.index = findIndex(file); r.index != nil {
		column := Integers()
		column.Name = r.index.Name
		r.Columns = append(r.Columns, column)
	}
	return r, nil
}

func (r *Reader) addLeaves(parent *parquet.Column) {
	for _, column := range parent.Columns() {
		if column.Leaf() {
			r.Columns = append(r.Columns, newColumn(column))
		} else {
			r.addLeaves(column)
		}
	}
}

// Next moves on to at most that many more rows, and returns how many; or io.EOF.
func (r *Reader) Next(rows int) (int, error) {
	for r.left == 0 {
		for c, reader := range r.readers {
			if reader != nil {
				_ = reader.Close() // it only returns its buffers
				r.readers[c] = nil
			}
		}
		groups := r.file.Metadata().RowGroups
		if r.group == len(groups) {
			return 0, io.EOF
		}
		r.left = groups[r.group].NumRows
		r.group++
	}
	rows = int(min(int64(rows), r.left))
	r.left, r.Done = r.left-int64(rows), r.Done+int64(rows)
	r.values = slices.Grow(r.values[:0], rows)[:rows]
	return rows, nil
}

// Read gives visit a column's values in the present rows, in runs that last
// until it returns. A column must be read after each Next, or never.
func (r *Reader) Read(column int, visit func(first int, values []Value) error) error {
	if column == len(r.readers) {
		r.index.fill(r.values, r.Done-int64(len(r.values)))
		return visit(0, r.values)
	}
	if r.readers[column] == nil {
		if err := checkPages(r.content, &r.file.Metadata().RowGroups[r.group-1].Columns[column].MetaData); err != nil {
			return err
		}
		r.readers[column] = parquet.NewColumnChunkValueReader(r.file.RowGroups()[r.group-1].ColumnChunks()[column])
	}
	for first := 0; first < len(r.values); {
		n, err := r.readers[column].ReadValues(r.values[first:])
		if errors.Is(err, io.EOF) {
			err = errDamaged
		}
		if err == nil {
			err = visit(first, r.values[first:first+n])
		}
		if err != nil {
			return fmt.Errorf("column %s: %w", r.Columns[column].Name, err)
		}
		first += n
	}
	return nil
}
