// Package plasma is a DC glow discharge in oxygen: the laws that predictions of
// it must obey, and a simulator that gives true data.
//
// The simulator is itself a law file, discharge.law, of unknowns alone, which
// the ordinary compiler and solver solve. A row of inputs is the pressure in Pa,
// the current in A and the radius in m. A row of outputs is as plasma.law declares it.
package plasma

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"sync"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/project"
)

// Law is the text of plasma.law.
//
//go:embed plasma.law
var Law string

// Model is the text of discharge.law.
//
//go:embed discharge.law
var Model string

// The number of values in a row.
const (
	Inputs  = 3
	Outputs = 17
)

const torr = 101325.0 / 760

// Least and Greatest are the ends of the range of inputs that the simulator is
// fitted for: 0.1 to 10 Torr, 5 to 50 mA, and 4 to 20 mm.
var (
	Least    = [Inputs]float64{0.1 * torr, 0.005, 0.004}
	Greatest = [Inputs]float64{10 * torr, 0.05, 0.02}
)

// Sample returns n rows of inputs, drawn uniformly from the simulator's range.
func Sample(n int, seed uint64) []float64 {
	rng := rand.New(rand.NewPCG(seed, 0x706c61736d61))
	inputs := make([]float64, n*Inputs)
	for i := range inputs {
		lo, hi := Least[i%Inputs], Greatest[i%Inputs]
		inputs[i] = lo + (hi-lo)*rng.Float64()
	}
	return inputs
}

// InRange reports whether a row of inputs is one that the simulator is fitted for.
func InRange(row []float64) bool {
	const slack = 5e-3 // for ends that were rounded to three digits, as in 13.3 Pa
	for i, v := range row[:Inputs] {
		if v < Least[i]*(1-slack) || v > Greatest[i]*(1+slack) {
			return false
		}
	}
	return true
}

// Solver returns the projector that solves the model. Outputs of zero start from the law file's guess.
func Solver() (*project.Projector, error) { return solver() }

var solver = sync.OnceValues(func() (*project.Projector, error) {
	prog, err := compiler.Compile("discharge.law", []byte(Model))
	if err != nil {
		return nil, err
	}
	return project.New(prog, project.Options{})
})

// Simulate returns the steady state of the discharge for each row of inputs. It
// is an error if any row has none.
func Simulate(inputs []float64) ([]float64, error) {
	p, err := solver()
	if err != nil {
		return nil, err
	}
	status := make([]project.Status, len(inputs)/Inputs)
	outputs := make([]float64, len(status)*Outputs)
	if err := p.Project(inputs, outputs, status); err != nil {
		return nil, err
	}
	for row, s := range status {
		if s.Cause() != project.OK {
			x := inputs[row*Inputs:]
			return nil, fmt.Errorf("no steady state at P = %g Pa, I = %g A, R = %g m: %s", x[0], x[1], x[2], p.Describe(s))
		}
	}
	return outputs, nil
}
