package lang

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/pclc/pclc/lang/syntax"
	"github.com/pclc/pclc/runtime/program"
)

// element is a member of an index set: a whole number, or from firstLabel up, a name.
type element int64

const (
	largestIndex         = 1e15
	firstLabel   element = 1 << 60
)

// labels numbers the names that are elements.
type labels struct {
	names  []string
	byName map[string]element
	// lost says that an error has hidden the elements of some index set or table.
	lost bool
}

func (l *labels) add(name string) element {
	if l.byName == nil {
		l.byName = map[string]element{}
	}
	if l.byName[name] == 0 {
		l.byName[name] = firstLabel + element(len(l.names))
		l.names = append(l.names, name)
	}
	return l.byName[name]
}

func (l *labels) text(e element) string {
	if e >= firstLabel {
		return l.names[e-firstLabel]
	}
	return strconv.FormatInt(int64(e), 10)
}

func (l *labels) join(elements []element, separator string) string {
	texts := make([]string, len(elements))
	for i, e := range elements {
		texts[i] = l.text(e)
	}
	return strings.Join(texts, separator)
}

// set is an ordered set of elements: those listed, or else a range.
type set struct {
	first   element
	size    int
	listed  []element
	members map[element]bool
}

func (s *set) at(i int) element {
	if s.listed != nil {
		return s.listed[i]
	}
	return s.first + element(i)
}

func (s *set) has(e element) bool {
	if s.listed != nil {
		return s.members[e]
	}
	return e >= s.first && e < s.first+element(s.size)
}

// add appends e to a listed set, and reports whether it was new.
func (s *set) add(e element) bool {
	if s.members[e] {
		return false
	}
	if s.members == nil {
		s.members = map[element]bool{}
	}
	s.members[e], s.listed, s.size = true, append(s.listed, e), s.size+1
	return true
}

func (c *checker) valueOf(e element) value {
	if e >= firstLabel {
		return value{kind: label, element: e}
	}
	return c.plain(float64(e))
}

// elementOf returns the element that v, the value of e, stands for.
func (c *checker) elementOf(e *syntax.Expr, v value) (element, bool) {
	if v.kind == label {
		return v.element, true
	}
	if v = c.expect(number, e, v); v.kind == bad || !c.without(needsAny, e.Span, v, "an index", "an index is fixed when the file is compiled: use const") {
		return 0, false
	}
	x, _ := c.g.Constant(v.ref)
	switch {
	case !v.dim.Dimensionless():
		c.fail(e.Span, fmt.Sprintf("an index must be dimensionless, but %s is %s", c.quote(e.Span), inUnit(v.dim)))
	case math.Abs(x) > largestIndex:
		c.fail(e.Span, fmt.Sprintf("an index may be at most %g in size, not %g", largestIndex, x))
	case x != math.Round(x):
		c.fail(e.Span, fmt.Sprintf("an index must be a whole number, not %v", x))
	default:
		return element(x), true
	}
	return 0, false
}

func (c *checker) evalRange(e *syntax.Expr, in *scope) value {
	first, ok := c.elementOf(e.Args[0], c.number(e.Args[0], in))
	last, alsoOK := c.elementOf(e.Args[1], c.number(e.Args[1], in))
	if !ok || !alsoOK {
		return value{}
	}
	if last-first >= MaxElements {
		return c.fail(e.Span, fmt.Sprintf("a range may have at most %d elements, not %d", MaxElements, last-first+1))
	}
	return value{kind: setKind, set: &set{first: first, size: int(max(0, last-first+1))}}
}

// domain returns the set that e stands for, or nil after an error. An array stands for its distinct values.
func (c *checker) domain(e *syntax.Expr, in *scope) *set {
	if e.Kind == syntax.List {
		return c.listedSet(e, in)
	}
	if name := e.Word.Text; e.Kind == syntax.Name && !c.isKnown(name, in) {
		c.unknownName(e, in, fmt.Sprintf("declare it, as in index %s = {a, b, c}, or give it a range here, as in [%[1]s in 1..n]", name))
		return nil
	}
	switch v := c.eval(e, in); v.kind {
	case setKind, tableKind:
		return v.set
	case arrayKind:
		if v.array.values == nil && c.spend(e.Span, len(v.array.cells)) {
			s := &set{}
			for _, cell := range v.array.cells {
				member, ok := c.elementOf(e, c.cellValue(cell, e.Span))
				if !ok {
					return nil
				}
				s.add(member)
			}
			v.array.values = s
		}
		return v.array.values
	case number, label:
		text := c.quote(e.Span)
		c.fail(e.Span, fmt.Sprintf("expected a range or an index set, but %s is %s", text, kindNames[v.kind]),
			fmt.Sprintf("write 1..%s for that many elements, or {%[1]s} for that one alone", text))
	default:
		c.expect(setKind, e, v)
	}
	return nil
}

