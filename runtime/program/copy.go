package program

// Copier copies expressions from one graph into another, replacing their
// leaves and simplifying on the way. It copies each node once.
type Copier struct {
	from, to *Graph
	leaf     func(op Op, number int) Ref
	copies   []Ref // ref+1
}

// NewCopier returns a Copier that asks leaf for what stands in to for each
// Input, Output, Param and Side of from. leaf may call Copy.
func NewCopier(from, to *Graph, leaf func(op Op, number int) Ref) *Copier {
	return &Copier{from: from, to: to, leaf: leaf, copies: make([]Ref, len(from.Nodes))}
}

// Copy returns the copy of r. None stays None.
func (c *Copier) Copy(r Ref) Ref {
	if r == None {
		return None
	}
	if c.copies[r] == 0 {
		c.copies[r] = c.copy(c.from.Nodes[r]) + 1
	}
	return c.copies[r] - 1
}

// Replace makes with stand for r in all that is copied from now on.
func (c *Copier) Replace(r, with Ref) { c.copies[r] = with + 1 }

func (c *Copier) copy(n Node) Ref {
	refs, count := n.Operands()
	switch {
	case n.Op == Const:
		return c.to.Const(n.Value)
	case count == 0:
		return c.leaf(n.Op, int(n.A))
	}
	for i, r := range refs[:count] {
		refs[i] = c.Copy(r)
	}
	return c.to.Apply(n.Op, refs[:count]...)
}

// CopyInto returns a Copier of the program's expressions into to, in which each
// switch takes the side that its gap says. leaf is not asked about sides.
func (p *Program) CopyInto(to *Graph, leaf func(op Op, number int) Ref) *Copier {
	var c *Copier
	c = NewCopier(p.Graph, to, func(op Op, number int) Ref {
		if op != Side {
			return leaf(op, number)
		}
		s := &p.Switches[number]
		if s.Strict {
			return to.Apply(Less, Zero, c.Copy(s.Gap.Value))
		}
		return to.Apply(LessEq, Zero, c.Copy(s.Gap.Value))
	})
	return c
}
