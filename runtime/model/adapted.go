package model

import (
	"fmt"
	"math"
	"slices"

	"github.com/pclc/pclc/lang/units"
	"github.com/pclc/pclc/runtime/metric"
	"github.com/pclc/pclc/runtime/program"
)

// Adapted is a model whose columns differ from a program's in order, number or unit.
type Adapted struct {
	Model Model
	// Inputs makes the model's inputs from the program's, and Outputs the program's predicted outputs from the model's.
	Inputs, Outputs Selection
}

// Selection makes a row from another.
type Selection struct {
	// Width is the length of the other row.
	Width   int
	Columns []Column
}

// Column is where one value comes from.
type Column struct {
	From       int
	Conversion units.Conversion
}

// Select returns the selection that takes the given columns as they are.
func Select(width int, from []int) Selection {
	s := Selection{Width: width}
	for _, i := range from {
		s.Columns = append(s.Columns, Column{i, units.Identity})
	}
	return s
}

func (s *Selection) apply(dst, src []float64) {
	for row := range slices.Chunk(src, s.Width) {
		for i, c := range s.Columns {
			dst[i] = c.Conversion.Apply(row[c.From])
		}
		dst = dst[len(s.Columns):]
	}
}

// Predict implements [Model].
func (a *Adapted) Predict(inputs, outputs []float64) error {
	rows, err := countRows(inputs, a.Inputs.Width, outputs, len(a.Outputs.Columns))
	if err != nil {
		return err
	}
	x, y := borrow(rows*len(a.Inputs.Columns)), borrow(rows*a.Outputs.Width)
	defer x.release()
	defer y.release()
	a.Inputs.apply(x.values, inputs)
	if err := a.Model.Predict(x.values, y.values); err != nil {
		return err
	}
	a.Outputs.apply(outputs, y.values)
	return nil
}

// WithLaws pairs the model with other laws. Variables are matched by name, in any
// order and unit. prog may add inputs and unknowns, and leave out outputs.
func (s *Surrogate) WithLaws(prog *program.Program) (*Surrogate, error) {
	inputs, err := match(s.Program.Inputs, prog.Inputs, "the model needs the input %s, which the laws do not declare as an input")
	if err != nil {
		return nil, err
	}
	outputs, err := match(prog.Outputs[:prog.Predicted()], s.Program.Outputs[:s.Program.Predicted()],
		"the laws have the output %s, which the model does not predict; declare it as an unknown if they fix it")
	if err != nil {
		return nil, err
	}
	paired := &Surrogate{Program: prog, Model: &Adapted{s.Model, inputs, outputs}, Training: s.Training}
	if members, ok := s.Model.(Ensemble); ok {
		adapted := make(Ensemble, len(members))
		for k, member := range members {
			adapted[k] = &Adapted{member, inputs, outputs}
		}
		paired.Model = adapted
	}
	if s.Metric != nil {
		if paired.Metric, err = metric.Decode(prog, s.Metric.Encode(s.Program)); err != nil {
			return nil, err
		}
	}
	if s.Ranges != nil {
		paired.Ranges = slices.Repeat([]Range{{math.Inf(-1), math.Inf(1)}}, len(prog.Inputs))
		for i, c := range inputs.Columns {
			paired.Ranges[c.From] = Range{c.Conversion.Invert(s.Ranges[i].Min), c.Conversion.Invert(s.Ranges[i].Max)}
		}
	}
	if paired.Training.Errors = nil; len(s.Training.Errors) == outputs.Width {
		for _, c := range outputs.Columns {
			paired.Training.Errors = append(paired.Training.Errors, s.Training.Errors[c.From])
		}
	}
	return paired, nil
}

// match returns the selection that makes a row of wanted from one of held. absent words the lack of a name.
func match(wanted, held []program.Variable, absent string) (Selection, error) {
	byName := make(map[string]int, len(held))
	for i, v := range held {
		byName[v.Name] = i
	}
	s := Selection{Width: len(held)}
	for _, v := range wanted {
		i, ok := byName[v.Name]
		if !ok {
			return s, fmt.Errorf(absent, v.Name)
		}
		conversion, err := convert(held[i].Unit, v.Unit)
		if err != nil {
			return s, fmt.Errorf("the model and the laws disagree on the unit of %s: %w", v.Name, err)
		}
		s.Columns = append(s.Columns, Column{i, conversion})
	}
	return s, nil
}

func convert(from, to string) (units.Conversion, error) {
	a, err := units.Parse(from)
	if err != nil {
		return units.Conversion{}, err
	}
	b, err := units.Parse(to)
	if err != nil {
		return units.Conversion{}, err
	}
	return units.Convert(a, b)
}
