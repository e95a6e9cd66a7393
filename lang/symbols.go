package lang

import (
	"fmt"
	"slices"

	"github.com/pclc/pclc/lang/syntax"
	"github.com/pclc/pclc/lang/units"
	"github.com/pclc/pclc/runtime/program"
)

// symbol is a declared name. Several statements may declare an array, each for different elements.
type symbol struct {
	pieces []*piece
	state  progress
	array  *array
	// spoilt says that it is declared twice, so that what its uses mean is not known.
	spoilt bool
	used   bool // for a fn
}

func (s *symbol) keyword() string { return s.pieces[0].Keyword }

// piece is one name in one statement.
type piece struct {
	*syntax.Statement
	target syntax.Target
	symbol *symbol
	cells  []*cell
	// extent is the number of elements along each axis.
	extent [MaxIndices]int
	// shared holds the values of expressions that are the same for all the cells, and nil for those that are not.
	shared map[*syntax.Expr]*value

	// A variable's cells are consecutive inputs and outputs, from these.
	unit                    *unit
	firstInput, firstOutput int
}

func (p *piece) namesElements() bool { return p.Keyword == "index" || p.Keyword == "table" }

// declare enters every name, so that statements may come in any order.
func (c *checker) declare() {
	var system *syntax.Statement
	for _, st := range c.File.Statements {
		for _, t := range st.Targets {
			switch st.Keyword {
			case "law", "set":
			case "system":
				if system != nil {
					c.fail(t.Span, fmt.Sprintf("the system is already named, on line %d", c.File.Line(system.Span)))
				}
				system, c.Program.Name = st, t.Text
			default:
				c.enter(&piece{Statement: st, target: t, shared: map[*syntax.Expr]*value{}})
			}
		}
	}
	c.each(c.refuseLeadingUnit, "const", "param", "let")
}

// refuseLeadingUnit explains const m [kg] = 3, which would read as an array over kg.
func (c *checker) refuseLeadingUnit(p *piece) {
	if len(p.target.Axes) != 1 || p.target.Axes[0].Name.Text != "" {
		return
	}
	e := p.target.Axes[0].Domain
	text := c.quote(e.Span)
	if _, err := units.Parse(text); err != nil || c.mayBeSet(e) {
		return
	}
	note := fmt.Sprintf("put it after the number, as in %s %s = 3 [%s]", p.Keyword, p.target.Text, text)
	if p.Keyword == "let" {
		note = "leave it out: a let has the unit of its expression"
	}
	c.fail(e.Span, fmt.Sprintf("%s takes no unit before its =", article(p.Keyword)), note)
	c.silence(e)
	p.Broken, p.symbol.spoilt = true, true
}

// mayBeSet reports, without evaluating it, whether e could stand for a set.
func (c *checker) mayBeSet(e *syntax.Expr) bool {
	if s := c.symbols[e.Word.Text]; e.Kind == syntax.Name && s != nil {
		first := s.pieces[0]
		return first.Broken || first.namesElements() || len(first.target.Axes) > 0 ||
			first.Value != nil && first.Value.Kind != syntax.Number && first.Value.Kind != syntax.Quantity
	}
	return e.Kind != syntax.Name && e.Kind != syntax.Product && e.Kind != syntax.Power && (e.Kind != syntax.Number || e.Number != 1)
}

func (c *checker) enter(p *piece) {
	t := p.target
	c.labels.lost = c.labels.lost || p.Broken && p.namesElements()
	if p.symbol = c.symbols[t.Text]; p.symbol == nil {
		p.symbol = &symbol{}
		c.symbols[t.Text] = p.symbol
	} else if first := p.symbol.pieces[0]; p.Broken || first.Broken || len(t.Axes) == 0 || len(t.Axes) != len(first.target.Axes) {
		p.symbol.spoilt = true
		if !c.stopped && !p.Broken && !first.Broken {
			c.fail(t.Span, fmt.Sprintf("%s is declared twice: it is already %s, on line %d", t.Text, article(first.Keyword), c.File.Line(first.Span)),
				twiceNote(first.Keyword, p.Keyword))
		}
		return
	}
	p.symbol.pieces, c.pieces = append(p.symbol.pieces, p), append(c.pieces, p)
}

func twiceNote(first, second string) string {
	switch {
	case first == "input" && second == "output" || first == "output" && second == "input":
		return "rename one of them; or, for a quantity that is known now and predicted a step later, use state"
	case first == "output" && second == "let":
		return "to tie an output to an expression, write a law, as in law NAME: x = EXPRESSION"
	}
	return "rename or remove one of them"
}

func article(keyword string) string {
	if keyword[0] == 'i' || keyword[0] == 'o' || keyword[0] == 'u' {
		return "an " + keyword
	}
	return "a " + keyword
}

// each visits, in the file's order, the sound pieces that have one of the keywords.
func (c *checker) each(visit func(*piece), keywords ...string) {
	for _, p := range c.pieces {
		if !p.Broken && !c.stopped && slices.Contains(keywords, p.Keyword) {
			visit(p)
		}
	}
}

// shape finds the cells of a symbol. It fails if they depend on the symbol itself.
func (c *checker) shape(s *symbol, at syntax.Span) bool {
	if s.state == underway {
		c.failHere(at, fmt.Sprintf("the indices of %s depend on %[1]s itself", s.pieces[0].target.Text))
	}
	if s.state != waiting {
		return s.state == done
	}
	calls := c.calls
	s.state, s.array, c.calls = underway, newArray(len(s.pieces[0].target.Axes)), nil
	for _, p := range s.pieces {
		points, ok := c.points(p.target)
		if !ok {
			s.array.partial = true
			continue
		}
		cells := make([]cell, len(points))
		for i, at := range points {
			cells[i] = cell{point: at, piece: p}
			c.addCell(s.array, &cells[i])
		}
	}
	s.state, c.calls = done, calls
	return true
}

