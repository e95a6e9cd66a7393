package simd

// stripRows is the height of the strips of c that are computed together.
const stripRows = 4

func multiplyPortably[T Float](kind product, m, n, k int, a, b, start, c *Matrix[T]) {
	for top := 0; top < m; top += stripRows {
		bottom := min(top+stripRows, m)
		for j := 0; j < n; j += Lanes {
			for i := top; i < bottom; i++ {
				sums := (*[Lanes]T)(c.Data[i*c.Row+j:])
				for lane := range sums {
					if start.Data == nil {
						sums[lane] = 0
					} else {
						sums[lane] = start.Data[i*start.Row+(j+lane)*start.Col]
					}
				}
			}
			added := neon && kind != distance && bottom-top == stripRows
			if added {
				addStrip(&c.Data[top*c.Row+j], c.Row, k, &a.Data[top*a.Row], a.Row, a.Col, &b.Data[j], b.Row)
			}
			for i := top; i < bottom; i++ {
				sums := (*[Lanes]T)(c.Data[i*c.Row+j:])
				if kind == distance {
					addSquares(sums, k, a.Data[i*a.Row:], a.Col, b.Data[j:], b.Row)
				} else if !added {
					addProducts(sums, k, a.Data[i*a.Row:], a.Col, b.Data[j:], b.Row)
				}
				if kind == rectified {
					for lane, s := range sums {
						sums[lane] = max(s, 0)
					}
				}
			}
		}
	}
}

// addSquares adds k squared differences to each of the sums.
func addSquares[T Float](sums *[Lanes]T, k int, a []T, aStep int, b []T, bStep int) {
	for p := range k {
		for lane, y := range b[p*bStep:][:Lanes] {
			d := a[p*aStep] - y
			sums[lane] += d * d
		}
	}
}

// addProducts adds k products to each of the sums, which it holds in registers.
func addProducts[T Float](s *[Lanes]T, k int, a []T, aStep int, b []T, bStep int) {
	s0, s1, s2, s3, s4, s5, s6, s7 := s[0], s[1], s[2], s[3], s[4], s[5], s[6], s[7]
	for p := range k {
		x, y := a[p*aStep], (*[Lanes]T)(b[p*bStep:])
		s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
		s4, s5, s6, s7 = s4+x*y[4], s5+x*y[5], s6+x*y[6], s7+x*y[7]
	}
	*s = [Lanes]T{s0, s1, s2, s3, s4, s5, s6, s7}
}
