package net

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pclc/pclc/runtime/internal/dense"
	"github.com/pclc/pclc/runtime/internal/simd"
)

// rowSet is a Data laid out for the graph.
type rowSet struct {
	x, y []float32
	// facts has what the laws need to know of each row.
	facts []float64
	order []int
}

// trainer is what the recipes share: a graph, the rows to feed it, and the history.
type trainer struct {
	*graph
	Config
	shape        dense.Shape
	rng          *rand.Rand
	train, valid rowSet
	result       Result
}

// newTrainer needs a Config with no zero left to choose.
func newTrainer(train, valid Data, c Config, activation dense.Activation, skip bool) (*trainer, error) {
	in, out := train.widths()
	t := &trainer{Config: c, rng: rand.New(rand.NewPCG(c.Seed, 0x6e6574))}
	t.shape = dense.Shape{Widths: slices.Concat([]int{in}, c.Hidden, []int{out}), Activation: activation, Skip: skip}
	if err := t.shape.Check(); err != nil {
		return nil, err
	}
	t.Batch = min(c.Batch, train.Rows)
	var laws *lawLoss
	if c.Physics != nil {
		laws = newLawLoss(c.Physics, train, t.Batch)
	}
	t.train, t.valid = newRowSet(train, laws), newRowSet(valid, laws)
	var err error
	t.graph, err = newGraph(t.shape, t.Batch, newLoss(out, t.Batch, laws))
	return t, err
}

func newRowSet(d Data, laws *lawLoss) rowSet {
	in, out := d.widths()
	s := rowSet{x: make([]float32, d.Rows*simd.Pad(in)), y: make([]float32, d.Rows*simd.Pad(out)), order: make([]int, d.Rows)}
	dense.PadRows(s.x, d.X, in)
	dense.PadRows(s.y, d.Y, out)
	for i := range s.order {
		s.order[i] = i
	}
	if laws != nil {
		s.facts = laws.factsOf(d)
	}
	return s
}

// draw sets a layer's weights uniformly, as Glorot and Bengio do, and then its biases.
func (t *trainer) draw(l *dense.Layer, bias func() float64) {
	limit := math.Sqrt(6 / float64(l.In+l.Out))
	for i := range l.In {
		for j := range l.Out {
			l.Weights[i*l.Stride()+j] = float32(limit * (2*t.rng.Float64() - 1))
		}
	}
	for j := range l.Out {
		l.Weights[(l.Height()-1)*l.Stride()+j] = float32(bias())
	}
}

// load makes the given rows of s the graph's batch.
func (t *trainer) load(s *rowSet, rows []int) {
	t.rows = len(rows)
	gather(t.x, s.x, len(s.x)/len(s.order), rows)
	gather(t.y, s.y, len(s.y)/len(s.order), rows)
	if t.loss.laws != nil {
		gather(t.loss.laws.facts, s.facts, len(s.facts)/len(s.order), rows)
	}
}

func gather[T any](dst, src []T, width int, rows []int) {
	for i, row := range rows {
		copy(dst[i*width:], src[row*width:][:width])
	}
}

// pass goes through the training rows in a new order, calls step with each
// batch's gradients in place, and returns the mean loss.
func (t *trainer) pass(ctx context.Context, step func()) (Loss, error) {
	order := t.train.order
	t.rng.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
	var mean Loss
	for rows := range slices.Chunk(order, t.Batch) {
		if err := ctx.Err(); err != nil {
			return mean, err
		}
		t.load(&t.train, rows)
		t.both.run()
		// Features are of the order of 1, so no useful run passes through such a loss.
		if !(t.loss.last.Total < 1e12) {
			return mean, t.diverged(t.loss.last.Total)
		}
		mean.add(t.loss.last, float64(len(rows))/float64(len(order)))
		step()
	}
	return mean, nil
}

func (t *trainer) diverged(loss float64) error {
	return fmt.Errorf("%w in epoch %d: the loss reached %.3g; try a learning rate below %g", ErrDiverged, len(t.result.History)+1, loss, t.Rate)
}

// validate returns the loss on the validation rows. It adds each output's mean squared error to squares, if not nil.
func (t *trainer) validate(squares []float64) Loss {
	var mean Loss
	share, stride := 1/float64(len(t.valid.order)), simd.Pad(t.loss.outputs)
	for rows := range slices.Chunk(t.valid.order, t.Batch) {
		t.load(&t.valid, rows)
		t.forward.run()
		mean.add(t.loss.last, float64(len(rows))*share)
		for i := range rows {
			for j := range squares {
				d := float64(t.predicted[i*stride+j] - t.y[i*stride+j])
				squares[j] += d * d * share
			}
		}
	}
	return mean
}

// report records an epoch.
func (t *trainer) report(rate float64, train, valid Loss) error {
	if math.IsNaN(valid.Total) || math.IsInf(valid.Total, 0) {
		return t.diverged(valid.Total)
	}
	e := Epoch{Number: len(t.result.History) + 1, Of: t.Epochs, Rate: rate, Train: train, Valid: valid}
	t.result.History = append(t.result.History, e)
	if t.Progress != nil {
		t.Progress(e)
	}
	return nil
}

// finish returns the result, with the given weights. A run that ends far worse
// than it began has diverged, though its loss stayed finite.
func (t *trainer) finish(weights []float32, first Loss) (*Result, error) {
	if last := t.result.History[len(t.result.History)-1].Valid.Total; last > 100*max(first.Total, 1) {
		t.result.History = t.result.History[:len(t.result.History)-1]
		return nil, t.diverged(last)
	}
	copy(t.weights, weights)
	var err error
	if t.result.Network, err = dense.New(t.shape, dense.Params(t.layers)); err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDiverged, err)
	}
	return &t.result, nil
}
