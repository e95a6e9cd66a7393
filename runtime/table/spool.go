package table

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// kind is the type of a column in a binary format. Each can hold the values of those before it.
type kind int

const (
	integers kind = iota
	floats
	texts
)

// spool holds packed rows in a temporary file, for the formats that must state
// their columns' types before their rows.
type spool struct {
	file    scratch
	columns []Column
	// These are set by survey. Longest is in characters.
	rows    int
	kinds   []kind
	longest []int
	// gaps says which columns have an empty cell.
	gaps []bool
}

// value is one cell of a spool. Text lasts until the next row is read.
type value struct {
	number  float64
	integer int64
	text    []byte
}

func newSpool(columns []Column) (*spool, error) {
	file, err := newScratch()
	if err != nil {
		return nil, err
	}
	return &spool{file: file, columns: slices.Clone(columns)}, nil
}

// names returns the columns' names, changed where they must be so that none is empty and no two are alike.
func (s *spool) names() []string {
	names, taken := make([]string, len(s.columns)), map[string]bool{}
	for c, column := range s.columns {
		name := cmp.Or(column.Name, fmt.Sprint("Unnamed: ", c)) // as pandas calls it
		for names[c] = name; taken[names[c]]; {
			names[c] += fmt.Sprint(".", c)
		}
		taken[names[c]] = true
	}
	return names
}

// survey counts the rows, and gives each column the narrowest kind that loses nothing.
func (s *spool) survey() error {
	s.kinds, s.longest = make([]kind, len(s.columns)), make([]int, len(s.columns))
	s.gaps = make([]bool, len(s.columns))
	kinds, huge := make([]kind, len(s.columns)), make([]bool, len(s.columns))
	for c, column := range s.columns {
		if !utf8.ValidString(column.Name) {
			return errNotUTF8
		}
		s.kinds[c] = texts // so that scan leaves texts as they are
		if column.Text && !column.guess {
			kinds[c] = texts
		} else if column.float || !column.Text && !column.Integer {
			kinds[c] = floats
		}
	}
	err := s.scan(func(row []value) error {
		s.rows++
		for c := range row {
			if v := &row[c]; s.columns[c].Text {
				if s.columns[c].parquet == nil && !utf8.Valid(v.text) {
					return fmt.Errorf("column %q has %.40q, which is not in UTF-8; save the table as \"CSV UTF-8\", or write CSV", s.columns[c].Name, v.text)
				}
				s.gaps[c] = s.gaps[c] || len(v.text) == 0 || s.columns[c].float
				s.longest[c] = max(s.longest[c], utf8.RuneCount(v.text))
				if kinds[c] != texts && !s.columns[c].float {
					kind := kindOf(v.text)
					kinds[c], huge[c] = max(kinds[c], kind), huge[c] || kind == integers && len(v.text) > exactDigits
					if kinds[c] == floats && huge[c] {
						kinds[c] = texts
					}
				}
			} else if float64(v.integer) != v.number {
				kinds[c], s.gaps[c] = floats, s.gaps[c] || math.IsNaN(v.number)
			}
		}
		return nil
	})
	s.kinds = kinds
	return err
}

// exactDigits is how many digits a float64 is sure to hold.
const exactDigits = 15

// kindOf tells what a user's cell holds. Labels such as 007, and those too long for a float64, stay text.
func kindOf(cell []byte) kind {
	text := string(bytes.TrimSpace(cell))
	digits := strings.TrimPrefix(text, "-")
	if strings.Trim(digits, "0123456789") == "" && digits != "" {
		if n, err := strconv.ParseInt(text, 10, 64); err != nil || strconv.FormatInt(n, 10) != text {
			return texts
		}
		return integers
	}
	_, err := strconv.ParseFloat(text, 64)
	padded := len(digits) > 1 && digits[0] == '0' && digits[1] != '.'
	signed := strings.HasPrefix(text, "+") && strings.Trim(text, "+0123456789") == "" // as a telephone number is
	if text != "" && (err != nil || padded || signed || strings.Contains(text, "_")) {
		return texts
	}
	return floats
}

// scan visits each row in turn.
func (s *spool) scan(visit func(row []value) error) error {
	r := bufio.NewReaderSize(io.NewSectionReader(s.file, 0, math.MaxInt64), readSize)
	row := make([]value, len(s.columns))
	for len(row) > 0 {
		if _, err := r.Peek(1); err == io.EOF {
			break
		}
		for c := range row {
			if err := s.read(r, c, &row[c]); err != nil {
				return err
			}
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	return nil
}

func (s *spool) read(r *bufio.Reader, column int, v *value) error {
	size := 8
	if s.columns[column].Text {
		size = 4
	}
	word, err := r.Peek(size)
	if err != nil {
		return err
	}
	_, _ = r.Discard(size) // these are in the buffer
	if size == 8 {
		v.number = math.Float64frombits(binary.LittleEndian.Uint64(word))
		v.integer = int64(v.number)
		return nil
	}
	v.text = resize(v.text, int(binary.LittleEndian.Uint32(word)))
	if _, err = io.ReadFull(r, v.text); err != nil {
		return err
	}
	switch text := bytes.TrimSpace(v.text); s.kinds[column] {
	case integers:
		v.integer, err = strconv.ParseInt(string(text), 10, 64)
	case floats:
		if v.number = math.NaN(); len(text) > 0 {
			v.number, _ = strconv.ParseFloat(string(text), 64) // survey saw that it is a number
		}
	}
	return err
}
