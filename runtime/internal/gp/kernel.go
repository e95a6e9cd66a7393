package gp

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/pclc/pclc/runtime/internal/simd"
)

// Kernel is the covariance of two rows: a blend of Matérn kernels of several
// orders, over the distance between the rows' images under a learnt map.
//
// The map bends each input with an exponential and divides it by a length. If
// Hidden is not zero it also shears the inputs and adds a layer of that many
// units, so that a length can differ from place to place and from one direction to another.
type Kernel struct {
	// Inputs lists the inputs that the kernel uses.
	Inputs []int
	Hidden int
	// Params holds the fields of [Params] in order.
	Params []float64
}

// Params names the parts of a kernel's parameters, or of a gradient by them.
type Params struct {
	// Noise has the logarithm of the noise's variance, and Rough those of the weights of the lower orders.
	Noise, Rough []float64
	// Rate has the logarithm of each inverse length.
	Rate []float64
	// Bend has each input's curvature, and NoiseSlope the slope of Noise along it.
	Bend, NoiseSlope []float64
	// Shear and Leave have a row for each input, Enter one for each hidden unit, and Bias a number for each.
	Shear, Enter, Bias, Leave []float64
}

// orders holds the polynomials of the Matérn kernels of orders 3/2, 5/2, 7/2 and 11/2.
var orders = [...]simd.Polynomial{
	{1, 1},
	{1, 1, 1. / 3},
	{1, 1, 2. / 5, 1. / 15},
	{1, 1, 4. / 9, 1. / 9, 1. / 63, 1. / 945},
}

// leastNoise keeps a covariance matrix positive definite in spite of rounding.
const leastNoise = 1e-13

// Size returns the number of parameters.
func (k *Kernel) Size() int {
	d := len(k.Inputs)
	size := len(orders) + 3*d
	if k.Hidden > 0 {
		size += d*d + k.Hidden*(2*d+1)
	}
	return size
}

// Split names the parts of a vector of Size numbers.
func (k *Kernel) Split(v []float64) Params {
	take := func(n int) (part []float64) {
		part, v = v[:n:n], v[n:]
		return part
	}
	d := len(k.Inputs)
	p := Params{Noise: take(1), Rough: take(len(orders) - 1), Rate: take(d), Bend: take(d), NoiseSlope: take(d)}
	if k.Hidden > 0 {
		p.Shear, p.Enter, p.Bias, p.Leave = take(d*d), take(k.Hidden*d), take(k.Hidden), take(d*k.Hidden)
	}
	return p
}

// Map is a kernel made ready to evaluate.
type Map struct {
	*Kernel
	p     Params
	rates []float64
	// weights has each order's share of Shape.
	weights [len(orders)]float64
	// Shape is the blend's polynomial.
	Shape simd.Polynomial
}

// Map returns the kernel at its present parameters.
func (k *Kernel) Map() *Map {
	m := &Map{Kernel: k, p: k.Split(k.Params)}
	for _, r := range m.p.Rate {
		m.rates = append(m.rates, math.Exp(r))
	}
	m.weights[len(orders)-1] = 1
	for i, r := range m.p.Rough {
		m.weights[i] = math.Exp(r)
	}
	floats.Scale(1/(m.weights[0]+m.weights[1]+m.weights[2]+1), m.weights[:])
	for i := range orders {
		floats.AddScaled(m.Shape[:], m.weights[i], orders[i][:])
	}
	return m
}

// Width returns the length of a point: a row's image z, then |z|² and 1.
func (m *Map) Width() int { return len(m.Inputs) + 2 }

// TraceSize returns the working room that Place needs.
func (m *Map) TraceSize() int { return 2*len(m.Inputs) + m.Hidden }

// Place sets point to that of a row. It leaves in trace what Backward needs.
func (m *Map) Place(point, row, trace []float64) {
	d := len(m.Inputs)
	x, bent, units := trace[:d], trace[d:2*d], trace[2*d:][:m.Hidden]
	for i, input := range m.Inputs {
		x[i], bent[i] = row[input], row[input]
		if b := m.p.Bend[i]; b != 0 {
			bent[i] = math.Expm1(b*x[i]) / b
		}
	}
	for h := range units {
		units[h] = math.Tanh(m.p.Bias[h] + dot(m.p.Enter[h*d:], x))
	}
	square := 0.0
	for i, z := range bent {
		if m.Hidden > 0 {
			z += dot(m.p.Shear[i*d:], bent) + dot(m.p.Leave[i*m.Hidden:], units)
		}
		point[i] = z * m.rates[i]
		square += point[i] * point[i]
	}
	point[d], point[d+1] = square, 1
}

func dot(a, b []float64) (sum float64) {
	for i, v := range a[:len(b)] {
		sum += v * b[i]
	}
	return sum
}

// Noise returns the variance of a row's noise, where that of the signal is 1.
func (m *Map) Noise(row []float64) float64 {
	level := m.p.Noise[0]
	for i, input := range m.Inputs {
		level += m.p.NoiseSlope[i] * row[input]
	}
	return leastNoise + math.Exp(level)
}

// Points holds the points of some rows, and their duals as columns: a point
// times a dual is the square of the distance between them.
type Points struct{ Points, Duals, Traces Matrix }

// PlaceAll sets p to the points of rows, which are width wide.
func (m *Map) PlaceAll(p *Points, rows []float64, width int) {
	n, d := len(rows)/width, len(m.Inputs)
	p.Points.Reset(n, m.Width())
	p.Duals.Reset(m.Width(), n)
	p.Traces.Reset(n, m.TraceSize())
	for r := range n {
		point := p.Points.Row(r)
		m.Place(point, rows[r*width:], p.Traces.Row(r))
		for i, z := range point[:d] {
			p.Duals.Row(i)[r] = -2 * z
		}
		p.Duals.Row(d)[r], p.Duals.Row(d + 1)[r] = 1, point[d]
	}
}

// Covariance sets the upper triangle of cov to the covariance of rows, with their noise. p holds their points.
func (m *Map) Covariance(cov *Matrix, p *Points, rows []float64) {
	n := p.Points.Rows
	cov.Reset(n, n)
	cov.AddUpper(m.Width(), p.Points.From(0, 0), p.Duals.From(0, 0))
	for i := range n {
		upper := cov.Data[i*cov.Stride:][i&^(simd.Lanes-1) : cov.Stride]
		simd.Matern(upper, upper, &m.Shape)
		cov.Row(i)[i] = 1 + m.Noise(rows[i*(len(rows)/n):])
	}
}
