package table

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/pclc/pclc/runtime/table/internal/pq"
)

// This file holds what is shared by the formats whose columns have types.

// typedColumn describes a column that passes through as text, and is to keep its type.
func typedColumn(name string, float, integer bool) Column {
	column := Column{Name: name, Text: true, guess: integer}
	if float {
		column.guess, column.float = true, true
	}
	return column
}

// typed matches a binary table's columns: by name, unless they have none or are merely numbered.
func (m *matcher) typed(file string, columns []Column, named bool) (l *layout, err error) {
	names, numbered := make([]string, len(columns)), 0
	for c, column := range columns {
		names[c] = column.Name
		n := strconv.Itoa(c)
		if !named || c == numbered && slices.Contains([]string{n, "f" + n, "column_" + n}, column.Name) { // by pandas, NumPy or Polars
			numbered++
		}
	}
	rest := names[numbered:]
	if len(rest) > 0 && !slices.Equal(rest, []string{pq.UnnamedIndex}) || m.score(names) > 0 {
		l, err = m.byName(file, names)
	} else if l, err = m.inOrder(file, numbered); err == nil && len(rest) > 0 {
		l.columns, l.slots = append(l.columns, Column{}), append(l.slots, -1)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	for c, slot := range l.slots {
		if slot < 0 {
			l.columns[c] = columns[c]
		}
	}
	l.byRow = true
	return l, nil
}

// reserveNumbered makes room for rows that have no text yet, after those that have been read.
func (b *Block) reserveNumbered(read int64, rows int) {
	b.reserve(rows)
	b.text = b.text[:0]
	clear(b.cells)
	for row := range b.lines {
		b.lines[row] = int(read) + row + 1
	}
}

// setText gives a cell the text that has been appended to the block's.
func (b *Block) setText(row, column int, longer []byte) {
	l := b.layout
	b.cells[row*len(l.slots)+column], b.text = span{Start: uint32(len(b.text)), End: uint32(len(longer))}, longer
	if slot := l.slots[column]; slot >= 0 {
		b.written[row*len(l.found)+slot] = math.NaN()
	}
}

// readTexts reads the variables that were stored as text.
func (b *Block) readTexts() {
	if len(b.text) == 0 {
		return
	}
	slots := b.layout.slots
	for row := range b.Rows {
		for c, cell := range b.cells[row*len(slots):][:len(slots)] {
			if slots[c] >= 0 && cell.End > cell.Start {
				b.readCell(row, c)
			}
		}
	}
}
