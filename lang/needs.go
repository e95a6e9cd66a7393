package lang

import (
	"fmt"

	"github.com/pclc/pclc/lang/syntax"
	"github.com/pclc/pclc/runtime/program"
)

// need is the set of the kinds of leaf that an expression uses.
type need uint8

const (
	needsParam need = 1 << iota
	needsInput
	needsOutput // predicted or unknown
	needsUnknown
	needsNext
)

func (c *checker) needsOf(r program.Ref) need {
	for i := len(c.needs); i <= int(r); i++ {
		var all need
		switch n := c.g.Nodes[i]; n.Op {
		case program.Param:
			all = needsParam
		case program.Input:
			all = needsInput
		case program.Output:
			if all = needsOutput; c.Program.Outputs[n.A].Unknown {
				all |= needsUnknown
			} else if c.Program.Outputs[n.A].State >= 0 {
				all |= needsNext
			}
		case program.Const:
		default:
			all = c.needs[n.A] | c.needs[n.B] | c.needs[n.C]
		}
		c.needs = append(c.needs, all)
	}
	return c.needs[r]
}

// culprit names a leaf through which r has one of the needs, as in "the input P".
func (c *checker) culprit(r program.Ref, needs need) string {
	for {
		switch n := c.g.Nodes[r]; {
		case n.Op == program.Param:
			return "the param " + c.Program.Params[n.A].Name
		case n.Op == program.Input:
			return "the input " + c.Program.Inputs[n.A].Name
		case n.Op == program.Output && c.Program.Outputs[n.A].Unknown:
			return "the unknown " + c.Program.Outputs[n.A].Name
		case n.Op == program.Output:
			return "the output " + c.Program.Outputs[n.A].Name
		case c.needsOf(n.A)&needs != 0:
			r = n.A
		case c.needsOf(n.B)&needs != 0:
			r = n.B
		default:
			r = n.C
		}
	}
}

const needsAny = needsParam | needsInput | needsOutput

// without reports whether v is free of the needs. If not, it says that what cannot depend on them.
func (c *checker) without(needs need, at syntax.Span, v value, what, note string) bool {
	if c.needsOf(v.ref)&needs == 0 {
		return true
	}
	if !c.muted(at) {
		c.fail(at, fmt.Sprintf("%s cannot depend on %s", what, c.culprit(v.ref, needs)), note)
	}
	return false
}
