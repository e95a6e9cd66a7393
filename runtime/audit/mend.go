package audit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pclc/pclc/lang/units"
	"github.com/pclc/pclc/runtime/internal/score"
	"github.com/pclc/pclc/runtime/program"
)

// Mend is a change to some columns that would make a law hold.
type Mend struct {
	// Columns is one column, or all those of the law that have one unit.
	Columns []string
	// Each value v becomes v*Scale + Offset.
	Scale, Offset float64
	// Declared is the columns' unit in the law file. Unit, if it is not empty, is a
	// common unit that the data would be in for that change to be their conversion.
	Declared, Unit string
}

// String describes the change.
func (m Mend) String() string {
	columns, head := m.Columns[0], "the column"
	if n := len(m.Columns); n > 1 {
		columns, head = fmt.Sprintf("the %d columns in [%s] (%s to %s)", n, m.Declared, columns, m.Columns[n-1]), "each column like"
	}
	text := fmt.Sprintf("%s multiplied by %.4g", columns, m.Scale)
	if m.Offset != 0 {
		text = columns + " converted"
	}
	if m.Unit == "" {
		return text
	}
	return fmt.Sprintf("%s: are the data in %s? Then declare that unit, or head %s `%s [%[2]s]`", text, m.Unit, head, m.Columns[0])
}

// commonUnits are those that data are likely to be in by mistake, the likeliest first.
var commonUnits = strings.Fields(`1 % ppm ppb deg K degC degF Pa Torr mTorr mbar bar atm kPa MPa psi
	m cm mm um nm km in ft m^2 cm^2 mm^2 m^3 L mL m^-3 cm^-3 s ms us ns min h day kg g mg t lb
	A mA uA kA V mV kV J kJ MJ eV keV cal kcal kWh W mW kW MW N kN m/s cm/s mm/s km/s km/h rad/s rpm
	kg/s g/s kg/min kg/h t/h mol mmol kmol mol/s mol/h kmol/h kmol/s mol/m^3 mol/L mol/cm^3 kg/m^3 g/cm^3
	m^3/s L/s L/min m^3/h J/kg kJ/kg J/mol kJ/mol kcal/mol kg/mol g/mol V*m^2 Td V/m V/cm`)

// trial tries changes to some columns of a few rows.
type trial struct {
	*auditor
	rows []int
	// columns counts through the inputs and then the outputs.
	columns []int
	changed []float64
}

// read measures row i with the columns converted.
func (t *trial) read(gauge *score.Gauge, i int, c units.Conversion) []score.Reading {
	inputs, outputs := t.row(i)
	t.changed = append(append(t.changed[:0], inputs...), outputs...)
	for _, j := range t.columns {
		t.changed[j] = c.Apply(t.changed[j])
	}
	return gauge.Read(t.changed[:len(inputs)], t.changed[len(inputs):])
}

// errors returns the median relative error of each of the gauge's laws, with the columns converted.
func (t *trial) errors(gauge *score.Gauge, c units.Conversion) []float64 {
	var shares [][]float64
	for _, i := range t.rows {
		readings := t.read(gauge, i, c)
		if shares == nil {
			shares = make([][]float64, len(readings))
		}
		for k, r := range readings {
			if share := math.Abs(r.Relative()); math.IsNaN(share) {
				shares[k] = append(shares[k], math.Inf(1))
			} else {
				shares[k] = append(shares[k], share)
			}
		}
	}
	medians := make([]float64, len(shares))
	for k := range shares {
		medians[k] = median(shares[k])
	}
	return medians
}

// solve returns the positive factor nearest to 1 that makes the gauge's one law
// hold on row i, found by stepping outwards and then halving; or NaN.
func (t *trial) solve(gauge *score.Gauge, i int) float64 {
	at := func(log float64) float64 {
		return t.read(gauge, i, units.Conversion{Scale: math.Exp(log)})[0].Residual
	}
	start := at(0)
	for reach := 0.25; reach < 130; reach *= 2 {
		for _, far := range []float64{reach, -reach} {
			if at(far)*math.Copysign(1, start) < 0 {
				near := 0.0
				for range 40 {
					if middle := (near + far) / 2; at(middle)*math.Copysign(1, start) > 0 {
						near = middle
					} else {
						far = middle
					}
				}
				return math.Exp(far)
			}
		}
	}
	return math.NaN()
}

