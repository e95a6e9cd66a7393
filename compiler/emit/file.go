package emit

import (
	"fmt"
	"strconv"

	"github.com/pclc/pclc/runtime/program"
)

// file is what the templates fill in.
type file struct {
	Options
	Banner string
	// Public and Private start the names: in Go those that are exported and those
	// that are not, and in C those of constants and those of functions.
	Public, Private string

	Inputs, Outputs, Params, Laws []entry
	Predicted                     int
	// Equations describes each residual, and Nonzeros places each entry of the Jacobian.
	Equations           []string
	Nonzeros            []struct{ Equation, Output int }
	Residuals, Jacobian body

	Methods []method
	// Work is the number of slots that the methods need for themselves.
	Work int
	// Unknowns says which laws determine each of them.
	Unknowns []unknown

	// name makes a name fit the language, and constant gives the start of the constants of one kind.
	name     func(string) string
	constant func(kind string) string
}

// entry is a member of one of the arrays that callers pass.
type entry struct {
	// Constant names its index, and Default is a param's value.
	Constant, Comment, Default string
	name                       string
}

// fill writes the residuals and the Jacobian in the dialect single, and the projection in many.
func (f *file) fill(prog *program.Program, single, many *dialect) error {
	f.Banner, f.Predicted = Banner+" from the laws of "+comment(prog.Name)+". DO NOT EDIT.", prog.Predicted()
	taken := map[string]bool{}
	describe := func(kind, name, text string) entry {
		spelt := f.name(name)
		for taken[kind+spelt] {
			spelt += "_"
		}
		taken[kind+spelt] = true
		return entry{Constant: f.constant(kind) + spelt, Comment: comment(text), name: spelt}
	}
	for _, v := range prog.Inputs {
		f.Inputs = append(f.Inputs, describe("Input", v.Name, label(&v)))
	}
	for _, v := range prog.Outputs {
		f.Outputs = append(f.Outputs, describe("Output", v.Name, label(&v)))
	}
	for i, v := range prog.Params {
		f.Params = append(f.Params, describe("Param", v.Name, fmt.Sprintf("%s = %v [%s]", v.Name, v.Value, v.Unit)))
		f.Params[i].Default = strconv.FormatFloat(v.Value, 'e', -1, 64)
	}
	var values, slopes []program.Ref
	for j, law := range prog.Laws {
		if j == 0 || law.Name != prog.Laws[j-1].Name {
			f.Laws = append(f.Laws, describe("Law", law.Name, law.Name+": "+law.Text))
		}
		f.Equations, values = append(f.Equations, comment(law.Label+" ["+law.Unit+"]")), append(values, law.Residual.Value)
		for _, d := range law.Residual.Gradient {
			f.Nonzeros, slopes = append(f.Nonzeros, struct{ Equation, Output int }{j, d.Output}), append(slopes, d.Value)
		}
	}
	if err := f.project(prog, many); err != nil {
		return err
	}
	f.Residuals, f.Jacobian = f.evaluate(prog, single, "residuals", values), f.evaluate(prog, single, "entries", slopes)
	return nil
}

func label(v *program.Variable) string {
	text := v.Name + " [" + v.Unit + "]"
	if v.Unknown {
		text += ", unknown"
	}
	return text
}

// evaluate writes a function that puts the program's expressions in an array.
func (f *file) evaluate(prog *program.Program, d *dialect, array string, roots []program.Ref) body {
	g := program.NewGraph()
	copier, copies := prog.CopyInto(g, g.Leaf), make([]program.Ref, len(roots))
	for i, r := range roots {
		copies[i] = copier.Copy(r)
	}
	parts := map[program.Op]part{
		program.Input:  {field: "inputs", prefix: "in_", entries: f.Inputs},
		program.Output: {field: "outputs", prefix: "out_", entries: f.Outputs},
		program.Param:  {field: "params", prefix: "param_", entries: f.Params},
	}
	p := newPrinter(d, g, copies, func(n program.Node) (name, place string) { return parts[n.Op].member(int(n.A)) })
	for i, r := range copies {
		p.set(fmt.Sprintf("%s[%d]", array, i), p.value(r))
	}
	return p.body
}

// part is an array with a member for each entry. prefix starts the names of local copies of them.
type part struct {
	field, prefix string
	entries       []entry
}

func (p part) member(i int) (name, place string) {
	return p.prefix + p.entries[i].name, p.field + "[" + p.entries[i].Constant + "]"
}
