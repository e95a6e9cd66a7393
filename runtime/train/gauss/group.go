package gauss

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/pclc/pclc/runtime/internal/gp"
	"github.com/pclc/pclc/runtime/internal/parallel"
)

const (
	// sampleRows is the size of the sample on which outputs are grouped.
	sampleRows = 192
	// mostLeaders is the number of outputs that get to propose a kernel.
	mostLeaders = 24
	// noisy is a typical error, in deviations of an output, beyond which a further kernel need gain only leastWorth.
	noisy, leastWorth = 0.15, 0.03
)

// group shares out the outputs among a few plain kernels. Outputs share a kernel
// unless they differ much in their noise or in the inputs that matter, since
// every kernel costs time in each prediction, and is learnt from less.
func group(ctx context.Context, d Data, how style, threads int) []*gp.Part {
	in, out := d.widths()
	inputs, outputs := varying(d.X, in), varying(d.Y, out)
	if inputs == nil || outputs == nil {
		return nil
	}
	sample := []Data{d.slice(0, sampleRows+2*len(inputs))}
	all := newLikelihood(sample, outputs, 1)
	// Kernels are compared without their idle inputs, but keep them, since more rows may find them a use.
	kernels := make([]gp.Kernel, 1+min(len(outputs), mostLeaders))
	if len(outputs) == 1 {
		kernels = kernels[:1]
	}
	lean := slices.Clone(kernels)
	parallel.Each(threads, len(kernels), func(i int) {
		l := all
		if i > 0 {
			l = newLikelihood(sample, outputs[(i-1)*len(outputs)/(len(kernels)-1):][:1], 1)
		}
		k, loss := l.tune(ctx, how, plainKernel(inputs), plainTrials, func() {})
		kernels[i] = k
		lean[i], _ = l.simplify(ctx, how, k, loss)
	})
	losses, worth, share := make([][]float64, len(kernels)), make([]float64, len(kernels)), how.worth
	for i := range lean {
		// A loss that is mostly noise moves little, however much better the fit becomes.
		if losses[i], _ = all.losses(lean[i].Map()); i == 0 && stat.Mean(losses[i], nil) > math.Log(noisy) {
			share = leastWorth
		}
		// A kernel must be worth its time, and gain more than fitting its parameters to noise would.
		worth[i] = share*float64(len(outputs)) + float64(freedom(&lean[i]))/float64(all.rows)
	}
	chosen := chooseKernels(losses, len(outputs), worth)
	var parts []*gp.Part
	for i := range kernels {
		part := &gp.Part{Kernel: kernels[i]}
		for k, j := range outputs {
			if chosen[k] == i {
				part.Outputs = append(part.Outputs, j)
			}
		}
		if part.Outputs != nil {
			parts = append(parts, part)
		}
	}
	return parts
}

// chooseKernels returns a kernel for each output. It keeps adding the kernel that
// most lowers the sum of their losses, while that is by more than its worth.
func chooseKernels(losses [][]float64, outputs int, worth []float64) []int {
	chosen, least := make([]int, outputs), slices.Repeat([]float64{100}, outputs)
	for range gp.MaxParts {
		best, most := -1, 0.0
		for i, row := range losses {
			gain := -worth[i]
			for j, loss := range row {
				gain += math.Max(least[j]-loss, 0)
			}
			if gain > most {
				best, most = i, gain
			}
		}
		if best < 0 {
			break
		}
		for j, loss := range losses[best] {
			if loss < least[j] {
				chosen[j], least[j] = best, loss
			}
		}
	}
	return chosen
}
