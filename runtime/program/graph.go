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
	table []Ref // open addressing; holds ref+1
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
	if 2*len(g.Nodes) >= len(g.table) {
		g.rehash()
	}
	at := g.probe(n)
	if g.table[at] == 0 {
		g.Nodes = append(g.Nodes, n)
		g.table[at] = Ref(len(g.Nodes))
	}
	return g.table[at] - 1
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
	size := 1024
	for size <= 3*len(g.Nodes) {
		size *= 2
	}
	g.table = make([]Ref, size)
	for i, n := range g.Nodes {
		g.table[g.probe(n)] = Ref(i + 1)
	}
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
