package lang

import (
	"fmt"
	"strings"

	"github.com/pclc/pclc/lang/syntax"
	"github.com/pclc/pclc/runtime/program"
)

const nextSuffix = "_next"

// addVariables gives each element of a declaration its number and its column.
func (c *checker) addVariables(p *piece) {
	c.shape(p.symbol, p.target.Span)
	if p.Unit == nil {
		c.fail(p.Targets[len(p.Targets)-1].Span, p.Targets[len(p.Targets)-1].Text+" needs a unit",
			"write it in brackets after the name, as in x [m/s], or [1] for a plain number")
	} else {
		p.unit = c.leafUnit(c.unit(*p.Unit))
	}
	prog := c.Program
	p.firstInput, p.firstOutput = len(prog.Inputs), len(prog.Outputs)
	pattern := c.aliasPattern(p)
	for _, x := range p.cells {
		if x.state = done; p.unit == nil {
			continue
		}
		v := program.Variable{
			Name: c.columnName(x), Alias: pattern, Unit: p.unit.text, State: -1, Unknown: p.Keyword == "unknown",
			Lower: program.None, Upper: program.None, Sigma: program.None, Guess: program.None,
		}
		for _, e := range x.key[:len(p.target.Axes)] {
			v.Alias = strings.Replace(v.Alias, "{}", c.labels.text(e), 1)
		}
		if v.Alias == v.Name {
			v.Alias = ""
		}
		x.value = c.measured(c.addVariable(p, v), p.unit)
	}
}

// addVariable returns the leaf that the variable's name stands for.
func (c *checker) addVariable(p *piece, v program.Variable) program.Ref {
	if p.Keyword != "input" && p.Keyword != "state" {
		return c.addColumn(p, program.Output, v)
	}
	now := c.addColumn(p, program.Input, v)
	if p.Keyword == "state" {
		if v.Name, v.State = v.Name+nextSuffix, len(c.Program.Inputs)-1; v.Alias != "" {
			v.Alias += nextSuffix
		}
		c.next[now] = c.addColumn(p, program.Output, v)
	}
	return now
}

func (c *checker) addColumn(p *piece, op program.Op, v program.Variable) program.Ref {
	if c.claim("column "+v.Name, p.target.Span) && v.Alias != "" {
		c.claim("column "+v.Alias, p.target.Span)
	}
	list := &c.Program.Inputs
	if op == program.Output {
		list, c.Declared = &c.Program.Outputs, append(c.Declared, p.target.Span)
	}
	*list = append(*list, v)
	return c.g.Leaf(op, len(*list)-1)
}

// claim reserves the name of a column or param, and reports whether it was free.
func (c *checker) claim(name string, at syntax.Span) bool {
	other, taken := c.columns[name]
	if !taken {
		c.columns[name] = at
	} else if !c.muted(at) {
		c.fail(at, fmt.Sprintf("the %s of %s is also that of %s, on line %d", name, c.quote(at), c.quote(other), c.File.Line(other)),
			"rename one of them: T[2] goes by T_2, and a state's x' by x_next")
	}
	return !taken
}

// aliasPattern returns the text after "as", or "".
func (c *checker) aliasPattern(p *piece) string {
	for _, a := range p.Tail {
		if a.Text != "as" {
			continue
		}
		pattern, rank := a.Value.Word.Text, len(p.target.Axes)
		switch {
		case len(p.Targets) > 1:
			c.fail(a.Value.Span, "one column name cannot serve several variables", "declare each on its own line")
		case strings.TrimSpace(pattern) == "":
			c.fail(a.Value.Span, "a column name cannot be empty")
		case rank > 0 && strings.Count(pattern, "{}") != rank:
			c.fail(a.Value.Span, fmt.Sprintf("%s has %s, so its column pattern needs as many {}", p.target.Text, plural(rank, "index", "indices")),
				fmt.Sprintf(`each {} stands for an index, as in "%s%s"`, p.target.Text, strings.Repeat("_{}", rank)))
		default:
			return pattern
		}
	}
	return ""
}
