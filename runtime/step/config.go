package step

import (
	"slices"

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

// findPoles reports, for each node, whether it divides by something that varies, or raises that to a power.
func (c *Config) findPoles() []bool {
	varies := c.Program.Graph.Varying()
	poles := make([]bool, len(varies))
	for r, n := range c.Program.Graph.Nodes {
		poles[r] = n.Op == program.Div && varies[n.B] || n.Op == program.Pow && varies[n.A] ||
			n.Op.Arity() > 0 && (poles[n.A] || poles[n.B] || poles[n.C])
	}
	return poles
}

// Quadratic reports, for each of the chosen laws, whether its Hessian is the same everywhere.
func (c *Config) Quadratic() []bool {
	varies, quadratic := c.Program.Graph.Varying(), make([]bool, len(c.Laws))
	for j, number := range c.Laws {
		quadratic[j] = !slices.ContainsFunc(c.Program.Laws[number].Residual.Hessian, func(h program.SecondPartial) bool { return varies[h.Value] })
	}
	return quadratic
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
