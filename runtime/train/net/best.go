package net

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/internal/dense"
	"github.com/pclc/pclc/runtime/internal/simd"
)

// The best recipe's choices.
const (
	bestBatch       = 256
	bestRate        = 0.007
	bestSteps       = 8000
	bestLeastEpochs = 40
	// A trial of a prior's strength is this many times shorter than the run.
	trialShortening = 6
	// lastLayerPull weakens the prior on the last layer, whose weights may need to cancel.
	lastLayerPull = 0.01
	// refreshSteps is the time between updates of the optimiser's eigenvectors.
	refreshSteps = 40
	// exact is the score at which only float32's rounding is left.
	exact = 1e-13
)

// strengths are those of the prior that are tried. Noisy data need a strong one,
// under which a network may never find a kink or a feature of many inputs.
var strengths = []float64{0.15, 0.02, 1}

// trainBest picks the strength of the prior by short trials, and then trains in full.
func trainBest(ctx context.Context, train, valid Data, c Config) (*Result, error) {
	if len(c.Hidden) == 0 {
		c.Hidden = []int{48, 48, 48}
	}
	batches := 1 + (train.Rows-1)/cmp.Or(c.Batch, bestBatch)
	c.Batch, c.Rate = cmp.Or(c.Batch, 1+(train.Rows-1)/batches), cmp.Or(c.Rate, bestRate)
	c.Epochs = cmp.Or(c.Epochs, max(bestSteps/batches, bestLeastEpochs))
	t, err := newTrainer(train, valid, c, dense.Tanh, true)
	if err != nil {
		return nil, err
	}
	for i := range len(t.layers) - 1 {
		t.draw(&t.layers[i], func() float64 { return 0.2 * t.rng.NormFloat64() })
	}
	spread, err := t.startLinear(train)
	if err != nil {
		return nil, err
	}
	start, first := slices.Clone(t.weights), t.validate(nil)

	chosen, least := strengths[0], math.Inf(1)
	if t.Epochs, t.Progress = c.Epochs/trialShortening, nil; t.Epochs > 0 {
		for _, strength := range strengths {
			_, score, err := newBestRun(t, start, spread, strength).run(ctx)
			if err != nil {
				return nil, err
			}
			if score < least {
				chosen, least = strength, score
			}
		}
	}
	t.Epochs, t.Progress = c.Epochs, c.Progress
	kept, _, err := newBestRun(t, start, spread, chosen).run(ctx)
	if err != nil {
		return nil, err
	}
	return t.finish(kept, first)
}

// bestRun is one run of the best recipe.
type bestRun struct {
	*trainer
	optimisers []*soap
	steps, of  int
	// spread is each output's error after the linear fit. The last layer's weights move on this scale.
	spread []float32
	// origin holds the last layer's first weights, towards which the prior pulls.
	origin []float32
	// prior is the size of that pull, and of that on hidden weights towards zero.
	// It is strength times what a Gaussian prior gives, with the validation error as noise.
	prior, strength float64
	// unit scales gradients to the order of 1.
	unit float64
	// average follows the weights over the latest steps, and is what gets validated.
	average []float32
}

// newBestRun takes t back to the weights start.
func newBestRun(t *trainer, start, spread []float32, strength float64) *bestRun {
	copy(t.weights, start)
	t.result = Result{}
	r := &bestRun{
		trainer: t, of: t.Epochs * (1 + (len(t.train.order)-1)/t.Batch), spread: spread, strength: strength,
		origin: slices.Clone(t.layers[len(t.layers)-1].Weights), average: slices.Clone(start),
	}
	for i := range t.layers {
		r.optimisers = append(r.optimisers, newSoap(&t.layers[i]))
	}
	return r
}

// run returns the weights that validated best, and the last score, which shows any overfitting.
func (r *bestRun) run(ctx context.Context) (kept []float32, score float64, err error) {
	_, least := r.judge()
	kept = slices.Clone(r.average)
	for epoch := 1; epoch <= r.Epochs; epoch++ {
		trainLoss, err := r.pass(ctx, r.step)
		if err != nil {
			return nil, 0, err
		}
		var validLoss Loss
		validLoss, score = r.judge()
		if err := r.report(r.rate(), trainLoss, validLoss); err != nil {
			return nil, 0, err
		}
		if score < least {
			least, r.result.Kept = score, epoch
			copy(kept, r.average)
		}
		if least < exact && !r.FixedEpochs {
			break
		}
	}
	return kept, score, nil
}

// judge validates the averaged weights, and returns their loss and a score to
// minimise. It sets each output's emphasis, and the prior, from its error.
func (r *bestRun) judge() (Loss, float64) {
	squares := make([]float64, r.loss.outputs)
	r.swapAverage()
	loss := r.validate(squares)
	r.swapAverage()
	mean, count := 0.0, float64(len(squares))
	for _, s := range squares {
		mean += math.Sqrt(s) / count
	}
	// With this emphasis the gradient is that of the mean of the outputs' RMSE.
	level := max(mean, 1e-7)
	r.loss.emphasise(func(j int) float64 { return level / (math.Sqrt(squares[j]) + level/100) })
	r.unit = 1 / level
	r.prior = r.strength * 2 * level * level / (count * float64(len(r.train.order)))
	share := r.loss.lawShare()
	return loss, (1-share)*mean*mean + share*loss.Physics
}

func (r *bestRun) swapAverage() {
	for i, w := range r.weights {
		r.weights[i], r.average[i] = r.average[i], w
	}
}

// rate rises over the first steps, and then falls linearly to zero.
func (r *bestRun) rate() float64 {
	done := float64(r.steps) / float64(r.of+1)
	return r.Rate * min(done*50, 1-done)
}

func (r *bestRun) step() {
	r.steps++
	adam := simd.NewAdamStep(r.steps, r.rate(), 0.95, 0.99, 1e-12)
	// The eigenvectors change fastest at first: refresh at each power of two.
	refresh := r.steps < refreshSteps && r.steps&(r.steps-1) == 0 || r.steps%refreshSteps == 0
	for i, o := range r.optimisers {
		l, grad := o.layer, r.grads[i]
		unit, pull := float32(r.unit), float32(r.unit*r.prior*float64(l.In))
		if i < len(r.layers)-1 {
			n := l.In * l.Stride()
			simd.Blend(grad[:n], l.Weights, unit, pull)
			simd.Blend(grad[n:], l.Weights[n:], unit, 0)
			simd.Blend(l.Weights, o.step(grad, &adam, refresh), 1, 1)
			continue
		}
		for at := 0; at < len(grad); at += l.Stride() {
			for j, s := range r.spread {
				grad[at+j] = unit*grad[at+j]*s + lastLayerPull*pull*(l.Weights[at+j]-r.origin[at+j])/s
			}
		}
		change := o.step(grad, &adam, refresh)
		for at := 0; at < len(grad); at += l.Stride() {
			for j, s := range r.spread {
				l.Weights[at+j] += s * change[at+j]
			}
		}
	}
	take := float32(max(0.03, 4/float64(r.steps+3)))
	simd.Blend(r.average, r.weights, 1-take, take)
}
