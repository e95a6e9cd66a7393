// Package step builds the solver's iterations as straight-line graphs, with the
// linear algebra unrolled over the laws' sparsity and zeros folded away. The
// runtime runs them across rows, and the emitters print them as source code.
//
// A [Method] works on one array of slots for each row. Fill in the slots of
// [Layout] up to Point, then:
//
//	run Start
//	run Blind, BlindSteps times
//	run Step while the Live slot is nonzero, at most MaxSteps times
//	if the Verdict slot is not Unsettled: Point holds the answer; Measure gives its Distance
//
// Step checks its own answer, so a verdict can be trusted however it was reached.
// Try [Cheap] first, and [Newton] on the rows that it leaves unsettled.
package step

import (
	"github.com/pclc/pclc/runtime/metric"
	"github.com/pclc/pclc/runtime/program"
)

// Config says which problem to build a method for.
type Config struct {
	Program *program.Program
	// Laws holds numbers in Program.Laws.
	Laws []int
	// Params holds the value of each param.
	Params []float64
	// Metric overrides the law file's sigmas. It must fit the program.
	Metric metric.Metric
	// Open leaves the choice among Laws, the params and the sigmas to slots.
	// Params is then ignored.
	Open bool
}

// Layout gives the first slot of each part of a row's state.
type Layout struct {
	// Inputs has a slot for each input, and Predicted for each output. An unknown
	// starts from its slot, or from its guess if that is zero or not finite.
	Inputs, Predicted int
	// The next three are empty unless Config.Open is set. Mask has a slot for each
	// of Program.LawNames, nonzero to keep the law; Params has one for each param;
	// Sigmas has one for each predicted output, where 0 asks for the law file's.
	Mask, Params, Sigmas int
	// Point has a slot for each output. An unknown that is in no law becomes NaN.
	Point int
	// Live, Verdict and Distance are one slot each.
	Live, Verdict, Distance int
	// Offsets, which only Newton has, is a slot for each output: how far Displace
	// moves it, in sigmas. If the one slot after those is positive, Displace
	// instead takes the mirror image of Point in the prediction.
	Offsets int
	// Slots is the number of slots, the method's own included.
	Slots int
}

// The values of the Verdict slot.
const (
	// Unsettled rows need another method.
	Unsettled = 0
	// Nearest rows are lawful, at a minimum of distance, and show no sign of a nearer one.
	Nearest = 1
	// Local rows are lawful and at a minimum of distance, but there may be a nearer one.
	Local = 2
)

// Assign puts a value in a slot.
type Assign struct {
	Slot  int
	Value program.Ref
}

// Stage is a graph whose Input leaves are slots. It reads all that it needs
// before it assigns any.
type Stage struct {
	Graph   *program.Graph
	Assigns []Assign
}

// Method is one iteration, from a prediction to a checked answer.
type Method struct {
	Layout
	Start, Blind, Step, Measure Stage
	BlindSteps, MaxSteps        int
	// Displace may follow Newton's Start, to try again from another point. It
	// is empty if that would be no help.
	Displace Stage
}

// Logarithmic reports whether output i is measured in its logarithm.
func (c *Config) Logarithmic(i int) bool {
	if c.overrides(i) {
		return i < len(c.Metric.Log) && c.Metric.Log[i]
	}
	return c.Program.Outputs[i].Log
}

// HasSigma reports whether the metric or the law file gives output i a sigma.
func (c *Config) HasSigma(i int) bool {
	return c.overrides(i) || c.Program.Outputs[i].Sigma != program.None
}

func (c *Config) overrides(i int) bool {
	return entry(c.Metric.Sigma, i) != 0 || entry(c.Metric.Relative, i) != 0
}

// InLaws reports, for each output, whether one of the chosen laws depends on it.
func (c *Config) InLaws() []bool {
	used := make([]bool, len(c.Program.Outputs))
	c.leaves(func(n program.Node) {
		if n.Op == program.Output {
			used[n.A] = true
		}
	})
	return used
}

// NeededInputs reports, for each input, whether the answer can depend on it.
func (c *Config) NeededInputs() []bool {
	var roots []program.Ref
	for i, v := range c.Program.Outputs {
		roots = append(roots, v.Lower, v.Upper, v.Guess)
		if !c.overrides(i) {
			roots = append(roots, v.Sigma)
		}
	}
	needed := make([]bool, len(c.Program.Inputs))
	c.leaves(func(n program.Node) {
		if n.Op == program.Input {
			needed[n.A] = true
		}
	}, roots...)
	return needed
}

// leaves visits the leaves of the chosen laws, of the gaps of their switches, and of more.
func (c *Config) leaves(visit func(program.Node), more ...program.Ref) {
	p := c.Program
	seen := make([]bool, len(p.Graph.Nodes))
	pending := append([]program.Ref(nil), more...)
	for _, j := range c.Laws {
		pending = append(pending, p.Laws[j].Residual.Value, p.Laws[j].Within)
	}
	for len(pending) > 0 {
		r := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if r == program.None || seen[r] {
			continue
		}
		seen[r] = true
		n := p.Graph.Nodes[r]
		refs, count := n.Operands()
		pending = append(pending, refs[:count]...)
		if n.Op == program.Side {
			pending = append(pending, p.Switches[n.A].Gap.Value)
		}
		if count == 0 {
			visit(n)
		}
	}
}

func entry(values []float64, i int) float64 {
	if i < len(values) {
		return values[i]
	}
	return 0
}
