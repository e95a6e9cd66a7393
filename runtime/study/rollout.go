package study

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/pclc/pclc/lang/spell"
	"github.com/pclc/pclc/runtime/internal/parallel"
	"github.com/pclc/pclc/runtime/internal/score"
	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/project"
)

// MaxRolloutValues limits the numbers that the trajectories of one rollout hold.
const MaxRolloutValues = 1 << 27

// RolloutOptions says how to roll a model out.
type RolloutOptions struct {
	Steps int
	// Raw skips the projection.
	Raw bool
	// Project chooses laws, params and threads. Its metric, if any, replaces the surrogate's.
	Project project.Options
	// Show names lets to evaluate along the way.
	Show []string
	// Drive, if it is not nil, may change the inputs that are not states, in the row
	// that is reached after the given number of steps. Calls for different starts overlap.
	Drive func(start, step int, inputs []float64)
}

// Trajectory is the path from one start. Its tables are row-major.
type Trajectory struct {
	// Steps is the number of steps that succeeded.
	Steps int
	// Inputs has the start, and then the row that each step led to.
	Inputs []float64
	// Outputs has a row for each step, unknowns included.
	Outputs []float64
	// Shown has a row of lets, in SI, for each row of Inputs. A let that depends
	// on outputs takes those of the step before, and so is NaN at the start.
	Shown []float64
	// Status is "ok", or why the next step failed.
	Status string
}

// Rollout feeds a model's predictions of its states back in, from each row of
// starts, which holds the inputs. A law of the form X' = X holds X at its value
// in the start row, so that rounding cannot add up. A failed step ends its trajectory alone.
func Rollout(s *model.Surrogate, starts []float64, o RolloutOptions) ([]Trajectory, error) {
	prog := s.Program
	if !slices.ContainsFunc(prog.Outputs, func(v program.Variable) bool { return v.State >= 0 }) {
		return nil, fmt.Errorf("%s has no states to feed back; declare them as in: state x [m]", prog.Name)
	}
	in := len(prog.Inputs)
	count := len(starts) / in
	switch values := float64(count) * (float64(o.Steps) + 1) * float64(in+len(prog.Outputs)+len(o.Show)); {
	case len(starts) != count*in:
		return nil, fmt.Errorf("starts has %d values, which are not rows of %d inputs", len(starts), in)
	case o.Steps < 0:
		return nil, fmt.Errorf("the number of steps is %d; it cannot be negative", o.Steps)
	case values > MaxRolloutValues:
		return nil, fmt.Errorf("the trajectories would hold %.3g values, and the limit is %d; take fewer starts at a time", values, MaxRolloutValues)
	}
	r, err := newRoller(s, o)
	if err != nil {
		return nil, err
	}
	all := make([]Trajectory, count)
	const runStarts = 64
	err = parallel.Do(o.Project.Threads, (count+runStarts-1)/runStarts, func(run int) error {
		from, to := run*runStarts, min(count, (run+1)*runStarts)
		return r.roll(from, starts[from*in:to*in], all[from:to])
	})
	if err != nil {
		return nil, err
	}
	return all, nil
}

// roller holds what all trajectories share.
type roller struct {
	*model.Surrogate
	RolloutOptions
	params []float64
	// projector is nil for a raw rollout. It takes the value of each of conserved as one more input.
	projector *project.Projector
	conserved []program.Ref
	shown     []program.Ref
	ofOutputs []bool
}

func newRoller(s *model.Surrogate, o RolloutOptions) (r *roller, err error) {
	prog := s.Program
	r = &roller{Surrogate: s, RolloutOptions: o}
	if r.params, err = prog.ParamValues(o.Project.Params); err != nil {
		return nil, err
	}
	for _, name := range o.Show {
		let, err := FindLet(prog, name)
		if err != nil {
			return nil, err
		}
		ofOutputs := false
		for k, needed := range prog.Graph.Reachable(let.Value) {
			op := prog.Graph.Nodes[k].Op
			ofOutputs = ofOutputs || needed && (op == program.Output || op == program.Side)
		}
		r.shown, r.ofOutputs = append(r.shown, let.Value), append(r.ofOutputs, ofOutputs)
	}
	if o.Raw {
		return r, nil
	}
	prog, r.conserved = holdConserved(prog)
	o.Project.Metric, o.Project.Threads = cmp.Or(o.Project.Metric, s.Metric), 1
	r.projector, err = project.New(prog, o.Project)
	return r, err
}

// FindLet returns the let of the given name.
func FindLet(prog *program.Program, name string) (program.Let, error) {
	var names []string
	for _, let := range prog.Lets {
		if names = append(names, let.Name); let.Name == name {
			return let, nil
		}
	}
	hint := ""
	if near, ok := spell.Nearest(name, names); ok {
		hint = "; did you mean " + near + "?"
	}
	return program.Let{}, fmt.Errorf("%s has no let named %q%s", prog.Name, name, hint)
}