// best returns the change to the trial's columns that suits the gauge's one law
// best, with the error that it leaves. A common unit wins over a fitted factor that does little better.
func (t *trial) best(gauge *score.Gauge, declared string) (Mend, float64) {
	const solvedRows = 7
	var factors []float64
	for _, i := range score.Thin(t.rows, solvedRows) {
		if factor := t.solve(gauge, i); !math.IsNaN(factor) {
			factors = append(factors, factor)
		}
	}
	m, least := Mend{Declared: declared}, math.Inf(1)
	for _, factor := range []float64{median(factors), -1} {
		if left := t.errors(gauge, units.Conversion{Scale: factor})[0]; left < least {
			m.Scale, least = factor, left
		}
	}
	enough := 1.5*least + tolerated/3
	to, _ := units.Parse(declared)
	for _, name := range commonUnits {
		from, _ := units.Parse(name)
		if c, err := units.Convert(from, to); err == nil && c != units.Identity {
			if left := t.errors(gauge, c)[0]; left < enough {
				m.Scale, m.Offset, m.Unit, least, enough = c.Scale, c.Offset, name, left, left/2
			}
		}
	}
	return m, least
}

// suspects returns the groups of columns that may be at fault in a law: each
// alone, and together all that share a unit.
func (a *auditor) suspects(law *program.Law, variables []program.Variable) [][]int {
	const mostAlone = 64
	var used []int
	for r, needed := range a.prog.Graph.Reachable(law.Residual.Value) {
		if node := a.prog.Graph.Nodes[r]; needed && node.Op == program.Input {
			used = append(used, int(node.A))
		} else if needed && node.Op == program.Output && int(node.A) < a.prog.Predicted() {
			used = append(used, len(a.prog.Inputs)+int(node.A))
		}
	}
	slices.Sort(used)
	var groups [][]int
	for _, j := range used[:min(len(used), mostAlone)] {
		groups = append(groups, []int{j})
	}
	seen := map[string]bool{}
	for _, j := range used {
		if unit := variables[j].Unit; !seen[unit] {
			seen[unit] = true
			var group []int
			for k, v := range variables {
				if v.Unit == unit && !v.Unknown {
					group = append(group, k)
				}
			}
			if len(group) > 1 {
				groups = append(groups, group)
			}
		}
	}
	return groups
}

// remedy is a mend with its merits: the error that it leaves in the law, and the number of laws that it mends.
type remedy struct {
	Mend
	left   float64
	mended int
}

// mends seeks changes that make law k of a.laws hold, and break no other.
func (a *auditor) mends(k int) []Mend {
	const triedRows = 31
	variables := slices.Concat(a.prog.Inputs, a.prog.Outputs)
	one, every := score.NewGauge(a.prog, a.params, a.laws[k:k+1]), score.NewGauge(a.prog, a.params, a.laws)
	t := &trial{auditor: a, rows: score.Thin(a.sample, triedRows)}
	before := t.errors(every, units.Identity)
	explains := func(after, before float64) bool { return before > tolerated && after < 0.1*min(before, 1) }
	var remedies []remedy
	for _, t.columns = range a.suspects(&a.prog.Laws[a.laws[k]], variables) {
		var r remedy
		if r.Mend, r.left = t.best(one, variables[t.columns[0]].Unit); !explains(r.left, before[k]) {
			continue
		}
		harmless := true
		for other, after := range t.errors(every, units.Conversion{Scale: r.Scale, Offset: r.Offset}) {
			if harmless = harmless && after <= max(2*before[other], tolerated); explains(after, before[other]) {
				r.mended++
			}
		}
		for _, j := range t.columns {
			r.Columns = append(r.Columns, variables[j].Name)
		}
		if harmless {
			remedies = append(remedies, r)
		}
	}
	return likeliest(remedies)
}

// likeliest returns the few remedies that no other outdoes: by mending more laws,
// by leaving far less error, by being a common unit, or by changing fewer columns.
func likeliest(remedies []remedy) []Mend {
	for _, outdoes := range []func(a, b remedy) bool{
		func(a, b remedy) bool { return a.mended > b.mended },
		func(a, b remedy) bool { return 3*a.left+tolerated/3 < b.left },
		func(a, b remedy) bool { return a.Unit != "" && b.Unit == "" },
		func(a, b remedy) bool {
			return len(a.Columns) < len(b.Columns) && slices.Contains(b.Columns, a.Columns[0])
		},
	} {
		remedies = slices.DeleteFunc(slices.Clone(remedies), func(b remedy) bool {
			return slices.ContainsFunc(remedies, func(a remedy) bool { return outdoes(a, b) })
		})
	}
	const most = 3
	var mends []Mend
	for _, r := range remedies[:min(len(remedies), most)] {
		mends = append(mends, r.Mend)
	}
	return mends
}
