package gauss

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/pclc/pclc/runtime/internal/gp"
)

const (
	// mostWarped is the most inputs for which a kernel gets hidden units, up to
	// mostHidden of them. They stay if they lower the loss by warpGain.
	mostWarped, mostHidden = 12, 24
	warpGain               = 0.03
	// leastComponent is the variance, in that of one output, below which a principal component is mostly noise.
	leastComponent = 0.003
)

// warp returns a tuned plain kernel of the given loss with hidden units added, if they gain more than chance would.
func (l *likelihood) warp(ctx context.Context, how style, plain gp.Kernel, loss float64, rng *rand.Rand, tried func()) gp.Kernel {
	if how.principal && l.outputs > 1 {
		l = l.components(&plain)
		_, loss = l.tune(ctx, how, plain, 1, func() {})
	}
	values := l.rows * l.outputs
	shape := gp.Kernel{Inputs: plain.Inputs, Hidden: min(mostHidden, l.rows/how.rowsPerUnit)}
	for shape.Hidden > 0 && 2*shape.Size() > values {
		shape.Hidden--
	}
	if shape.Hidden == 0 || len(plain.Inputs) > mostWarped {
		return plain
	}
	warped, lower := l.tune(ctx, how, withHidden(plain, shape.Hidden, rng), warpTrials, tried)
	// Each new parameter would gain about half a nat on noise alone, and more as they come near the values in number.
	if byChance := float64(warped.Size()-plain.Size()) / 2 / float64(values-warped.Size()); lower < loss-warpGain-byChance {
		return warped
	}
	return plain
}

// components returns the likelihood of the principal components of the outputs' errors
// under k. What all the outputs share then counts once, and a warp learns from the rest too.
func (l *likelihood) components(k *gp.Kernel) *likelihood {
	_, variances := l.losses(k.Map())
	if variances == nil {
		return l
	}
	correlation := mat.NewSymDense(l.outputs, nil)
	for _, b := range l.blocks {
		correlation.SymRankK(correlation, 1/float64(l.rows), mat.NewDense(b.y.Rows, l.outputs, b.white.Values()).T())
	}
	for i := range l.outputs {
		for j := range i + 1 {
			correlation.SetSym(i, j, correlation.At(i, j)/math.Sqrt(variances[i]*variances[j]))
		}
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(correlation, true) {
		return l
	}
	var axes mat.Dense
	eigen.VectorsTo(&axes)
	axes.Apply(func(i, _ int, v float64) float64 { return v / math.Sqrt(variances[i]) }, &axes)
	kept := floats.Count(func(v float64) bool { return v > leastComponent }, eigen.Values(nil))
	if kept == 0 {
		return l
	}
	turned := &likelihood{rows: l.rows, outputs: kept, threads: l.threads}
	for _, b := range l.blocks {
		var y mat.Dense // the eigenvalues ascend
		y.Mul(mat.NewDense(b.y.Rows, l.outputs, b.y.Values()), axes.Slice(0, l.outputs, l.outputs-kept, l.outputs))
		turned.blocks = append(turned.blocks, &block{x: b.x, y: gp.NewMatrix(b.y.Rows, kept, y.RawMatrix().Data)})
	}
	return turned
}

// withHidden returns a plain kernel with hidden units added, which do nothing yet.
func withHidden(plain gp.Kernel, hidden int, rng *rand.Rand) gp.Kernel {
	k := gp.Kernel{Inputs: plain.Inputs, Hidden: hidden}
	k.Params = make([]float64, k.Size())
	copy(k.Params, plain.Params)
	p := k.Split(k.Params)
	for i := range p.Enter {
		p.Enter[i] = 0.5 * rng.NormFloat64() / math.Sqrt(float64(len(k.Inputs)))
	}
	for i := range p.Bias {
		p.Bias[i] = 0.7 * rng.NormFloat64()
	}
	return k
}
