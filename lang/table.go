package lang

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/pclc/pclc/lang/syntax"
	"github.com/pclc/pclc/lang/units"
	tables "github.com/pclc/pclc/runtime/table"
)

// table is a file of constants. As a set it is its rows, and each column is an array over them.
type table struct {
	*tables.Constants
	file string
	rows *set
	// columns holds the array of each column that has been used.
	columns map[string]value
}

func (c *checker) readTable(st *syntax.Statement) value {
	file := st.Words[0]
	data, note, err := c.readFile(file.Text)
	if err != nil {
		return c.fail(file.Span, fmt.Sprintf("cannot read the table %s: %v", file.Text, err), note)
	}
	if !c.spend(file.Span, len(data)) {
		return value{}
	}
	t := &table{file: file.Text, columns: map[string]value{}}
	if t.Constants, err = tables.ReadConstants(file.Text, data); err != nil {
		return c.fail(file.Span, err.Error())
	}
	if len(t.Rows) > MaxElements {
		return c.fail(file.Span, fmt.Sprintf("a table may have at most %d rows, not %d", MaxElements, len(t.Rows)))
	}
	t.rows = &set{first: 1, size: len(t.Rows)}
	if len(st.Words) > 1 && !c.nameRows(t, st.Words[1]) {
		return value{}
	}
	for column, name := range t.Names {
		if c.labels.add(name); t.holdsNames(column) {
			for _, row := range t.Rows {
				c.labels.add(row[column].Text)
			}
		}
	}
	return value{kind: tableKind, table: t, set: t.rows}
}

