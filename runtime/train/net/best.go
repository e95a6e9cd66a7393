package net

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/internal/dense"
	"github.com/pclc/pclc/runtime/internal/simd"
)

// bestRun is the state of the best recipe.
type bestRun struct {
	*trainer
	optimisers []*soap
	steps, of  int
	// spread is each output's error after the linear fit. The last layer's weights move on this scale.
	spread []float32
	// origin holds the last layer's first weights, towards which the prior pulls.
	origin []float32
	// prior is the strength of that pull, and of that on hidden weights towards zero.
	prior float64
	// unit scales gradients to the order of 1.
	unit float64
	// average follows the weights over the latest steps, and is what gets validated.
	average []float32
}

func trainBest(ctx context.Context, train, valid Data, c Config) (*Result, error) {
	if len(c.Hidden) == 0 {
		c.Hidden = slices.Repeat([]int{40}, 3)
	}
	batches := (train.Rows + cmp.Or(c.Batch, 256) - 1) / cmp.Or(c.Batch, 256)
	c.Batch, c.Rate = cmp.Or(c.Batch, (train.Rows+batches-1)/batches), cmp.Or(c.Rate, 0.01)
	c.Epochs = cmp.Or(c.Epochs, max(4000/batches, 30))
	t, err := newTrainer(train, valid, c, dense.Tanh, true)
	if err != nil {
		return nil, err
	}
	r := &bestRun{trainer: t, of: batches * c.Epochs}
	r.start(train)
	first, least := r.judge()
	kept := slices.Clone(r.average)
	for epoch := 1; epoch <= t.Epochs; epoch++ {
		trainLoss, err := t.pass(ctx, r.step)
		if err != nil {
			return nil, err
		}
		validLoss, score := r.judge()
		if err := t.report(r.rate(), trainLoss, validLoss); err != nil {
			return nil, err
		}
		if score < least {
			least, t.result.Kept = score, epoch
			copy(kept, r.average)
		}
	}
	return t.finish(kept, first)
}

func (r *bestRun) start(train Data) {
	last := &r.layers[len(r.layers)-1]
	for i := range r.layers {
		l := &r.layers[i]
		if l != last {
			r.xavier(l)
			for j := range l.Out {
				l.Weights[l.In*l.Stride()+j] = float32(r.rng.NormFloat64() * 0.2)
			}
		}
		r.optimisers = append(r.optimisers, newSoap(l))
	}
	r.spread = make([]float32, last.Stride())
	for j, e := range r.startLinear(train) {
		r.spread[j] = float32(max(e, 1e-9))
	}
	r.origin, r.average = slices.Clone(last.Weights), slices.Clone(r.weights)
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
	level := max(mean, 1e-7)
	pw := 1.0
	r.loss.emphasise(func(j int) float64 { return math.Pow(level/(math.Sqrt(squares[j])+level/100), pw) })
	r.unit = 1 / level
	r.prior = 1 * 2 * level * level / (count * float64(len(r.train.order)))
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
	return r.Rate * min(done*50, math.Pow(1-done, 1))
}

func (r *bestRun) step() {
	r.steps++
	adam := simd.NewAdamStep(r.steps, r.rate(), 0.95, 0.99, 1e-12)
	refresh := r.steps&(r.steps-1) == 0 && r.steps < 40 || r.steps%40 == 0
	for i, o := range r.optimisers {
		l, grad := o.layer, r.grads[i]
		unit, pull := float32(r.unit), float32(r.unit*r.prior*math.Pow(float64(l.In), 1))
		if i < len(r.layers)-1 {
			n := l.In * l.Stride()
			simd.Blend(grad[:n], l.Weights, unit, pull)
			simd.Blend(grad[n:], l.Weights[n:], unit, 0)
			simd.Blend(l.Weights, o.step(grad, &adam, refresh), 1, 1)
			continue
		}
		for at := 0; at < len(grad); at += l.Stride() {
			for j, s := range r.spread[:l.Out] {
				grad[at+j] = unit*grad[at+j]*s + pull*0.1*(l.Weights[at+j]-r.origin[at+j])/s
			}
		}
		change := o.step(grad, &adam, refresh)
		for at := 0; at < len(grad); at += l.Stride() {
			for j, s := range r.spread[:l.Out] {
				l.Weights[at+j] += s * change[at+j]
			}
		}
	}
	take := float32(max(0.03, 4/float64(r.steps+3)))
	simd.Blend(r.average, r.weights, 1-take, take)
}
