package table

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pclc/pclc/lang/units"
	"github.com/pclc/pclc/runtime/table/internal/number"
)

// Block is some consecutive rows of a table. It is reused once the function that was given it returns.
type Block struct {
	Rows int
	// Inputs and Outputs are row-major, in declared units. A value that is missing or cannot be read is NaN.
	Inputs, Outputs []float64
	// Numbers and Texts are the values of a Job's extra columns, by column and then by row.
	// Each column has one or the other, and starts out empty.
	Numbers [][]float64
	Texts   [][]string
	// Faults are what could not be read, in order, with one at most for a row.
	Faults []Fault
	// State is the caller's own. It stays with the block when that is reused.
	State any

	layout *layout
	// lines holds each row's line in the file.
	lines []int
	// written holds a value for each row and slot, in the table's own unit.
	written []float64
	// cells holds a span of text for each row and column. It is empty for a
	// number that is to be formatted afresh.
	cells []span
	text  []byte
	// records and packed hold what was fetched, for the formats that decode it later.
	records []span
	packed  []byte
	// err is a fault that no later row can be trusted after.
	err error
	// out is the encoded result.
	out         []byte
	decimals    []number.Decimal
	done, total int64
}

type span = number.Span

// Fault is a cell that is no number, or a row whose cells do not line up with the header.
type Fault struct {
	// Row counts from the start of the block.
	Row int
	// Malformed says that the whole row is at fault, so that all its values are NaN.
	Malformed bool
	// Cause says what is wrong, and Place where, as FILE:LINE.
	Cause, Place string
}

func (f Fault) Error() string { return f.Place + ": " + f.Cause }

// Place returns where a row is in the file, as FILE:LINE.
func (b *Block) Place(row int) string { return b.layout.place(b.lines[row]) }

// Name returns the name that the table has for a variable, without any unit. Variables are numbered inputs first.
func (b *Block) Name(variable int) string {
	l := b.layout
	v, found := l.want.variable(variable), l.found[variable]
	if v.Alias != "" && found.column >= 0 && strings.HasPrefix(strings.ToLower(l.columns[found.column].Name), strings.ToLower(v.Alias)) {
		return v.Alias
	}
	return v.Name
}

// Progress says how much of the table has been read with this block, of a total that is 0 if unknown.
func (b *Block) Progress() (done, total int64) { return b.done, b.total }

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func fill[T any](s []T, v T) {
	for i := range s {
		s[i] = v
	}
}

// reserve makes room for rows, whose values start out missing unless the table has all the variables.
func (b *Block) reserve(rows int) {
	l := b.layout
	b.Rows, b.Faults = rows, b.Faults[:0]
	b.lines = resize(b.lines, rows)
	b.cells = resize(b.cells, rows*len(l.columns))
	b.written = resize(b.written, rows*len(l.found))
	if slices.ContainsFunc(l.found, func(m match) bool { return m.column < 0 }) {
		fill(b.written, math.NaN())
	}
}

// fault notes the first thing that is wrong with a row. Rows must be reported in order.
func (b *Block) fault(row int, malformed bool, format string, args ...any) {
	if n := len(b.Faults); n > 0 && b.Faults[n-1].Row == row {
		if !malformed {
			return
		}
		b.Faults = b.Faults[:n-1]
	}
	b.Faults = append(b.Faults, Fault{row, malformed, fmt.Sprintf(format, args...), b.Place(row)})
}

// convert sets Inputs and Outputs from the values as written.
func (b *Block) convert() {
	l := b.layout
	in, out := len(l.want.Inputs), len(l.want.Outputs)
	b.Inputs, b.Outputs = resize(b.Inputs, b.Rows*in), resize(b.Outputs, b.Rows*out)
	for row := range b.Rows {
		values := b.written[row*(in+out):]
		copy(b.Inputs[row*in:], values[:in])
		copy(b.Outputs[row*out:], values[in:in+out])
	}
	for slot, found := range l.found {
		if found.toDeclared == units.Identity {
			continue
		}
		values, i, stride := b.Inputs, slot, in
		if slot >= in {
			values, i, stride = b.Outputs, slot-in, out
		}
		for ; i < len(values); i += stride {
			values[i] = found.toDeclared.Apply(values[i])
		}
	}
}
