package lang

import (
	"fmt"
	"slices"

	"github.com/pclc/pclc/lang/syntax"
	"github.com/pclc/pclc/runtime/program"
)

// addLaws adds the laws and their sets, and reports whether every law is sound.
func (c *checker) addLaws() (whole bool) {
	whole = true
	declared := map[string]*syntax.Statement{}
	var sets []*syntax.Statement
	for _, st := range c.File.Statements {
		if st.Keyword != "law" && st.Keyword != "set" || c.stopped {
			whole = whole && (st.Keyword != "" || !st.Broken)
			continue
		}
		for _, t := range st.Targets {
			if first := declared[t.Text]; first == nil {
				declared[t.Text] = st
			} else if !st.Broken && !first.Broken {
				c.fail(t.Span, fmt.Sprintf("%s is declared twice: it is already a %s, on line %d", t.Text, first.Keyword, c.File.Line(first.Span)),
					"rename one of them; a set chooses several laws by one name")
			}
		}
		if st.Keyword == "law" {
			whole = !st.Broken && c.addLaw(st) && whole
		} else if !st.Broken {
			sets = append(sets, st)
		}
	}
	present := map[string]bool{}
	for i := range c.Program.Laws {
		present[c.Program.Laws[i].Name] = true
	}
	for _, st := range sets {
		// A law over an empty range, as of 2..n with n = 1, is not in the program.
		if laws := slices.DeleteFunc(c.members(st, declared), func(name string) bool { return !present[name] }); len(laws) > 0 {
			c.Program.Sets = append(c.Program.Sets, program.Set{Name: st.Targets[0].Text, Laws: laws})
		}
	}
	return whole && !c.stopped
}

// members returns the laws of a set, which may also name the sets above it.
func (c *checker) members(st *syntax.Statement, declared map[string]*syntax.Statement) (laws []string) {
	seen := map[string]bool{}
	for _, w := range st.Words {
		named := []string{w.Text}
		switch member := declared[w.Text]; {
		case c.stopped:
			return nil
		case member == nil:
			c.fail(w.Span, "there is no law named "+w.Text, suggestion(w.Text, sortedKeys(declared), ""))
		case member.Keyword == "set" && member.Start >= st.Start:
			c.fail(w.Span, "a set can include only the sets above it, and "+w.Text+" is not one")
		case member.Keyword == "set":
			if i := slices.IndexFunc(c.Program.Sets, func(s program.Set) bool { return s.Name == w.Text }); i >= 0 {
				named = c.Program.Sets[i].Laws
			}
			c.spend(w.Span, len(c.Program.Sets)+10*len(named))
		}
		for _, name := range named {
			if !seen[name] {
				seen[name], laws = true, append(laws, name)
			}
		}
	}
	return laws
}

func (c *checker) addLaw(st *syntax.Statement) bool {
	t := st.Targets[0]
	points, whole := c.points(t)
	before, text := len(c.Program.Laws), c.File.Flat(syntax.Span{Start: st.Value.Start, End: st.End})
	for _, at := range points {
		law := program.Law{Name: t.Text, Label: t.Text, Text: text, Inequality: st.Value.Word.Text != "=="}
		if len(t.Axes) > 0 {
			law.Label += "[" + c.labels.join(at.key[:len(t.Axes)], ", ") + "]"
		}
		whole = whole && c.addMember(st, law, c.scopeAt(t.Axes, at.key))
	}
	if whole && len(points) > 0 && len(c.Program.Laws) == before {
		c.fail(st.Value.Span, fmt.Sprintf("the law %s says nothing: its two sides are the same whatever the outputs are", t.Text))
		return false
	}
	return whole
}

// addMember adds one scalar law, unless it holds identically.
func (c *checker) addMember(st *syntax.Statement, law program.Law, in *scope) bool {
	e := st.Value
	left, right := c.number(e.Args[0], in), c.number(e.Args[1], in)
	both := c.comparable(e, "the sides of "+law.Label+" differ in dimension", left, right)
	if both.kind == bad {
		return false
	}
	law.Left, law.Right, law.Unit = left.ref, right.ref, c.dimText(both)
	if law.Residual.Value = c.g.Sub(left.ref, right.ref); e.Word.Text == ">=" {
		law.Residual.Value = c.g.Sub(right.ref, left.ref)
	}
	if law.Residual.Value == program.Zero && len(st.Targets[0].Axes) > 0 {
		return true
	}
	if c.needsOf(law.Residual.Value)&needsOutput == 0 {
		c.fail(e.Span, fmt.Sprintf("the law %s has no output in it, so projection could do nothing about it", law.Label), c.noOutputNote(st, law))
		return false
	}
	if st.Within != nil {
		if law.Within = c.tolerance(st.Within, in, law, both); law.Within == program.None {
			return false
		}
	}
	law.Conserved = c.conserved(law)
	c.Program.Laws, c.Places = append(c.Program.Laws, law), append(c.Places, e.Span)
	return true
}

func (c *checker) noOutputNote(st *syntax.Statement, law program.Law) string {
	switch {
	case c.primed(law.Left) != law.Left || c.primed(law.Right) != law.Right:
		return "a state x is its value now, which is an input; its predicted value is x'"
	case law.Left == law.Right:
		return "its two sides are the same"
	case len(st.Targets[0].Axes) > 0:
		return "leave such members out with where, as in law NAME[i in 1..n where i != 1]"
	}
	return "declare what the model predicts with output, not input"
}

// conserved returns X for a law X' = X, and otherwise None.
func (c *checker) conserved(law program.Law) program.Ref {
	now, next := law.Right, law.Left
	if c.needsOf(now)&needsOutput != 0 {
		now, next = next, now
	}
	if law.Inequality || c.needsOf(now)&needsOutput != 0 || c.needsOf(next)&needsNext == 0 || c.primed(now) != next {
		return program.None
	}
	return now
}

// tolerance returns what follows "within", in SI, or None. A percent is a share of the side that has no outputs.
func (c *checker) tolerance(e *syntax.Expr, in *scope, law program.Law, sides value) program.Ref {
	v := c.spread(e, c.number(e, in))
	if v.kind == bad || !c.without(needsOutput, e.Span, v, "a tolerance", "write two laws, one with <= and one with >=") {
		return program.None
	}
	known := law.Right
	if c.needsOf(known)&needsOutput != 0 {
		known = law.Left
	}
	switch size, _ := c.g.Constant(c.differenceInSI(v)); {
	case size < 0:
		c.fail(e.Span, "a tolerance cannot be negative")
	case v.doubts&mixesShare != 0:
		c.fail(e.Span, c.quote(e.Span)+" mixes a share with an amount", "multiply the percent by what it is a share of")
	case v.percent && (known == program.Zero || c.needsOf(known)&needsOutput != 0):
		c.fail(e.Span, "a tolerance in percent is a share of the side with no outputs, and this law has no such side but 0",
			fmt.Sprintf("give it as an amount, as in within 1e-6 [%s]", sides.dim))
	case v.percent:
		return c.g.Mul(v.ref, c.g.Apply(program.Abs, known))
	case v.dim != sides.dim && !v.zero():
		c.fail(e.Span, fmt.Sprintf("the sides of %s are %s, but its tolerance is %s", law.Label, inUnit(sides.dim), inUnit(v.dim)),
			fmt.Sprintf("write it as in within 1e-6 [%s], or as a share, within 0.1%%", sides.dim))
	default:
		return c.differenceInSI(v)
	}
	return program.None
}
