package plan

import (
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/internal/simd"
)

// Forest is a set of decision trees whose leaves are added up.
type Forest struct {
	Roots []int32
	// Nodes has each node's children after it.
	Nodes   []Node
	Outputs int
	// Leaves has Outputs numbers for each leaf.
	Leaves []float64
}

// Node leads to node Next if input Feature is at most Threshold, and otherwise to
// Next+1. If Feature is negative, it is leaf number Next.
type Node struct {
	Threshold     float64
	Feature, Next int32
}

// branch is a Node as it runs. A leaf leads to itself, so that a walk needs no test for its end.
type branch[T simd.Float] struct {
	threshold     T
	feature, next uint32
}

// grove is a Forest as it runs.
type grove[T simd.Float] struct {
	branches []branch[T]
	trees    []tree
	// values has width numbers for each leaf, in the order of the trees and from left to
	// right. ranks has each node's place there, or -1 if it is not a leaf.
	values []T
	ranks  []int32
	// width is the number of outputs or, if that is more than 1, whole vectors that hold them.
	outputs, width int
}

type tree struct {
	root uint32
	// firstLeaf is the rank of its leftmost leaf, and depth the mean depth of its leaves, rounded up.
	firstLeaf, depth int
	// tests is nil if the tree is too large for simd.Classify to pay.
	tests []simd.Test
}

// newGrove takes time in proportion to the nodes, and no recursion, however deep a tree is.
func newGrove[T simd.Float](f *Forest) *grove[T] {
	g := &grove[T]{branches: make([]branch[T], len(f.Nodes)), ranks: slices.Repeat([]int32{-1}, len(f.Nodes)), outputs: f.Outputs, width: 1}
	if f.Outputs > 1 {
		g.width = simd.Pad(f.Outputs)
	}
	sizes := make([]int, len(f.Nodes)) // in leaves
	for i, n := range slices.Backward(f.Nodes) {
		if n.Feature < 0 {
			g.branches[i], sizes[i] = branch[T]{threshold: T(math.Inf(1)), next: uint32(i)}, 1
			continue
		}
		threshold := T(n.Threshold)
		if float64(threshold) > n.Threshold {
			threshold = T(math.Nextafter32(float32(threshold), float32(math.Inf(-1))))
		}
		g.branches[i], sizes[i] = branch[T]{threshold, uint32(n.Feature), uint32(n.Next)}, sizes[n.Next]+sizes[n.Next+1]
	}
	for _, root := range f.Roots {
		g.addTree(f, root, sizes)
	}
	return g
}

func (g *grove[T]) addTree(f *Forest, root int32, sizes []int) {
	const mostTests = 100
	t, leaves, depths := tree{root: uint32(root), firstLeaf: len(g.values) / g.width}, 0, 0
	for stack := []int32{root}; len(stack) > 0; {
		i := stack[len(stack)-1]
		n := f.Nodes[i]
		if stack = stack[:len(stack)-1]; n.Feature < 0 {
			g.ranks[i], leaves = int32(t.firstLeaf+leaves), leaves+1
			for _, v := range f.Leaves[int(n.Next)*g.outputs:][:g.outputs] {
				g.values = append(g.values, T(v))
			}
			g.values = append(g.values, make([]T, g.width-g.outputs)...)
			continue
		}
		if stack, depths = append(stack, n.Next+1, n.Next), depths+sizes[i]; sizes[root] <= mostTests {
			t.tests = append(t.tests, simd.Test{
				Feature: uint32(n.Feature), Threshold: float32(g.branches[i].threshold), First: float32(leaves), Middle: float32(leaves + sizes[n.Next]),
			})
		}
	}
	t.depth = (depths + leaves - 1) / leaves
	g.trees = append(g.trees, t)
}
