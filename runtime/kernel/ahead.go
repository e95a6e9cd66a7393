package kernel

import "unsafe"

// ahead is the memory that follows the last two loads, a table's inputs and its
// outputs. A caller who works through a large table will load it next, so it is
// fetched a little at a time while the kernels compute.
type ahead [2]struct {
	// These are no pointers, so that they keep nothing alive.
	from, to, step uintptr
}

// expect notes that src, past the n values just loaded into so many tiles, may come next.
func (a *ahead) expect(src []float64, n, tiles int) {
	if len(src) < 2*n {
		return
	}
	const line = 64
	bytes := 8 * uintptr(n)
	a[1] = a[0]
	a[0].from = uintptr(unsafe.Pointer(unsafe.SliceData(src))) + bytes
	a[0].to, a[0].step = a[0].from+bytes, (bytes/uintptr(2*tiles)+line-1)&^(line-1)
}

// fetch takes the next step.
func (a *ahead) fetch() {
	for i := range a {
		if next := &a[i]; next.from < next.to {
			prefetch(next.from, next.from+next.step)
			next.from += next.step
		}
	}
}
