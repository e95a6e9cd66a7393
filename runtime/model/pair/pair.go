// Package pair joins a model that was trained elsewhere to a system of laws. It
// says which of the model's columns is which variable, and checks that on true data.
package pair

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pclc/pclc/lang/spell"
	"github.com/pclc/pclc/lang/units"
	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/program"
)

// Unused stands for an output column that is no variable.
const Unused = "_"

// Pairing says what a model's columns are.
type Pairing struct {
	// Inputs and Outputs name the variable of each of the model's columns, as in
	// "P", or "P [Torr]" if it is not in the declared unit. The model need not
	// read every input, but must give every output.
	Inputs, Outputs []string
	// Delta says that the model gives the change of each state, not its next value.
	Delta bool
}

// Declared returns the pairing in the law file's order.
func Declared(prog *program.Program) Pairing {
	return Pairing{Inputs: names(prog.Inputs), Outputs: names(prog.Outputs[:prog.Predicted()])}
}

func names(vars []program.Variable) []string {
	list := make([]string, len(vars))
	for i, v := range vars {
		list[i] = v.Name
	}
	return list
}

// column is one of a model's columns.
type column struct {
	// variable is -1 for an unused column.
	variable int
	// toDeclared converts from the model's unit, and fromDeclared to it.
	toDeclared, fromDeclared units.Conversion
}

// resolve looks up each entry among vars, which are the laws' inputs or outputs, as kind says.
func resolve(entries []string, vars []program.Variable, kind string) ([]column, error) {
	numbers := map[string]int{}
	for i, v := range vars {
		numbers[v.Name], numbers[cmp.Or(v.Alias, v.Name)] = i, i
	}
	columns, taken := make([]column, len(entries)), make([]bool, len(vars))
	for k, entry := range entries {
		name, unit, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(entry), "]"), "[")
		name = strings.Replace(strings.TrimSpace(name), "'", "_next", 1)
		i, ok := numbers[name]
		switch {
		case name == Unused && kind == "output":
			columns[k].variable = -1
			continue
		case !ok:
			if near, ok := spell.Nearest(name, names(vars)); ok {
				return nil, fmt.Errorf("the laws have no %s %q; did you mean %s?", kind, name, near)
			}
			return nil, fmt.Errorf("the laws have no %s %q", kind, name)
		case taken[i]:
			return nil, fmt.Errorf("the %s %s is listed twice", kind, name)
		}
		declared, declaredErr := units.Parse(vars[i].Unit)
		own, ownErr := units.Parse(cmp.Or(unit, vars[i].Unit))
		to, toErr := units.Convert(own, declared)
		from, fromErr := units.Convert(declared, own)
		if err := cmp.Or(declaredErr, ownErr, toErr, fromErr); err != nil {
			return nil, fmt.Errorf("the unit of %s: %w", name, err)
		}
		columns[k], taken[i] = column{i, to, from}, true
	}
	if i := slices.Index(taken, false); i >= 0 && kind == "output" {
		return nil, fmt.Errorf("no column is the output %s; declare it as an unknown if the laws fix it", vars[i].Name)
	}
	return columns, nil
}

// Apply returns m, whose columns p describes, as a model of prog's inputs and outputs.
func (p Pairing) Apply(prog *program.Program, m model.Model) (model.Model, error) {
	predicted := prog.Outputs[:prog.Predicted()]
	inputs, err := resolve(p.Inputs, prog.Inputs, "input")
	if err != nil {
		return nil, err
	}
	outputs, err := resolve(p.Outputs, predicted, "output")
	if err != nil {
		return nil, err
	}
	if len(inputs) == 0 || len(predicted) == 0 {
		return nil, errors.New("a model needs inputs and outputs")
	}
	a := &model.Adapted{Model: m, Inputs: model.Selection{Width: len(prog.Inputs)}, Outputs: model.Select(len(outputs), make([]int, len(predicted)))}
	for _, c := range inputs {
		a.Inputs.Columns = append(a.Inputs.Columns, model.Column{From: c.variable, Conversion: c.fromDeclared})
	}
	for k, c := range outputs {
		if c.variable >= 0 {
			if p.Delta && predicted[c.variable].State >= 0 {
				c.toDeclared.Offset = 0
			}
			a.Outputs.Columns[c.variable] = model.Column{From: k, Conversion: c.toDeclared}
		}
	}
	if !keeps(a.Inputs) || !keeps(a.Outputs) {
		m = a
	}
	if p.Delta {
		return addingStates(prog, m)
	}
	return m, nil
}

// keeps reports whether a selection leaves a row as it is.
func keeps(s model.Selection) bool {
	for i, c := range s.Columns {
		if c != (model.Column{From: i, Conversion: units.Identity}) {
			return false
		}
	}
	return s.Width == len(s.Columns)
}

// addingStates returns m with each state's value added to its output.
func addingStates(prog *program.Program, m model.Model) (model.Model, error) {
	s := model.Scaling{Inputs: slices.Repeat([]model.Feature{{Scale: 1}}, len(prog.Inputs))}
	for _, v := range prog.Outputs[:prog.Predicted()] {
		s.Outputs = append(s.Outputs, model.Feature{Change: v.State >= 0, From: max(v.State, 0), Scale: 1})
	}
	if !slices.ContainsFunc(s.Outputs, func(f model.Feature) bool { return f.Change }) {
		return nil, errors.New("the laws declare no state, so a model has no change to predict")
	}
	return &model.Scaled{Scaling: s, Core: m}, nil
}
