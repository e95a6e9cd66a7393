package program

import (
	"math"
	"slices"
)

// Ref names a node of a [Graph].
type Ref int32

// Every graph starts with the constants Zero and One, which also serve as false
// and true. None stands for an absent expression.
const (
	None Ref = -1
	Zero Ref = 0
	One  Ref = 1
)

// Node is one operation. Its operands come before it in the graph; those that
// it does not use are Zero. A leaf keeps its number in A.
type Node struct {
	Op      Op
	A, B, C Ref
	Value   float64
}

// Operands returns the node's operands as refs[:n].
func (n Node) Operands() (refs [3]Ref, count int) { return [3]Ref{n.A, n.B, n.C}, n.Op.Arity() }

// Graph is a set of expressions in which equal subexpressions are one node.
// Reading it is safe from many goroutines; adding to it is not.
type Graph struct {
	// Nodes is in evaluation order. Only the graph's methods may change it.
	Nodes []Node
	// A node is indexed under its latest operand, which is usually recent and so
	// in the cache. Leaves, and nodes that find no room there, go in the table.
	// Both hold ref+1.
	users  [][2]Ref
	table  []Ref
	hashed int
}

// NewGraph returns a graph that holds only Zero and One.
func NewGraph() *Graph { return &Graph{Nodes: []Node{{Op: Const}, {Op: Const, Value: 1}}} }

// Clone returns a copy that can grow without affecting g. Refs carry over.
func (g *Graph) Clone() *Graph { return &Graph{Nodes: slices.Clone(g.Nodes)} }

// Const returns the constant v.
func (g *Graph) Const(v float64) Ref {
	if v == 0 {
		return Zero
	}
	return g.intern(Node{Op: Const, Value: v})
}

// Leaf returns the Input, Output, Param or Side with the given number.
func (g *Graph) Leaf(op Op, number int) Ref { return g.intern(Node{Op: op, A: Ref(number)}) }

// Constant returns the value of r, and whether r is a constant.
func (g *Graph) Constant(r Ref) (float64, bool) { return g.Nodes[r].Value, g.Nodes[r].Op == Const }

func (g *Graph) intern(n Node) Ref {
	for i := len(g.users); i < len(g.Nodes); i++ { // those that the graph was made with
		g.fill(g.place(g.Nodes[i]), i)
	}
	place := g.place(n)
	if *place != 0 {
		return *place - 1
	}
	if len(g.Nodes) == cap(g.Nodes) {
		g.Nodes = slices.Grow(g.Nodes, len(g.Nodes))
	}
	g.Nodes = append(g.Nodes, n)
	g.fill(place, len(g.Nodes)-1)
	return Ref(len(g.Nodes) - 1)
}

// fill indexes node i, the first that is not yet indexed.
func (g *Graph) fill(place *Ref, i int) {
	*place = Ref(i + 1)
	g.users = append(slices.Grow(g.users, cap(g.Nodes)-i), [2]Ref{})
}

// place returns the place in the index that holds n, or the free one that should.
func (g *Graph) place(n Node) *Ref {
	if n.Op.Arity() > 0 {
		users := &g.users[max(n.A, n.B, n.C)]
		for k, user := range users {
			if user == 0 || g.Nodes[user-1] == n {
				return &users[k]
			}
		}
	}
	if 2*g.hashed >= len(g.table) {
		g.rehash()
	}
	place := &g.table[g.probe(n)]
	if *place == 0 {
		g.hashed++
	}
	return place
}

// probe returns the place in the table that holds n, or the free one that should.
func (g *Graph) probe(n Node) int {
	bits := math.Float64bits(n.Value)
	h := (uint64(n.A)<<32 | uint64(n.B)) ^ bits ^ (uint64(n.C)<<8|uint64(n.Op))*0xff51afd7ed558ccd
	h = (h ^ h>>32) * 0x9e3779b97f4a7c15
	mask := len(g.table) - 1
	for at := int(h>>33) & mask; ; at = (at + 1) & mask {
		if g.table[at] == 0 {
			return at
		}
		m := &g.Nodes[g.table[at]-1]
		if m.Op == n.Op && m.A == n.A && m.B == n.B && m.C == n.C && math.Float64bits(m.Value) == bits {
			return at
		}
	}
}

func (g *Graph) rehash() {
	old := g.table
	g.table = make([]Ref, max(256, 4*len(old)))
	for _, entry := range old {
		if entry != 0 {
			g.table[g.probe(g.Nodes[entry-1])] = entry
		}
	}
}

// Varying reports, for each node, whether it depends on an output or a side.
func (g *Graph) Varying() []bool {
	varies := make([]bool, len(g.Nodes))
	for r, n := range g.Nodes {
		varies[r] = n.Op == Output || n.Op == Side || n.Op.Arity() > 0 && (varies[n.A] || varies[n.B] || varies[n.C])
	}
	return varies
}

// Reachable reports, for each node, whether one of the roots needs it. Roots
// that are None are skipped.
func (g *Graph) Reachable(roots ...Ref) []bool {
	needed := make([]bool, len(g.Nodes))
	for _, r := range roots {
		if r != None {
			needed[r] = true
		}
	}
	for i := len(g.Nodes) - 1; i >= 0; i-- {
		if needed[i] {
			refs, count := g.Nodes[i].Operands()
			for _, r := range refs[:count] {
				needed[r] = true
			}
		}
	}
	return needed
}
