package lang

import (
	"fmt"
	"slices"

	"github.com/pclc/pclc/lang/syntax"
)

// array maps keys to values, which are worked out when first used.
type array struct {
	rank  int
	cells []*cell
	byKey map[key]*cell
	// list says that it was written as {a, b, c}, and so lines up with a set by position.
	list bool
	// partial says that an error left some of its elements out.
	partial bool
	// values is the set of its values, once known.
	values *set
}

type progress uint8

const (
	waiting progress = iota
	underway
	done
)

// cell is one element of an array, or the one value of a plain name.
type cell struct {
	point
	piece *piece // nil if the value was known from the start
	state progress
	value value
	// fault says why a table's cell has no value. It is an error only if the cell is used.
	fault string
}

func newArray(rank int) *array { return &array{rank: rank, byKey: map[key]*cell{}} }

func (a *array) add(x *cell) { a.cells, a.byKey[x.key] = append(a.cells, x), x }

func newList(items []value) value {
	a := newArray(1)
	a.list = true
	for i, item := range items {
		a.add(&cell{key: key{element(i + 1)}, state: done, value: item})
	}
	return value{kind: arrayKind, array: a}
}

// mapArray returns an array like v's, with change applied to each value.
func (c *checker) mapArray(v value, at syntax.Span, change func(*cell, value) value) value {
	a := newArray(v.array.rank)
	a.list, a.partial = v.array.list, v.array.partial
	for _, x := range v.array.cells {
		if !c.spend(at, 10) {
			return value{}
		}
		a.add(&cell{point: x.point, state: done, value: change(x, c.item(v, x, at))})
	}
	return value{kind: arrayKind, array: a}
}

// item returns the value of one cell of the array v.
func (c *checker) item(v value, x *cell, at syntax.Span) value {
	if v.primed {
		return c.prime(at, c.cellValue(x, at))
	}
	return c.cellValue(x, at)
}

func (c *checker) evalSubscript(e *syntax.Expr, in *scope) value {
	v, indices := c.eval(e.Args[0], in), e.Args[1:]
	if v.kind == tableKind {
		return c.tableCell(e, v.table, in)
	}
	if v.kind == number {
		if v = c.fail(e.Span, c.quote(e.Args[0].Span)+" is not an array, so it takes no index",
			fmt.Sprintf("a unit can follow only a number or a closing bracket, as in (%s) [unit]", c.quote(e.Args[0].Span))); len(indices) == 1 {
			c.silence(indices[0])
		}
		return v
	}
	for v = c.expect(arrayKind, e.Args[0], v); v.kind == arrayKind && len(indices) >= v.array.rank; {
		rank := v.array.rank
		v, indices = c.index(e, v, indices[:rank], in), indices[rank:]
	}
	if v.kind != bad && len(indices) > 0 {
		whole := c.eval(e.Args[0], in)
		return c.fail(e.Span, fmt.Sprintf("%s takes %s, not %d", c.quote(e.Args[0].Span), plural(whole.array.rank, "index", "indices"), len(e.Args)-1),
			"all the indices go in one pair of brackets, as in A[i, j]")
	}
	return v
}

// index looks up one element. A name that is an element of the array means that element, whatever else it names.
func (c *checker) index(e *syntax.Expr, v value, indices []*syntax.Expr, in *scope) value {
	var k key
	whole := true
	for i, index := range indices {
		name := index.Word.Text
		named := len(v.array.cells) > 0 && v.array.cells[0].key[i] >= firstLabel
		member, ok := c.asLabel(index, in)
		switch declared := c.symbols[name] != nil; {
		case named && !declared && index.Kind == syntax.Name && in.find(name) == nil:
			member, ok = c.labels.add(name), true
		case index.Kind == syntax.Name && !c.isKnown(name, in):
			c.unknownName(index, in, fmt.Sprintf("an index needs a range, as in law NAME[%s in 1..n]: ... or sum(%[1]s in 1..n: ...)", name))
		case !ok || !named && declared:
			member, ok = c.elementOf(index, c.eval(index, in))
		}
		k[i] = member
		whole = whole && ok
	}
	if !whole {
		return value{}
	}
	return c.lookUp(e.Span, e.Args[0], v, k, in)
}

// asLabel returns the element that e names, if e is a name that no binder hides.
func (c *checker) asLabel(e *syntax.Expr, in *scope) (element, bool) {
	if e.Kind != syntax.Name || in.find(e.Word.Text) != nil {
		return 0, false
	}
	member, ok := c.labels.byName[e.Word.Text]
	return member, ok
}

