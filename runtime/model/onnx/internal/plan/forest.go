package plan

import (
	"math"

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

// walker is a row on its way down a tree.
type walker struct{ node, row uint32 }

// grove is a Forest as it runs.
type grove[T simd.Float] struct {
	branches []branch[T]
	roots    []int32
	// depths has the length of each tree's longest path, and leaves the place in values of each leaf node.
	depths, leaves []int32
	values         []T
}

func newGrove[T simd.Float](f *Forest) *grove[T] {
	g := &grove[T]{branches: make([]branch[T], len(f.Nodes)), roots: f.Roots, leaves: make([]int32, len(f.Nodes)), values: padded[T](f.Leaves)}
	heights := make([]int32, len(f.Nodes))
	for i := len(f.Nodes) - 1; i >= 0; i-- {
		n := f.Nodes[i]
		if n.Feature < 0 {
			g.branches[i], g.leaves[i] = branch[T]{threshold: T(math.Inf(1)), next: uint32(i)}, n.Next*int32(f.Outputs)
			continue
		}
		threshold := T(n.Threshold)
		if float64(threshold) > n.Threshold {
			threshold = T(math.Nextafter32(float32(threshold), float32(math.Inf(-1))))
		}
		g.branches[i], heights[i] = branch[T]{threshold, uint32(n.Feature), uint32(n.Next)}, 1+max(heights[n.Next], heights[n.Next+1])
	}
	for _, root := range f.Roots {
		g.depths = append(g.depths, heights[root])
	}
	return g
}

// walk returns the operation that adds up f's leaves. A row with a NaN gets NaN.
//
// Many walkers descend together, one level at a time and without branching, so that
// the processor overlaps their waits for memory and has nothing to mispredict.
func walk[T simd.Float](f *Forest, from, features, to int) func(*block[T]) {
	g, outputs := newGrove[T](f), f.Outputs
	return func(b *block[T]) {
		const enough = 32 // walkers to keep the processor busy
		x, sums := b.from(from)[:features*b.lanes], b.from(to)[:outputs*b.lanes]
		clear(sums)
		together := max(1, enough/b.rows)
		for first := 0; first < len(g.roots); first += together {
			roots, depth := g.roots[first:min(first+together, len(g.roots))], int32(0)
			walkers := grow(&b.walkers, len(roots)*b.rows)
			for t, root := range roots {
				depth = max(depth, g.depths[first+t])
				for r := range b.rows {
					walkers[t*b.rows+r] = walker{uint32(root), uint32(r)}
				}
			}
			for range depth {
				descend(walkers, g.branches, x, uint32(b.lanes))
			}
			for _, w := range walkers {
				for j, v := range g.values[g.leaves[w.node]:][:outputs] {
					sums[j*b.lanes+int(w.row)] += v
				}
			}
		}
		for at, v := range x {
			if math.IsNaN(float64(v)) {
				for j := range outputs {
					sums[j*b.lanes+at%b.lanes] = v
				}
			}
		}
	}
}

func descend[T simd.Float](walkers []walker, branches []branch[T], x []T, lanes uint32) {
	for i := range walkers {
		w := &walkers[i]
		n, right := &branches[w.node], uint32(0)
		if x[n.feature*lanes+w.row] > n.threshold {
			right = 1
		}
		w.node = n.next + right
	}
}
