package lang

import (
	"slices"

	"github.com/pclc/pclc/lang/syntax"
	"github.com/pclc/pclc/runtime/program"
)

// A grid's laws sum, for each bus, over the lines "where line.from[l] == i".
// Trying every line at every bus would be quadratic, so such a filter is
// answered from the positions at which its left side takes each value.

// inverse maps each value of an expression to the positions in a set that give it.
type inverse map[element][]int

type inverseKey struct {
	of *syntax.Expr
	// The set is identified by its list, or else by its range.
	listed *element
	first  element
	size   int
}

// narrow returns, in order, a part of s that holds every element that passes the binder's filter.
func (c *checker) narrow(s *set, b syntax.Binder, in *scope) *set {
	const worthwhile = 32
	if b.Where == nil || s.size < worthwhile {
		return s
	}
	positions, ok := c.candidates(s, b, b.Where, in)
	if !ok {
		return s
	}
	slices.Sort(positions)
	part := &set{}
	for _, i := range positions {
		part.add(s.at(i))
	}
	return part
}

func (c *checker) candidates(s *set, b syntax.Binder, filter *syntax.Expr, in *scope) (positions []int, ok bool) {
	switch {
	case filter.Kind == syntax.Group || filter.Kind == syntax.And:
		return c.candidates(s, b, filter.Args[0], in)
	case filter.Kind == syntax.Or:
		for _, arg := range filter.Args {
			more, ok := c.candidates(s, b, arg, in)
			if !ok {
				return nil, false
			}
			positions = append(positions, more...)
		}
		return positions, true
	case filter.Kind != syntax.Compare || filter.Word.Text != "==":
		return nil, false
	}
	varying, fixed := filter.Args[0], filter.Args[1]
	if fixed.Kind == syntax.Subscript && mentions(fixed, []syntax.Binder{b}) {
		varying, fixed = fixed, varying
	}
	// Only A[l] == i is taken, with l the binder's name and i an outer index, since evaluating those cannot fail.
	outer := in.find(fixed.Word.Text)
	if fixed.Kind != syntax.Name || outer == nil || fixed.Word.Text == b.Name.Text ||
		varying.Kind != syntax.Subscript || len(varying.Args) != 2 || varying.Args[1].Kind != syntax.Name || varying.Args[1].Word.Text != b.Name.Text {
		return nil, false
	}
	wanted, ok := c.exactElement(outer.value)
	byValue := c.invert(s, varying.Args[0], &scope{name: b.Name.Text, outer: in})
	return slices.Clone(byValue[wanted]), ok && byValue != nil
}

// invert returns the inverse over s of the array that e names, or nil if its values are not all elements.
func (c *checker) invert(s *set, e *syntax.Expr, in *scope) inverse {
	root := e
	if e.Kind == syntax.Column {
		root = e.Args[0]
	}
	if root.Kind != syntax.Name || in.find(root.Word.Text) != nil {
		return nil
	}
	id := inverseKey{of: e, first: s.first, size: s.size}
	if s.listed != nil {
		id.listed = &s.listed[0]
	}
	if known, ok := c.inverses[id]; ok {
		return known
	}
	c.inverses[id] = nil
	v, byValue := c.eval(e, nil), inverse{}
	if v.kind != arrayKind || v.array.rank != 1 || !c.spend(e.Span, 4*s.size) {
		return nil
	}
	for i := range s.size {
		x := v.array.byKey[key{s.at(i)}]
		if x == nil || x.fault != "" || x.state != done {
			return nil
		}
		member, ok := c.exactElement(x.value)
		if !ok {
			return nil
		}
		byValue[member] = append(byValue[member], i)
	}
	c.inverses[id] = byValue
	return byValue
}

// exactElement is elementOf without its errors.
func (c *checker) exactElement(v value) (element, bool) {
	if v.kind == label {
		return v.element, true
	}
	n := c.g.Nodes[v.ref]
	whole := n.Value >= -largestIndex && n.Value <= largestIndex && float64(element(n.Value)) == n.Value
	return element(n.Value), v.kind == number && n.Op == program.Const && v.dim.Dimensionless() && whole
}
