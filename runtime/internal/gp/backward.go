package gp

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/pclc/pclc/runtime/internal/simd"
)

// Backward adds to grad the gradient of a loss by the kernel's parameters. The
// upper triangle of by holds the loss's gradient by the covariance matrix of
// rows, whose points are p. It is overwritten.
func (m *Map) Backward(grad []float64, by Matrix, p *Points, rows []float64) {
	g, n, d := m.Split(grad), by.Rows, len(m.Inputs)
	for r := range n {
		byLevel := by.Row(r)[r] * (m.Noise(rows[r*(len(rows)/n):]) - leastNoise)
		g.Noise[0] += byLevel
		floats.AddScaled(g.NoiseSlope, byLevel, p.Traces.Row(r)[:d])
	}
	byShape := m.toSquares(by, p)
	for i := range g.Rough {
		g.Rough[i] += m.weights[i] * (dot(orders[i][:], byShape[:]) - dot(m.Shape[:], byShape[:]))
	}
	// A point ends with 1, so this product also sums the rows of the symmetric matrix.
	pull := NewMatrix(n, m.Width(), nil)
	Product(n, pull.Stride, n, by.From(0, 0), p.Points.From(0, 0), pull.From(0, 0))
	simd.Gemm(n, pull.Stride, n, by.From(0, 0).T(), p.Points.From(0, 0), pull.From(0, 0), pull.From(0, 0))
	room := make([]float64, d+m.Hidden)
	for r := range n {
		point, byPoint := p.Points.Row(r), pull.Row(r)
		for i := range d {
			byPoint[i] = 4 * (byPoint[d+1]*point[i] - byPoint[i])
		}
		m.placeBackward(&g, byPoint[:d], point, p.Traces.Row(r), room)
	}
}

// toSquares turns a gradient by covariances into one by squared distances, above
// the diagonal and with zeros elsewhere. It returns the gradient by Shape.
func (m *Map) toSquares(by Matrix, p *Points) (byShape simd.Polynomial) {
	// The derivative of p(s)·exp(-s) by s² is (p' - p)/2s · exp(-s).
	var slope simd.Polynomial
	for i := 1; i < len(slope); i++ {
		slope[i-1] -= m.Shape[i] / 2
		if i > 1 {
			slope[i-2] += float64(i) * m.Shape[i] / 2
		}
	}
	squares, decays := make([]float64, by.Stride), make([]float64, by.Stride)
	c0, c1, c2, c3, c4 := slope[0], slope[1], slope[2], slope[3], slope[4]
	var m2, m3, m4, m5 float64 // every order has the same first two coefficients
	for i := range by.Rows {
		from := i &^ (simd.Lanes - 1)
		Product(1, by.Stride-from, m.Width(), p.Points.From(i, 0), p.Duals.From(0, from), simd.Rows(squares[from:], 0))
		simd.Matern(decays[from:], squares[from:], &simd.Polynomial{1})
		row := by.Row(i)
		clear(row[:i+1])
		for j := i + 1; j < len(row); j++ {
			square, w := math.Abs(squares[j]), row[j]*decays[j]
			s := math.Sqrt(square)
			row[j] = w * (c0 + s*c1 + square*(c2+s*c3+square*c4))
			w *= square
			m2, m3, m4, m5 = m2+w, m3+w*s, m4+w*square, m5+w*s*square
		}
	}
	return simd.Polynomial{2: 2 * m2, 3: 2 * m3, 4: 2 * m4, 5: 2 * m5}
}

// placeBackward adds to g the gradient through Place of one row.
func (m *Map) placeBackward(g *Params, byPoint, point, trace, room []float64) {
	d := len(m.Inputs)
	x, bent, units := trace[:d], trace[d:2*d], trace[2*d:]
	byBent, byUnits := room[:d], room[d:]
	clear(room)
	for i, by := range byPoint {
		g.Rate[i] += by * point[i]
		by *= m.rates[i]
		if byBent[i] += by; m.Hidden > 0 {
			floats.AddScaled(g.Shear[i*d:][:d], by, bent)
			floats.AddScaled(byBent, by, m.p.Shear[i*d:][:d])
			floats.AddScaled(g.Leave[i*m.Hidden:][:m.Hidden], by, units)
			floats.AddScaled(byUnits, by, m.p.Leave[i*m.Hidden:][:m.Hidden])
		}
	}
	for h, u := range units {
		by := byUnits[h] * (1 - u*u)
		g.Bias[h] += by
		floats.AddScaled(g.Enter[h*d:][:d], by, x)
	}
	for i, b := range m.p.Bend {
		if math.Abs(b) < 1e-6 {
			g.Bend[i] += byBent[i] * x[i] * x[i] / 2
		} else {
			g.Bend[i] += byBent[i] * (x[i]*(1+b*bent[i]) - bent[i]) / b
		}
	}
}
