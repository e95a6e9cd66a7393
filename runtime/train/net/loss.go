package net

import (
	"github.com/pclc/pclc/runtime/internal/simd"
)

// loss is the objective: the squared error of the data and, if laws is not nil, of the laws.
type loss struct {
	outputs int
	laws    *lawLoss
	// emphasis weighs each output in the gradient, though not in the loss that is reported.
	emphasis []float64
	// factors turn a batch of factorRows rows of errors into their gradient.
	factors    []float32
	factorRows int

	// last and grad are the latest loss, and its gradient by the predictions.
	last Loss
	grad []float32
}

func newLoss(outputs, capacity int, laws *lawLoss) *loss {
	size := capacity * simd.Pad(outputs)
	l := &loss{outputs: outputs, laws: laws, emphasis: make([]float64, outputs), factors: make([]float32, size), grad: make([]float32, size)}
	l.emphasise(func(int) float64 { return 1 })
	return l
}

func (l *loss) emphasise(weight func(output int) float64) {
	for j := range l.emphasis {
		l.emphasis[j] = weight(j)
	}
	l.factorRows = 0
}

// lawShare returns the part of the total loss that belongs to the laws.
func (l *loss) lawShare() float64 {
	if l.laws == nil {
		return 0
	}
	return l.laws.share
}

// compute returns the total loss of rows of predictions.
func (l *loss) compute(rows int, predicted, truth []float32) float64 {
	stride, share, count := simd.Pad(l.outputs), l.lawShare(), float64(rows*l.outputs)
	if l.factorRows != rows {
		for j, w := range l.emphasis {
			l.factors[j] = float32(2 * (1 - share) * w / count)
		}
		for done := stride; done < rows*stride; done *= 2 {
			copy(l.factors[done:], l.factors[:done])
		}
		l.factorRows = rows
	}
	l.last.Data = float64(simd.Difference(l.grad[:rows*stride], predicted, truth, l.factors)) / count
	if l.laws != nil {
		l.last.Physics = l.laws.compute(rows, predicted, l.grad)
	}
	l.last.Total = (1-share)*l.last.Data + share*l.last.Physics
	return l.last.Total
}

// add adds a share of other to l.
func (l *Loss) add(other Loss, share float64) {
	l.Total += share * other.Total
	l.Data += share * other.Data
	l.Physics += share * other.Physics
}
