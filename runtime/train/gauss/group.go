package gauss

import (
	"context"
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/internal/gp"
	"github.com/pclc/pclc/runtime/internal/parallel"
)

const (
	// sampleRows is the size of the sample on which outputs are grouped.
	sampleRows = 192
	// mostLeaders is the number of outputs that get to propose a kernel.
	mostLeaders = 24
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
	shared, _ := all.tune(ctx, how, plainKernel(inputs), 30, func() {})
	kernels := make([]gp.Kernel, 1+min(len(outputs), mostLeaders))
	kernels[0] = shared
	parallel.Each(threads, len(kernels)-1, func(i int) {
		leader := outputs[i*len(outputs)/(len(kernels)-1):][:1]
		kernels[i+1], _ = newLikelihood(sample, leader, 1).tune(ctx, how, plainKernel(inputs), 30, func() {})
	})
	losses := make([][]float64, len(kernels))
	for i := range kernels {
		losses[i], _ = all.losses(kernels[i].Map())
	}
	// A kernel must be worth its time, and gain more than fitting its parameters to noise would.
	worth := how.worth*float64(len(outputs)) + float64(shared.Size())/float64(all.rows)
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
// most lowers the sum of their losses, while that is by more than worth.
func chooseKernels(losses [][]float64, outputs int, worth float64) []int {
	chosen, least := make([]int, outputs), slices.Repeat([]float64{100}, outputs)
	for range gp.MaxParts {
		best, most := -1, worth
		for i, row := range losses {
			gain := 0.0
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
