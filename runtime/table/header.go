package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pclc/pclc/runtime/table/internal/number"
)

// header is a reading of one line of the sample as the header.
type header struct {
	line     int
	headings []string
	// own is the line's delimiter, which numpy.savetxt lets differ from that of the rows.
	own, delimiter delimiter
	// score counts the variables that it names; fit, the numbers under them less the cells that are not.
	score, fit int
}

// prose reports whether the line could be a sentence that happens to name variables.
func (h header) prose(s *sniffer) bool {
	return len(h.headings) > h.score && (h.own == blanks || s.lines[h.line].commented)
}

// findHeader returns the line that names the most variables, and among those
// the one that best fits the rows under it.
func (s *sniffer) findHeader() (best header) {
	titles, tries := 0, 0
	for i, l := range s.lines {
		if !l.commented {
			if best.score >= max(s.required, 1) && (best.fit > 0 || !best.prose(s)) && s.fit(best, [][]string{best.delimiter.split(l.text)}) > 0 {
				break
			}
			if titles++; titles > mostTitles {
				break
			}
		}
		for _, h := range s.readings(i) {
			// Until all are named, more names are better; then the rows decide.
			order := cmp.Compare(min(h.score, s.required), min(best.score, s.required))
			if h.score == 0 || order < 0 || order == 0 && tries > 50 {
				continue
			}
			if h.own == blanks && best.line == i && best.score >= h.score && s.linesUp(best) {
				continue // spaces within its names are no delimiters, even if more numbers then fall under the variables
			}
			tries++
			if h = s.withBestDelimiter(h); cmp.Or(order, cmp.Compare(h.fit, best.fit), cmp.Compare(h.score, best.score),
				cmp.Compare(h.line, best.line)*boolToInt(s.lines[best.line].commented)) > 0 {
				best = h
			}
		}
	}
	return best
}

// linesUp reports whether the first rows have as many cells as the header, counting empty ones at the end.
func (s *sniffer) linesUp(h header) bool {
	count := func(l line) int {
		return len(h.own.split(slices.Concat(bytes.TrimRight(l.text, "\r\n"), []byte{byte(h.own), '.', '\n'})))
	}
	under, width := s.lines[h.line+1:], count(s.lines[h.line])
	return h.own != blanks && h.own == h.delimiter &&
		!slices.ContainsFunc(under[:min(len(under), probeRows)], func(l line) bool { return !l.commented && count(l) != width })
}

func boolToInt(b bool) int {
	if b {
		return 1
	}
	return 0
}

var wideGap = regexp.MustCompile(`\s\s+`)

// readings returns the ways to split a line into headings.
func (s *sniffer) readings(i int) (all []header) {
	l := s.lines[i]
	add := func(d delimiter, headings []string) {
		all = append(all, header{line: i, headings: headings, own: d, score: s.score(headings)})
	}
	for _, d := range delimiters {
		if d != blanks && !slices.Contains(l.text, byte(d)) {
			continue
		}
		// The marker may be part of a name, as # is of a column of row numbers. Of equal readings, the first wins.
		texts := [][]byte{l.bare}
		if l.commented && d != blanks && (s.sheet || l.bare[0] == byte(d) || i == 0 && l.text[0] == '%') {
			texts = [][]byte{l.text, l.bare}
		} else if l.commented {
			texts = append(texts, l.text)
		}
		for _, text := range texts {
			add(d, d.headings(text))
		}
		if d == blanks && all[len(all)-1].score > 0 { // aligned columns may have spaces in their names
			add(d, wideGap.Split(strings.TrimSpace(string(l.bare)), maxColumns+1))
		}
	}
	if whole := strings.TrimSpace(string(l.bare)); s.score([]string{whole}) > 0 {
		add(';', []string{whole})
	}
	return all
}

// widest reads a line that names no variable as a header.
func (s *sniffer) widest(i int) header {
	h := slices.MaxFunc(s.readings(i), func(a, b header) int {
		return cmp.Compare(min(len(a.headings), 2), min(len(b.headings), 2))
	})
	h.delimiter = h.own
	return h
}

