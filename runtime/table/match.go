package table

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/pclc/pclc/lang/spell"
	"github.com/pclc/pclc/lang/units"
)

// layout says what each column of a table is.
type layout struct {
	file string
	// byRow says that the file has no lines, so that places are row numbers.
	byRow bool
	want  *Want
	// columns are as they would be written back, were they passed through.
	columns []Column
	// slots holds each column's variable, or -1.
	slots []int
	// found is indexed by slot.
	found   []match
	decimal decimalMark
}

// match is where and how a table holds a variable.
type match struct {
	column int // or -1
	// unit is the header's, if it states one; toDeclared converts from it.
	unit       string
	toDeclared units.Conversion
}

func (l *layout) place(line int) string {
	if l.byRow {
		return fmt.Sprintf("%s: row %d", l.file, line)
	}
	return fmt.Sprintf("%s:%d", l.file, line)
}

var errNotUTF8 = errors.New("the header is not in UTF-8; save the file as \"CSV UTF-8\"")

var errTooWide = fmt.Errorf("more than the limit of %d columns", maxColumns)

// matcher finds variables among the names of columns.
type matcher struct {
	want *Want
	// job is nil unless the table is to be written back, with its outputs replaced.
	job *Job
	// decimal is the mark that the user stated, or 0.
	decimal byte
	// exact and folded give the slots that go by a name, as it is and in lower case.
	exact, folded map[string][]int
	required      int
}

func newMatcher(want *Want, job *Job, decimal byte) *matcher {
	m := &matcher{want: want, job: job, decimal: decimal, exact: map[string][]int{}, folded: map[string][]int{}}
	for slot := range want.size() {
		v := want.variable(slot)
		for _, name := range []string{v.Name, v.Alias} {
			if lower := strings.ToLower(name); name != "" && !slices.Contains(m.exact[name], slot) {
				m.exact[name] = append(m.exact[name], slot)
				if !slices.Contains(m.folded[lower], slot) {
					m.folded[lower] = append(m.folded[lower], slot)
				}
			}
		}
		if !want.optional(slot) {
			m.required++
		}
	}
	return m
}

// splitUnit splits a heading such as "P [Torr]", "I (mA)" or "T / K".
func splitUnit(heading string) (name, unit string) {
	heading, _, _ = strings.Cut(heading, " @ ") // COMSOL adds the time or parameter
	depth := 0
	name, unit, slashed := strings.Cut(heading, " / ")
	if slashed && brackets(name) == 0 {
		return strings.TrimSpace(name), strings.TrimSpace(unit)
	}
	for i := len(heading) - 1; i >= 0; i-- {
		switch heading[i] {
		case ']', ')':
			depth++
		case '[', '(':
			if depth--; depth == 0 {
				return strings.TrimSpace(heading[:i]), strings.TrimSpace(heading[i+1 : len(heading)-1])
			}
		}
		if depth <= 0 {
			break
		}
	}
	return heading, ""
}

// lookup returns the slots that a heading names, and the unit that it states.
func (m *matcher) lookup(heading string, fold bool) ([]int, string) {
	names := m.exact
	key := func(name string) string { return name }
	if fold {
		names, key = m.folded, strings.ToLower
	}
	heading = strings.TrimSpace(heading)
	if slots := names[key(heading)]; slots != nil {
		return slots, ""
	}
	name, unit := splitUnit(heading)
	return names[key(name)], unit
}

// score counts the variables that the headings may name.
func (m *matcher) score(headings []string) int {
	named := map[int]bool{}
	for _, heading := range headings {
		slots, _ := m.lookup(heading, true)
		for _, slot := range slots {
			named[slot] = true
		}
	}
	return len(named)
}

func (m *matcher) newLayout(file string, headings []string) *layout {
	l := &layout{file: file, want: m.want, found: make([]match, m.want.size()), decimal: decimalMark{m.decimal, m.decimal != 0}}
	for _, heading := range headings {
		l.columns = append(l.columns, Column{Name: strings.TrimSpace(heading), Text: true, guess: true})
		l.slots = append(l.slots, -1)
	}
	for slot := range l.found {
		l.found[slot] = match{column: -1, toDeclared: units.Identity}
	}
	return l
}

// inOrder is the layout of a table with no header.
func (m *matcher) inOrder(file string, width int) (*layout, error) {
	widths := slices.Compact(m.want.widths())
	if !slices.Contains(widths, width) {
		var names []string
		for slot := range m.want.size() {
			names = append(names, m.want.variable(slot).Name)
		}
		return nil, fmt.Errorf("a table with no header must have %s columns, in the order %s; this one has %d",
			strings.ReplaceAll(strings.Trim(fmt.Sprint(widths), "[]"), " ", " or "), list(names), width)
	}
	l := m.newLayout(file, make([]string, width))
	for slot := range width {
		l.columns[slot].Name, l.slots[slot], l.found[slot].column = m.want.variable(slot).Name, slot, slot
	}
	return l, nil
}

