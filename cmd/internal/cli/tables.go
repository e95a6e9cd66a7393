package cli

import (
	"fmt"
	"io"

	"github.com/pclc/pclc/runtime/table"
)

// openTable opens the table at path, or standard input for "-". The caller closes it.
func (e *env) openTable(path string) (*table.File, error) {
	var file *table.File
	var err error
	if path == "-" {
		file = table.New(displayName(path), e.stdin)
	} else if file, err = table.Open(path); err != nil {
		return nil, readError(path, err)
	}
	file.Decimal, file.Sheet = map[string]byte{"point": '.', "comma": ','}[e.decimal], e.sheet
	return file, nil
}

// readTable reads a whole table, in which values may be missing.
func (e *env) readTable(path string, want table.Want) (*table.Data, error) {
	file, err := e.openTable(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := file.Read(want)
	if err == nil && data.Rows == 0 {
		return nil, fmt.Errorf("%s: the table has no rows", data.Name)
	}
	return data, err
}

// readCompleteTable reads a whole table, and refuses one that lacks a value.
func (e *env) readCompleteTable(path string, want table.Want) (*table.Data, error) {
	data, err := e.readTable(path, want)
	if err != nil {
		return nil, err
	}
	return data, data.Complete()
}

// writeTable gives fill a new table to write, in the format that path's extension stands for.
func (e *env) writeTable(path string, columns []table.Column, fill func(*table.Writer) error) error {
	return e.output(path, func(w io.Writer) error { return table.Write(w, table.FormatOf(path), columns, fill) })
}
