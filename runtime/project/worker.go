package project

import (
	"github.com/pclc/pclc/runtime/kernel"
	"github.com/pclc/pclc/runtime/step"
)

// worker is one thread's memory. It takes rows down the fast path, and hands on those that it cannot settle.
type worker struct {
	*Projector
	batch
	nIn, nOut int
	// first is the method that every row starts with.
	first  route
	blocks [2]*kernel.Block
	// verdicts has room for a block of either method.
	verdicts []float64
	// Rows wait in these until there are enough to fill blocks.
	stragglers, doubtful, hard queue
	lanes                      lanes
	oneRow                     *rowSolver
	settled                    [numRoutes]int64
}

// pending is a row that is not settled yet.
type pending struct {
	row int
	// finds counts the times that a method reached the row's best minimum so far.
	// Unless it is 0, the batch's outputs hold that minimum, which is at distance.
	finds    int
	distance float64
}

// queue is scattered rows of the batch, with copies of their inputs and predictions.
type queue struct {
	rows              []pending
	inputs, predicted []float64
}

func (q *queue) add(p pending, inputs, predicted []float64) {
	q.rows, q.inputs, q.predicted = append(q.rows, p), append(q.inputs, inputs...), append(q.predicted, predicted...)
}

func (q *queue) clear() { q.rows, q.inputs, q.predicted = q.rows[:0], q.inputs[:0], q.predicted[:0] }

func (p *Projector) worker() *worker {
	if w, ok := p.workers.Get().(*worker); ok {
		return w
	}
	w := &worker{Projector: p, nIn: len(p.Program().Inputs), nOut: len(p.Program().Outputs)}
	for w.first < byCareful && p.methods[w.first]() == nil {
		w.first++
	}
	return w
}

func (w *worker) begin(b batch) { w.batch = b }

// end finishes the rows that are waiting, and gives the worker back.
func (w *worker) end() {
	w.flush()
	for r, n := range w.settled {
		if n != 0 {
			w.counts[r].Add(n)
		}
	}
	w.batch, w.settled = batch{}, [numRoutes]int64{}
	w.workers.Put(w)
}

func (w *worker) block(r route) *kernel.Block {
	if w.blocks[r] == nil {
		w.blocks[r] = kernel.NewBlock(w.methods[r]().Slots, w.backend)
		w.verdicts = make([]float64, max(len(w.verdicts), w.blocks[r].Cap()))
	}
	return w.blocks[r]
}

func (w *worker) blockRows() int {
	if w.first == byCareful {
		return 1
	}
	return w.block(w.first).Cap()
}

func (w *worker) inputsOf(values []float64, row int) []float64 { return values[row*w.nIn:][:w.nIn] }
func (w *worker) outputsOf(values []float64, row int) []float64 {
	return values[row*w.nOut:][:w.nOut]
}

// solve starts on rows from..to of the batch. Some may be left waiting for end.
func (w *worker) solve(from, to int) {
	if w.first == byCareful {
		for row := from; row < to; row++ {
			w.solveRow(pending{row: row}, w.inputsOf(w.inputs, row), w.outputsOf(w.outputs, row))
		}
		return
	}
	m, b := w.methods[w.first](), w.block(w.first)
	for ; from < to; from += b.Cap() {
		rows := min(b.Cap(), to-from)
		inputs, outputs := w.inputs[from*w.nIn:], w.outputs[from*w.nOut:]
		m.begin(b, rows, inputs, outputs)
		m.iterate(b)
		measured := w.distance != nil
		if measured {
			m.measure().Run(b)
			b.Store(m.Distance, 1, w.distance[from:], 1)
		}
		b.Store(m.Verdict, 1, w.verdicts, 1)
		settled := rows
		for k, verdict := range w.verdicts[:rows] {
			if verdict == step.Nearest {
				continue
			}
			p := pending{row: from + k}
			if verdict == step.Local {
				if !measured {
					m.measure().Run(b)
				}
				p.finds, p.distance, measured = 1, b.At(m.Distance, k), true
			}
			w.after(w.first, p).add(p, w.inputsOf(inputs, k), w.outputsOf(outputs, k))
			settled--
		}
		w.settled[w.first] += int64(settled)
		clear(w.status[from : from+rows])
		b.Store(m.Point, w.nOut, outputs, w.nOut)
		if len(w.stragglers.rows)+len(w.doubtful.rows)+len(w.hard.rows) >= 4*b.Cap() {
			w.flush()
		}
	}
}

// after returns where a row goes that a method did not settle.
func (w *worker) after(r route, p pending) *queue {
	switch newton := w.methods[byNewton](); {
	case newton == nil:
	case r == byCheap && p.finds == 0:
		return &w.stragglers
	case newton.displace != nil:
		return &w.doubtful
	}
	return &w.hard
}

// flush finishes the rows that are waiting.
func (w *worker) flush() {
	if len(w.stragglers.rows) > 0 {
		w.retry(&w.stragglers, fromPrediction, func(p pending) *queue { return w.after(byNewton, p) })
	}
	if len(w.doubtful.rows) > 0 {
		w.restart()
	}
	for k, p := range w.hard.rows {
		w.solveRow(p, w.inputsOf(w.hard.inputs, k), w.outputsOf(w.hard.predicted, k))
	}
	w.hard.clear()
}
