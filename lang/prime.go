package lang

import (
	"fmt"
	"slices"

	"github.com/pclc/pclc/lang/syntax"
	"github.com/pclc/pclc/runtime/program"
)

func (c *checker) evalPrime(e *syntax.Expr, in *scope) value {
	operand := e.Args[0]
	v := c.eval(operand, in)
	if v.kind != arrayKind {
		v = c.expect(number, operand, v)
	}
	next := c.prime(e.Span, v)
	root := operand
	if root.Kind == syntax.Subscript {
		root = root.Args[0]
	}
	// Under an index or in a fn, some of what is primed may rightly hold no state.
	stateless := in == nil && next.kind == number && next.ref == v.ref
	if s := c.symbols[root.Word.Text]; root.Kind == syntax.Name && s != nil && in.find(root.Word.Text) == nil {
		stateless = stateless || !slices.ContainsFunc(s.pieces, func(p *piece) bool { return p.Keyword == "state" || p.Keyword == "let" })
	}
	if stateless && next.kind != bad {
		return c.fail(e.Span, fmt.Sprintf("%s has no next value: it is not a state, and depends on none", c.quote(operand.Span)),
			"x' is the value one step later of a variable declared as state x [unit]; it is not a derivative")
	}
	return next
}

func (c *checker) prime(at syntax.Span, v value) value {
	switch {
	case v.primed || c.needsOf(v.ref)&needsNext != 0:
		return c.fail(at, c.quote(at)+" primes a value that is already primed", "a state has only its value now, x, and one step later, x'")
	case v.kind == arrayKind:
		v.primed = true
	default:
		v.ref, v.raw = c.primed(v.ref), c.primed(v.raw)
	}
	return v
}

// primed returns r with every state replaced by its next value.
func (c *checker) primed(r program.Ref) program.Ref {
	if c.needsOf(r)&needsInput == 0 {
		return r
	}
	n := c.g.Nodes[r]
	if n.Op == program.Input {
		if next, ok := c.next[r]; ok {
			return next
		}
		return r
	}
	p, ok := c.primes[r]
	if !ok {
		refs, count := n.Operands()
		for i := range count {
			refs[i] = c.primed(refs[i])
		}
		p = c.g.Apply(n.Op, refs[:count]...)
		c.primes[r] = p
	}
	return p
}
