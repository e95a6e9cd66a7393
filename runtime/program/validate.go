package program

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/pclc/pclc/lang/units"
)

// MaxNodes is the most nodes in a program's graph.
const MaxNodes = 2_000_000

// validator checks a decoded program, and keeps the first fault.
type validator struct {
	*Program
	// outputs and sides hold, by node, one more than the highest number of such a leaf under it.
	outputs, sides []int32
	units          map[string]bool
	err            error
}

func (v *validator) require(holds bool, fault, name string) {
	if !holds && v.err == nil {
		v.err = fmt.Errorf("%s %.60q", fault, name)
	}
}

func (p *Program) validate() error {
	v := &validator{Program: p, units: map[string]bool{}}
	if err := v.graph(); err != nil {
		return err
	}
	v.text(p.Name)
	v.variables()
	params := map[string]bool{}
	for _, param := range p.Params {
		v.unique(params, param.Name)
		v.unit(param.Unit)
		v.require(isFinite(param.Value), "no finite value for the param", param.Name)
	}
	for k := range p.Switches {
		v.require(v.function(&p.Switches[k].Gap, k), "a bad switch in", p.Name)
	}
	v.laws()
	for _, let := range p.Lets {
		v.text(let.Name)
		v.unit(let.Unit)
		v.require(v.number(let.Value, len(p.Outputs), len(p.Switches)), "a bad expression for the let", let.Name)
	}
	return v.err
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

func (v *validator) graph() error {
	nodes := v.Graph.Nodes
	if len(nodes) < 2 || len(nodes) > MaxNodes || nodes[Zero] != (Node{}) || math.Signbit(nodes[Zero].Value) || nodes[One] != (Node{Value: 1}) {
		return fmt.Errorf("its graph must start with 0 and 1, and have at most %d nodes", MaxNodes)
	}
	leaves := [...]int{Const: 1, Input: len(v.Inputs), Output: len(v.Outputs), Param: len(v.Params), Side: len(v.Switches)}
	v.outputs, v.sides = make([]int32, len(nodes)), make([]int32, len(nodes))
	for i, n := range nodes {
		refs, count := n.Operands()
		switch {
		case count == 0 && (n.A < 0 || int(n.A) >= leaves[n.Op]):
			return fmt.Errorf("node %d is %v %d, which does not exist", i, n.Op, n.A)
		case n.Op == Output:
			v.outputs[i] = int32(n.A) + 1
		case n.Op == Side:
			v.sides[i] = int32(n.A) + 1
		}
		for k, r := range refs[:count] {
			truth := n.Op == Not || n.Op == And || n.Op == Or || n.Op == Select && k == 0
			if r < 0 || int(r) >= i || nodes[r].Op.IsTruth() != truth && r > One {
				return fmt.Errorf("node %d, a %v, has a bad operand", i, n.Op)
			}
			v.outputs[i], v.sides[i] = max(v.outputs[i], v.outputs[r]), max(v.sides[i], v.sides[r])
		}
	}
	return nil
}

// number reports whether r is a number that uses only the first so many outputs and switches.
func (v *validator) number(r Ref, outputs, switches int) bool {
	return r >= 0 && int(r) < len(v.outputs) && !v.Graph.Nodes[r].Op.IsTruth() && int(v.outputs[r]) <= outputs && int(v.sides[r]) <= switches
}

func (v *validator) optional(r Ref, outputs int) bool { return r == None || v.number(r, outputs, 0) }

func (v *validator) text(s string) {
	v.require(utf8.ValidString(s) && !strings.ContainsFunc(s, unicode.IsControl), "control characters in the text", s)
}

func (v *validator) unique(seen map[string]bool, name string) {
	v.text(name)
	v.require(name != "" && !seen[name], "an empty or repeated name", name)
	seen[name] = true
}

func (v *validator) unit(text string) {
	if !v.units[text] && v.err == nil {
		_, err := units.Parse(text)
		v.text(text)
		v.require(err == nil, "an unknown unit", text)
		v.units[text] = true
	}
}

func (v *validator) variables() {
	columns, predicted := map[string]bool{}, v.Predicted()
	common := func(x *Variable) {
		if v.unique(columns, x.Name); x.Alias != "" {
			v.unique(columns, x.Alias)
		}
		v.unit(x.Unit)
		v.require(x.Floor == 0 || x.Log && x.Floor > 0 && isFinite(x.Floor), "a bad floor for", x.Name)
	}
	for i := range v.Inputs {
		x := &v.Inputs[i]
		common(x)
		v.require(max(x.Lower, x.Upper, x.Sigma, x.Guess) == None && x.State == -1 && !x.Unknown, "an output's attributes on the input", x.Name)
	}
	v.require(len(v.Outputs) > 0, "no outputs in", v.Name)
	lastState := -1
	for i := range v.Outputs {
		x := &v.Outputs[i]
		common(x)
		v.require(v.optional(x.Lower, 0) && v.optional(x.Upper, 0), "a bad bound for", x.Name)
		v.require(v.optional(x.Sigma, predicted) && v.optional(x.Guess, predicted), "a bad sigma or guess for", x.Name)
		v.require(x.Unknown == (i >= predicted) && x.Unknown == (x.Guess != None) && (!x.Unknown || x.Sigma == None), "a misplaced unknown", x.Name)
		v.require(x.State == -1 || x.State > lastState && x.State < len(v.Inputs) && !x.Unknown, "a bad state for", x.Name)
		lastState = max(lastState, x.State)
	}
}

func (v *validator) laws() {
	names, all, switches := map[string]bool{}, len(v.Outputs), len(v.Switches)
	for i := range v.Laws {
		law := &v.Laws[i]
		if i == 0 || law.Name != v.Laws[i-1].Name {
			v.unique(names, law.Name)
		}
		if i == 0 || law.Text != v.Laws[i-1].Text {
			v.text(law.Text)
		}
		v.text(law.Label)
		v.unit(law.Unit)
		sound := v.number(law.Left, all, switches) && v.number(law.Right, all, switches) && v.number(law.Within, 0, 0) &&
			v.optional(law.Conserved, 0) && v.function(&law.Residual, switches) && len(law.Residual.Gradient) > 0
		for _, term := range law.Terms {
			sound = sound && v.number(term, all, switches)
		}
		v.require(sound, "a bad expression in the law", law.Label)
	}
	sets := map[string]bool{}
	for _, set := range v.Sets {
		v.unique(sets, set.Name)
		v.require(!names[set.Name], "a law and a set are both named", set.Name)
		for _, name := range set.Laws {
			v.require(names[name], "a set names the missing law", name)
		}
	}
}

func (v *validator) function(f *Function, switches int) bool {
	all, last := len(v.Outputs), -1
	for _, d := range f.Gradient {
		if d.Output <= last || d.Output >= all || !v.number(d.Value, all, switches) {
			return false
		}
		last = d.Output
	}
	before := SecondPartial{Row: -1}
	for _, d := range f.Hessian {
		ordered := d.Row > before.Row || d.Row == before.Row && d.Col > before.Col
		if !ordered || d.Col > d.Row || !f.Uses(d.Row) || !f.Uses(d.Col) || !v.number(d.Value, all, switches) {
			return false
		}
		before = d
	}
	return v.number(f.Value, all, switches)
}

// Uses reports whether the gradient has an entry for an output.
func (f *Function) Uses(output int) bool {
	_, found := slices.BinarySearchFunc(f.Gradient, output, func(d Partial, output int) int { return d.Output - output })
	return found
}
