package main

import (
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/project"
	"github.com/pclc/pclc/runtime/train"
)

// pull is how strongly a coefficient is drawn to its rough value: a change of 1,
// or by a factor of e, costs as much as this relative error in one output of one row.
const pull = 0.03

// fit returns the values of prog's params that best reproduce d, in two
// searches of at most so many iterations.
func fit(prog *program.Program, d train.Data, iterations int) ([]float64, error) {
	if err := checkRough(prog.Params); err != nil {
		return nil, err
	}
	x := make([]float64, len(prog.Params))
	// The rough values may give no steady state at all. The balances need no
	// solution, as the data hold every density, so they are fitted first.
	for _, errorsOf := range []func(*program.Program, []float64, train.Data) []float64{imbalances, outputErrors} {
		var err error
		x, err = leastSquares(func(x []float64) []float64 {
			r := errorsOf(prog, coefficients(prog.Params, x), d)
			for _, moved := range x {
				r = append(r, pull*moved)
			}
			return r
		}, x, iterations)
		if err != nil {
			return nil, err
		}
	}
	return coefficients(prog.Params, x), nil
}

// imbalances returns the residual of each law at each true row.
func imbalances(prog *program.Program, params []float64, d train.Data) []float64 {
	var laws []program.Ref
	for _, law := range prog.Laws {
		laws = append(laws, law.Residual.Value)
	}
	evaluator := prog.NewEvaluator(params, laws...)
	var r []float64
	for i := range d.Rows {
		row := d.Slice(i, i+1)
		r = append(r, evaluator.Eval(row.Inputs, row.Outputs)...)
	}
	return r
}

// outputErrors returns the logarithm of each solved output over the true one.
func outputErrors(prog *program.Program, params []float64, d train.Data) []float64 {
	r := solve(prog, params, d.Inputs, d.Outputs)
	for i := range r {
		r[i] = math.Log(r[i]/d.Outputs[i]) * weight(prog.Outputs[i%len(prog.Outputs)].Name)
	}
	return r
}

// weight is low for O+, a trace whose errors are several times the others' and must not steer them.
func weight(output string) float64 {
	if output == "O_plus" {
		return 0.25
	}
	return 1
}

// solve returns the model's outputs, found from the given start. Rows with no
// solution are NaN. If params is nil, the law file's apply.
func solve(prog *program.Program, params, inputs, start []float64) []float64 {
	set := map[string]float64{}
	for i, v := range params {
		set[prog.Params[i].Name] = v
	}
	outputs := slices.Clone(start)
	p, err := project.New(prog, project.Options{Params: set})
	if err == nil {
		err = p.Project(inputs, outputs, make([]project.Status, len(inputs)/len(prog.Inputs)))
	}
	if err != nil {
		return slices.Repeat([]float64{math.NaN()}, len(start))
	}
	return outputs
}