// withBestDelimiter finds how the rows under a header are split, and how well they fit it.
func (s *sniffer) withBestDelimiter(h header) (best header) {
	for i, d := range append([]delimiter{h.own}, delimiters...) {
		if i > 0 && d == h.own {
			continue
		}
		rows := s.probe(h.line+1, d)
		try := h
		if hasRowNames(rows, len(h.headings)) && d == h.own {
			try.headings = append([]string{""}, h.headings...)
		}
		try.delimiter = d
		if try.fit = s.fit(try, rows); i == 0 || try.fit > max(best.fit, 0) {
			best = try
		}
		if i == 0 && (best.fit > 0 || best.fit == 0 && s.linesUp(best)) { // the header's own delimiter needs no more than that
			break
		}
	}
	return best
}

// hasRowNames reports whether rows start with a count that the header has no cell for, as R writes them.
func hasRowNames(rows [][]string, width int) bool {
	for i, row := range rows {
		if len(row) != width+1 || row[0] != strconv.Itoa(i+boolToInt(rows[0][0] == "1")) {
			return false
		}
	}
	return len(rows) > 1
}

func (s *sniffer) fit(h header, rows [][]string) (fit int) {
	for c, heading := range h.headings {
		if slots, _ := s.lookup(heading, true); slots == nil {
			continue
		}
		for _, row := range rows {
			if len(row) > len(h.headings) && h.own != h.delimiter || len(row) != len(h.headings) && h.own == blanks {
				fit--
			} else if c < len(row) {
				form := formOf(row[c])
				fit += boolToInt(form.IsNumber()) - boolToInt(form == number.Garbled)
			}
		}
	}
	return fit
}

// withHeader matches the columns, and reads the row of units if there is one.
func (s *sniffer) withHeader(h header) (form, error) {
	if bytes.IndexByte(s.lines[h.line].text, 0) >= 0 {
		return form{}, s.errorAt(h.line, errors.New("the header holds binary data, not text"))
	}
	l, err := s.byName(s.name, s.withUnnamed(h))
	if err != nil {
		return form{}, s.errorAt(h.line, err)
	}
	if at := s.rowAbove(h, l); at >= 0 {
		return form{}, s.errorAt(at, fmt.Errorf("this is a row, but the header is below it, on line %d; put the header first", s.lines[h.line].number))
	}
	f := form{layout: l, delimiter: h.delimiter, first: h.line + 1, header: h}
	if at, cells := s.findUnits(l, h); cells != nil {
		if err := l.stateUnits(cells); err != nil {
			return form{}, s.errorAt(at, err)
		}
		f.first = max(f.first, at+1)
	}
	rows := s.probe(f.first, f.delimiter)
	if len(rows) > 0 && !slices.ContainsFunc(rows, func(row []string) bool { return len(row) <= len(l.slots) || row[len(l.slots)] == "#" }) {
		hint := ""
		if f.delimiter == ',' {
			hint = "; numbers with commas in them must be quoted"
		}
		return form{}, s.errorAt(f.first, fmt.Errorf("the rows have %d cells, but the header on line %d has %d%s",
			len(rows[0]), s.lines[h.line].number, len(l.slots), hint))
	}
	return f, nil
}

// rowAbove returns the first line above a header that would be lost as a title, or -1.
// One line of whole numbers is a title: it numbers the columns, or gives sizes.
func (s *sniffer) rowAbove(h header, l *layout) int {
	first := -1
	for i, above := range s.lines[:h.line] {
		cells := h.delimiter.split(above.text)
		isRow, whole := !above.commented && len(cells) == len(l.slots), true
		for c := 0; isRow && c < len(cells); c++ {
			if form := formOf(cells[c]); l.slots[c] >= 0 {
				isRow, whole = form.IsNumber(), whole && form == number.Whole
			}
		}
		switch {
		case !isRow || l.matched() < 2:
		case first >= 0:
			return first
		case !whole:
			return i
		default:
			first = i
		}
	}
	return -1
}

// withUnnamed returns the headings, with the empty ones at their end that have something under them.
func (s *sniffer) withUnnamed(h header) []string {
	text := strings.TrimRight(string(s.lines[h.line].text), " \r\n")
	spare := len(text) - len(strings.TrimRight(text, string(rune(h.own))))
	if s.sheet { // whose cells cannot slip into the next column
		spare = maxColumns
	}
	width := len(h.headings)
	if spare > 0 && h.own != blanks {
		for _, l := range s.lines[h.line+1:] {
			if n := len(h.delimiter.split(l.text)); !l.commented && n <= len(h.headings)+spare {
				width = max(width, n)
			}
		}
	}
	return append(h.headings, make([]string, width-len(h.headings))...)
}
