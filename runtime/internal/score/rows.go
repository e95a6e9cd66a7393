// Package score holds the measures by which predictions and data are judged:
// how far a row is from each law, and the scale of each output's error.
package score

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/metric"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/project"
)

// Rows returns the number of rows in inputs and in each table of predicted
// outputs, or an error if they differ or there are none.
func Rows(prog *program.Program, inputs []float64, tables ...[]float64) (int, error) {
	in, n := len(prog.Inputs), prog.Predicted()
	if n == 0 {
		return 0, fmt.Errorf("%s has no predicted outputs to compare", prog.Name)
	}
	rows := len(tables[0]) / n
	for _, outputs := range tables {
		if len(outputs) != rows*n || len(inputs) != rows*in {
			return 0, fmt.Errorf("%d input values and %d output values are not %d rows of %d and %d", len(inputs), len(outputs), rows, in, n)
		}
	}
	if rows == 0 {
		return 0, errors.New("the data have no rows")
	}
	return rows, nil
}

// Finite reports whether no value is NaN or infinite.
func Finite(values ...float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return !(math.Abs(v) <= math.MaxFloat64) })
}

// Row returns row i of a table.
func Row(table []float64, width, i int) []float64 { return table[i*width:][:width:width] }

// Pick returns a copy of some rows of a table.
func Pick(table []float64, width int, rows []int) []float64 {
	picked := make([]float64, 0, len(rows)*width)
	for _, i := range rows {
		picked = append(picked, Row(table, width, i)...)
	}
	return picked
}

// Every returns the numbers of all rows of a table that has n.
func Every(n int) []int {
	rows := make([]int, n)
	for i := range rows {
		rows[i] = i
	}
	return rows
}

// Thin returns at most the given number of items, evenly spaced.
func Thin[T any](items []T, most int) []T {
	if len(items) <= most {
		return items
	}
	kept := make([]T, most)
	for i := range kept {
		kept[i] = items[int64(i)*int64(len(items))/int64(most)]
	}
	return kept
}

// Widen returns a copy of rows of predicted outputs, with NaN for each unknown.
func Widen(prog *program.Program, predicted []float64) []float64 {
	n := prog.Predicted()
	wide := make([]float64, 0, len(predicted)/n*len(prog.Outputs))
	for row := range slices.Chunk(predicted, n) {
		wide = append(wide, row...)
		for range prog.Outputs[n:] {
			wide = append(wide, math.NaN())
		}
	}
	return wide
}

// Spread returns the metric that rows of all outputs imply, or nil if the law file's is complete.
func Spread(prog *program.Program, outputs []float64) *metric.Metric {
	if !metric.NeedsSpread(prog) {
		return nil
	}
	spread := metric.NewSpread(prog)
	spread.Add(outputs)
	return spread.Metric()
}

// WithUnknowns returns rows of predicted outputs, unmoved, with the unknowns that
// suit them best; or NaN for those that cannot be found. Only laws that hold an
// unknown take part, so that a fault in another law does not show up in them.
func WithUnknowns(prog *program.Program, o project.Options, inputs, predicted []float64) ([]float64, error) {
	n, width := prog.Predicted(), len(prog.Outputs)
	wide := Widen(prog, predicted)
	if n == width {
		return wide, nil
	}
	o.Laws, o.Without, o.Metric = []string{}, nil, Spread(prog, wide)
	for _, law := range prog.Laws {
		if g := law.Residual.Gradient; len(g) > 0 && g[len(g)-1].Output >= n {
			o.Laws = append(o.Laws, law.Name)
		}
	}
	p, err := project.New(prog, o)
	if err != nil {
		return nil, err
	}
	if err := p.Project(inputs, wide, make([]project.Status, len(predicted)/n)); err != nil {
		return nil, err
	}
	for i := range len(predicted) / n {
		copy(Row(wide, width, i), Row(predicted, n, i))
	}
	return wide, nil
}
