package gauss

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/pclc/pclc/runtime/internal/gp"
	"github.com/pclc/pclc/runtime/internal/parallel"
)

// likelihood is that of some outputs under one kernel, each with the variance
// that suits it best. Its blocks of rows count as independent, which makes the
// cost linear in their number.
type likelihood struct {
	blocks        []*block
	rows, outputs int
	threads       int
}

// block is some rows, with the room to work on them.
type block struct {
	x []float64
	y gp.Matrix

	points                                 gp.Points
	factor, lower, white, weights, negated gp.Matrix
	grad                                   []float64
	definite                               bool
}

func newLikelihood(blocks []Data, outputs []int, threads int) *likelihood {
	l := &likelihood{outputs: len(outputs), threads: threads}
	for _, d := range blocks {
		l.blocks, l.rows = append(l.blocks, &block{x: d.X, y: d.columns(outputs)}), l.rows+d.Rows
	}
	return l
}

// losses returns each output's negative log-likelihood per row, which is the
// logarithm of a typical error, and its variance. They are nil if the kernel is unusable.
func (l *likelihood) losses(m *gp.Map) (losses, variances []float64) {
	parallel.Each(l.threads, len(l.blocks), func(i int) { l.blocks[i].whiten(m) })
	losses, variances = make([]float64, l.outputs), make([]float64, l.outputs)
	logDet := 0.0
	for _, b := range l.blocks {
		if !b.definite {
			return nil, nil
		}
		for i := range b.y.Rows {
			logDet += math.Log(b.factor.Row(i)[i])
			for j, w := range b.white.Row(i) {
				variances[j] += w * w
			}
		}
	}
	for j, sum := range variances {
		variances[j] = sum/float64(l.rows) + 1e-30
		losses[j] = math.Log(variances[j])/2 + logDet/float64(l.rows)
	}
	return losses, variances
}

// gradient returns the mean of the losses, and sets grad to its gradient by the kernel's parameters.
func (l *likelihood) gradient(grad []float64, k *gp.Kernel) float64 {
	m := k.Map()
	clear(grad)
	losses, variances := l.losses(m)
	if losses == nil {
		return math.Inf(1)
	}
	parallel.Each(l.threads, len(l.blocks), func(i int) { l.blocks[i].differentiate(m, variances) })
	for _, b := range l.blocks {
		floats.AddScaled(grad, 0.5/float64(l.rows), b.grad)
	}
	mean := 0.0
	for _, loss := range losses {
		mean += loss / float64(l.outputs)
	}
	return mean
}

func (b *block) whiten(m *gp.Map) {
	m.PlaceAll(&b.points, b.x, len(b.x)/b.y.Rows)
	m.Covariance(&b.factor, &b.points, b.x)
	if b.definite = b.factor.Factor(); b.definite {
		b.white.Reset(b.y.Rows, b.y.Cols)
		copy(b.white.Data, b.y.Data)
		b.factor.Forward(b.white)
	}
}

// differentiate uses that twice the gradient by the covariance K is K⁻¹ less the
// mean over the outputs of ααᵀ/variance, where α = K⁻¹y (Rasmussen and Williams, equation 5.9).
func (b *block) differentiate(m *gp.Map, variances []float64) {
	n, outputs := b.y.Rows, b.y.Cols
	b.factor.InvertFactor(&b.lower)
	b.weights.Reset(n, outputs)
	gp.Product(n, b.weights.Stride, n, b.lower.From(0, 0).T(), b.white.From(0, 0), b.weights.From(0, 0))
	b.negated.Reset(outputs, n)
	for j, variance := range variances {
		for i := range n {
			b.negated.Row(j)[i] = -b.weights.Row(i)[j] / (variance * float64(outputs))
		}
	}
	by := b.factor
	by.SetGram(b.lower)
	by.AddUpper(outputs, b.weights.From(0, 0), b.negated.From(0, 0))
	b.grad = make([]float64, m.Size())
	m.Backward(b.grad, by, &b.points, b.x)
}
