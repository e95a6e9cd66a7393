//go:build !arm64

package simd

func addStrip[T Float](*T, int, int, *T, int, int, *T, int) { panic("simd: no assembly") }
