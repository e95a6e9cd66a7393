package step

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/pclc/pclc/runtime/program"
)

// correlate takes in the metric's correlation matrix, if it has one.
func (b *builder) correlate() {
	if b.Metric.Correlation == nil {
		return
	}
	n := b.Program.Predicted()
	correlation := mat.NewSymDense(n, b.Metric.Correlation)
	var chol mat.Cholesky
	var eigen mat.EigenSym
	b.precision, b.widest = mat.NewSymDense(n, nil), math.NaN() // NaN settles no row
	if chol.Factorize(correlation) && chol.InverseTo(b.precision) == nil && eigen.Factorize(correlation, false) {
		b.widest = eigen.Values(nil)[n-1]
	}
}

// inSigmas returns how far each predicted output's coordinate is from its origin.
func (b *builder) inSigmas(u []ref) []ref {
	z := make([]ref, len(u))
	for i, v := range b.vars {
		if !v.unknown {
			z[i] = b.Mul(b.Sub(u[i], v.origin), b.when(b.less(zero, v.sigma), b.Div(one, v.sigma)))
		}
	}
	return z
}

// weighted returns the gradient of half the squared distance at z.
func (b *builder) weighted(z []ref) []ref {
	if b.precision == nil {
		return z
	}
	w := make([]ref, len(z))
	terms := make([]product, b.precision.SymmetricDim())
	for i := range terms {
		for k := range terms {
			terms[k] = product{b.Const(b.precision.At(i, k)), z[k]}
		}
		w[i] = b.dot(zero, terms)
	}
	return w
}

func (b *builder) squaredDistance(u []ref) ref {
	z := b.inSigmas(u)
	terms := make([]product, len(z))
	for i, w := range b.weighted(z) {
		terms[i] = product{w, z[i]}
	}
	return b.dot(zero, terms)
}

// coordinatesOfPoint returns the coordinates of what the Point slots hold.
func (b *builder) coordinatesOfPoint() []ref {
	u := make([]ref, len(b.vars))
	for i, v := range b.vars {
		if u[i] = b.slot(b.layout.Point + i); v.log {
			u[i] = b.Apply(program.Log, b.Div(u[i], v.start))
		}
	}
	return u
}

// measure returns what every method's Measure assigns.
func (b *builder) measure() []Assign {
	return []Assign{{b.layout.Distance, b.Apply(program.Sqrt, b.abs(b.squaredDistance(b.coordinatesOfPoint())))}}
}