// listedSet reads {a, b, c}. Its names stand for themselves, unless every one is a const.
func (c *checker) listedSet(e *syntax.Expr, in *scope) *set {
	named := false
	for _, item := range e.Args {
		if s := c.symbols[item.Word.Text]; item.Kind == syntax.Text || item.Kind == syntax.Name && in.find(item.Word.Text) == nil && (s == nil || s.keyword() != "const" || len(s.pieces[0].target.Axes) > 0) {
			named = true
		}
	}
	s, whole := &set{}, c.spend(e.Span, len(e.Args))
	for _, item := range e.Args {
		member, ok := element(0), true
		switch {
		case named && item.Kind == syntax.Name && in.find(item.Word.Text) == nil:
			member = c.labels.add(item.Word.Text)
		case named && item.Kind == syntax.Call && c.symbols[item.Word.Text] == nil:
			c.failHere(item.Span, c.quote(item.Span)+" is not a plain name", fmt.Sprintf("quote it, as in %q", c.quote(item.Span)))
			c.silence(item)
			ok = false
		default:
			member, ok = c.elementOf(item, c.eval(item, in))
		}
		if ok && !s.add(member) {
			c.fail(item.Span, c.labels.text(member)+" is in this set twice")
		}
		whole = whole && ok
	}
	if !whole {
		return nil
	}
	return s
}

// scope is a chain of the names that binders and functions introduce.
type scope struct {
	name  string
	value value
	outer *scope
}

func (s *scope) find(name string) *scope {
	for s != nil && s.name != name {
		s = s.outer
	}
	return s
}

// key is one element for each index of an array.
type key [MaxIndices]element

// point is one combination of the elements of some binders.
type point struct {
	key key
	// place holds each element's position among those that its binder gives, from 0.
	place [MaxIndices]int32
}

// forEach visits each combination of the binders' elements, in a scope that
// lasts for the visit, until visit returns false. It reports whether all went well.
func (c *checker) forEach(binders []syntax.Binder, in *scope, visit func(point, *scope) bool) bool {
	if len(binders) > MaxIndices {
		c.failHere(binders[MaxIndices].Domain.Span, fmt.Sprintf("there may be at most %d indices", MaxIndices))
		return false
	}
	var at point
	var walk func(axis int, in *scope) bool
	walk = func(axis int, in *scope) bool {
		if axis == len(binders) {
			return visit(at, in)
		}
		b := binders[axis]
		s := c.domain(b.Domain, in)
		if s == nil {
			return false
		}
		s = c.narrow(s, b, in)
		inner := &scope{name: b.Name.Text, outer: in}
		at.place[axis] = 0
		for i := range s.size {
			at.key[axis], inner.value = s.at(i), c.valueOf(s.at(i))
			kept, ok := c.passes(b.Where, inner)
			if !ok || !c.spend(b.Domain.Span, 1) || kept && !walk(axis+1, inner) {
				return false
			}
			if kept {
				at.place[axis]++
			}
		}
		return true
	}
	return walk(0, in)
}

// passes evaluates a filter, which may be nil.
func (c *checker) passes(filter *syntax.Expr, in *scope) (kept, ok bool) {
	if filter == nil {
		return true, true
	}
	v := c.expect(truth, filter, c.eval(filter, in))
	ok = v.kind != bad && c.without(needsAny, filter.Span, v, "a filter", "a filter is fixed when the file is compiled; to choose row by row, use if(condition, a, b)")
	return v.ref == program.One, ok
}

// points lists the combinations of a declaration's axes.
func (c *checker) points(t syntax.Target) (all []point, ok bool) {
	const cost = 25 // an element takes far more memory than an operation
	ok = c.forEach(t.Axes, nil, func(at point, _ *scope) bool {
		if all = append(all, at); len(all) > MaxElements {
			c.fail(t.Span, fmt.Sprintf("%s may have at most %d elements", t.Text, MaxElements))
			return false
		}
		return c.spend(t.Span, cost)
	})
	return all, ok
}

// scopeAt binds the names of axes to the elements of k.
func (c *checker) scopeAt(axes []syntax.Binder, k key) (in *scope) {
	for i, b := range axes {
		if b.Name.Text != "" {
			in = &scope{b.Name.Text, c.valueOf(k[i]), in}
		}
	}
	return in
}

func (c *checker) evalSubset(e *syntax.Expr, in *scope) value {
	s := &set{}
	if !c.forEach(e.Binders, in, func(at point, _ *scope) bool { return s.add(at.key[0]) }) {
		return value{}
	}
	return value{kind: setKind, set: s}
}
