package plan

import (
	"sync"

	"github.com/pclc/pclc/runtime/internal/simd"
	"github.com/pclc/pclc/runtime/kernel"
)

// machine is a plan in one precision.
type machine[T simd.Float] struct {
	operations []func(*block[T])
	// A row has in inputs from slot 0, and out outputs from slot result.
	in, out, result int
	// lanes is the most rows in a block.
	lanes  int
	blocks sync.Pool
}

// block is the memory for some rows. Slot s of row r is at s*lanes + r.
type block[T simd.Float] struct {
	// lanes is 1, or rows rounded up to whole vectors. With one lane, vectors run along the slots.
	rows, lanes int
	memory      []T
	// The rest is scratch.
	numbers   []float64
	single    []float32
	ranks     []int32
	functions *kernel.Block
	sums      []T
	walkers   []walker
}

// from returns the memory from a slot on.
func (b *block[T]) from(slot int) []T { return b.memory[slot*b.lanes:] }

// matrix views the slots from one on as rows.
func (b *block[T]) matrix(slot int) simd.Matrix[T] { return simd.Rows(b.from(slot), b.lanes) }

func newMachine[T simd.Float](steps []step, places []int, slots int) *machine[T] {
	l, last := &linker[T]{places: places, matrices: map[*Weights]simd.Matrix[T]{}, kernels: map[simd.Function]*kernel.Kernel{}}, steps[len(steps)-1]
	m := &machine[T]{in: steps[0].size, out: last.depth, result: l.at(last.operands[0].first), lanes: 64}
	// A small model needs long blocks to spread the cost of each step, and a forest to use its trees while they are in the cache.
	long := slots <= 48
	for i := range steps {
		if s := &steps[i]; s.kind != input && places[i] >= 0 {
			m.operations = append(m.operations, l.operation(s, places[i]))
			long = long || s.kind == forest
		}
	}
	if long {
		m.lanes = 256
	}
	const mostNumbers = 1 << 20
	for m.lanes > simd.Lanes && m.lanes*slots > mostNumbers {
		m.lanes /= 2
	}
	// Whole vectors may be read past the last slot.
	size := (slots + simd.Lanes) * m.lanes
	m.blocks.New = func() any { return &block[T]{memory: aligned[T](size)} }
	return m
}

// aligned returns n numbers that start on a cache line, as Go places anything of its size.
func aligned[T simd.Float](n int) []T { return make([]T, (n+1023)&^1023)[:n] }

// fewRows is the number under which rows are quicker one at a time.
const fewRows = 3

func (m *machine[T]) Run(inputs, outputs []float64) {
	b := m.blocks.Get().(*block[T])
	for left := len(inputs) / m.in; left > 0; left -= b.rows {
		b.rows = min(left, m.lanes)
		if b.lanes = simd.Pad(b.rows); left < fewRows {
			b.rows, b.lanes = 1, 1
		}
		for j := range m.in {
			slot := b.from(j)[:b.rows]
			for r := range slot {
				slot[r] = T(inputs[r*m.in+j])
			}
		}
		for _, operate := range m.operations {
			operate(b)
		}
		m.store(b, outputs)
		inputs, outputs = inputs[b.rows*m.in:], outputs[b.rows*m.out:]
	}
	m.blocks.Put(b)
}

func (m *machine[T]) store(b *block[T], outputs []float64) {
	if single, ok := any(b).(*block[float32]); ok && m.out >= 4 && b.lanes > 1 {
		width := simd.Pad(m.out)
		turned := simd.Rows(grow(&b.single, b.lanes*width), width)
		simd.Transpose(width, b.lanes, single.matrix(m.result), turned)
		simd.Widen(b.rows, m.out, turned, outputs)
		return
	}
	for j := range m.out {
		for r, v := range b.from(m.result + j)[:b.rows] {
			outputs[r*m.out+j] = float64(v)
		}
	}
}

// grow returns n elements of a scratch slice.
func grow[E any](scratch *[]E, n int) []E {
	if len(*scratch) < n {
		*scratch = make([]E, n)
	}
	return (*scratch)[:n]
}
