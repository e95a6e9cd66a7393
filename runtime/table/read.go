package table

import (
	"fmt"
	"math"

	"github.com/pclc/pclc/lang/units"
)

// Data is a whole table's values.
type Data struct {
	// Name is the file's.
	Name string
	Rows int
	// Inputs and Outputs are row-major, in declared units. A missing value is NaN.
	Inputs, Outputs []float64
	// Found says, for each output, whether the table has a column for it.
	Found []bool

	layout *layout
	lines  []int
}

// Read reads the whole table. A cell that is neither a number nor missing is an
// error, and so is a row that does not line up with the header, or that sums up
// the rows above it.
func (f *File) Read(want Want) (*Data, error) {
	d := &Data{Name: f.name}
	sums := totals{sums: make([]float64, want.size())}
	var err error
	d.layout, err = f.scan(&want, 0, func(b *Block) error {
		if len(b.Faults) > 0 {
			return b.Faults[0]
		}
		if err := sums.check(b); err != nil {
			return err
		}
		if d.Rows += b.Rows; d.Rows*(want.size()+1) > maxValues {
			return fmt.Errorf("%s: more than the limit of %d values for a table that is held in memory", f.name, maxValues)
		}
		d.Inputs, d.Outputs = append(d.Inputs, b.Inputs...), append(d.Outputs, b.Outputs...)
		d.lines = append(d.lines, b.lines[:b.Rows]...)
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, found := range d.layout.found[len(want.Inputs):] {
		d.Found = append(d.Found, found.column >= 0)
	}
	return d, nil
}

// Scan gives visit each block of the table in order, in bounded memory. It
// decodes on the given number of cores, or on all if that is 0.
func (f *File) Scan(want Want, threads int, visit func(*Block) error) error {
	_, err := f.scan(&want, threads, visit)
	return err
}

func (f *File) scan(want *Want, threads int, visit func(*Block) error) (*layout, error) {
	source, l, err := f.start(newMatcher(want, nil, f.Decimal))
	if err != nil {
		return nil, err
	}
	p := &pipeline{source: source, layout: l, work: func(*Block) error { return nil }, emit: visit}
	return l, p.run(threads, 0)
}

// Place returns where a row is in the file, as FILE:LINE.
func (d *Data) Place(row int) string { return d.layout.place(d.lines[row]) }

// Complete returns an error that names the first value that is missing or
// infinite, if there is one. Unknowns, and outputs that have no column, are not checked.
func (d *Data) Complete() error {
	l := d.layout
	in, out := len(l.want.Inputs), len(l.want.Outputs)
	for row := range d.Rows {
		for slot, found := range l.found {
			values, i := d.Inputs, row*in+slot
			if slot >= in {
				values, i = d.Outputs, row*out+slot-in
			}
			if v := values[i]; (math.IsNaN(v) || math.IsInf(v, 0)) && found.column >= 0 && !l.want.variable(slot).Unknown {
				return fmt.Errorf("%s: column %s is empty, NaN or infinite", d.Place(row), l.columns[found.column].Name)
			}
		}
	}
	return nil
}

// Heading returns how the table heads a variable's column, with any unit, and the
// conversion from that unit to the declared one. Variables are numbered inputs first.
func (d *Data) Heading(variable int) (string, units.Conversion) {
	found := d.layout.found[variable]
	if found.column < 0 {
		return d.layout.want.variable(variable).Name, units.Identity
	}
	return d.layout.columns[found.column].Name, found.toDeclared
}
