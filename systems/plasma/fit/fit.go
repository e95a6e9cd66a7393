package main

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/project"
	"github.com/pclc/pclc/runtime/train"
	"github.com/pclc/pclc/systems/plasma"
)

// pull is how strongly a coefficient is drawn to its rough value: a change of 1,
// or by a factor of e, costs as much as this relative error in one output of one row.
const pull = 0.03

// model is the discharge with its params made inputs, so that one projector serves every trial of them.
type model struct {
	params []program.Parameter
	solver *project.Projector
	laws   *program.Evaluator
}

func newModel() (*model, error) {
	prog, err := compiler.Compile("discharge.law", []byte(plasma.Model))
	if err != nil {
		return nil, err
	}
	m := &model{params: prog.Params}
	freed := regexp.MustCompile(`(?m)^param .*`).ReplaceAllString(plasma.Model, "")
	for _, p := range m.params {
		freed += fmt.Sprintf("input %s [%s]\n", p.Name, cmp.Or(p.Unit, "1"))
	}
	if prog, err = compiler.Compile("discharge.law", []byte(freed)); err != nil {
		return nil, err
	}
	var residuals []program.Ref
	for _, law := range prog.Laws {
		residuals = append(residuals, law.Residual.Value)
	}
	m.laws = prog.NewEvaluator(nil, residuals...)
	m.solver, err = project.New(prog, project.Options{})
	return m, err
}

// fit returns the values of the params that best reproduce d, rounded as the law file will have them.
func (m *model) fit(d train.Data) ([]float64, error) {
	if err := checkRough(m.params); err != nil {
		return nil, err
	}
	x := make([]float64, len(m.params))
	// The rough values may give no steady state at all. The balances need no
	// solution, as the data hold every density, so they are fitted first.
	for _, errorsOf := range []func([]float64, train.Data) []float64{m.imbalances, m.outputErrors} {
		var err error
		x, err = leastSquares(func(x []float64) []float64 {
			r := errorsOf(coefficients(m.params, x), d)
			for _, moved := range x {
				r = append(r, pull*moved)
			}
			return r
		}, x)
		if err != nil {
			return nil, err
		}
	}
	return rounded(coefficients(m.params, x)), nil
}

// imbalances returns the residual of each law at each true row.
func (m *model) imbalances(params []float64, d train.Data) (r []float64) {
	for i := range d.Rows {
		row := d.Slice(i, i+1)
		r = append(r, m.laws.Eval(slices.Concat(row.Inputs, params), row.Outputs)...)
	}
	return r
}

// outputErrors returns the weighted logarithm of each solved output over the true one.
func (m *model) outputErrors(params []float64, d train.Data) []float64 {
	r := m.solve(params, d.Inputs, d.Outputs)
	for i := range r {
		r[i] = math.Log(r[i]/d.Outputs[i]) * weight(m.outputName(i))
	}
	return r
}

// outputName names the column of a place in rows of outputs.
func (m *model) outputName(at int) string { return m.solver.Program().Outputs[at%plasma.Outputs].Name }

// weight is low for O+, a trace whose errors are several times the others' and must not steer them.
func weight(output string) float64 {
	if output == "O_plus" {
		return 0.25
	}
	return 1
}

// solve returns the outputs, found from start, or from the law file's guess if
// that is nil. Rows with no solution are NaN.
func (m *model) solve(params, inputs, start []float64) []float64 {
	var rows []float64
	for row := range slices.Chunk(inputs, plasma.Inputs) {
		rows = append(append(rows, row...), params...)
	}
	status := make([]project.Status, len(inputs)/plasma.Inputs)
	outputs := make([]float64, len(status)*plasma.Outputs)
	copy(outputs, start)
	if err := m.solver.Project(rows, outputs, status); err != nil {
		panic(err) // only for rows of the wrong width
	}
	return outputs
}
