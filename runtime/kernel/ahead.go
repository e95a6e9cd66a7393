package kernel

import "unsafe"

// ahead is the memory that follows the last two loads, a table's inputs and its
// outputs. A caller who works through a large table will load it next, so it is
// fetched a little at a time while the kernels compute.
type ahead struct {
	// These are no pointers, so that they keep nothing alive.
	spans   [2]struct{ from, to, step uintptr }
	pending bool
}

// expect notes that src, past the n values just loaded into so many tiles, may come next.
func (a *ahead) expect(src []float64, n, tiles int) {
	// A table this short is likely to be in the cache already.
	const short, line = 32 << 10, 64
	if len(src) < max(2*n, short) {
		return
	}
	bytes := 8 * uintptr(n)
	a.spans[1], a.pending = a.spans[0], true
	a.spans[0].from = uintptr(unsafe.Pointer(unsafe.SliceData(src))) + bytes
	a.spans[0].to, a.spans[0].step = a.spans[0].from+bytes, (bytes/uintptr(2*tiles)+line-1)&^(line-1)
}

// fetch takes the next step.
func (a *ahead) fetch() {
	a.pending = false
	for i := range a.spans {
		if next := &a.spans[i]; next.from < next.to {
			prefetch(next.from, next.from+next.step)
			next.from, a.pending = next.from+next.step, true
		}
	}
}