// lookUp returns the element k of v, which is the value of the expression of.
func (c *checker) lookUp(at syntax.Span, of *syntax.Expr, v value, k key, in *scope) value {
	a := v.array
	if x := a.byKey[k]; x != nil {
		return c.item(v, x, at)
	}
	if a.partial || c.muted(at) {
		return value{}
	}
	name, wanted := c.quote(of.Span), c.labels.join(k[:a.rank], ", ")
	texts := make([]string, len(a.cells))
	for i, x := range a.cells {
		texts[i] = c.labels.join(x.key[:a.rank], ", ")
	}
	note := "its elements are " + listOf(len(texts), func(i int) string { return a.show(texts[i]) })
	switch n := len(texts); {
	case n == 0:
		note = "it is empty"
	case a.rank == 1 && a.cells[0].key[0] < firstLabel && a.cells[n-1].key[0]-a.cells[0].key[0] == element(n-1):
		if note = fmt.Sprintf("its indices run over %s..%s", texts[0], texts[n-1]); k[0] >= firstLabel && of.Kind == syntax.Column {
			note += `; to name a table's rows by one of its columns, write table NAME = "FILE" by COLUMN`
		}
	case k[0] >= firstLabel:
		note = suggestion(wanted, texts, note)
	}
	return c.fail(at, fmt.Sprintf("%s has no element %s%s", name, wanted, c.bindings(in)), note)
}

// show brackets a key of several indices.
func (a *array) show(text string) string {
	if a.rank > 1 {
		return "[" + text + "]"
	}
	return text
}

// bindings describes the indices in force, as in " (when i = 3)".
func (c *checker) bindings(in *scope) string {
	var items []string
	for ; in != nil; in = in.outer {
		x, constant := c.g.Constant(in.value.ref)
		switch {
		case in.name == "":
		case in.value.kind == label:
			items = append(items, in.name+" = "+c.labels.text(in.value.element))
		case in.value.kind == number && constant && in.value.bare:
			items = append(items, fmt.Sprintf("%s = %v", in.name, x))
		}
	}
	if len(items) == 0 {
		return ""
	}
	slices.Reverse(items)
	return " (when " + listOf(len(items), func(i int) string { return items[i] }) + ")"
}

// valueAt evaluates e for one element of a declaration. An array gives its
// matching element: a list by position, and any other by index.
func (c *checker) valueAt(e *syntax.Expr, x *cell) value {
	p := x.piece
	in := c.scopeAt(p.target.Axes, x.key)
	var v value
	switch shared, seen := p.shared[e]; {
	case shared != nil:
		v = *shared
	case seen || len(p.target.Axes) == 0:
		v = c.eval(e, in)
	case mentions(e, p.target.Axes):
		v, p.shared[e] = c.eval(e, in), nil
	default:
		v = c.eval(e, in)
		p.shared[e] = new(v)
	}
	rank := len(p.target.Axes)
	for axis := 0; axis < rank && v.kind == arrayKind; {
		var k key
		switch a := v.array; {
		case a.list && len(a.cells) != p.extent[axis]:
			return c.fail(e.Span, fmt.Sprintf("this list has %s, but %s has %s", plural(len(a.cells), "item", "items"),
				c.quote(p.target.Axes[axis].Domain.Span), plural(p.extent[axis], "element", "elements")), nesting(rank))
		case a.list:
			k[0] = element(x.place[axis] + 1)
		case a.rank != rank-axis:
			return c.fail(e.Span, fmt.Sprintf("%s takes %s, but %s takes %d", c.quote(e.Span), plural(a.rank, "index", "indices"), p.target.Text, rank))
		default:
			copy(k[:], x.key[axis:rank])
		}
		axis += v.array.rank
		if v = c.lookUp(e.Span, e, v, k, in); axis < rank && v.kind != arrayKind && v.kind != bad {
			return c.fail(e.Span, fmt.Sprintf("%s takes %d indices, but this list is flat", p.target.Text, rank), nesting(rank))
		}
	}
	return v
}

func nesting(rank int) string {
	if rank == 1 {
		return ""
	}
	return "write one inner list for each value of the first index, as in {{1, 2, 3}, {4, 5, 6}}"
}

// mentions reports whether e uses a name that one of the binders introduces.
func mentions(e *syntax.Expr, binders []syntax.Binder) bool {
	if e == nil {
		return false
	}
	if e.Kind == syntax.Name {
		return slices.ContainsFunc(binders, func(b syntax.Binder) bool { return b.Name.Text == e.Word.Text })
	}
	return slices.ContainsFunc(e.Args, func(arg *syntax.Expr) bool { return mentions(arg, binders) }) ||
		slices.ContainsFunc(e.Binders, func(b syntax.Binder) bool { return mentions(b.Domain, binders) || mentions(b.Where, binders) })
}
