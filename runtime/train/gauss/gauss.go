// Package gauss fits Gaussian processes to standardised features, by maximising
// the marginal likelihood as in Rasmussen and Williams, "Gaussian Processes for
// Machine Learning" (2006), chapter 5. The same seed gives the same bits at any number of threads.
package gauss

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pclc/pclc/runtime/internal/gp"
)

// Config says how to fit.
type Config struct {
	Seed    uint64
	Threads int
	// Restart numbers fits to the same data that are to be averaged.
	Restart int
	// Start, if not nil, is a process fitted to much the same data, whose kernels need only be refined.
	Start *gp.Process
	// LeaveOut asks for leave-one-out predictions, which take as long as the weights do.
	LeaveOut bool
	// Progress, if not nil, is told the share of the work that is done.
	Progress func(done float64)
}

const (
	// learningRows is the most rows from which kernels are learnt.
	learningRows = 2000
	// A kernel is learnt on small blocks of rows, which are quick, and refined on large ones.
	smallBlock, largeBlock = 256, 1000
	// The most trials of a kernel's parameters in each stage.
	plainTrials, warpTrials, refineTrials = 30, 150, 60
)

// Fit returns a process for d and, if asked, its predictions for d's first rows, each made without that row.
func Fit(ctx context.Context, d Data, c Config) (*gp.Process, []float64, error) {
	var parts []*gp.Part
	how, trials := styles[c.Restart%len(styles)], plainTrials+warpTrials
	how.principal = c.Restart%2 == 1
	if c.Start == nil {
		parts = group(ctx, d, how, c.Threads)
	} else {
		for _, part := range c.Start.Parts {
			parts = append(parts, &gp.Part{Kernel: part.Kernel, Outputs: part.Outputs})
		}
		trials = refineTrials
	}
	rng, sample := rand.New(rand.NewPCG(c.Seed+uint64(c.Restart), 0x6761757373)), d.slice(0, learningRows)
	if len(parts) > 1 { // they share the time
		sample = d.slice(0, learningRows/2)
	}
	for i, part := range parts {
		tried := i * trials
		progress := func() {
			if tried++; c.Progress != nil {
				c.Progress(min(float64(tried)/float64(trials*len(parts)), 1))
			}
		}
		if c.Start != nil {
			l := newLikelihood(sample.blocks(&part.Kernel, largeBlock), part.Outputs, c.Threads)
			how.tied = isTied(&part.Kernel)
			part.Kernel, _ = l.tune(ctx, how, part.Kernel, trials, progress)
			continue
		}
		l := newLikelihood(sample.blocks(&part.Kernel, smallBlock), part.Outputs, c.Threads)
		plain, loss := l.tune(ctx, how, part.Kernel, plainTrials, progress)
		if smooth, isRough := smoothed(plain); isRough {
			if k, lower := l.tune(ctx, how, smooth, plainTrials, func() {}); lower < loss {
				plain, loss = k, lower
			}
		}
		part.Kernel, loss = l.simplify(ctx, how, plain, loss)
		part.Kernel = l.warp(ctx, how, part.Kernel, loss, rng, progress)
	}
	if err := ctx.Err(); err != nil {
		return nil, nil, err
	}
	return condition(ctx, d, parts, c)
}

// Probe returns the predictions of a quickly fitted process for d's first rows,
// each made without that row. They show which features suit the data.
func Probe(ctx context.Context, d Data) ([]float64, error) {
	in, out := d.widths()
	d = d.slice(0, sampleRows+2*in)
	inputs, outputs := varying(d.X, in), varying(d.Y, out)
	best := make([]float64, len(d.Y))
	if inputs == nil || outputs == nil {
		return best, nil
	}
	l := newLikelihood([]Data{d}, outputs, 1)
	k, loss := l.tune(ctx, styles[0], plainKernel(inputs), plainTrials, func() {})
	k, _ = l.simplify(ctx, styles[0], k, loss)
	// The outputs differ in their noise, so each takes the best of several levels.
	least := slices.Repeat([]float64{math.Inf(1)}, out)
	for _, noise := range []float64{k.Params[0], -24, -18, -12, -6, 0} {
		k.Params[0] = noise
		left := make([]float64, len(d.Y))
		if conditionExactly(d, &gp.Part{Kernel: k, Outputs: outputs}, left) != nil {
			continue
		}
		for _, j := range outputs {
			sum := 0.0
			for at := j; at < len(left); at += out {
				sum += math.Abs(left[at] - d.Y[at])
			}
			for at := j; at < len(left) && sum < least[j]; at += out {
				best[at] = left[at]
			}
			least[j] = min(least[j], sum)
		}
	}
	return best, ctx.Err()
}
