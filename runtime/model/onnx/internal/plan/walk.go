package plan

import (
	"math"

	"github.com/pclc/pclc/runtime/internal/simd"
)

// enoughWalkers keep a processor busy.
const enoughWalkers = 128

// enoughRows make it pay to classify them together.
const enoughRows = 32

// walker is a row on its way down a tree, and the place for where it ends.
type walker struct {
	node       uint32
	row, place uint16
}

// walk returns the operation that adds up f's leaves, in the order of its trees. A row with a NaN gets NaN.
func walk[T simd.Float](f *Forest, from, features, to int) func(*block[T]) {
	g := newGrove[T](f)
	return func(b *block[T]) {
		x, result, sums := b.from(from)[:features*b.lanes], b.from(to), grow(&b.sums, b.rows*g.width)
		clear(sums)
		single, canClassify := any(b).(*block[float32])
		canClassify = canClassify && b.rows >= enoughRows && simd.Accelerated()
		for trees := g.trees; len(trees) > 0; {
			if t := &trees[0]; canClassify && t.tests != nil {
				leaves := grow(&b.single, b.lanes)
				simd.Classify(leaves, t.tests, single.from(from))
				g.addClassified(b, sums, t, leaves[:b.rows])
				trees = trees[1:]
				continue
			}
			together := min(max(1, enoughWalkers/b.rows), len(trees))
			g.add(sums, b.rows, g.descend(b, trees[:together], x))
			trees = trees[together:]
		}
		for at, v := range x {
			if math.IsNaN(float64(v)) && at%b.lanes < b.rows {
				for j := range g.width {
					sums[at%b.lanes*g.width+j] = v
				}
			}
		}
		for r := range b.rows {
			for j, v := range sums[r*g.width:][:g.outputs] {
				result[j*b.lanes+r] = v
			}
		}
	}
}

// add adds to each row's sums the values of its leaves. ranks has those of one tree after another.
func (g *grove[T]) add(sums []T, rows int, ranks []int32) {
	switch {
	case g.width == 1:
		for ; len(ranks) > 0; ranks = ranks[rows:] {
			for r, rank := range ranks[:rows] {
				sums[r] += g.values[rank]
			}
		}
	case rows == 1:
		simd.Accumulate(g.width, simd.Rows(sums, 0), g.values, ranks)
	default:
		for ; len(ranks) > 0; ranks = ranks[rows:] {
			simd.Accumulate(g.width, simd.Rows(sums, g.width), g.values, ranks[:rows])
		}
	}
}

// addClassified is add for the result of simd.Classify.
func (g *grove[T]) addClassified(b *block[T], sums []T, t *tree, leaves []float32) {
	if g.width == 1 {
		values := g.values[t.firstLeaf:]
		for r, leaf := range leaves {
			sums[r] += values[int(leaf)]
		}
		return
	}
	ranks := grow(&b.ranks, len(leaves))
	for r, leaf := range leaves {
		ranks[r] = int32(t.firstLeaf + int(leaf))
	}
	g.add(sums, len(leaves), ranks)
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
