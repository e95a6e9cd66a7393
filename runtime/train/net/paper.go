package net

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/internal/dense"
	"github.com/pclc/pclc/runtime/internal/simd"
)

// What the paper leaves open. The strip and the least progress are Prechelt's
// ("Early stopping, but when?", 1998). With his α and PyTorch's patience, the noise of
// a hundred validation rows ends training at twice the error.
const (
	pqAlpha         = 20
	pqStrip         = 5
	pqLeastProgress = 0.1
	plateauPatience = 50
	plateauGain     = 1e-4
)

func newPaperTrainer(train, valid Data, c Config) (*trainer, error) {
	if len(c.Hidden) == 0 {
		c.Hidden = []int{50, 50}
	}
	c.Epochs, c.Batch, c.Rate = cmp.Or(c.Epochs, 1000), cmp.Or(c.Batch, 10), cmp.Or(c.Rate, 1e-4)
	t, err := newTrainer(train, valid, c, dense.LeakyReLU, false)
	if err != nil {
		return nil, err
	}
	for i := range t.layers {
		// The authors' code leaves the biases as PyTorch draws them. Zeros would start every kink at the origin.
		l := &t.layers[i]
		t.draw(l, func() float64 { return (2*t.rng.Float64() - 1) / math.Sqrt(float64(l.In)) })
	}
	return t, nil
}

func trainPaper(ctx context.Context, train, valid Data, c Config) (*Result, error) {
	t, err := newPaperTrainer(train, valid, c)
	if err != nil {
		return nil, err
	}
	optimiser, schedule := newAdam(t.graph, t.Rate), plateau{best: math.Inf(1)}
	first, least, kept := t.validate(nil), math.Inf(1), slices.Clone(t.weights)
	for epoch := 1; epoch <= t.Epochs; epoch++ {
		trainLoss, err := t.pass(ctx, optimiser.step)
		if err != nil {
			return nil, err
		}
		validLoss := t.validate(nil)
		if err := t.report(optimiser.rate, trainLoss, validLoss); err != nil {
			return nil, err
		}
		if validLoss.Total < least || t.FixedEpochs {
			least, t.result.Kept = validLoss.Total, epoch
			copy(kept, t.weights)
		}
		if t.FixedEpochs {
			continue
		}
		if pqStops(t.result.History, least) {
			break
		}
		if schedule.reached(validLoss.Total) {
			optimiser.rate /= 10
		}
	}
	return t.finish(kept, first)
}

// pqStops is Prechelt's PQ criterion: at the end of a strip of epochs, stop if
// the loss of generalisation (in percent over the least validation loss) outweighs
// the progress of training (per thousand), or if training has stalled.
func pqStops(history []Epoch, least float64) bool {
	if len(history)%pqStrip != 0 {
		return false
	}
	sum, lowest := 0.0, math.Inf(1)
	for _, e := range history[len(history)-pqStrip:] {
		sum, lowest = sum+e.Train.Total, min(lowest, e.Train.Total)
	}
	progress := 1000 * (sum/(pqStrip*lowest) - 1)
	lost := 100 * (history[len(history)-1].Valid.Total/least - 1)
	return !(progress >= pqLeastProgress) || lost > pqAlpha*progress
}

// plateau watches for a loss that has stopped falling.
type plateau struct {
	best   float64
	waited int
}

func (p *plateau) reached(loss float64) bool {
	if p.waited++; loss < p.best*(1-plateauGain) {
		p.best, p.waited = loss, 0
	}
	if p.waited <= plateauPatience {
		return false
	}
	p.waited = 0
	return true
}

// adam is Kingma and Ba's optimiser, with their coefficients.
type adam struct {
	graph        *graph
	rate         float64
	steps        int
	mean, square []float32
}

func newAdam(g *graph, rate float64) *adam {
	return &adam{graph: g, rate: rate, mean: make([]float32, len(g.weights)), square: make([]float32, len(g.weights))}
}

func (a *adam) step() {
	a.steps++
	s, at := simd.NewAdamStep(a.steps, a.rate, 0.9, 0.999, 1e-8), 0
	for i, grad := range a.graph.grads {
		simd.Adam(a.graph.layers[i].Weights, grad, a.mean[at:], a.square[at:], &s)
		at += len(grad)
	}
}