// readFile reads a file in the law's folder. With an error comes a note on it.
func (c *checker) readFile(name string) (data []byte, note string, err error) {
	if name = path.Clean(strings.ReplaceAll(name, `\`, "/")); !fs.ValidPath(name) {
		return nil, "copy it beside the law file", errors.New("it is outside the law file's folder")
	}
	info, err := fs.Stat(c.tables, name)
	if errors.Is(err, fs.ErrNotExist) {
		entries, _ := fs.ReadDir(c.tables, path.Dir(name)) // only for a hint
		names := make([]string, len(entries))
		for i, entry := range entries {
			names[i] = path.Join(path.Dir(name), entry.Name())
		}
		return nil, suggestion(name, names, ""), errors.New("there is no such file in the law file's folder")
	} else if err == nil && !info.Mode().IsRegular() {
		return nil, "", errors.New("it is not a plain file")
	}
	file, err := c.tables.Open(name)
	if err == nil {
		defer func() { _ = file.Close() }()
		data, err = io.ReadAll(io.LimitReader(file, syntax.MaxFileSize+1))
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	} else if len(data) > syntax.MaxFileSize {
		err = fmt.Errorf("a table of constants may be at most %d MB", syntax.MaxFileSize>>20)
	}
	return data, "", err
}

// holdsNames tells a column of names from one of numbers with a few faulty cells.
func (t *table) holdsNames(column int) bool {
	lead := 0
	for _, row := range t.Rows {
		if cell := row[column]; cell.IsNumber || cell.Ambiguous {
			lead--
		} else if cell.Text != "" {
			lead++
		}
	}
	return lead > 0
}

// nameRows makes the values of one column the table's elements.
func (c *checker) nameRows(t *table, by syntax.Word) bool {
	column := c.findColumn(t, by.Text, by.Span)
	if column < 0 {
		return false
	}
	t.rows = &set{}
	for i, row := range t.Rows {
		cell, fault := row[column], ""
		member := element(cell.Value)
		if !cell.IsNumber {
			member = c.labels.add(cell.Text)
		}
		switch {
		case !isElementName(cell.Text), cell.Ambiguous, cell.IsNumber && (cell.Value != math.Round(cell.Value) || math.Abs(cell.Value) > largestIndex):
			fault = "is neither a name nor a whole number"
		case !t.rows.add(member):
			fault = "is in an earlier row too"
		default:
			continue
		}
		c.fail(by.Span, fmt.Sprintf("%s:%d: column %s cannot name the rows: %.40q %s", t.file, t.Lines[i], by.Text, cell.Text, fault))
		return false
	}
	return true
}

func isElementName(text string) bool {
	return text != "" && len(text) <= syntax.MaxName && syntax.Printable(text) == text
}

// findColumn returns the number of a column, or -1 after an error. An exact match wins over one in another case.
func (c *checker) findColumn(t *table, name string, at syntax.Span) int {
	c.spend(at, len(t.Names))
	for _, matches := range []func(string) bool{
		func(s string) bool { return s == name }, func(s string) bool { return strings.EqualFold(s, name) },
	} {
		if column := slices.IndexFunc(t.Names, matches); column >= 0 && slices.ContainsFunc(t.Names[column+1:], matches) {
			c.fail(at, fmt.Sprintf("%s has two columns named %s", t.file, name), "rename one of them")
			return -1
		} else if column >= 0 {
			return column
		}
	}
	c.fail(at, fmt.Sprintf("%s has no column %s", t.file, name),
		suggestion(name, t.Names, "its columns are "+listOf(len(t.Names), func(i int) string { return fmt.Sprintf("%.40q", t.Names[i]) })))
	return -1
}

func (c *checker) evalColumn(e *syntax.Expr, in *scope) value {
	v := c.expect(tableKind, e.Args[0], c.eval(e.Args[0], in))
	if v.kind == bad {
		return v
	}
	return c.column(v.table, e.Word.Text, e.Word.Span)
}

// tableCell evaluates t[row, column], which lets an index run over the columns.
func (c *checker) tableCell(e *syntax.Expr, t *table, in *scope) value {
	if len(e.Args) != 3 {
		return c.fail(e.Span, "a table takes a row and a column", fmt.Sprintf("write %s.COLUMN[row], or %[1]s[row, COLUMN]", c.quote(e.Args[0].Span)))
	}
	name, ok := c.asLabel(e.Args[2], in)
	if !ok {
		name, ok = c.elementOf(e.Args[2], c.eval(e.Args[2], in))
	}
	if !ok {
		return value{}
	}
	if column := c.column(t, c.labels.text(name), e.Args[2].Span); column.kind != bad {
		return c.index(e, column, e.Args[1:2], in)
	}
	return value{}
}

func (c *checker) column(t *table, name string, at syntax.Span) value {
	v, known := t.columns[name]
	if !known {
		if column := c.findColumn(t, name, at); column >= 0 && c.spend(at, 10*len(t.Rows)) {
			v = c.readColumn(t, column, at)
		}
		t.columns[name] = v
	}
	return v
}

func (c *checker) readColumn(t *table, column int, at syntax.Span) value {
	name, u := t.Names[column], &unit{text: syntax.Printable(t.Units[column])}
	var err error
	if u.Unit, err = units.Parse(u.text); err != nil {
		return c.fail(at, fmt.Sprintf("%s: column %s: %v", t.file, name, err))
	}
	a, names := newArray(1), t.holdsNames(column)
	for i, row := range t.Rows {
		x, fault := &cell{key: key{t.rows.at(i)}, state: done}, ""
		switch read := row[column]; {
		case read.IsNumber && !math.IsInf(read.Value*u.Scale, 0):
			if x.value = c.plain(read.Value); u.text != "" {
				x.value = c.measured(x.value.ref, u)
			}
		case read.Text == "":
			fault = "is empty; write 0 if that is meant"
		case read.Ambiguous:
			fault = "has " + read.Text + ", which is ambiguous; write decimals with a point, and thousands with no separator"
		case names && isElementName(read.Text):
			x.value = c.valueOf(c.labels.add(read.Text))
		default:
			fault = fmt.Sprintf("has %.40q, which is not a finite number", read.Text)
		}
		if fault != "" {
			x.fault = fmt.Sprintf("%s:%d: column %s %s", t.file, t.Lines[i], name, fault)
		}
		a.add(x)
	}
	return value{kind: arrayKind, array: a}
}
