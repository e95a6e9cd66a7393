package project

import (
	"slices"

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
	// verdicts has room for a block of each method.
	verdicts [2][]float64
	// stragglers wait here until there are enough of them for a block of Newton steps.
	stragglers gathered
	// hard rows are kept here while their block's results are written over them.
	hard    gathered
	oneRow  *rowSolver
	settled [numRoutes]int64
}

// gathered is copies of scattered rows of the batch.
type gathered struct {
	rows            []int
	inputs, outputs []float64
}

func (g *gathered) add(row int, inputs, outputs []float64) {
	g.rows, g.inputs, g.outputs = append(g.rows, row), append(g.inputs, inputs...), append(g.outputs, outputs...)
}

func (g *gathered) clear() { g.rows, g.inputs, g.outputs = g.rows[:0], g.inputs[:0], g.outputs[:0] }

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
		w.verdicts[r] = make([]float64, w.blocks[r].Cap())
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

// attempt runs a method on one block of rows, and returns their verdicts.
func (w *worker) attempt(r route, rows int, inputs, outputs []float64) []float64 {
	m, b := w.methods[r](), w.block(r)
	b.SetRows(rows)
	b.Load(m.Inputs, w.nIn, inputs, w.nIn)
	b.Load(m.Predicted, w.nOut, outputs, w.nOut)
	m.run(b, w.distance != nil)
	b.Store(m.Verdict, 1, w.verdicts[r], 1)
	return w.verdicts[r][:rows]
}

// solve starts on rows from..to of the batch. Some may be left waiting for end.
func (w *worker) solve(from, to int) {
	if w.first == byCareful {
		for row := from; row < to; row++ {
			w.solveRow(row, w.inputsOf(w.inputs, row), w.outputsOf(w.outputs, row), byFailure)
		}
		return
	}
	m, b := w.methods[w.first](), w.block(w.first)
	for ; from < to; from += b.Cap() {
		rows := min(b.Cap(), to-from)
		inputs, outputs := w.inputs[from*w.nIn:], w.outputs[from*w.nOut:]
		verdicts := w.attempt(w.first, rows, inputs, outputs)
		settled := rows
		for k, verdict := range verdicts {
			if verdict == step.Nearest {
				continue
			}
			next := &w.hard
			if verdict == step.Unsettled && w.first == byCheap {
				next = &w.stragglers
			}
			next.add(from+k, w.inputsOf(inputs, k), w.outputsOf(outputs, k))
			settled--
		}
		w.settled[w.first] += int64(settled)
		clear(w.status[from : from+rows])
		b.Store(m.Point, w.nOut, outputs, w.nOut)
		if w.distance != nil {
			b.Store(m.Distance, 1, w.distance[from:], 1)
		}
		for k, row := range w.hard.rows {
			w.solveRow(row, w.inputsOf(w.hard.inputs, k), w.outputsOf(w.hard.outputs, k), reached(verdicts[row-from], w.first))
		}
		w.hard.clear()
		if len(w.stragglers.rows) >= 4*b.Cap() {
			w.flush()
		}
	}
}

// reached returns the method that left a local minimum in a row's outputs, or byFailure.
func reached(verdict float64, by route) route {
	if verdict == step.Unsettled {
		return byFailure
	}
	return by
}

// flush finishes the stragglers.
func (w *worker) flush() {
	s := &w.stragglers
	if len(s.rows) == 0 {
		return
	}
	defer s.clear()
	m := w.methods[byNewton]()
	if m == nil {
		for k, row := range s.rows {
			w.solveRow(row, w.inputsOf(s.inputs, k), w.outputsOf(s.outputs, k), byFailure)
		}
		return
	}
	b, from := w.block(byNewton), 0
	for rows := range slices.Chunk(s.rows, b.Cap()) {
		inputs, outputs := s.inputs[from*w.nIn:], s.outputs[from*w.nOut:]
		verdicts := w.attempt(byNewton, len(rows), inputs, outputs)
		points := slices.Grow(w.hard.outputs, len(rows)*w.nOut)[:len(rows)*w.nOut]
		b.Store(m.Point, w.nOut, points, w.nOut)
		for k, row := range rows {
			copy(w.outputsOf(w.outputs, row), w.outputsOf(points, k))
			if w.distance != nil {
				w.distance[row] = b.At(m.Distance, k)
			}
			if verdicts[k] == step.Nearest {
				w.settled[byNewton]++
			} else {
				w.solveRow(row, w.inputsOf(inputs, k), w.outputsOf(outputs, k), reached(verdicts[k], byNewton))
			}
		}
		w.hard.outputs, from = points[:0], from+len(rows)
	}
}
