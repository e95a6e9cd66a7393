package lang

import (
	"slices"

	"github.com/pclc/pclc/lang/spell"
	"github.com/pclc/pclc/lang/syntax"
	"github.com/pclc/pclc/runtime/program"
)

func (c *checker) evalCompare(e *syntax.Expr, in *scope) value {
	operator := e.Word.Text
	if c.labels.lost && slices.ContainsFunc(e.Args, func(arg *syntax.Expr) bool { return arg.Kind == syntax.Name && !c.isKnown(arg.Word.Text, in) }) {
		return value{} // it may be an element of the set that is at fault
	}
	if operator == "in" {
		return c.evalIn(e, in)
	}
	equality := operator == "==" || operator == "!="
	a, b := c.operands(e, in)
	if a.kind == bad || b.kind == bad {
		return value{}
	} else if equality && a.kind == label && b.kind == label {
		return truthOf((a.element == b.element) == (operator == "=="))
	}
	a, b = c.expect(number, e.Args[0], a), c.expect(number, e.Args[1], b)
	if c.comparable(e, "cannot compare", a, b).kind == bad {
		return value{}
	}
	if operator[0] == '>' {
		a, b = b, a
	}
	op := program.LessEq
	if equality {
		op = program.Equal
	} else if len(operator) == 1 {
		op = program.Less
	}
	v := value{kind: truth, ref: c.g.Apply(op, a.ref, b.ref)}
	if equality && !c.without(needsOutput, e.Span, v, "a test of equality", "outputs move continuously: compare with <, <=, > or >=") {
		return value{}
	}
	if operator == "!=" {
		v.ref = c.g.Apply(program.Not, v.ref)
	}
	return v
}

// evalIn tests membership. A listed set here introduces no names, so a misspelt one is an error.
func (c *checker) evalIn(e *syntax.Expr, in *scope) value {
	v, list := c.eval(e.Args[0], in), e.Args[1]
	member, ok := c.elementOf(e.Args[0], v)
	if list.Kind != syntax.List {
		if s := c.domain(list, in); ok && s != nil {
			return truthOf(s.has(member))
		}
		return value{}
	}
	found := false
	for i := 0; ok && i < len(list.Args); i++ {
		if item := list.Args[i]; c.labels.lost && item.Kind == syntax.Name && !c.isKnown(item.Word.Text, in) {
			return value{}
		}
		var listed element
		listed, ok = c.elementOf(list.Args[i], c.beside(v, list.Args[i], in))
		found = found || listed == member
	}
	if !ok {
		return value{}
	}
	return truthOf(found)
}

// operands evaluates the sides of a comparison.
func (c *checker) operands(e *syntax.Expr, in *scope) (a, b value) {
	first, second := e.Args[0], e.Args[1]
	if _, ok := c.asLabel(first, in); ok || first.Kind == syntax.Text {
		b = c.eval(second, in)
		return c.beside(b, first, in), b
	}
	a = c.eval(first, in)
	return a, c.beside(a, second, in)
}

// beside evaluates e, which is compared with other. Beside an element's name, a name that is an element means that element.
func (c *checker) beside(other value, e *syntax.Expr, in *scope) value {
	if member, ok := c.asLabel(e, in); ok && other.kind == label {
		return c.valueOf(member)
	}
	if name := e.Word.Text; e.Kind == syntax.Text && c.labels.byName[name] == 0 {
		if c.reported[e.Span] || !c.spend(e.Span, len(c.labels.names)) {
			return value{}
		}
		if meant, ok := spell.Nearest(name, c.labels.names); ok {
			return c.failHere(e.Span, "no index set or table has an element "+name, "did you mean "+meant+"?")
		}
	}
	return c.eval(e, in)
}

func truthOf(holds bool) value {
	if holds {
		return value{kind: truth, ref: program.One}
	}
	return value{kind: truth, ref: program.Zero}
}

// evalLogic stops at an operand that settles the answer, so i > 1 and w[i-1] > 0 is safe.
func (c *checker) evalLogic(e *syntax.Expr, in *scope) value {
	op, all, settled := program.And, truthOf(true), program.Zero
	if e.Kind == syntax.Or {
		op, all, settled = program.Or, truthOf(false), program.One
	}
	for _, arg := range e.Args {
		v := c.expect(truth, arg, c.eval(arg, in))
		if v.kind == bad {
			return v
		}
		if all.ref = c.g.Apply(op, all.ref, v.ref); all.ref == settled {
			break
		}
	}
	return all
}
