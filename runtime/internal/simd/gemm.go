package simd

import "unsafe"

// Gemm sets the m×n matrix c to start + a·b, where a is m×k and b is k×n. Only a may
// be transposed. start may be c itself, a repeated row or column (a bias), or
// empty. n is a multiple of Lanes, and k is at least 1.
func Gemm[T Float](m, n, k int, a, b, start, c Matrix[T]) {
	multiply(plain, m, n, k, &a, &b, &start, &c)
}

// GemmRectified is Gemm with each negative result replaced by zero.
func GemmRectified[T Float](m, n, k int, a, b, start, c Matrix[T]) {
	multiply(rectified, m, n, k, &a, &b, &start, &c)
}

// Distances sets c to the squared distances between a's rows and b's columns, which are as for Gemm.
func Distances[T Float](m, n, k int, a, b, c Matrix[T]) {
	multiply(distance, m, n, k, &a, &b, &Matrix[T]{}, &c)
}

type product uint8

const (
	plain product = iota
	rectified
	distance
)

func multiply[T Float](kind product, m, n, k int, a, b, start, c *Matrix[T]) {
	if m == 0 || !whole(n) {
		return
	}
	a.mustHold(m, k)
	b.mustHold(k, n)
	c.mustHold(m, n)
	if start.Data != nil {
		start.mustHold(m, n)
	}
	if !accelerated {
		multiplyPortably(kind, m, n, k, a, b, start, c)
		return
	}
	// Blocks keep a panel of b in the first cache and a's rows in the second. With
	// few rows b is read only once or twice, and short panels let it stream.
	const rowBlock = 192
	depthBlock := 128
	switch {
	case kind == distance:
		depthBlock = k
	case m <= 16 && n > 256:
		depthBlock = 16
	}
	for i := 0; i < m; i += rowBlock {
		from := start
		for p := 0; p < k; p += depthBlock {
			part := kind
			if p+depthBlock < k {
				part = plain
			}
			multiplyBlock(part, i, min(rowBlock, m-i), n, p, min(depthBlock, k-p), a, b, from, c)
			from = c
		}
	}
}

// tiles describes to the assembly a column of equal tiles of c. Strides are in bytes.
type tiles struct {
	a, b, start, c                             unsafe.Pointer
	aRow, aCol, bRow, startRow, startCol, cRow int
	depth, count                               int
	shape                                      int    // 16*vectors + rows
	mask                                       uint16 // the lanes of the last vector, in AVX-512
	rectify                                    bool
}

// multiplyBlock works on m rows of c from i, and k terms of the sum from p.
func multiplyBlock[T Float](kind product, i, m, n, p, k int, a, b, start, c *Matrix[T]) {
	size := int(unsafe.Sizeof(a.Data[0]))
	lanes, isWide := 32/size, wide && n*size > 32
	if isWide {
		lanes *= 2
	}
	t := tiles{
		aRow: a.Row * size, aCol: a.Col * size, bRow: b.Row * size, startRow: start.Row * size, startCol: start.Col, cRow: c.Row * size,
		depth: k, rectify: kind == rectified,
	}
	for j := 0; j < n; {
		height, vectors := tileShape(kind, isWide, m, (n-j+lanes-1)/lanes)
		t.b, t.mask = unsafe.Pointer(&b.Data[p*b.Row+j]), 0xffff
		if j+vectors*lanes > n {
			t.mask = 0xff
		}
		for row := i; row < i+m; {
			height = max(min(height, i+m-row)&^1, 1) // 6, 4, 2 or 1
			t.count, t.shape = (i+m-row)/height, 16*vectors+height
			t.a, t.c = unsafe.Pointer(&a.Data[row*a.Row+p*a.Col]), unsafe.Pointer(&c.Data[row*c.Row+j])
			if start.Data != nil {
				t.start = unsafe.Pointer(&start.Data[row*start.Row+j*start.Col])
			}
			t.run(kind == distance, isWide, size == 8)
			row += t.count * height
		}
		j += vectors * lanes
	}
}

// run calls its kernel by name, since through a table t would escape to the heap.
func (t *tiles) run(distance, wide, double bool) {
	switch {
	case distance && wide && double:
		wideDistances64(t)
	case distance && wide:
		wideDistances32(t)
	case distance && double:
		distances64(t)
	case distance:
		distances32(t)
	case wide && double:
		wideTiles64(t)
	case wide:
		wideTiles32(t)
	case double:
		tiles64(t)
	default:
		tiles32(t)
	}
}

// tileShape picks the next tile for m rows with that many vectors of columns
// left. It aims at 8 or more sums in flight, which hide the latency of a multiply-add.
func tileShape(kind product, wide bool, m, left int) (rows, vectors int) {
	switch {
	case m == 1:
		return 1, min(left, 8)
	case wide && left == 5:
		return 6, 3
	case wide:
		return 6, min(left, 4)
	case kind != distance && (left == 3 || m <= 4 && left > 3):
		return 4, 3
	}
	return 6, min(left, 2)
}
