package simd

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
