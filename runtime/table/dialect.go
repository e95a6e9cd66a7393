package table

import (
	"bytes"
	"strings"
)

// delimiter separates the cells of a text table.
type delimiter byte

const (
	// blanks is any run of spaces and tabs.
	blanks delimiter = ' '
	// anyDelimiter stands for each of the others, while it is not known which a table has.
	anyDelimiter delimiter = 0
)

// delimiters are in order of preference.
var delimiters = []delimiter{'\t', ';', ',', '|', blanks}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func (d delimiter) is(c byte) bool {
	switch d {
	case blanks:
		return isBlank(c)
	case anyDelimiter:
		return isBlank(c) || c == ',' || c == ';' || c == '|'
	}
	return c == byte(d)
}

// closingQuote returns the place of the quote that closes the one at text[open].
// It is -1 for a stray quote, whose cell does not end with another, and
// len(text) if text is too short to tell.
func (d delimiter) closingQuote(text []byte, open int) int {
	for i := open + 1; ; i += 2 {
		next := bytes.IndexByte(text[i:], '"')
		if i += next; next < 0 || i+1 == len(text) {
			return len(text)
		}
		if text[i+1] == '"' {
			continue
		}
		for _, c := range text[i+1:] {
			if d.is(c) || c == '\n' || c == '\r' {
				return i
			} else if !isBlank(c) {
				return -1
			}
		}
		return len(text)
	}
}

// recordSize returns the size of the first record in text, with its newline; or
// 0 if text is too short to tell. A record is a line, unless a quoted cell spans several.
func (d delimiter) recordSize(text []byte, final bool) (size, lines int) {
	end := bytes.IndexByte(text, '\n')
	lines = 1
	for i := 0; end >= 0; i++ {
		next := bytes.IndexByte(text[i:end], '"')
		if next < 0 {
			return end + 1, lines
		}
		i += next
		before := i
		for before > 0 && text[before-1] == ' ' && !d.is(' ') {
			before--
		}
		if before > 0 && !d.is(text[before-1]) {
			continue
		}
		window := text[:min(len(text), end+maxQuotedSize)]
		switch closing := d.closingQuote(window, i); {
		case closing == len(text) && !final:
			return 0, 0
		case closing > end && closing < len(window):
			lines += bytes.Count(text[end:closing], []byte{'\n'})
			if end = bytes.IndexByte(text[closing:], '\n'); end >= 0 {
				end += closing
			}
			i = closing
		case closing >= 0 && closing < end:
			i = closing
		}
	}
	return 0, 0
}

// cell reads the cell at text[i] of a record that ends with a newline. It
// returns the cell's text, which is unquoted in place, and where the cell ends:
// at a delimiter or the newline.
func (d delimiter) cell(text []byte, i int) (start, end, next int, quoted bool) {
	last := len(text) - 1
	open := i
	for text[open] == ' ' {
		open++
	}
	if text[open] == '"' {
		if closing := d.closingQuote(text, open); closing >= 0 && closing < last {
			end = open + 1
			for j := open + 1; j < closing; j++ {
				if text[end] = text[j]; text[j] == '"' {
					j++
				}
				end++
			}
			for next = closing + 1; next < last && !d.is(text[next]); {
				next++
			}
			return open + 1, end, next, true
		}
	}
	for next = i; next < last && text[next] != byte(d) && (d != blanks || text[next] != '\t'); {
		next++
	}
	for end = next; next == last && end > i && text[end-1] == '\r'; {
		end--
	}
	return i, end, next, false
}

// skip returns where the next cell starts, given that it is not before text[i].
func (d delimiter) skip(text []byte, i int) int {
	for d == blanks && (isBlank(text[i]) || text[i] == '\r') {
		i++
	}
	return i
}

// split returns a record's cells, without the spaces around them or the empty ones at its end.
func (d delimiter) split(record []byte) []string {
	text := bytes.Clone(record)
	var cells []string
	for i := 0; i < len(text) && len(cells) <= maxColumns; {
		start, end, next, _ := d.cell(text, d.skip(text, i))
		cells, i = append(cells, strings.TrimSpace(string(text[start:end]))), next+1
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// headings is split for a header, where a blank may also come before a unit or within one.
func (d delimiter) headings(record []byte) []string {
	cells := d.split(record)
	if d != blanks {
		return cells
	}
	var headings []string
	for from, to := 0, 1; from < len(cells); from, to = to, to+1 {
		depth := brackets(cells[from])
		for ; to < len(cells); to++ {
			unit := strings.HasPrefix(cells[to], "[") || strings.HasPrefix(cells[to], "(")
			if depth <= 0 && !unit && cells[to] != "@" && cells[to-1] != "@" {
				break
			}
			depth += brackets(cells[to])
		}
		headings = append(headings, strings.Join(cells[from:to], " "))
	}
	return headings
}

// brackets returns how many more brackets text opens than it closes.
func brackets(text string) int {
	return strings.Count(text, "[") + strings.Count(text, "(") - strings.Count(text, "]") - strings.Count(text, ")")
}

// isRule reports whether a line is only drawn, as under the header of a printed table.
func isRule(line []byte) bool {
	return len(bytes.Trim(line, "-=_+|: \t\r\n")) == 0 &&
		(bytes.Contains(line, []byte("---")) || bytes.Contains(line, []byte("===")) || bytes.Contains(line, []byte("__")))
}

// uncomment returns a line without its comment marker, if it starts with one. A Markdown fence counts as one.
// With tabs on both sides, it starts a cell that follows an empty one.
func uncomment(line []byte) ([]byte, bool) {
	text := line
	for len(text) > 0 && isBlank(text[0]) {
		text = text[1:]
	}
	if len(text) < 2 || strings.IndexByte("#%!`", text[0]) < 0 && string(text[:2]) != "//" {
		return line, false
	}
	if bytes.ContainsRune(line[:len(line)-len(text)], '\t') && bytes.ContainsRune(text, '\t') {
		return line, false
	}
	return bytes.TrimLeft(bytes.TrimLeft(text, string(text[:1])), " "), true
}
