package plan

import (
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/internal/simd"
)

// enoughWalkers keep a processor busy.
const enoughWalkers = 32

// walker is a row on its way down a tree, and the place for where it ends.
type walker struct {
	node       uint32
	row, place uint16
}

// walk returns the operation that adds up f's leaves, in the order of its trees. A row with a NaN gets NaN.
func walk[T simd.Float](f *Forest, from, features, to int) func(*block[T]) {
	g := newGrove[T](f)
	return func(b *block[T]) {
		x, sums := b.from(from)[:features*b.lanes], b.from(to)[:g.outputs*b.lanes]
		clear(sums)
		single, canClassify := any(b).(*block[float32])
		canClassify = canClassify && b.rows >= enoughWalkers && simd.Accelerated()
		for trees := range slices.Chunk(g.trees, max(1, enoughWalkers/b.rows)) {
			if t := &trees[0]; canClassify && t.tests != nil {
				leaves := grow(&b.single, b.lanes)
				simd.Classify(leaves, t.tests, single.from(from))
				addLeaves(sums, b.lanes, g.values[t.firstLeaf*g.outputs:], g.outputs, leaves[:b.rows])
				continue
			}
			ranks := g.descend(b, trees, x)
			if b.rows == 1 {
				for _, rank := range ranks {
					for j, v := range g.values[int(rank)*g.outputs:][:g.outputs] {
						sums[j*b.lanes] += v
					}
				}
				continue
			}
			for ranks := range slices.Chunk(ranks, b.rows) {
				addLeaves(sums, b.lanes, g.values, g.outputs, ranks)
			}
		}
		for at, v := range x {
			if math.IsNaN(float64(v)) {
				for j := range g.outputs {
					sums[j*b.lanes+at%b.lanes] = v
				}
			}
		}
	}
}

// addLeaves adds to each row's sums the values of its leaf.
func addLeaves[T simd.Float, L int32 | float32](sums []T, lanes int, values []T, outputs int, leaves []L) {
	for j := range outputs {
		sums, values := sums[j*lanes:][:len(leaves)], values[j:]
		for r, leaf := range leaves {
			sums[r] += values[int(leaf)*outputs]
		}
	}
}

// descend returns the rank of the leaf that each row reaches, for each of the trees in turn.
//
// The walkers go down together, a level at a time and without branching, so that
// the processor overlaps their waits for memory and has nothing to mispredict.
func (g *grove[T]) descend(b *block[T], trees []tree, x []T) []int32 {
	walkers, ranks, levels := grow(&b.walkers, len(trees)*b.rows), grow(&b.ranks, len(trees)*b.rows), 0
	for k, t := range trees {
		levels += t.depth
		for r := range b.rows {
			walkers[k*b.rows+r] = walker{t.root, uint16(r), uint16(k*b.rows + r)}
		}
	}
	for levels /= len(trees); len(walkers) > 0; levels = 3 {
		for range levels {
			stepDown(walkers, g.branches, x, uint32(b.lanes))
		}
		walkers = g.retire(walkers, ranks)
	}
	return ranks
}

// stepDown is not inlined, as its loop would then lose its registers.
//
//go:noinline
func stepDown[T simd.Float](walkers []walker, branches []branch[T], x []T, lanes uint32) {
	for i := range walkers {
		w := &walkers[i]
		n, upper := &branches[w.node], uint32(0)
		if x[n.feature*lanes+uint32(w.row)] > n.threshold {
			upper = 1
		}
		w.node = n.next + upper
	}
}

// retire notes where walkers stand, and returns those that have further to go.
func (g *grove[T]) retire(walkers []walker, ranks []int32) []walker {
	going := 0
	for _, w := range walkers {
		rank := g.ranks[w.node]
		walkers[going], ranks[w.place] = w, rank
		going -= int(rank >> 31)
	}
	return walkers[:going]
}
