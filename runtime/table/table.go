// Package table reads and writes the tables that laws are applied to: delimited
// text in the forms that people and programs write, .npy, Parquet and .xlsx.
//
// Columns are matched to a program's variables by name, and their values are
// given in declared units, row-major, with NaN for a missing one. [File.Read]
// returns a whole table. [File.Stream] passes one through a function, on all
// cores and in bounded memory. [Write] writes a new one.
package table

import (
	"path/filepath"
	"strings"

	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/table/internal/pq"
)

// Limits on what is read. There is none on the number of rows that are streamed.
const (
	maxColumns  = 100_000
	maxLineSize = 16 << 20
	// maxQuotedSize limits a quoted cell that spans lines. Past it, the quote is taken to be a stray one.
	maxQuotedSize = 256 << 10
	// maxValues limits a table that is held in memory.
	maxValues = 1 << 28
	// mostBlockText is where a block of long rows ends early.
	mostBlockText = 2 << 20
)

// Want names the columns to find in a table. One with no header must have
// exactly these columns in this order, but may stop before the optional ones.
type Want struct {
	Inputs, Outputs []program.Variable
	// OutputsOptional lets a table lack outputs. It may always lack unknowns.
	OutputsOptional bool
}

// Variables asks for all of a program's columns.
func Variables(prog *program.Program) Want { return Want{Inputs: prog.Inputs, Outputs: prog.Outputs} }

// size returns the number of variables. Their slots are numbered inputs first.
func (w *Want) size() int { return len(w.Inputs) + len(w.Outputs) }

func (w *Want) variable(slot int) *program.Variable {
	if slot < len(w.Inputs) {
		return &w.Inputs[slot]
	}
	return &w.Outputs[slot-len(w.Inputs)]
}

func (w *Want) optional(slot int) bool {
	return slot >= len(w.Inputs) && (w.OutputsOptional || w.variable(slot).Unknown)
}

// widths returns the numbers of columns that a table with no header may have, least first.
func (w *Want) widths() []int {
	var widths []int
	if w.OutputsOptional {
		widths = append(widths, len(w.Inputs))
	}
	known := w.size()
	for known > len(w.Inputs) && w.variable(known-1).Unknown {
		known--
	}
	return append(widths, known, w.size())
}

// Column describes a column to be written. It holds numbers unless Text is set.
type Column struct {
	Name string
	Text bool
	// Integer says that the numbers are whole, for the formats that tell these apart.
	Integer bool
	// SpreadOf, in a [Job], names the output of which this is a difference, such
	// as a standard deviation. It is written in the same unit as that output.
	SpreadOf string

	// guess says that the text is a user's own column, of whatever type it looks to be.
	// With float set, that is known.
	guess, float bool
	// parquet, if set, is the type of a column whose text is raw values on their way from Parquet to Parquet.
	parquet *pq.Column
}

// Columns returns a column for each of the variables.
func Columns(variables ...[]program.Variable) []Column {
	var columns []Column
	for _, list := range variables {
		for i := range list {
			columns = append(columns, Column{Name: list[i].Name})
		}
	}
	return columns
}

// Format is a way to write a table.
type Format int

// The formats that can be written.
const (
	CSV Format = iota
	TSV
	// NPY is a NumPy structured array, with a field for each column.
	NPY
	Parquet
	// unwritable is refused, so that no file is named as what it is not.
	unwritable
)

// FormatOf returns the format that a file's extension stands for; by default, CSV.
func FormatOf(path string) Format {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".tsv", ".tab":
		return TSV
	case ".npy":
		return NPY
	case ".parquet", ".pq":
		return Parquet
	case ".xlsx", ".xls", ".ods", ".npz", ".mat", ".h5", ".hdf5", ".nc", ".feather", ".arrow", ".json", ".gz", ".zip":
		return unwritable
	}
	return CSV
}
