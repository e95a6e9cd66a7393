package table

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/table/internal/npy"
)

// npySource reads a NumPy array.
type npySource struct {
	name  string
	array *npy.Array
	next  int64
}

func openNPY(f *File, m *matcher) (source, *layout, error) {
	s := &npySource{name: f.name}
	err := guard(f.name, ".npy", func() (err error) {
		widths := m.want.widths()
		s.array, err = npy.Open(f.content, maxColumns, func(n int) bool { return !slices.Contains(widths, 1) && slices.Contains(widths, n) })
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	columns := make([]Column, len(s.array.Fields))
	for c := range columns {
		field := &s.array.Fields[c]
		columns[c] = typedColumn(field.Name, field.IsFloat(), field.IsInteger())
	}
	l, err := m.typed(f.name, columns, s.array.Named)
	return s, l, err
}

func (s *npySource) fetch(b *Block, rows int) error {
	rows = int(min(int64(min(rows, 1+mostBlockText/s.array.RowSize)), s.array.Rows-s.next))
	if rows == 0 {
		return io.EOF
	}
	b.packed = resize(b.packed, rows*s.array.RowSize)
	if err := s.array.Read(b.packed, s.next); err != nil {
		return readFailure(s.name, err)
	}
	b.reserveNumbered(s.next, rows)
	s.next += int64(rows)
	return nil
}

func (s *npySource) decode(b *Block) {
	l := b.layout
	for row := range b.Rows {
		record := b.packed[row*s.array.RowSize:]
		for c, slot := range l.slots {
			field := &s.array.Fields[c]
			if v, ok := field.Number(record); ok && slot >= 0 {
				b.written[row*len(l.found)+slot] = v
			} else {
				b.setText(row, c, field.AppendText(b.text, record))
			}
		}
	}
	b.readTexts()
}

func (s *npySource) progress() (done, total int64) { return s.next, s.array.Rows }

func writeNPY(w io.Writer, s *spool) error {
	dtypes := make([]string, len(s.columns))
	for c, kind := range s.kinds {
		s.longest[c] = max(1, s.longest[c])
		dtypes[c] = [...]string{integers: "<i8", floats: "<f8", texts: fmt.Sprint("<U", s.longest[c])}[kind]
	}
	out := bufio.NewWriterSize(w, readSize)
	_, _ = out.Write(npy.Header(s.names(), dtypes, s.rows)) // Flush reports any error
	var record []byte
	err := s.scan(func(row []value) error {
		record = record[:0]
		for c, v := range row {
			switch s.kinds[c] {
			case integers:
				record = binary.LittleEndian.AppendUint64(record, uint64(v.integer))
			case floats:
				record = binary.LittleEndian.AppendUint64(record, math.Float64bits(v.number))
			default:
				end := len(record) + 4*s.longest[c]
				for _, r := range string(v.text) {
					record = binary.LittleEndian.AppendUint32(record, uint32(r))
				}
				record = append(record, make([]byte, end-len(record))...)
			}
		}
		_, err := out.Write(record)
		return err
	})
	if err != nil {
		return err
	}
	return out.Flush()
}
