package npy

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/x448/float16"

	"github.com/pclc/pclc/runtime/table/internal/number"
)

// Field is one column of an array.
type Field struct {
	Name string
	// kind is NumPy's letter for the type.
	kind         byte
	offset, size int
	bigEndian    bool
	// unit is that of a date or a duration, and tick its length.
	unit string
	tick time.Duration
}

var ticks = map[string]time.Duration{
	"D": 24 * time.Hour, "h": time.Hour, "m": time.Minute, "s": time.Second,
	"ms": time.Millisecond, "us": time.Microsecond, "ns": time.Nanosecond,
}

func parseField(name, dtype string, offset int) (Field, error) {
	if strings.HasPrefix(dtype, "|O") {
		return Field{}, errors.New("it holds Python objects; convert the array with astype(float)")
	}
	unsupported := fmt.Errorf("its type %.20q is not one of real numbers, text or times", dtype)
	if len(dtype) < 3 {
		return Field{}, unsupported
	}
	digits, unit, _ := strings.Cut(dtype[2:], "[")
	unit = strings.TrimSuffix(unit, "]")
	size, err := strconv.ParseUint(digits, 10, 24)
	f := Field{Name: name, kind: dtype[1], offset: offset, size: int(size), bigEndian: dtype[0] == '>', unit: unit, tick: ticks[unit]}
	word := size == 2 || size == 4 || size == 8
	switch kind := f.kind; {
	case err != nil, size == 0:
	case kind == 'U':
		f.size *= 4
		return f, nil
	case kind == 'f' && word, (kind == 'i' || kind == 'u') && (word || size == 1), kind == 'b' && size == 1,
		kind == 'S', kind == 'V' && name == "" && offset > 0, (kind == 'M' || kind == 'm') && size == 8 && f.tick != 0:
		return f, nil
	}
	return Field{}, unsupported
}

// IsFloat reports whether the field holds floating-point numbers.
func (f *Field) IsFloat() bool { return f.kind == 'f' }

// IsInteger reports whether the field holds whole numbers.
func (f *Field) IsInteger() bool { return f.kind == 'i' || f.kind == 'u' }

func (f *Field) word(cell []byte) uint64 {
	if len(cell) == 8 && !f.bigEndian {
		return binary.LittleEndian.Uint64(cell)
	}
	var padded [8]byte
	if f.bigEndian {
		copy(padded[8-len(cell):], cell)
		return binary.BigEndian.Uint64(padded[:])
	}
	copy(padded[:], cell)
	return binary.LittleEndian.Uint64(padded[:])
}

func (f *Field) signed(word uint64) int64 { return int64(word<<(64-8*f.size)) >> (64 - 8*f.size) }

// Number returns the field's value in a row, unless it is text or a time.
func (f *Field) Number(row []byte) (float64, bool) {
	if !f.IsFloat() && !f.IsInteger() && f.kind != 'b' {
		return 0, false
	}
	switch word := f.word(row[f.offset:][:f.size]); {
	case f.kind == 'i':
		return float64(f.signed(word)), true
	case f.kind != 'f':
		return float64(word), true
	case f.size == 8:
		return math.Float64frombits(word), true
	case f.size == 4:
		return float64(math.Float32frombits(uint32(word))), true
	default:
		return float64(float16.Frombits(uint16(word)).Float32()), true
	}
}

// AppendText appends the field's value in a row, as text.
func (f *Field) AppendText(text, row []byte) []byte {
	cell := row[f.offset:][:f.size]
	switch f.kind {
	case 'S':
		return append(text, bytes.TrimRight(cell, "\x00")...)
	case 'U':
		for ; len(cell) > 0 && f.word(cell[:4]) != 0; cell = cell[4:] {
			text = utf8.AppendRune(text, rune(f.word(cell[:4])))
		}
		return text
	case 'b':
		return strconv.AppendBool(text, cell[0] != 0)
	case 'i':
		return strconv.AppendInt(text, f.signed(f.word(cell)), 10)
	case 'u':
		return strconv.AppendUint(text, f.word(cell), 10)
	case 'M', 'm':
		switch count := int64(f.word(cell)); {
		case count == math.MinInt64: // NaT
			return text
		case f.kind == 'M':
			return number.AppendTime(text, count, f.tick)
		default:
			return fmt.Appendf(text, "%d %s", count, f.unit)
		}
	}
	if v, _ := f.Number(row); !math.IsNaN(v) {
		return number.Append(text, v)
	}
	return text
}
