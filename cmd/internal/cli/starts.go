package cli

import (
	"fmt"
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/table"
)

// timeline is a table whose rows belong to starts and steps.
type timeline struct {
	*table.Data
	// labels names the starts, in order of appearance. rows gives each one's rows of the table, by step.
	labels []float64
	rows   []map[int]int
	// stepped says that the table has a column of steps.
	stepped bool
}

// ourColumn returns the name for a column of ours, which gives way to a variable's.
func ourColumn(prog *program.Program, name string) string {
	taken := func(v program.Variable) bool { return v.Name == name || v.Alias == name }
	if slices.ContainsFunc(prog.Inputs, taken) || slices.ContainsFunc(prog.Outputs, taken) {
		return "pclc_" + name
	}
	return name
}

// readTimeline reads some of prog's inputs, with the columns start and step if
// the table has them. Without steps, each row is a start, unless inOrder makes
// the rows of a start its steps. Steps with no starts are those of one trajectory.
func (e *env) readTimeline(prog *program.Program, path string, inputs []program.Variable, inOrder bool) (*timeline, error) {
	index := []program.Variable{{Name: ourColumn(prog, "start"), Unit: "1"}, {Name: ourColumn(prog, "step"), Unit: "1"}}
	data, err := e.readTable(path, table.Want{Inputs: inputs, Outputs: index, OutputsOptional: true})
	if err != nil {
		return nil, err
	}
	t, numbers := &timeline{Data: data, stepped: data.Found[1]}, map[float64]int{}
	for row := range data.Rows {
		label, step := data.Outputs[2*row], data.Outputs[2*row+1]
		if !data.Found[0] {
			if label = 1; !t.stepped && !inOrder {
				label = float64(row + 1)
			}
		}
		k, known := numbers[label]
		if !known {
			k, numbers[label] = len(t.labels), len(t.labels)
			t.labels, t.rows = append(t.labels, label), append(t.rows, map[int]int{})
		}
		if !t.stepped {
			if step = 0; inOrder {
				step = float64(len(t.rows[k]))
			}
		}
		if notFinite(label) || !(step >= 0 && step < math.MaxInt32) || step != math.Trunc(step) {
			return nil, fmt.Errorf("%s: start must be a number, and step a whole number from 0", data.Place(row))
		}
		if first, twice := t.rows[k][int(step)]; twice {
			return nil, fmt.Errorf("%s: start %g already has a step %g, at %s", data.Place(row), label, step, data.Place(first))
		}
		t.rows[k][int(step)] = row
	}
	return t, nil
}

func (t *timeline) row(i int) []float64 {
	width := len(t.Inputs) / t.Rows
	return t.Inputs[i*width:][:width]
}

// starts returns the rows of step 0.
func (t *timeline) starts() ([]float64, error) {
	var starts []float64
	for k, rows := range t.rows {
		first, ok := rows[0]
		if !ok {
			return nil, fmt.Errorf("%s: start %g has no row for step 0", t.Name, t.labels[k])
		}
		starts = append(starts, t.row(first)...)
	}
	return starts, nil
}

// statesOf returns the numbers of the inputs that are states.
func statesOf(prog *program.Program) []int {
	var states []int
	for _, v := range prog.Outputs {
		if v.State >= 0 {
			states = append(states, v.State)
		}
	}
	return states
}

// drive returns what gives each step the other inputs that the table has for it, or nil if it has none.
func (t *timeline) drive(prog *program.Program) func(start, step int, inputs []float64) {
	states := statesOf(prog)
	if !t.stepped || len(states) == len(prog.Inputs) {
		return nil
	}
	isState := make([]bool, len(prog.Inputs))
	for _, j := range states {
		isState[j] = true
	}
	return func(start, step int, inputs []float64) {
		if row, ok := t.rows[start][step]; ok {
			for j, v := range t.row(row) {
				if !isState[j] && !math.IsNaN(v) {
					inputs[j] = v
				}
			}
		}
	}
}

// readTruth returns the true trajectory from each of the starts, as rows of inputs that are NaN where unknown.
func (e *env) readTruth(prog *program.Program, path string, starts *timeline, steps int) ([][]float64, error) {
	states, in := statesOf(prog), len(prog.Inputs)
	var wanted []program.Variable
	for _, j := range states {
		wanted = append(wanted, prog.Inputs[j])
	}
	t, err := e.readTimeline(prog, path, wanted, true)
	if err != nil {
		return nil, err
	}
	if !t.Found[0] && len(starts.labels) > 1 {
		return nil, fmt.Errorf("%s: with %d starts, the truth needs a column start that says which each row belongs to", t.Name, len(starts.labels))
	}
	rowsOf, truth := map[float64]map[int]int{}, make([][]float64, len(starts.labels))
	for k, label := range t.labels {
		rowsOf[label] = t.rows[k]
	}
	for k, label := range starts.labels {
		rows := rowsOf[label]
		if !t.Found[0] {
			rows = t.rows[0]
		}
		truth[k] = slices.Repeat([]float64{math.NaN()}, (steps+1)*in)
		for step, row := range rows {
			for at, j := range states {
				if step <= steps {
					truth[k][step*in+j] = t.row(row)[at]
				}
			}
		}
		start := starts.row(starts.rows[k][0])
		for _, j := range states {
			if v := truth[k][j]; math.Abs(v-start[j]) > 1e-3*max(math.Abs(v), math.Abs(start[j]))+1e-6*largestOf(truth[k], in, j) {
				return nil, fmt.Errorf("%s: %s is %g at step 0, but the start at %s has %g; a true trajectory begins with its start, unless a column step says otherwise",
					t.Place(rows[0]), prog.Inputs[j].Name, v, starts.Place(starts.rows[k][0]), start[j])
			}
		}
	}
	return truth, nil
}

// largestOf returns the greatest magnitude in column j of a table, passing over NaN.
func largestOf(rows []float64, width, j int) (largest float64) {
	for ; j < len(rows); j += width {
		if v := math.Abs(rows[j]); v > largest {
			largest = v
		}
	}
	return largest
}
