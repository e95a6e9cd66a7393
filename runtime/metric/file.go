package metric

import (
	"fmt"
	"math"

	"github.com/pclc/pclc/lang/units"
	"github.com/pclc/pclc/runtime/internal/envelope"
	"github.com/pclc/pclc/runtime/program"
)

// Format 1 holds a count of outputs; for each its name, unit, sigma, relative
// sigma, choice of logarithm and floor; and then the correlations, if any.
var format = envelope.Format{Magic: "PCLCMETR", Name: "metric file", Version: 1}

// column is what a metric file says of one output.
type column struct {
	name, unit             string
	sigma, relative, floor float64
	log                    bool
}

func entry[T any](values []T, i int) (v T) {
	if i < len(values) {
		v = values[i]
	}
	return v
}

// Encode returns the metric as a file, which records the names and units of
// prog's predicted outputs.
func (m *Metric) Encode(prog *program.Program) []byte {
	var w envelope.Writer
	w.Int(prog.Predicted())
	for i, v := range prog.Outputs[:prog.Predicted()] {
		w.Text(v.Name)
		w.Text(v.Unit)
		w.Float(entry(m.Sigma, i))
		w.Float(entry(m.Relative, i))
		w.Bool(entry(m.Log, i))
		w.Float(entry(m.Floor, i))
	}
	w.Floats(m.Correlation)
	return format.Seal(w.Payload)
}

// Decode reads a metric file for use with prog. Outputs are matched by name and
// converted to prog's units, so a metric outlives edits to the law file.
func Decode(prog *program.Program, file []byte) (*Metric, error) {
	columns, correlation, err := readColumns(file)
	if err != nil {
		return nil, err
	}
	byName := make(map[string]int, len(columns))
	for k, c := range columns {
		byName[c.name] = k
	}
	n := prog.Predicted()
	m := &Metric{Sigma: make([]float64, n), Relative: make([]float64, n), Log: make([]bool, n), Floor: make([]float64, n)}
	from := make([]int, n)
	for i, v := range prog.Outputs[:n] {
		k, ok := byName[v.Name]
		if !ok {
			return nil, fmt.Errorf("the metric has no output %s: it was fitted for another law file; calibrate again", v.Name)
		}
		c := columns[k]
		if err := c.convert(v.Unit); err != nil {
			return nil, fmt.Errorf("the metric has %s in [%s], which cannot be carried over to [%s]; calibrate again", c.name, c.unit, v.Unit)
		}
		from[i], m.Sigma[i], m.Relative[i], m.Log[i], m.Floor[i] = k, c.sigma, c.relative, c.log, c.floor
	}
	if correlation != nil {
		for _, a := range from {
			for _, b := range from {
				m.Correlation = append(m.Correlation, correlation[a*len(columns)+b])
			}
		}
	}
	return m, nil
}

func readColumns(file []byte) (columns []column, correlation []float64, err error) {
	payload, _, err := format.Open(file)
	if err != nil {
		return nil, nil, err
	}
	const leastColumnSize = 27
	r := envelope.NewReader(payload)
	columns = make([]column, r.Count(leastColumnSize))
	for i := range columns {
		c := column{name: r.Text(), unit: r.Text(), sigma: r.Float(), relative: r.Float(), log: r.Bool(), floor: r.Float()}
		if !(min(c.sigma, c.relative, c.floor) >= 0) || math.IsInf(max(c.sigma, c.relative, c.floor), 0) {
			r.Fail("a sigma or floor of %q is negative or not finite", c.name)
		}
		columns[i] = c
	}
	if correlation = r.Floats(); correlation != nil && len(correlation) != len(columns)*len(columns) {
		r.Fail("it has %d correlations for %d outputs", len(correlation), len(columns))
	}
	if err := r.Close(); err != nil {
		return nil, nil, fmt.Errorf("the metric file is damaged: %w", err)
	}
	return columns, correlation, nil
}

// convert restates the column's numbers in another unit.
func (c *column) convert(unit string) error {
	if unit == c.unit {
		return nil
	}
	from, err := units.Parse(c.unit)
	if err != nil {
		return err
	}
	to, err := units.Parse(unit)
	if err != nil {
		return err
	}
	conversion, err := units.Convert(from, to)
	if err != nil {
		return err
	}
	if conversion.Offset != 0 && (c.log || c.relative != 0) {
		return fmt.Errorf("a share of a value in %s is not one in %s", c.unit, unit)
	}
	if c.floor *= conversion.Scale; !c.log {
		c.sigma *= conversion.Scale
	}
	return nil
}
