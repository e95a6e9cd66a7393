// Package kernel runs an expression graph over many rows at once.
//
// A [Block] holds some rows, each an array of numbers called slots. A [Kernel]
// reads slots through the graph's Input leaves and stores results in slots. A
// row's results never depend on other rows or on its place in the block. They
// may differ between backends by rounding.
package kernel

import (
	"math"
	"math/bits"
	"sync"

	"github.com/pclc/pclc/runtime/kernel/internal/interp"
	"github.com/pclc/pclc/runtime/kernel/internal/jit"
	"github.com/pclc/pclc/runtime/kernel/internal/tape"
	"github.com/pclc/pclc/runtime/program"
)

// Store puts a value in a slot.
type Store struct {
	Slot  int
	Value program.Ref
}

// Spec says what a kernel computes.
type Spec struct {
	// Graph has no leaves but constants and inputs, whose numbers are slots.
	Graph *program.Graph
	// Slots is the number of slots in a row.
	Slots int
	// Stores take effect in order, after all reads.
	Stores []Store
	// While is -1, or a slot: rows where it is 0 keep all their slots.
	While int
}

func (s *Spec) source() tape.Source {
	source := tape.Source{Graph: s.Graph, Slots: s.Slots, While: s.While, Stores: make([]tape.Assign, len(s.Stores))}
	for i, store := range s.Stores {
		source.Stores[i] = tape.Assign(store)
	}
	return source
}

// Kernel is a compiled Spec. It is safe for concurrent use on different blocks.
type Kernel struct {
	layout
	while int
	// A kernel has either a portable program or machine code: single for one
	// tile, and woven, which is written when first needed, for several.
	portable *interp.Program
	single   *jit.Routine
	woven    func() *jit.Routine
}

// Compile returns a kernel for blocks made with the same number of slots and the same backend.
func Compile(s Spec, backend Backend) *Kernel {
	source := s.source()
	k := &Kernel{layout: newLayout(s.Slots, backend.Resolve()), while: s.While}
	if k.backend == Portable || k.generate(source) != nil {
		k.portable = interp.Compile(source, k.lanes)
	}
	return k
}

// longestWoven is the longest tape worth writing twice over. Fetching the code of a longer one takes most of its time.
const longestWoven = 8000

func (k *Kernel) generate(source tape.Source) (err error) {
	level := k.backend.level()
	t := jit.Lower(source, level)
	k.single, err = jit.Compile(t, level, 1)
	if len(t) > longestWoven {
		t = nil
	}
	k.woven = sync.OnceValue(func() *jit.Routine {
		if t != nil {
			if woven, err := jit.Compile(t, level, jit.MaxTiles); err == nil {
				return woven
			}
		}
		return k.single
	})
	return err
}

// Run applies the kernel to the rows of b, and reports whether the While slot
// of one of them is still nonzero. Without a While slot, it reports false.
func (k *Kernel) Run(b *Block) (live bool) {
	if b.layout != k.layout {
		panic("kernel: the block was made for other slots or another backend")
	}
	if k.portable != nil {
		k.interpret(b)
	} else {
		k.execute(b)
	}
	return k.while >= 0 && k.liveTiles(b) != 0
}

// liveTiles returns a bit for each tile that has a row to which the kernel applies.
func (k *Kernel) liveTiles(b *Block) (live uint64) {
	if k.while < 0 {
		return 1<<b.tiles() - 1
	}
	data, lanes, stride := b.data[k.while*k.lanes:], k.lanes, k.slots*k.lanes
	for bit, at, left := uint64(1), 0, b.rows; left > 0; bit, at, left = bit<<1, at+stride, left-lanes {
		if anyNonzero(data[at : at+min(lanes, left)]) {
			live |= bit
		}
	}
	return live
}

// anyNonzero has no branch for each value, since which rows are live is hard to predict.
func anyNonzero(values []float64) bool {
	var all uint64
	for ; len(values) >= 4; values = values[4:] {
		all |= math.Float64bits(values[0]) | math.Float64bits(values[1]) | math.Float64bits(values[2]) | math.Float64bits(values[3])
	}
	for _, v := range values {
		all |= math.Float64bits(v)
	}
	return all<<1 != 0
}

// interpret runs the portable program on each run of quads that have a live row.
func (k *Kernel) interpret(b *Block) {
	scratch := b.scratchOf(k.portable.Scratch)
	for tile := range b.tiles() {
		rows := b.rowsIn(tile)
		for from := 0; from < rows; from += interp.Quad {
			to := from
			for to < rows && (k.while < 0 || anyNonzero(b.tile(tile)[k.while*k.lanes:][to:min(to+interp.Quad, rows)])) {
				to += interp.Quad
			}
			if to > from {
				k.portable.Run(b.tile(tile), scratch, from, min(to, rows))
			}
			from = to
		}
	}
}

// execute runs the machine code on the tiles that have a live row.
func (k *Kernel) execute(b *Block) {
	routine := k.single
	if b.tiles() > 1 {
		routine = k.woven()
	}
	scratch := b.scratchOf(max(routine.Scratch, k.single.Scratch))
	data, stride, live := b.data, k.slots*k.lanes, k.liveTiles(b)
	var tiles [jit.MaxTiles]*float64
	for left := bits.OnesCount64(live); left > 0; left -= routine.Tiles {
		if left < routine.Tiles {
			routine = k.single
		}
		for i := range routine.Tiles {
			tiles[i], live = &data[bits.TrailingZeros64(live)*stride], live&(live-1)
		}
		if b.ahead.pending {
			b.ahead.fetch()
		}
		routine.Run(&tiles, scratch)
	}
}
