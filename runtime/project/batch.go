package project

import (
	"fmt"
	"sync"
	"sync/atomic"
)

// Project replaces each row of outputs by the nearest lawful point, and sets its
// status. Inputs and outputs are row-major, in declared order and units, and
// status has an entry for each row. A failed row's outputs become NaN.
//
// Unknowns come last in a row. Each starts from the value that it holds, or
// from the law file's guess if that is zero or NaN.
//
// The error is for slices of the wrong length; rows fail through their status.
func (p *Projector) Project(inputs, outputs []float64, status []Status) error {
	return p.ProjectDistance(inputs, outputs, status, nil)
}

// ProjectDistance is Project, and also gives how far each row moved, in sigmas.
func (p *Projector) ProjectDistance(inputs, outputs []float64, status []Status, distance []float64) error {
	rows := len(status)
	if err := p.checkLengths(rows, inputs, outputs); err != nil {
		return err
	}
	if distance != nil && len(distance) != rows {
		return fmt.Errorf("distance has %d entries, but status has %d", len(distance), rows)
	}
	b := batch{inputs, outputs, status, distance}
	w := p.worker()
	// Waking a thread costs about as much as a few blocks of easy rows.
	if threads := min(p.threads, rows/(4*w.blockRows())); threads > 1 {
		p.share(w, b, threads)
		return nil
	}
	w.begin(b)
	w.solve(0, rows)
	w.end()
	return nil
}

func (p *Projector) checkLengths(rows int, inputs, outputs []float64) error {
	prog := p.Program()
	if want := rows * len(prog.Inputs); len(inputs) != want {
		return fmt.Errorf("inputs has %d values, but %d rows of %d need %d", len(inputs), rows, len(prog.Inputs), want)
	}
	if want := rows * len(prog.Outputs); len(outputs) != want {
		return fmt.Errorf("outputs has %d values, but %d rows of %d need %d", len(outputs), rows, len(prog.Outputs), want)
	}
	return nil
}

// batch is the arguments of one call.
type batch struct {
	inputs, outputs []float64
	status          []Status
	distance        []float64
}

// share hands out runs of rows as threads ask for them, since hard rows may be bunched.
func (p *Projector) share(first *worker, b batch, threads int) {
	rows := len(b.status)
	run := first.blockRows() * min(32, max(1, rows/first.blockRows()/(8*threads)))
	var next atomic.Int64
	work := func(w *worker) {
		w.begin(b)
		for from := 0; from < rows; {
			from = int(next.Add(int64(run))) - run
			w.solve(from, min(from+run, rows))
		}
		w.end()
	}
	var others sync.WaitGroup
	for range threads - 1 {
		others.Go(func() { work(p.worker()) })
	}
	work(first)
	others.Wait()
}