func (c *checker) addCell(a *array, x *cell) {
	p := x.piece
	if other := a.byKey[x.key]; other != nil {
		if !c.muted(p.target.Span) {
			c.fail(p.target.Span, fmt.Sprintf("%s[%s] is declared twice: it is already %s, on line %d", p.target.Text,
				c.labels.join(x.key[:a.rank], ", "), article(other.piece.Keyword), c.File.Line(other.piece.Span)),
				"statements may share an array only if their elements differ; leave some out with where, as in [i in 1..n where i != 1]")
		}
		return
	}
	a.add(x)
	p.cells = append(p.cells, x)
	for axis, place := range x.place {
		p.extent[axis] = max(p.extent[axis], int(place)+1)
	}
}

// symbolValue returns what a declared name stands for.
func (c *checker) symbolValue(s *symbol, at syntax.Span) value {
	switch first := s.pieces[0]; {
	case first.Broken || s.spoilt:
		return value{}
	case first.Keyword == "fn":
		return c.failHere(at, fmt.Sprintf("%s is a function: call it, as in %[1]s(...)", first.target.Text))
	case !c.shape(s, at):
		return value{}
	case s.array.rank > 0:
		return value{kind: arrayKind, array: s.array}
	case len(s.array.cells) == 0:
		return value{}
	}
	return c.cellValue(s.array.cells[0], at)
}

// cellValue returns a cell's value, working it out on first use. at is the place of that use.
func (c *checker) cellValue(x *cell, at syntax.Span) value {
	switch x.state {
	case underway:
		return c.failHere(at, c.quote(at)+" is defined in terms of itself",
			"for an equation that must be solved, declare an unknown and write a law")
	case waiting:
		if x.piece.Value == nil && x.piece.Keyword != "table" { // a variable that has no number yet
			return c.fail(at, fmt.Sprintf("%s is %s, but a constant is needed here", c.quote(at), article(x.piece.Keyword)),
				"the sizes of arrays are fixed when the file is compiled: use const")
		}
		calls := c.calls
		x.state, c.calls = underway, nil
		x.value = c.definition(x)
		x.value.doubts &^= mixesBare // outside a tail, a plain number is in SI
		x.state, c.calls = done, calls
		c.labels.lost = c.labels.lost || x.value.kind == bad && x.piece.namesElements()
	case done:
		if x.fault != "" {
			return c.fail(at, x.fault)
		}
	}
	return x.value
}

func (c *checker) definition(x *cell) value {
	switch p := x.piece; p.Keyword {
	case "table":
		return c.readTable(p.Statement)
	case "index":
		if s := c.domain(p.Value, nil); s != nil {
			return value{kind: setKind, set: s}
		}
		return value{}
	case "let":
		return c.valueAt(p.Value, x)
	default:
		return c.fixed(p, c.columnName(x), c.valueAt(p.Value, x))
	}
}

// fixed checks the value of a const or param, and makes each number of a param symbolic.
func (c *checker) fixed(p *piece, name string, v value) value {
	at := p.Value.Span
	switch {
	case v.kind == arrayKind:
		return c.mapArray(v, at, func(x *cell, item value) value {
			return c.fixed(p, name+"_"+c.labels.join(x.key[:v.array.rank], "_"), item)
		})
	case !c.without(needsAny, at, v, article(p.Keyword), "for a named expression, write let in place of "+p.Keyword):
		return value{}
	case p.Keyword == "const":
		return v
	case c.expect(number, p.Value, v).kind == bad:
		return value{}
	}
	u := c.leafUnit(v.written)
	if u == nil {
		u = c.unit(syntax.Word{Span: at, Text: v.dim.String()})
	}
	if u == nil || !c.claim("param "+name, p.target.Span) {
		return value{}
	}
	x, _ := c.g.Constant(c.inDeclared(v, u))
	c.Program.Params = append(c.Program.Params, program.Parameter{Name: name, Unit: u.text, Value: x})
	param := c.measured(c.g.Leaf(program.Param, len(c.Program.Params)-1), u)
	param.bare, param.percent = v.bare, v.percent
	return param
}

// define works out every value of a piece.
func (c *checker) define(p *piece) {
	c.shape(p.symbol, p.target.Span)
	for _, x := range p.cells {
		c.cellValue(x, p.target.Span)
	}
}

func (c *checker) addLets(p *piece) {
	c.define(p)
	var add func(name string, v value)
	add = func(name string, v value) {
		if v.kind == number {
			c.Program.Lets = append(c.Program.Lets, program.Let{Name: name, Unit: c.dimText(v), Value: v.ref})
		} else if v.kind == arrayKind && v.array.list && c.spend(p.Span, 10*len(v.array.cells)) {
			for _, x := range v.array.cells {
				add(name+"_"+c.labels.text(x.key[0]), c.item(v, x, p.Span))
			}
		}
	}
	for _, x := range p.cells {
		add(c.columnName(x), x.value)
	}
}

// columnName returns the name of a cell, such as T_2.
func (c *checker) columnName(x *cell) string {
	t := x.piece.target
	if len(t.Axes) == 0 {
		return t.Text
	}
	return t.Text + "_" + c.labels.join(x.key[:len(t.Axes)], "_")
}

// dimText returns the SI unit of v. The members of an array or law mostly share one.
func (c *checker) dimText(v value) string {
	if c.lastDim.text == "" || c.lastDim.Dim != v.dim {
		c.lastDim.Dim, c.lastDim.text = v.dim, v.dim.String()
	}
	return c.lastDim.text
}