// byName is the layout of a table with a header. An exact match wins over one in another case.
func (m *matcher) byName(file string, headings []string) (*layout, error) {
	if len(headings) > maxColumns {
		return nil, errTooWide
	}
	l := m.newLayout(file, headings)
	recased := false
	for _, fold := range []bool{false, true} {
		candidates := make([][]int, len(l.found))
		for c, heading := range headings {
			slots, _ := m.lookup(heading, fold)
			if exact, _ := m.lookup(heading, false); fold && exact != nil {
				continue
			}
			slots = slices.DeleteFunc(slices.Clone(slots), func(slot int) bool { return l.found[slot].column >= 0 })
			if len(slots) == 1 {
				candidates[slots[0]] = append(candidates[slots[0]], c)
			}
		}
		for slot, columns := range candidates {
			// A user's t is not overwritten as an optional T, unless the whole table is in another case.
			if len(columns) == 0 || fold && m.job != nil && m.want.optional(slot) && !recased {
				continue
			}
			if err := m.choose(l, slot, columns, fold); err != nil {
				return nil, err
			}
			recased = fold
		}
	}
	return l, l.complete()
}

// choose gives a variable the one of the columns that holds it. "T (measured)" does not compete with "T".
func (m *matcher) choose(l *layout, slot int, columns []int, fold bool) error {
	var fault error
	for _, c := range columns {
		_, unit := m.lookup(l.columns[c].Name, fold)
		conversion, err := l.conversion(slot, unit)
		if err != nil {
			fault = fmt.Errorf("column %q: %w", l.columns[c].Name, err)
			continue
		}
		if other := l.found[slot].column; other >= 0 {
			return fmt.Errorf("columns %d and %d (%q and %q) both name %s; rename one",
				other+1, c+1, l.columns[other].Name, l.columns[c].Name, l.want.variable(slot).Name)
		}
		l.found[slot], l.slots[c] = match{c, unit, conversion}, slot
	}
	if l.found[slot].column < 0 {
		return fault
	}
	return nil
}

// conversion takes a variable from the unit that a table states, if any, to its declared one.
func (l *layout) conversion(slot int, stated string) (units.Conversion, error) {
	v := l.want.variable(slot)
	if stated == "" || stated == v.Unit {
		return units.Identity, nil
	}
	if n, err := strconv.Atoi(stated); err == nil && n > 1 && n%10 != 0 {
		return units.Identity, fmt.Errorf("%d is no unit; if it numbers a copy of the column, remove it", n)
	}
	from, err := parseUnit(stated)
	if err != nil {
		return units.Identity, err
	}
	to, err := parseUnit(v.Unit)
	if err != nil {
		return units.Identity, err
	}
	if from.Dim != to.Dim {
		if to == units.One {
			return units.Identity, fmt.Errorf("%s is declared as a plain number, not in %s", v.Name, stated)
		}
		return units.Identity, fmt.Errorf("%s is declared in %s, to which %s cannot be converted", v.Name, v.Unit, stated)
	}
	return units.Convert(from, to)
}

func parseUnit(text string) (units.Unit, error) {
	if text == "" || text == "-" {
		return units.One, nil
	}
	if !utf8.ValidString(text) {
		return units.Unit{}, errNotUTF8
	}
	return units.Parse(text)
}

// complete reports the required variables that have no column.
func (l *layout) complete() error {
	var spare, all, missing []string
	for c, column := range l.columns {
		all = append(all, fmt.Sprintf("%.40q", column.Name))
		if name, _ := splitUnit(column.Name); l.slots[c] < 0 && name != "" {
			spare = append(spare, name)
		}
	}
	for slot, found := range l.found {
		if found.column >= 0 || l.want.optional(slot) {
			continue
		}
		v := l.want.variable(slot)
		name := v.Name
		if v.Alias != "" {
			name += fmt.Sprintf(" or %q", v.Alias)
		}
		if len(missing) < mostListed {
			near, ok := nearest(v.Name, spare)
			if !ok && v.Alias != "" {
				near, ok = nearest(v.Alias, spare)
			}
			if ok {
				name += fmt.Sprintf(" (is it %q?)", near)
			}
		}
		missing = append(missing, name)
	}
	if missing == nil {
		return nil
	}
	cause := "no column for " + list(missing) + "; the header has " + list(all)
	if slices.ContainsFunc(spare, func(name string) bool { return !utf8.ValidString(name) }) {
		return fmt.Errorf("%s; %w", cause, errNotUTF8)
	}
	return errors.New(cause)
}

// nearest returns the heading that was most likely meant as name: a misspelling, or name with a suffix.
func nearest(name string, headings []string) (string, bool) {
	if near, ok := spell.Nearest(name, headings); ok {
		return near, true
	}
	for _, heading := range headings {
		if strings.HasPrefix(strings.ToLower(heading), strings.ToLower(name)) {
			return heading, true
		}
	}
	return "", false
}

const mostListed = 24

func list(names []string) string {
	if len(names) > mostListed {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:mostListed], ", "), len(names)-mostListed)
	}
	return strings.Join(names, ", ")
}
