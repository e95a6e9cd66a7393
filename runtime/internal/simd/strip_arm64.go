package simd

import "unsafe"

// addStrip is addProducts for stripRows rows at once, with the same bits.
func addStrip[T Float](c *T, cRow, k int, a *T, aRow, aCol int, b *T, bRow int) {
	if size := int(unsafe.Sizeof(*c)); size == 4 {
		strip32(unsafe.Pointer(c), unsafe.Pointer(a), unsafe.Pointer(b), cRow*size, aRow*size, aCol*size, bRow*size, k)
	} else {
		strip64(unsafe.Pointer(c), unsafe.Pointer(a), unsafe.Pointer(b), cRow*size, aRow*size, aCol*size, bRow*size, k)
	}
}

//go:noescape
func strip32(c, a, b unsafe.Pointer, cRow, aRow, aCol, bRow, k int)

//go:noescape
func strip64(c, a, b unsafe.Pointer, cRow, aRow, aCol, bRow, k int)
