package cli

import (
	"io"
	"math"
	"slices"
	"sync"

	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/project"
	"github.com/pclc/pclc/runtime/table"
)

// rowJob says what streamRows does to each block of a table. Calls for
// different blocks overlap.
type rowJob struct {
	want    table.Want
	threads int
	// projector is nil to leave the rows as they are. It is best bound to one
	// thread, and params are those that it was bound with.
	projector *project.Projector
	params    map[string]float64
	// extra are columns to add, ahead of status and distance.
	extra []table.Column
	// predict, if not nil, makes the outputs from all of the inputs, and projects
	// them itself. It leaves in predicted what they were before that.
	predict func(b *table.Block, predicted []float64, status []project.Status, distance []float64) error
}

// streamRows writes a table with its rows projected, and then a summary. It
// returns errRowsFailed if any row failed.
func (e *env) streamRows(file *table.File, outPath string, job rowJob) error {
	summary, bar := newTally(job.projector), e.progress("rows")
	run := table.Job{
		Want: job.want, Format: table.FormatOf(outPath), Threads: job.threads,
		Extra:   append(slices.Clip(job.extra), table.Column{Name: "status", Text: true}),
		Process: job.process,
		Done: func(b *table.Block) {
			job.count(b, summary)
			bar.set(b.Progress())
		},
	}
	if job.projector != nil {
		run.Extra = append(run.Extra, table.Column{Name: "distance"})
		params, err := job.projector.Program().ParamValues(job.params)
		if err != nil {
			return err
		}
		run.Bounds = boundsOf(job.projector.Program(), params)
	}
	err := e.output(outPath, func(w io.Writer) error { return file.Stream(w, run) })
	bar.close()
	if err != nil {
		return err
	}
	return summary.report(e)
}

// outcome is what a block keeps between being projected and being counted.
type outcome struct {
	predicted []float64
	status    []project.Status
}

const statusOK = "ok"

func (job *rowJob) process(b *table.Block) error {
	o, ok := b.State.(*outcome)
	if !ok {
		o = new(outcome)
		b.State = o
	}
	o.predicted = append(o.predicted[:0], b.Outputs...)
	o.status = append(o.status[:0], make([]project.Status, b.Rows)...)
	var distance []float64
	if job.projector != nil {
		distance = b.Numbers[len(job.extra)+1]
	}
	var err error
	if job.predict != nil {
		err = job.predict(b, o.predicted, o.status, distance)
	} else if job.projector != nil {
		err = job.projector.ProjectDistance(b.Inputs, b.Outputs, o.status, distance)
	}
	if err != nil {
		return err
	}
	for row, status := range o.status {
		job.setStatus(b, row, job.describe(b, row, status))
	}
	for _, fault := range b.Faults {
		if fault.Malformed {
			job.setStatus(b, fault.Row, "malformed: "+fault.Cause)
		}
	}
	return nil
}

// describe words a row's status. A missing value goes by the name of its column.
func (job *rowJob) describe(b *table.Block, row int, status project.Status) string {
	in, out := len(job.want.Inputs), len(job.want.Outputs)
	if job.predict != nil {
		if i := slices.IndexFunc(b.Inputs[row*in:][:in], notFinite); i >= 0 {
			return "missing: " + b.Name(i)
		}
	}
	switch {
	case job.projector == nil:
		if i := slices.IndexFunc(b.Outputs[row*out:][:out], notFinite); i >= 0 && !job.want.Outputs[i].Unknown {
			return "missing: " + b.Name(in+i)
		}
	case status.Cause() == project.Missing && status.Index() < in+out:
		return "missing: " + b.Name(status.Index())
	case status != 0:
		return job.projector.Describe(status)
	}
	return statusOK
}

func notFinite(v float64) bool { return math.IsNaN(v - v) }

// setStatus also empties the results of a row that failed.
func (job *rowJob) setStatus(b *table.Block, row int, status string) {
	if b.Texts[len(job.extra)][row] = status; status == statusOK {
		return
	}
	for i, out := 0, len(job.want.Outputs); i < out; i++ {
		b.Outputs[row*out+i] = math.NaN()
	}
	for _, column := range b.Numbers {
		if column != nil {
			column[row] = math.NaN()
		}
	}
}

func (job *rowJob) count(b *table.Block, t *tally) {
	o, faults := b.State.(*outcome), b.Faults
	in, out := len(job.want.Inputs), len(job.want.Outputs)
	for row, status := range b.Texts[len(job.extra)] {
		if status == statusOK {
			if t.rows++; job.projector != nil && t.moved(b.Numbers[len(job.extra)+1][row]) {
				t.furthestAt = b.Place(row)
			}
			continue
		}
		for len(faults) > 0 && faults[0].Row < row {
			faults = faults[1:]
		}
		f := t.fail(status, o.status[row], b.Inputs[row*in:][:in], o.predicted[row*out:][:out])
		if f.rows == 1 {
			f.place = b.Place(row)
		}
		if len(faults) > 0 && faults[0].Row == row && !faults[0].Malformed {
			t.note("unreadable", faults[0].Error())
		}
	}
}

// boundsOf returns a function that gives the bounds of a program's outputs at a row's inputs.
func boundsOf(prog *program.Program, params []float64) func(inputs, lower, upper []float64) {
	var roots []program.Ref
	var places []int // twice the output's number, plus one for an upper bound
	for i, v := range prog.Outputs {
		for side, bound := range []program.Ref{v.Lower, v.Upper} {
			if bound != program.None {
				roots, places = append(roots, bound), append(places, 2*i+side)
			}
		}
	}
	evaluators := sync.Pool{New: func() any { return prog.NewEvaluator(params, roots...) }}
	return func(inputs, lower, upper []float64) {
		evaluator := evaluators.Get().(*program.Evaluator)
		defer evaluators.Put(evaluator)
		for k, v := range evaluator.Eval(inputs, nil) {
			[2][]float64{lower, upper}[places[k]%2][places[k]/2] = v
		}
	}
}
