// Package gp evaluates Gaussian processes: their kernel, its gradient, and the
// mean of the posterior. Package train/gauss fits them.
package gp

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/pclc/pclc/runtime/internal/simd"
)

// Limits on a process, which bound the time and memory that a file can ask for.
const (
	MaxCentres = 4096
	MaxParts   = 4
	MaxHidden  = 256
)

// Process is the mean of a posterior. It is safe for concurrent use.
type Process struct {
	In, Out int
	// Centres holds rows of inputs.
	Centres []float64
	// Parts share out the outputs. One that is in no part is always 0.
	Parts   []*Part
	scratch sync.Pool
}

// Part predicts the outputs that share a kernel.
type Part struct {
	Kernel  Kernel
	Outputs []int
	// Weights has a row for each centre, and a column for each of Outputs.
	Weights Matrix

	mapping *Map
	duals   Matrix
}

// Predictions are made for this many rows at a time, and this many centres.
const (
	blockRows    = 12
	blockCentres = 192
)

// New returns the process with these fields.
func New(in, out int, centres []float64, parts []*Part) *Process {
	p := &Process{In: in, Out: out, Centres: centres, Parts: parts}
	traceSize := 0
	for _, part := range parts {
		var points Points
		part.mapping = part.Kernel.Map()
		part.mapping.PlaceAll(&points, centres, in)
		part.duals, traceSize = points.Duals, max(traceSize, part.mapping.TraceSize())
	}
	p.scratch.New = func() any {
		return &buffers{trace: make([]float64, traceSize), covariances: NewMatrix(blockRows, blockCentres, nil)}
	}
	return p
}

// Size returns the number of weights and of the kernels' parameters.
func (p *Process) Size() (size int) {
	for _, part := range p.Parts {
		size += part.Weights.Rows*part.Weights.Cols + part.Kernel.Size()
	}
	return size
}

type buffers struct {
	trace                     []float64
	points, covariances, sums Matrix
}

// Predict fills rows of y from those of x.
func (p *Process) Predict(x, y []float64) error {
	if len(y)%p.Out != 0 || len(x) != len(y)/p.Out*p.In {
		return fmt.Errorf("a process of %d inputs and %d outputs was given %d and %d values", p.In, p.Out, len(x), len(y))
	}
	b := p.scratch.Get().(*buffers)
	defer p.scratch.Put(b)
	clear(y)
	for len(y) > 0 {
		rows := min(blockRows, len(y)/p.Out)
		for _, part := range p.Parts {
			part.sum(b, x[:rows*p.In], rows)
			for r := range rows {
				for k, j := range part.Outputs {
					y[r*p.Out+j] = b.sums.Row(r)[k]
				}
			}
		}
		x, y = x[rows*p.In:], y[rows*p.Out:]
	}
	return nil
}

func (part *Part) sum(b *buffers, x []float64, rows int) {
	m := part.mapping
	b.points.Reset(rows, m.Width())
	b.sums.Reset(rows, len(part.Outputs))
	for r := range rows {
		m.Place(b.points.Row(r), x[r*(len(x)/rows):], b.trace)
	}
	for c := 0; c < part.duals.Cols; c += blockCentres {
		n := min(blockCentres, part.duals.Cols-c)
		cov := simd.Rows(b.covariances.Data[:rows*simd.Pad(n)], simd.Pad(n))
		Product(rows, simd.Pad(n), m.Width(), b.points.From(0, 0), part.duals.From(0, c), cov)
		simd.Matern(cov.Data, cov.Data, &m.Shape)
		simd.Gemm(rows, b.sums.Stride, n, cov, part.Weights.From(c, 0), b.sums.From(0, 0), b.sums.From(0, 0))
	}
}

// Factor returns the Cholesky factor of the covariance of rows, and their points.
func (m *Map) Factor(rows []float64, width int) (Matrix, *Points, error) {
	var cov Matrix
	points := new(Points)
	m.PlaceAll(points, rows, width)
	if m.Covariance(&cov, points, rows); !cov.Factor() {
		return cov, nil, errors.New("the covariance of a Gaussian process is not positive definite")
	}
	return cov, points, nil
}

// Solve takes the part's Weights as values observed at the centres, and replaces
// them by the weights that fit those. It returns the factor of the centres' covariance.
func (part *Part) Solve(centres []float64, width int) (Matrix, error) {
	factor, _, err := part.Kernel.Map().Factor(centres, width)
	if err == nil {
		factor.Forward(part.Weights)
		factor.Back(part.Weights)
	}
	return factor, err
}

// Observed returns the values at the centres that would give a part its weights.
// Unlike the weights, which are huge and nearly cancel, they bear rounding.
func (p *Process) Observed(part *Part) Matrix {
	observed := NewMatrix(part.Weights.Rows, len(part.Outputs), nil)
	b := p.scratch.Get().(*buffers)
	defer p.scratch.Put(b)
	for i, centre := range slices.Collect(slices.Chunk(p.Centres, p.In)) {
		part.sum(b, centre, 1)
		for k, w := range part.Weights.Row(i) {
			observed.Row(i)[k] = b.sums.Row(0)[k] + w*part.mapping.Noise(centre)
		}
	}
	return observed
}
