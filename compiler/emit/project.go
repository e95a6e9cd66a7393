package emit

import (
	"fmt"

	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/step"
)

// mostNodes limits the projection's size. Compilers take minutes over longer functions.
const mostNodes = 100_000

// method is a step.Method as source code.
type method struct {
	Name, Title          string
	Stages               []stage
	BlindSteps, MaxSteps int
}

type stage struct {
	Name, Comment string
	body
}

// unknown is an output, by its constant, and the constants of the laws that it is in.
type unknown struct {
	Output string
	Laws   []string
}

// slot is the name of a local copy of a slot, and its place in the state.
type slot struct{ name, place string }

// project writes the methods that apply to the program and are not too long.
func (f *file) project(prog *program.Program, d *dialect) error {
	laws, err := prog.ChooseLaws(nil, nil)
	if err != nil {
		return err
	}
	c := step.Config{Program: prog, Laws: laws, Open: true}
	if f.Metric != nil {
		c.Metric = *f.Metric
	}
	room := mostNodes
	for _, kind := range []struct {
		name, title string
		build       func(*step.Config) *step.Method
	}{{"cheap", "Gauss-Newton", step.Cheap}, {"newton", "Newton", step.Newton}} {
		if len(f.Nonzeros) > room/4 {
			break // a method takes more operations than that, so spare the wait for it
		}
		m := kind.build(&c)
		if m == nil {
			continue
		}
		if room -= size(m); room >= 0 {
			f.Methods = append(f.Methods, method{kind.name, kind.title, f.stages(m, d), m.BlindSteps, m.MaxSteps})
		}
	}
	if len(f.Methods) == 0 {
		return fmt.Errorf("%s is too large to write out: its projection takes over %d operations; "+
			"load it with package project or the C library instead", prog.Name, mostNodes)
	}
	f.findUnknowns(c)
	return nil
}

func size(m *step.Method) (nodes int) {
	for _, s := range []step.Stage{m.Start, m.Blind, m.Step, m.Measure} {
		if s.Graph != nil {
			nodes += len(s.Graph.Nodes)
		}
	}
	return nodes
}

func (f *file) findUnknowns(c step.Config) {
	for _, e := range f.Outputs[f.Predicted:] {
		f.Unknowns = append(f.Unknowns, unknown{Output: e.Constant})
	}
	all := c.Laws
	for k, name := range c.Program.LawNames() {
		n := 0
		for n < len(all) && c.Program.Laws[all[n]].Name == name {
			n++
		}
		if c.Laws, all = all[:n], all[n:]; len(f.Unknowns) == 0 {
			return
		}
		for i, inLaw := range c.InLaws()[f.Predicted:] {
			if inLaw {
				f.Unknowns[i].Laws = append(f.Unknowns[i].Laws, f.Laws[k].Constant)
			}
		}
	}
}

// slots gives each of a method's slots a place in the one state that all methods share.
func (f *file) slots(l step.Layout, d *dialect) []slot {
	slots := make([]slot, l.Slots)
	for _, p := range []struct {
		first int
		part
	}{
		{l.Inputs, part{"inputs", "in_", f.Inputs}},
		{l.Predicted, part{"predicted", "predicted_", f.Outputs}},
		{l.Mask, part{"laws", "keep_", f.Laws}},
		{l.Params, part{"params", "param_", f.Params}},
		{l.Sigmas, part{"sigmas", "sigma_", f.Outputs[:f.Predicted]}},
		{l.Point, part{"point", "out_", f.Outputs}},
	} {
		for i := range p.entries {
			slots[p.first+i].name, slots[p.first+i].place = p.member(i)
		}
	}
	slots[l.Live], slots[l.Verdict], slots[l.Distance] = slot{"live", "live"}, slot{"verdict", "verdict"}, slot{"distance", "distance"}
	work := 0
	for i := range slots {
		if slots[i].name == "" {
			slots[i] = slot{fmt.Sprint("w", work), fmt.Sprintf("work[%d]", work)}
			work++
		}
		slots[i].place = fmt.Sprintf(d.state, slots[i].place)
	}
	f.Work = max(f.Work, work)
	return slots
}

func (f *file) stages(m *step.Method, d *dialect) []stage {
	slots := f.slots(m.Layout, d)
	write := func(s step.Stage, whileLive bool) body {
		roots := make([]program.Ref, len(s.Assigns))
		for i, a := range s.Assigns {
			roots[i] = a.Value
		}
		p := newPrinter(d, s.Graph, roots, func(n program.Node) (name, place string) { return slots[n.A].name, slots[n.A].place })
		if whileLive {
			p.declare(p.truth, "going", slots[m.Live].place+" != 0.0")
		}
		for _, a := range s.Assigns {
			place, value := slots[a.Slot].place, p.value(a.Value)
			if whileLive {
				value = fmt.Sprintf(d.calls[program.Select], "going", value, place)
			}
			p.set(place, value)
		}
		return p.body
	}
	stages := []stage{{"start", "checks the row, and computes what the steps share", write(m.Start, false)}}
	if m.BlindSteps > 0 {
		stages = append(stages, stage{"blind", "takes a step without judging the point", write(m.Blind, false)})
	}
	return append(stages,
		stage{"step", "judges the point, and takes a step", write(m.Step, d.vector)},
		stage{"measure", "finds how far the point is from the prediction", write(m.Measure, false)})
}

// Nearest returns the verdict of a row that is done.
func (f *file) Nearest() int { return step.Nearest }

// Local returns the verdict at which the runtime would go on to look for a nearer
// point. Emitted code cannot, so it gives up unless its caller accepts the risk.
func (f *file) Local() int { return step.Local }
