package study

import (
	"errors"
	"fmt"
	"math"

	"github.com/pclc/pclc/runtime/internal/score"
	"github.com/pclc/pclc/runtime/program"
)

// Comparison holds the errors of raw and projected trajectories from the same starts.
type Comparison struct {
	// Points counts the true rows that both kinds of trajectory reached, and Missed the rest.
	Points, Missed int
	// States has each state's error over those rows, under the state's own name.
	States []OutputError
	// Mean is the mean scaled error of the states that are not flat.
	Mean Pair
	// Starts counts the trajectories with a point, and Improved those whose mean scaled error projection lowered.
	Starts, Improved int
}

// Compare scores trajectories against true ones. truth has, for each start, rows
// of inputs from step 0 on. Only states are read, and a row that lacks one is skipped.
func Compare(prog *program.Program, raw, projected []Trajectory, truth [][]float64) (*Comparison, error) {
	if len(raw) != len(truth) || len(projected) != len(truth) {
		return nil, fmt.Errorf("there are %d raw, %d projected and %d true trajectories", len(raw), len(projected), len(truth))
	}
	var states []int
	for _, v := range prog.Outputs {
		if v.State >= 0 {
			states = append(states, v.State)
		}
	}
	c, in := new(Comparison), len(prog.Inputs)
	var tables [3][]float64 // raw, projected and true states, a row for each point
	points := make([][]int, len(truth))
	for k := range truth {
		for step := 1; step < len(truth[k])/in; step++ {
			switch {
			case !score.Finite(score.Pick(score.Row(truth[k], in, step), 1, states)...):
			case step > min(raw[k].Steps, projected[k].Steps):
				c.Missed++
			default:
				for t, path := range [][]float64{raw[k].Inputs, projected[k].Inputs, truth[k]} {
					tables[t] = append(tables[t], score.Pick(score.Row(path, in, step), 1, states)...)
				}
				points[k] = append(points[k], c.Points)
				c.Points++
			}
		}
	}
	if c.Points == 0 {
		return nil, errors.New("no true row belongs to a step that was reached")
	}
	scales := score.Ranges(tables[2], len(states))
	errorsOn := func(rows []int) (before, after []float64) {
		return scales.RMSE(tables[0], tables[2], rows), scales.RMSE(tables[1], tables[2], rows)
	}
	before, after := errorsOn(score.Every(c.Points))
	c.Mean = Pair{scales.Mean(before, before), scales.Mean(after, before)}
	for j, state := range states {
		c.States = append(c.States, outputError(prog.Inputs[state], scales[j], Pair{before[j], after[j]}))
	}
	for _, rows := range points {
		if len(rows) == 0 {
			continue
		}
		c.Starts++
		if b, a := errorsOn(rows); scales.Mean(a, before) < scales.Mean(b, before) {
			c.Improved++
		}
	}
	return c, nil
}

// Drift is how far a conserved quantity strayed.
type Drift struct {
	// Law is the name of a law X' = X, and Unit the SI unit of X.
	Law, Unit string
	// Largest is the greatest difference of X from its value at the start, over all steps and trajectories.
	Largest float64
}

// Drifts returns the drift of each law of the form X' = X. params changes the program's params.
func Drifts(prog *program.Program, params map[string]float64, paths []Trajectory) ([]Drift, error) {
	values, err := prog.ParamValues(params)
	if err != nil {
		return nil, err
	}
	var drifts []Drift
	var conserved []program.Ref
	var entry []int
	for _, law := range prog.Laws {
		if law.Conserved == program.None {
			continue
		}
		if len(drifts) == 0 || drifts[len(drifts)-1].Law != law.Name {
			drifts = append(drifts, Drift{Law: law.Name, Unit: law.Unit})
		}
		conserved, entry = append(conserved, law.Conserved), append(entry, len(drifts)-1)
	}
	evaluator, start := prog.NewEvaluator(values, conserved...), make([]float64, len(conserved))
	for _, t := range paths {
		copy(start, evaluator.Eval(t.Inputs, nil))
		for step := 1; step <= t.Steps; step++ {
			for k, v := range evaluator.Eval(t.Inputs[step*len(prog.Inputs):], nil) {
				drifts[entry[k]].Largest = max(drifts[entry[k]].Largest, math.Abs(v-start[k]))
			}
		}
	}
	return drifts, nil
}