// holdConserved returns a copy of prog in which each law X' = X reads X from a new input, and each X.
func holdConserved(prog *program.Program) (*program.Program, []program.Ref) {
	held := *prog
	held.Graph, held.Inputs, held.Laws = prog.Graph.Clone(), slices.Clone(prog.Inputs), slices.Clone(prog.Laws)
	var conserved []program.Ref
	for k := range held.Laws {
		law := &held.Laws[k]
		if law.Conserved == program.None {
			continue
		}
		side := &law.Right
		if law.Left == law.Conserved {
			side = &law.Left
		}
		*side = held.Graph.Leaf(program.Input, len(held.Inputs))
		law.Residual.Value = held.Graph.Sub(law.Left, law.Right)
		conserved = append(conserved, law.Conserved)
		held.Inputs = append(held.Inputs, program.Variable{
			Name: "start value of " + law.Label, Lower: program.None, Upper: program.None, Sigma: program.None, Guess: program.None, State: -1,
		})
	}
	return &held, conserved
}

// roll takes some trajectories, the first of which is number first, through all steps together.
func (r *roller) roll(first int, starts []float64, paths []Trajectory) error {
	prog := r.Program
	in, n, out := len(prog.Inputs), prog.Predicted(), len(prog.Outputs)
	conserved := prog.NewEvaluator(r.params, r.conserved...)
	live, held := make([]int, len(paths)), make([][]float64, len(paths))
	for k := range paths {
		t := &paths[k]
		t.Status, t.Outputs = "ok", make([]float64, 0, r.Steps*out)
		t.Inputs = append(make([]float64, 0, (r.Steps+1)*in), score.Row(starts, in, k)...)
		if r.Drive != nil {
			r.Drive(first+k, 0, t.Inputs)
		}
		live[k], held[k] = k, slices.Clone(conserved.Eval(t.Inputs, nil))
	}
	var inputs, withHeld, outputs []float64
	raw, status := make([]float64, len(paths)*n), make([]project.Status, len(paths))
	for step := 0; step < r.Steps && len(live) > 0; step++ {
		inputs, withHeld, outputs = inputs[:0], withHeld[:0], outputs[:0]
		for _, k := range live {
			row := paths[k].Inputs[step*in:]
			inputs, withHeld = append(inputs, row...), append(append(withHeld, row...), held[k]...)
		}
		if err := r.Surrogate.Raw(inputs, raw[:len(live)*n], nil); err != nil {
			return err
		}
		for at, k := range live {
			outputs = append(outputs, score.Row(raw, n, at)...)
			for j := n; j < out; j++ { // an unknown starts from its last value
				if outputs = append(outputs, math.NaN()); step > 0 {
					outputs[len(outputs)-1] = paths[k].Outputs[(step-1)*out+j]
				}
			}
		}
		if r.projector != nil {
			if err := r.projector.Project(withHeld, outputs, status[:len(live)]); err != nil {
				return err
			}
		}
		still := live[:0]
		for at, k := range live {
			if t := &paths[k]; status[at] != 0 || !score.Finite(score.Row(raw, n, at)...) {
				t.Status = r.describe(status[at], score.Row(inputs, in, at), score.Row(raw, n, at))
			} else {
				r.advance(t, first+k, score.Row(outputs, out, at), held[k], conserved)
				still = append(still, k)
			}
		}
		live = still
	}
	r.show(paths)
	return nil
}

// advance adds a step to the trajectory.
func (r *roller) advance(t *Trajectory, start int, outputs, held []float64, conserved *program.Evaluator) {
	in := len(r.Program.Inputs)
	t.Inputs, t.Outputs = append(t.Inputs, t.Inputs[t.Steps*in:]...), append(t.Outputs, outputs...)
	t.Steps++
	next := t.Inputs[t.Steps*in:]
	for j, v := range outputs {
		if state := r.Program.Outputs[j].State; state >= 0 {
			next[state] = v
		}
	}
	if r.Drive == nil {
		return
	}
	// What driving adds to a conserved quantity, as stiffening a spring does to its energy, is no drift.
	before := slices.Clone(conserved.Eval(next, nil))
	r.Drive(start, t.Steps, next)
	for k, after := range conserved.Eval(next, nil) {
		held[k] += after - before[k]
	}
}

func (r *roller) describe(status project.Status, inputs, predicted []float64) string {
	for k, v := range slices.Concat(inputs, predicted) {
		if !score.Finite(v) {
			return project.Missing.String() + ": " + slices.Concat(r.Program.Inputs, r.Program.Outputs)[k].Name
		}
	}
	return r.projector.Describe(status)
}

func (r *roller) show(paths []Trajectory) {
	if len(r.shown) == 0 {
		return
	}
	in, out := len(r.Program.Inputs), len(r.Program.Outputs)
	lets, none := r.Program.NewEvaluator(r.params, r.shown...), slices.Repeat([]float64{math.NaN()}, out)
	for k := range paths {
		t := &paths[k]
		previous := slices.Repeat([]float64{math.NaN()}, len(r.shown))
		for step := range t.Steps + 1 {
			outputs := none
			if step < t.Steps {
				outputs = score.Row(t.Outputs, out, step)
			}
			for j, v := range lets.Eval(score.Row(t.Inputs, in, step), outputs) {
				if r.ofOutputs[j] {
					v, previous[j] = previous[j], v
				}
				t.Shown = append(t.Shown, v)
			}
		}
	}
}
