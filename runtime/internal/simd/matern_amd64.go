package simd

//go:noescape
func matern(dst, src *float64, n int, p *Polynomial, constants *[19][4]float64)
