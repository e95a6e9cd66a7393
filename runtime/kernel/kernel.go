// Package kernel runs an expression graph over many rows at once.
//
// A [Block] holds some rows, each an array of numbers called slots. A [Kernel]
// reads slots through the graph's Input leaves and stores results in slots. A
// row's results never depend on other rows or on its place in the block. They
// may differ between backends by rounding.
package kernel

import (
	"sync"
	"unsafe"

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
	if k.while >= 0 {
		for tile := range b.tiles() {
			if k.anyLive(b, tile, 0, b.rowsIn(tile)) {
				return true
			}
		}
	}
	return false
}

// anyLive reports whether the kernel applies to one of the rows from..to of a tile.
func (k *Kernel) anyLive(b *Block, tile, from, to int) bool {
	if k.while < 0 {
		return true
	}
	for _, v := range b.data[(tile*k.slots+k.while)*k.lanes:][from:to] {
		if v != 0 {
			return true
		}
	}
	return false
}

// interpret runs the portable program on each run of quads that have a live row.
func (k *Kernel) interpret(b *Block) {
	scratch := b.scratchOf(k.portable.Scratch)
	for tile := range b.tiles() {
		rows := b.rowsIn(tile)
		for from := 0; from < rows; from += interp.Quad {
			to := from
			for to < rows && k.anyLive(b, tile, to, min(to+interp.Quad, rows)) {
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
	var waiting [jit.MaxTiles]*float64
	n := 0
	for tile := range b.tiles() {
		if !k.anyLive(b, tile, 0, b.rowsIn(tile)) {
			continue
		}
		waiting[n] = unsafe.SliceData(b.tile(tile))
		if n++; n == routine.Tiles {
			b.ahead.fetch()
			routine.Run(&waiting, scratch)
			n = 0
		}
	}
	if n > 0 {
		k.single.Run(&waiting, scratch)
	}
}
