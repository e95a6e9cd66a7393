//go:build !amd64

package simd

func matern(_, _ *float64, _ int, _ *Polynomial, _ *[19][4]float64) { panic("simd: no assembly") }
