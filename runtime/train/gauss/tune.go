package gauss

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/optimize"
	"gonum.org/v1/gonum/stat"

	"github.com/pclc/pclc/runtime/internal/gp"
)

// style holds the choices on which restarts differ, so that their errors do.
type style struct {
	// rowsPerUnit is the number of rows for each hidden unit, and sharpness the deviation of a unit's weights.
	rowsPerUnit int
	sharpness   float64
	// Outputs of one system say much the same things, so their number counts only to the power independence.
	independence float64
	// worth is the share of the mean error that a further kernel must gain.
	worth float64
	// principal says to learn the warp from the outputs' principal components.
	principal bool
	// tied says to learn one length for all inputs, and no curvature.
	tied bool
}

// styles has the usual style, one that warps boldly, and one that shares kernels less.
var styles = [...]style{
	{rowsPerUnit: 10, sharpness: 0.4, independence: 0.25, worth: 0.15},
	{rowsPerUnit: 5, sharpness: 0.8, independence: 0.6, worth: 0.15},
	{rowsPerUnit: 10, sharpness: 0.4, independence: 0.25, worth: leastWorth},
}

// plainKernel returns the kernel from which learning starts.
func plainKernel(inputs []int) gp.Kernel {
	k := gp.Kernel{Inputs: inputs}
	k.Params, _ = prior(&k, styles[0])
	return k
}

// prior returns the mean and the standard deviation of each parameter of a
// kernel like k, before any data are seen. Inputs are standardised.
func prior(k *gp.Kernel, how style) (mean, deviation []float64) {
	mean, deviation = make([]float64, k.Size()), make([]float64, k.Size())
	m, s := k.Split(mean), k.Split(deviation)
	set := func(part []float64, v float64) { floats.AddConst(v, part) }
	set(m.Noise, -10)
	set(m.Rough, -3)
	set(m.Rate, -math.Log(float64(len(k.Inputs)))/2)
	set(s.Noise, 10)
	set(s.Rough, 5)
	if how.tied {
		set(s.Rate, 2*math.Sqrt(float64(len(k.Inputs))))
		set(s.Bend, 1e-9)
		set(s.NoiseSlope, 1e-9)
	} else {
		set(s.Rate, 2)
		set(s.Bend, 0.3)
		set(s.NoiseSlope, 0.5)
	}
	set(s.Shear, 0.5)
	set(s.Enter, how.sharpness)
	set(s.Bias, 1.5)
	set(s.Leave, 0.7)
	return mean, deviation
}

// smoothed returns a smooth kernel with shorter lengths than k, and whether k is mostly of the
// lowest orders. Learning starts from long lengths, under which quick but smooth waves look rough.
func smoothed(k gp.Kernel) (gp.Kernel, bool) {
	smooth := plainKernel(k.Inputs)
	from, to := k.Split(k.Params), smooth.Split(smooth.Params)
	for i, rate := range from.Rate {
		to.Rate[i] = rate + 1
	}
	return smooth, max(from.Rough[0], from.Rough[1]) > max(from.Rough[2], 0)
}

// evidence is the number of independent values that the rows amount to.
func (l *likelihood) evidence(how style) float64 {
	return float64(l.rows) * math.Pow(float64(l.outputs), how.independence)
}

// tune returns a kernel of higher posterior density than start, after at most
// that many trials, and its loss with the prior's part.
func (l *likelihood) tune(ctx context.Context, how style, start gp.Kernel, trials int, tried func()) (gp.Kernel, float64) {
	mean, deviation := prior(&start, how)
	evidence := l.evidence(how)
	trial, best, least := start, start, math.Inf(1)
	trial.Params, best.Params = slices.Clone(start.Params), slices.Clone(start.Params)

	// The optimiser's variables are in units of the prior's deviations.
	at, grad, loss := make([]float64, len(mean)), make([]float64, len(mean)), 0.0
	var last []float64
	evaluate := func(v []float64) float64 {
		if slices.Equal(v, last) {
			return loss
		}
		last = append(last[:0], v...)
		floats.Add(floats.MulTo(trial.Params, v, deviation), mean)
		loss = l.gradient(grad, &trial)
		if rates := trial.Split(grad).Rate; how.tied {
			copy(rates, slices.Repeat([]float64{stat.Mean(rates, nil)}, len(rates)))
		}
		floats.Mul(grad, deviation)
		for i, u := range v {
			loss += u * u / 2 / evidence
			grad[i] += u / evidence
		}
		if math.IsInf(loss, 0) || math.IsNaN(loss) || floats.HasNaN(grad) {
			loss = 100 // far above any usable kernel's, so that the line search turns back
			clear(grad)
		} else if loss < least {
			least = loss
			copy(best.Params, trial.Params)
		}
		tried()
		return loss
	}
	floats.Div(floats.SubTo(at, start.Params, mean), deviation)
	problem := optimize.Problem{
		Func:   evaluate,
		Grad:   func(dst, v []float64) { evaluate(v); copy(dst, grad) },
		Status: func() (optimize.Status, error) { return optimize.NotTerminated, ctx.Err() },
	}
	settings := &optimize.Settings{FuncEvaluations: trials, Converger: &optimize.FunctionConverge{Absolute: 1e-3, Iterations: 10}}
	// A search that ends in the likelihood's rounding noise has still found its best point.
	_, _ = optimize.Minimize(problem, at, settings, &optimize.LBFGS{Store: 60, Linesearcher: &optimize.MoreThuente{DecreaseFactor: 1e-4}})
	return best, least
}
