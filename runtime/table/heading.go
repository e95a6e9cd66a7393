package table

import "github.com/pclc/pclc/lang/units"

// Heading returns how the table heads a variable's column, with any unit, and the
// conversion from that unit to the declared one. Variables are numbered inputs first.
func (d *Data) Heading(variable int) (string, units.Conversion) {
	found := d.layout.found[variable]
	if found.column < 0 {
		return d.layout.want.variable(variable).Name, units.Identity
	}
	return d.layout.columns[found.column].Name, found.toDeclared
}
