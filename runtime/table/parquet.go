package table

import (
	"fmt"
	"io"

	"github.com/pclc/pclc/runtime/table/internal/pq"
)

// parquetSource reads Parquet. The library decodes as it fetches.
type parquetSource struct {
	name   string
	reader *pq.Reader
	// passes says that the columns that hold no variable are needed too.
	passes bool
}

func openParquet(f *File, m *matcher) (source, *layout, error) {
	s := &parquetSource{name: f.name, passes: m.job != nil}
	err := guard(f.name, "Parquet", func() (err error) {
		s.reader, err = pq.Open(f.content)
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	columns := make([]Column, len(s.reader.Columns))
	for c := range columns {
		column := &s.reader.Columns[c]
		if columns[c] = typedColumn(column.Name, column.IsFloat(), column.IsInteger()); s.passes && m.job.Format == Parquet {
			columns[c] = Column{Name: column.Name, Text: true, parquet: column}
		}
	}
	l, err := m.typed(f.name, columns, true)
	if err != nil {
		return nil, nil, err
	}
	for c, column := range s.reader.Columns {
		if column.Repeated && (s.passes || l.slots[c] >= 0) {
			return nil, nil, fmt.Errorf("%s: column %s holds lists; give each element a column, or drop it", f.name, column.Name)
		}
	}
	return s, l, nil
}

func (s *parquetSource) fetch(b *Block, rows int) error {
	return guard(s.name, "Parquet", func() (err error) {
		done := s.reader.Done
		if rows, err = s.reader.Next(rows); err != nil {
			return err
		}
		b.reserveNumbered(done, rows)
		for c, slot := range b.layout.slots {
			if err == nil && (slot >= 0 || s.passes) {
				err = s.reader.Read(c, func(first int, values []pq.Value) error { return s.put(b, first, c, values) })
			}
		}
		return err
	})
}

func (s *parquetSource) put(b *Block, first, c int, values []pq.Value) error {
	const mostText = 256 << 20
	l, column := b.layout, &s.reader.Columns[c]
	if slot := l.slots[c]; slot >= 0 && column.IsNumber() {
		for i := range values {
			b.written[(first+i)*len(l.found)+slot] = column.Number(&values[i])
		}
		return nil
	}
	for i := range values {
		if l.columns[c].parquet != nil {
			b.setText(first+i, c, pq.AppendRaw(b.text, &values[i]))
		} else {
			b.setText(first+i, c, column.AppendText(b.text, &values[i]))
		}
		if len(b.text) > mostText {
			return fmt.Errorf("%d rows hold more than the limit of %d MB of text", b.Rows, mostText>>20)
		}
	}
	return nil
}

func (s *parquetSource) decode(b *Block) { b.readTexts() }

func (s *parquetSource) progress() (done, total int64) { return s.reader.Done, s.reader.Rows }

func writeParquet(w io.Writer, s *spool) error {
	if len(s.columns) > pq.MaxColumns {
		return fmt.Errorf("more than the limit of %d columns for Parquet; write CSV or .npy", pq.MaxColumns)
	}
	columns := make([]pq.Column, len(s.columns))
	for c, name := range s.names() {
		columns[c] = [...]pq.Column{integers: pq.Integers(), floats: pq.Floats(), texts: pq.Texts()}[s.kinds[c]]
		columns[c].Nullable = s.gaps[c]
		if own := s.columns[c].parquet; own != nil {
			columns[c] = *own
		}
		columns[c].Name = name
	}
	out := pq.NewWriter(w, columns)
	err := s.scan(func(row []value) error {
		for c := range row {
			switch v := &row[c]; {
			case s.columns[c].parquet != nil:
				out.SetRaw(c, v.text)
			case s.kinds[c] == integers:
				out.SetInteger(c, v.integer)
			case s.kinds[c] == floats:
				out.SetFloat(c, v.number)
			default:
				out.SetText(c, v.text)
			}
		}
		return out.EndRow()
	})
	if err != nil {
		return err
	}
	return out.Close()
}
