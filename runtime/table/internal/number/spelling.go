package number

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Form says what a cell holds.
type Form int

// The forms of a cell.
const (
	// Garbled is text that is no number.
	Garbled Form = iota
	// Missing is an empty cell, or a word for no value, such as NA.
	Missing
	// Whole is a number that shows no decimal mark.
	Whole
	// Point and Comma are numbers whose decimal mark can only be that.
	Point
	Comma
	// DoubtfulPoint is like 1.234, and DoubtfulComma like 1,234: the mark may separate thousands.
	DoubtfulPoint
	DoubtfulComma
)

// IsNumber reports whether the cell is a number, by one reading or another.
func (f Form) IsNumber() bool { return f >= Whole }

var missingWords = []string{
	"", "-", "--", ".", "?", "na", "n/a", "n.a.", "<na>", "nan", "-nan", "+nan", "nan(ind)", "-nan(ind)", "null", "none", "missing",
	"inf", "-inf", "+inf", "infinity", "-infinity", "+infinity",
	"#n/a", "#na", "#nv", "#n/d", "#n/b", "#н/д",
}

// isMissing also knows Fortran's *****, and a spreadsheet's errors in any language, such as #DIV/0! and #WERT!.
func isMissing(word string) bool {
	if len(word) > 3 && word[0] == '#' && strings.ContainsAny(word[len(word)-1:], "!?") {
		return word == strings.ToUpper(word) && !strings.Contains(word, " ")
	}
	return len(word) > 1 && strings.Trim(word, "*") == "" ||
		slices.ContainsFunc(missingWords, func(w string) bool { return strings.EqualFold(w, word) })
}

// Shift returns v with its decimal point moved to the right, which multiplying would not do exactly.
func Shift(v float64, places int) float64 {
	digits, exponent, finite := strings.Cut(strconv.FormatFloat(v, 'e', -1, 64), "e")
	if finite {
		power, _ := strconv.Atoi(exponent)
		v, _ = strconv.ParseFloat(digits+"e"+strconv.Itoa(power+places), 64) // out of range gives an infinity
	}
	return v
}

// Parse reads a cell as people and programs write numbers: with a decimal point
// or comma, with thousands set apart, with a typographic minus, or with one of
// Fortran's exponents. It takes a doubtful mark to be decimal. The value is NaN
// unless the form is a number.
func Parse(cell []byte) (float64, Form) {
	var buffer [48]byte
	text, marks, rest := significand(buffer[:0], bytes.TrimSpace(cell))
	form, decimal := classify(text, marks)
	if form == Garbled {
		if isMissing(string(bytes.TrimSpace(cell))) {
			form = Missing
		}
		return math.NaN(), form
	}
	plain := text[:0]
	for i, c := range text {
		if i == decimal {
			plain = append(plain, '.')
		} else if !isMark(c) {
			plain = append(plain, c)
		}
	}
	if len(rest) > 0 {
		rest = bytes.Replace(rest, minus, []byte("-"), 1)
		switch {
		case rest[0]|0x20 == 'e' || rest[0]|0x20 == 'd':
			rest = rest[1:]
		case decimal < 0 || len(rest) != 4 || rest[0] != '+' && rest[0] != '-':
			return math.NaN(), Garbled // Fortran drops the letter only before three digits
		}
		plain = append(append(plain, 'e'), rest...)
		if form >= DoubtfulPoint {
			form += Point - DoubtfulPoint
		}
	}
	v, n := Scan(plain, '.')
	if n != len(plain) {
		return math.NaN(), Garbled
	}
	return v, form
}

var minus = []byte("−")

func isMark(c byte) bool { return c == '.' || c == ',' || c == ' ' }

// significand appends to text the sign, digits and marks with which cell starts.
// Spaces and apostrophes of any kind become a space.
func significand(text, cell []byte) (_ []byte, marks int, rest []byte) {
	if after, ok := bytes.CutPrefix(cell, minus); ok {
		text, cell = append(text, '-'), after
	} else if len(cell) > 0 && (cell[0] == '-' || cell[0] == '+') {
		text, cell = append(text, cell[0]), cell[1:]
	}
	for len(cell) > 0 {
		c, size := cell[0], 1
		if c-'0' > 9 {
			for _, space := range []string{"'", "’", "\u00a0", "\u2009", "\u202f"} {
				if bytes.HasPrefix(cell, []byte(space)) {
					c, size = ' ', len(space)
				}
			}
			if !isMark(c) {
				break
			}
			marks++
		}
		text, cell = append(text, c), cell[size:]
	}
	return text, marks, cell
}

// classify returns the form of a significand, and the place of its decimal mark or -1.
func classify(text []byte, marks int) (form Form, decimal int) {
	digits := bytes.TrimLeft(text, "+-")
	if len(digits) == marks {
		return Garbled, -1
	}
	if marks == 0 {
		return Whole, -1
	}
	last := bytes.LastIndexAny(digits, "., ")
	decimal = last + len(text) - len(digits)
	separator := grouping(digits)
	switch mark := digits[last]; {
	case separator == ' ':
		return Whole, -1
	case separator != 0 && marks == 1:
		return DoubtfulPoint + Form(bit(mark == ',')), decimal
	case separator != 0:
		return Point + Form(bit(mark == '.')), -1
	case mark == ' ':
		return Garbled, -1
	default:
		if separator = grouping(digits[:last]); marks > 1 && (separator == 0 || separator == mark) {
			return Garbled, -1
		}
		return Point + Form(bit(mark == ',')), decimal
	}
}

// grouping returns the mark that sets apart the thousands of a whole number, or 0 if it is not so written.
func grouping(digits []byte) byte {
	first := bytes.IndexAny(digits, "., ")
	if first < 1 || first > 3 || digits[0] == '0' || (len(digits)-first)%4 != 0 {
		return 0
	}
	for i, c := range digits[first:] {
		if i%4 == 0 && c != digits[first] || i%4 != 0 && isMark(c) {
			return 0
		}
	}
	return digits[first]
}
