package table

import (
	"io"
	"math"
	"strings"

	"github.com/pclc/pclc/lang/units"
)

// Job says what Stream does to a table.
type Job struct {
	Want
	// Extra are the columns to add. One whose name the table already has gets the prefix pclc_.
	Extra  []Column
	Format Format
	// Threads is the number of cores to use, or 0 for all.
	Threads int
	// Process sets a block's outputs and extra columns. Calls overlap.
	Process func(*Block) error
	// Done, if set, is given each block after Process, one at a time and in order.
	Done func(*Block)
	// Bounds, if set, gives the bounds of the outputs at a row's inputs, in
	// declared units, so that they still hold exactly in another unit. Calls overlap.
	Bounds func(inputs, lower, upper []float64)
}

// Stream writes the table to w, with its outputs as job.Process leaves them. An
// output replaces its column, in that column's unit, or follows the table's
// columns if it has none; the extra columns come last. NaN is written as an
// empty cell. Other columns, and numbers that did not change, keep their text.
func (f *File) Stream(w io.Writer, job Job) error {
	source, l, err := f.start(newMatcher(&job.Want, &job, f.Decimal))
	if err != nil {
		return err
	}
	r := newResult(l, &job)
	return Write(w, job.Format, r.columns, func(writer *Writer) error { return r.stream(source, writer) })
}

func (r *result) stream(source source, writer *Writer) error {
	job, p := r.job, &pipeline{source: source, layout: r.layout}
	p.work = func(b *Block) error {
		b.prepareExtra(job.Extra)
		if err := job.Process(b); err != nil {
			return err
		}
		r.restoreUnits(b)
		b.out = r.encode(b.out[:0], writer.encoding, b)
		return nil
	}
	p.emit = func(b *Block) error {
		if job.Done != nil {
			job.Done(b)
		}
		return writer.put(b.out)
	}
	return p.run(job.Threads, len(job.Extra))
}

func (b *Block) prepareExtra(extra []Column) {
	b.Numbers, b.Texts = resize(b.Numbers, len(extra)), resize(b.Texts, len(extra))
	for i, column := range extra {
		if column.Text {
			b.Texts[i] = resize(b.Texts[i], b.Rows)
			clear(b.Texts[i])
		} else {
			b.Numbers[i] = resize(b.Numbers[i], b.Rows)
			fill(b.Numbers[i], math.NaN())
		}
	}
}

// result is the shape of the table that a job writes.
type result struct {
	*layout
	job     *Job
	columns []Column
	// appended are the slots of the outputs that the table lacks, and converted of those in another unit.
	appended, converted []int
	// scales divide the extra columns.
	scales []float64
}

func newResult(l *layout, job *Job) *result {
	r := &result{layout: l, job: job}
	taken := map[string]bool{}
	for c, column := range l.columns {
		if l.slots[c] >= 0 {
			column = Column{Name: column.Name}
		}
		r.columns, taken[column.Name] = append(r.columns, column), true
	}
	outputs := map[string]match{}
	for slot := len(job.Inputs); slot < len(l.found); slot++ {
		name, found := job.variable(slot).Name, l.found[slot]
		outputs[name] = found
		if found.column < 0 {
			r.appended, r.columns, taken[name] = append(r.appended, slot), append(r.columns, Column{Name: name}), true
		} else if found.toDeclared != units.Identity {
			r.converted = append(r.converted, slot)
		}
	}
	for _, column := range job.Extra {
		scale, unit := 1.0, ""
		if of := outputs[column.SpreadOf]; of.unit != "" {
			scale, unit = of.toDeclared.Scale, " ["+strings.TrimSpace(of.unit)+"]"
		}
		for taken[column.Name] || taken[column.Name+unit] {
			column.Name = "pclc_" + column.Name
		}
		column.Name += unit
		r.columns, r.scales, taken[column.Name] = append(r.columns, column), append(r.scales, scale), true
	}
	return r
}
