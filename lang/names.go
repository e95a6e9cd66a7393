package lang

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pclc/pclc/lang/syntax"
	"github.com/pclc/pclc/lang/units"
)

// checkNames finds the unknown names and units that evaluation did not reach:
// in an empty sum, an untaken branch, or behind another error.
func (c *checker) checkNames() {
	for _, st := range c.File.Statements {
		var in *scope
		for _, t := range st.Targets {
			in = c.resolveBinders(t.Axes, in)
		}
		if st.Keyword == "fn" {
			for _, w := range st.Words {
				in = &scope{name: w.Text, outer: in}
			}
		}
		if st.Keyword == "index" {
			c.resolveDomain(st.Value, in)
			continue
		}
		c.resolve(st.Value, in)
		c.resolve(st.Within, in)
		for _, a := range st.Tail {
			c.resolve(a.Value, in)
		}
	}
}

func (c *checker) resolveBinders(binders []syntax.Binder, in *scope) *scope {
	for _, b := range binders {
		c.resolveDomain(b.Domain, in)
		if b.Name.Text != "" {
			in = &scope{name: b.Name.Text, outer: in}
		}
		c.resolve(b.Where, in)
	}
	return in
}

func (c *checker) resolveDomain(e *syntax.Expr, in *scope) {
	if e == nil || e.Kind != syntax.List {
		c.resolve(e, in)
		return
	}
	for _, item := range e.Args {
		if item.Kind != syntax.Name {
			c.resolve(item, in)
		}
	}
}

func (c *checker) resolve(e *syntax.Expr, in *scope) {
	if e == nil || c.stopped {
		return
	}
	switch name := e.Word.Text; {
	case e.Kind == syntax.Name && !c.isKnown(name, in):
		c.unknownName(e, in, "")
	case e.Kind == syntax.Call:
		c.callee(e, in)
	case e.Kind == syntax.Quantity:
		c.unit(e.Word)
	case e.Kind == syntax.Compare && name == "in":
		c.resolve(e.Args[0], in)
		c.resolveDomain(e.Args[1], in)
		return
	case (e.Kind == syntax.Subscript || e.Kind == syntax.Compare) && c.labels.lost:
		c.resolve(e.Args[0], in)
		return
	}
	in = c.resolveBinders(e.Binders, in)
	for _, arg := range e.Args {
		c.resolve(arg, in)
	}
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

func (c *checker) isKnown(name string, in *scope) bool {
	return in.find(name) != nil || c.symbols[name] != nil || findConstant(name) != nil || c.labels.byName[name] != 0
}

// unknownName reports the first use of a name that nothing declares. declare, if not empty, says how to.
func (c *checker) unknownName(e *syntax.Expr, in *scope, declare string) value {
	name := e.Word.Text
	if c.missing[name] || c.stopped {
		return value{}
	}
	c.missing[name] = true
	var known []string
	for ; in != nil; in = in.outer {
		known = append(known, in.name)
	}
	const mostTried = 5000 // keeps a huge file with many errors quick
	for _, p := range c.pieces[:min(len(c.pieces), mostTried)] {
		known = append(known, p.target.Text)
	}
	known = append(known, c.labels.names[:min(len(c.labels.names), mostTried)]...)
	for _, k := range constants {
		known = append(known, k.name)
	}
	if declare == "" {
		declare = fmt.Sprintf("declare it, as in input %s [unit], output %[1]s [unit] or const %[1]s = 1 [unit]", name)
		if _, err := units.Parse(name); err == nil && len(name) > 1 && otherNames[name] == "" && name != "dt" {
			declare += fmt.Sprintf("; a unit goes in brackets after a number, as in 1 [%s]", name)
		}
	}
	note := suggestion(name, known, declare)
	stem, index, _ := strings.Cut(name, "_")
	state, isNext := strings.CutSuffix(name, nextSuffix)
	switch _, isFunction := builtins[name]; {
	case isFunction:
		note = fmt.Sprintf("a function needs brackets, as in %s(x)", name)
	case isNext && c.symbols[state] != nil && c.symbols[state].keyword() == "state":
		note = fmt.Sprintf("%s is the name of a column; in a law, write %s'", name, state)
	case c.symbols[stem] != nil && len(c.symbols[stem].pieces[0].target.Axes) > 0:
		note = fmt.Sprintf("for an element of %s, write %[1]s[%s]", stem, index)
	case strings.HasPrefix(name, "d") && c.symbols[name[1:]] != nil && c.symbols[name[1:]].keyword() == "state":
		note = declare + "; or write " + finiteDifference
	case otherNames[name] != "" && note == declare:
		note = declare + "; or write " + otherNames[name]
	}
	return c.failHere(e.Span, "unknown name "+name, note)
}

func (c *checker) unknownFunction(w syntax.Word) {
	if c.missing[w.Text+"()"] || c.stopped {
		return
	}
	c.missing[w.Text+"()"] = true
	known := sortedKeys(builtins)
	all := "define it with fn, or use one of: " + strings.Join(known, ", ")
	c.each(func(p *piece) { known = append(known, p.target.Text) }, "fn")
	note := suggestion(w.Text, known, all)
	if other := otherFunctions[w.Text]; other != "" {
		note = "write " + other
	}
	c.failHere(w.Span, "unknown function "+w.Text, note)
}
