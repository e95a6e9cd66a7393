package kernel

import (
	"math/bits"
	"unsafe"

	"github.com/pclc/pclc/runtime/kernel/internal/jit"
)

// layout says how rows lie in memory: in tiles of lanes rows, each of which has
// its rows' first slots, then their second slots, and so on.
type layout struct {
	backend      Backend
	slots, lanes int
}

func newLayout(slots int, backend Backend) layout {
	l := layout{backend: backend, slots: slots}
	switch {
	case backend != Portable:
		l.lanes = jit.Lanes(backend.level())
	case slots > 4096:
		l.lanes = 8
	case slots > 128:
		l.lanes = 32
	default:
		l.lanes = 64
	}
	return l
}

// Block is the slots of some rows. It is not safe for concurrent use.
type Block struct {
	layout
	shift          int // log2 of lanes
	rows, capacity int
	data, scratch  []float64
	ahead          ahead
}

// NewBlock returns a block with no rows, and room for about as many as fit the processor's first cache.
// That is at most 64 tiles.
func NewBlock(slots int, backend Backend) *Block {
	const cache = 32 << 10 / 8
	b := &Block{layout: newLayout(slots, backend.Resolve())}
	b.shift = bits.TrailingZeros(uint(b.lanes))
	b.capacity = max(b.lanes, 16)
	for b.capacity < 128 && 2*b.capacity*slots <= cache {
		b.capacity *= 2
	}
	b.data = aligned(b.capacity * slots)
	return b
}

// aligned returns n zeros that start on a cache line.
func aligned(n int) []float64 {
	const line = 8
	s := make([]float64, n+line)
	return s[-uintptr(unsafe.Pointer(&s[0]))/8%line:][:n]
}

// Cap returns the most rows that the block can hold.
func (b *Block) Cap() int { return b.capacity }

// Rows returns the number of rows in use.
func (b *Block) Rows() int { return b.rows }

// SetRows sets the number of rows in use. The slots of rows that it adds hold any value.
func (b *Block) SetRows(n int) {
	if n < 0 || n > b.capacity {
		panic("kernel: more rows than the block holds")
	}
	b.rows = n
}

// At returns a slot of a row.
func (b *Block) At(slot, row int) float64 { return b.data[b.index(slot, row)] }

// Set changes a slot of a row.
func (b *Block) Set(slot, row int, v float64) { b.data[b.index(slot, row)] = v }

func (b *Block) index(slot, row int) int {
	return (row>>b.shift*b.slots+slot)<<b.shift + row&(b.lanes-1)
}

func (b *Block) tiles() int              { return (b.rows + b.lanes - 1) >> b.shift }
func (b *Block) rowsIn(tile int) int     { return min(b.lanes, b.rows-tile*b.lanes) }
func (b *Block) tile(tile int) []float64 { return b.data[tile*b.slots*b.lanes:] }

func (b *Block) scratchOf(n int) []float64 {
	if len(b.scratch) < n {
		b.scratch = aligned(n)
	}
	return b.scratch
}
