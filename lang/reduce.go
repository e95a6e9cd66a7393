package lang

import (
	"fmt"

	"github.com/pclc/pclc/lang/syntax"
	"github.com/pclc/pclc/runtime/program"
)

// peers gathers values that must have one dimension.
type peers struct {
	// all is what they have in common: a number whose ref is yet to be set, or bad.
	all value
	// first is the source of the first that is not a bare 0, and model its value.
	first *syntax.Expr
	model value
}

func newPeers() peers { return peers{all: value{kind: number, bare: true}} }

// admit adds v, the value of e. what starts the message if it does not fit.
func (c *checker) admit(p *peers, what string, e *syntax.Expr, v value) {
	switch {
	case v.kind == bad || p.all.kind == bad:
		p.all = value{}
	case v.zero():
	case p.first == nil:
		p.first, p.model, p.all = e, v, value{kind: number, bare: v.bare, percent: v.percent, heat: v.heat, doubts: v.doubts, dim: v.dim}
	case v.dim != p.all.dim:
		p.all = c.mismatch(e.Span, what, p.first, e, p.model, v)
	default:
		if p.all.doubts |= v.doubts; v.bare != p.all.bare {
			p.all.doubts |= mixesBare
		}
		if v.percent != p.all.percent {
			p.all.doubts |= mixesShare
		}
		p.all.bare, p.all.percent = p.all.bare && v.bare, p.all.percent && v.percent
		if v.heat != p.all.heat {
			p.all.heat = 0
		}
	}
}

// alike checks that values, those of args, have one dimension. It returns a number of that dimension, whose ref is yet to be set.
func (c *checker) alike(what string, values []value, args []*syntax.Expr) value {
	p := newPeers()
	for i, v := range values {
		c.admit(&p, what, args[i], v)
	}
	return p.all
}

// reduction is a sum, prod, min or max whose terms are being added.
type reduction struct {
	*checker
	peers
	call *syntax.Expr
	refs []program.Ref
}

func (c *checker) newReduction(call *syntax.Expr) *reduction {
	r := &reduction{checker: c, peers: newPeers(), call: call}
	if call.Word.Text == "prod" {
		r.all = c.plain(1)
	}
	return r
}

// add takes in v, the value of e, and reports whether all is still well.
func (r *reduction) add(e *syntax.Expr, v value) bool {
	if v = r.expect(number, e, v); r.call.Word.Text != "prod" || v.kind == bad || r.all.kind == bad {
		r.admit(&r.peers, "these terms differ in dimension", e, v)
	} else {
		r.all = r.sized(r.call, r.multiply(r.all, v, false))
	}
	r.refs = append(r.refs, v.ref)
	return r.all.kind != bad && r.spend(e.Span, 1)
}

func (r *reduction) result() value {
	v := r.all
	switch name := r.call.Word.Text; {
	case v.kind == bad || name == "prod":
		return v
	case name == "sum":
		v.ref, v.heat = r.g.Sum(r.refs...), 0
	case len(r.refs) == 0:
		return r.fail(r.call.Span, fmt.Sprintf("this %s is over no elements", name))
	case name == "min":
		v.ref = r.g.Reduce(program.Min, program.Zero, r.refs)
	default:
		v.ref = r.g.Reduce(program.Max, program.Zero, r.refs)
	}
	return r.finite(r.call, v)
}

// evalReduce evaluates the form sum(i in 1..n: x[i]).
func (c *checker) evalReduce(e *syntax.Expr, in *scope) value {
	r, body := c.newReduction(e), e.Args[0]
	if !c.forEach(e.Binders, in, func(_ point, in *scope) bool { return r.add(body, c.eval(body, in)) }) {
		return value{}
	}
	return r.result()
}

// reduceArguments evaluates the form max(a, b), in which an array gives all its elements.
func (c *checker) reduceArguments(e *syntax.Expr, in *scope) value {
	r := c.newReduction(e)
	for _, arg := range e.Args {
		switch v := c.eval(arg, in); {
		case v.kind != arrayKind:
			r.add(arg, v)
		case v.array.partial:
			r.add(arg, value{})
		default:
			for _, x := range v.array.cells {
				if !r.add(arg, c.item(v, x, arg.Span)) {
					return value{}
				}
			}
		}
	}
	return r.result()
}
