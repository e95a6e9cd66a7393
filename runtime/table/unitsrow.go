package table

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pclc/pclc/runtime/table/internal/number"
)

// findUnits returns the row of units under a header or else above it, and its line of the sample; or nil.
func (s *sniffer) findUnits(l *layout, h header) (int, []string) {
	if at := h.line + 1; at < len(s.lines) {
		if cells := unitsRow(l, h.own, s.lines[at]); cells != nil {
			return at, cells
		}
	}
	if at := h.line - 1; at >= 0 {
		if cells := unitsRow(l, h.own, s.lines[at]); l.suits(cells) {
			return at, cells
		}
	}
	return 0, nil
}

// suits reports whether most of what cells say of the variables are units that these could have.
// That tells units from a title or a note, away from their usual place.
func (l *layout) suits(cells []string) bool {
	votes := 0
	for c, cell := range cells[:min(len(cells), len(l.slots))] {
		if slot := l.slots[c]; slot >= 0 && cell != "" && cell != "-" {
			_, err := l.conversion(slot, cell)
			votes += 2*boolToInt(err == nil) - 1
		}
	}
	return votes > 0
}

// unitsRow returns the units in a line, or nil if it is not a row of units.
func unitsRow(l *layout, d delimiter, row line) []string {
	cells := d.split(row.bare)
	if d == blanks {
		if cells = joinBrackets(cells); len(cells) != len(l.slots) && row.commented {
			return nil
		}
	}
	known, others, dashes := 0, 0, 0
	for c, cell := range cells {
		name, unit := splitUnit(cell)
		bracketed := name == "" && cell != ""
		if bracketed {
			cells[c] = unit
		}
		if c >= len(l.slots) || l.slots[c] < 0 || cell == "" || cell == "1" {
			continue
		}
		_, unknown := parseUnit(cells[c])
		switch form := formOf(cell); {
		case form.IsNumber():
			return nil
		case cell == "-":
			_, err := l.conversion(l.slots[c], cell)
			dashes, others = dashes+1, others+boolToInt(err != nil)
		case bracketed || unknown == nil && (form == number.Garbled || cell == "nA"):
			known++
		default:
			others++
		}
	}
	if others == 0 && !slices.Contains(cells, "1") { // otherwise a dash is a missing value
		known += dashes
	}
	if known == 0 || row.commented && others > known {
		return nil
	}
	if d == blanks && len(cells) != len(l.slots) {
		return []string{}
	}
	return cells
}

// joinBrackets mends the cells of a unit such as [N m] that was split at its blanks.
func joinBrackets(cells []string) (joined []string) {
	for from, to := 0, 1; from < len(cells); from, to = to, to+1 {
		for depth := brackets(cells[from]); depth > 0 && to < len(cells); to++ {
			depth += brackets(cells[to])
		}
		joined = append(joined, strings.Join(cells[from:to], " "))
	}
	return joined
}

// stateUnits applies a row of units, and moves them into the columns' names.
func (l *layout) stateUnits(cells []string) error {
	if len(cells) == 0 {
		return fmt.Errorf("the row of units must have one for each of the %d columns; write - for none", len(l.slots))
	}
	for c, unit := range cells[:min(len(cells), len(l.slots))] {
		slot, column := l.slots[c], &l.columns[c]
		if unit == "" || unit == "-" && (slot < 0 || l.found[slot].unit != "") {
			continue
		}
		if slot >= 0 {
			found := &l.found[slot]
			conversion, err := l.conversion(slot, unit)
			if err != nil {
				return fmt.Errorf("column %q: %w", column.Name, err)
			}
			if found.unit != "" {
				if conversion != found.toDeclared {
					return fmt.Errorf("column %q has another unit here: %s", column.Name, unit)
				}
				continue
			}
			found.unit, found.toDeclared = unit, conversion
		}
		column.Name += " [" + unit + "]"
	}
	return nil
}

// hasUnits reports whether the variables' columns are in the units that cells state.
func (l *layout) hasUnits(cells []string) bool {
	for c, cell := range cells[:min(len(cells), len(l.slots))] {
		if slot := l.slots[c]; slot >= 0 && cell != "" && cell != "-" {
			if conversion, err := l.conversion(slot, cell); err != nil || conversion != l.found[slot].toDeclared {
				return false
			}
		}
	}
	return true
}
