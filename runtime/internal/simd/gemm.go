package simd

import "unsafe"

// Gemm sets the m×n matrix c to start + a·b, where a is m×k and b is k×n.
// Only a may be transposed. start may be c itself, one repeated row (a bias), or
// empty. n is a multiple of Lanes, and k is at least 1.
func Gemm[T Float](m, n, k int, a, b, start, c Matrix[T]) {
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
		gemmPortable(m, n, k, a, b, start, c)
		return
	}
	// Blocks keep a panel of b in the first cache and a's rows in the second. With
	// few rows b is read only once or twice, and short panels let it stream.
	const rowBlock = 192
	depthBlock := 192
	if m <= 16 && n > 256 {
		depthBlock = 16
	}
	for i := 0; i < m; i += rowBlock {
		from := start
		for p := 0; p < k; p += depthBlock {
			gemmBlock(i, min(rowBlock, m-i), n, p, min(depthBlock, k-p), &a, &b, &from, &c)
			from = c
		}
	}
}

// tiles describes to the assembly a column of equal tiles of c. Strides are in bytes.
type tiles struct {
	a, b, start, c                   unsafe.Pointer
	aRow, aCol, bRow, startRow, cRow int
	depth, count                     int
	shape                            int // 16*vectors + rows
}

// gemmBlock works on m rows of c from i, and k terms of the sum from p.
func gemmBlock[T Float](i, m, n, p, k int, a, b, start, c *Matrix[T]) {
	size := int(unsafe.Sizeof(a.Data[0]))
	lanes := 32 / size
	t := tiles{aRow: a.Row * size, aCol: a.Col * size, bRow: b.Row * size, startRow: start.Row * size, cRow: c.Row * size, depth: k}
	for j := 0; j < n; {
		height, vectors := tileShape(m, (n-j)/lanes)
		t.b = unsafe.Pointer(&b.Data[p*b.Row+j])
		for row := i; row < i+m; {
			height = min(height, i+m-row)
			t.count, t.shape = (i+m-row)/height, 16*vectors+height
			t.a, t.c = unsafe.Pointer(&a.Data[row*a.Row+p*a.Col]), unsafe.Pointer(&c.Data[row*c.Row+j])
			if start.Data != nil {
				t.start = unsafe.Pointer(&start.Data[row*start.Row+j])
			}
			if size == 4 {
				tiles32(&t)
			} else {
				tiles64(&t)
			}
			row += t.count * height
		}
		j += vectors * lanes
	}
}

// tileShape picks the next tile for m rows with that many vectors of columns
// left. It aims at 8 to 12 sums in flight, which hide the latency of a multiply-add.
func tileShape(m, left int) (rows, vectors int) {
	switch {
	case m == 1:
		return 1, min(left, 8)
	case left == 1:
		return 6, 1
	case left == 3 || m <= 4 && left > 3:
		return 4, 3
	}
	return 6, 2
}

func gemmPortable[T Float](m, n, k int, a, b, start, c Matrix[T]) {
	for i := range m {
		for j := 0; j < n; j += Lanes {
			var s [Lanes]T
			if start.Data != nil {
				s = [Lanes]T(start.Data[i*start.Row+j:])
			}
			s0, s1, s2, s3, s4, s5, s6, s7 := s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7]
			for p := range k {
				x, y := a.Data[i*a.Row+p*a.Col], (*[Lanes]T)(b.Data[p*b.Row+j:])
				s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
				s4, s5, s6, s7 = s4+x*y[4], s5+x*y[5], s6+x*y[6], s7+x*y[7]
			}
			*(*[Lanes]T)(c.Data[i*c.Row+j:]) = [Lanes]T{s0, s1, s2, s3, s4, s5, s6, s7}
		}
	}
}

// Transpose writes the transpose of the rows×cols matrix src to dst. Neither is a transposed view.
func Transpose(rows, cols int, src, dst Matrix[float32]) {
	src.mustHold(rows, cols)
	dst.mustHold(cols, rows)
	fastRows, fastCols := 0, 0
	if accelerated && cols >= Lanes {
		fastRows, fastCols = rows&^(Lanes-1), cols&^(Lanes-1)
		for i := 0; i < fastRows; i += Lanes {
			transposeStrip(&dst.Data[i], &src.Data[i*src.Row], 4*dst.Row, 4*src.Row, fastCols)
		}
	}
	for i := range rows {
		first := 0
		if i < fastRows {
			first = fastCols
		}
		for j := first; j < cols; j++ {
			dst.Data[j*dst.Row+i] = src.Data[i*src.Row+j]
		}
	}
}

// Widen copies the rows×cols matrix src to consecutive rows of dst.
func Widen(rows, cols int, src Matrix[float32], dst []float64) {
	src.mustHold(rows, cols)
	dst = dst[:rows*cols]
	if accelerated && cols >= 4 {
		widen(&dst[0], &src.Data[0], 4*src.Row, rows, cols)
		return
	}
	for i := range rows {
		for j, v := range src.Data[i*src.Row:][:cols] {
			dst[i*cols+j] = float64(v)
		}
	}
}
