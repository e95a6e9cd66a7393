package main

// #include "pclc.h"
import "C"

import (
	"cmp"
	"errors"
	"runtime"
	"unsafe"

	"golang.org/x/sync/errgroup"

	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/project"
)

// projector is a pclc_projector.
type projector struct {
	// Projector uses one thread, as runs of rows are what is shared out.
	*project.Projector
	// predictor is nil if there is no model.
	predictor          *model.Predictor
	threads            int
	in, predicted, out int
	texts
}

//export goBind
func goBind(id C.uintptr_t, options *C.pclc_options) C.uintptr_t {
	return using(id, 0, func(s *system) (C.uintptr_t, error) {
		prog := s.Program
		o, err := readOptions(prog, options)
		if err != nil {
			return 0, err
		}
		p := &projector{threads: cmp.Or(o.Threads, runtime.GOMAXPROCS(0)), in: len(prog.Inputs), predicted: prog.Predicted(), out: len(prog.Outputs)}
		if o.Threads = 1; s.Model == nil {
			p.Projector, err = project.New(prog, o)
		} else if p.predictor, err = s.Bind(o); err == nil {
			p.Projector = p.predictor.Projector
		}
		if err != nil {
			return 0, err
		}
		return register(p), nil
	})
}

// batch holds a call's arrays. Those that the caller does not want are nil, but for status.
type batch struct {
	inputs, predicted, outputs, distance, std []float64
	status                                    []project.Status
}

func (p *projector) batch(a *arrays, inputs, outputs *C.double, status *C.int32_t, distance *C.double) batch {
	b := batch{inputs: a.required("inputs", inputs, p.in), outputs: a.required("outputs", outputs, p.out), distance: a.optional(distance, 1)}
	if a.err == nil && status == nil {
		b.status = make([]project.Status, a.rows)
	} else if a.err == nil {
		b.status = unsafe.Slice((*project.Status)(status), a.rows)
	}
	return b
}

// inRuns does work on runs of rows that are small enough to stay in a core's
// cache between being copied and being solved. It returns the number of failed rows.
func (p *projector) inRuns(b batch, work func(*projector, batch) error) (failed C.int64_t, err error) {
	const runValues, leastRun = 1 << 15, 64
	if rows, run := len(b.status), max(leastRun, runValues/max(p.out, 1)&^63); rows <= run {
		err = work(p, b)
	} else {
		var runs errgroup.Group
		runs.SetLimit(p.threads)
		for from := 0; from < rows; from += run {
			to := min(from+run, rows)
			part := func(values []float64, width int) []float64 {
				if values == nil {
					return nil
				}
				return values[from*width : to*width]
			}
			piece := batch{part(b.inputs, p.in), part(b.predicted, p.predicted), part(b.outputs, p.out), part(b.distance, 1), part(b.std, p.out), b.status[from:to]}
			if p.threads == 1 {
				err = cmp.Or(err, work(p, piece))
			} else {
				runs.Go(func() error { return work(p, piece) })
			}
		}
		err = cmp.Or(runs.Wait(), err)
	}
	for _, s := range b.status {
		if s != 0 {
			failed++
		}
	}
	return failed, err
}

// start copies predictions into rows of outputs, and leaves the unknowns to be guessed.
func (p *projector) start(outputs, predicted []float64) {
	if p.out > p.predicted {
		clear(outputs)
		for row := range len(outputs) / p.out {
			copy(outputs[row*p.out:], predicted[row*p.predicted:][:p.predicted])
		}
	} else if unsafe.SliceData(outputs) != unsafe.SliceData(predicted) {
		copy(outputs, predicted)
	}
}

func (p *projector) project(b batch) error {
	p.start(b.outputs, b.predicted)
	return p.ProjectDistance(b.inputs, b.outputs, b.status, b.distance)
}

func (p *projector) predict(b batch) error {
	return p.predictor.PredictInto(b.inputs, model.Results{Outputs: b.outputs, Status: b.status, Distance: b.distance, Std: b.std})
}

//export goProject
func goProject(id C.uintptr_t, rows C.int64_t, inputs, predicted, outputs *C.double, status *C.int32_t, distance *C.double) C.int64_t {
	return using(id, -1, func(p *projector) (C.int64_t, error) {
		a := arrays{rows: int(rows)}
		b := p.batch(&a, inputs, outputs, status, distance)
		if b.predicted = a.required("predicted", predicted, p.predicted); a.err != nil {
			return 0, a.err
		} else if p.out > p.predicted && len(b.predicted) > 0 && outputs == predicted {
			return 0, errors.New("outputs has room for the unknowns, so it cannot be predicted itself")
		}
		return p.inRuns(b, (*projector).project)
	})
}

//export goPredict
func goPredict(id C.uintptr_t, rows C.int64_t, inputs, outputs *C.double, status *C.int32_t, distance, std *C.double) C.int64_t {
	return using(id, -1, func(p *projector) (C.int64_t, error) {
		if p.predictor == nil {
			return 0, errNoModel
		}
		a := arrays{rows: int(rows)}
		b := p.batch(&a, inputs, outputs, status, distance)
		if b.std = a.optional(std, p.out); a.err != nil {
			return 0, a.err
		}
		return p.inRuns(b, (*projector).predict)
	})
}

//export goPredictRaw
func goPredictRaw(id C.uintptr_t, rows C.int64_t, cInputs, cPredicted *C.double) C.int64_t {
	return using(id, -1, func(s *system) (C.int64_t, error) {
		if s.Model == nil {
			return 0, errNoModel
		}
		a := arrays{rows: int(rows)}
		inputs, predicted := a.required("inputs", cInputs, len(s.Program.Inputs)), a.required("predicted", cPredicted, s.Program.Predicted())
		if a.err != nil {
			return 0, a.err
		}
		return 0, s.Raw(inputs, predicted, nil)
	})
}

//export goDerivative
func goDerivative(id C.uintptr_t, rows C.int64_t, cInputs, cPredicted, cOutputs, cJacobian *C.double) C.int64_t {
	return using(id, -1, func(p *projector) (C.int64_t, error) {
		a := arrays{rows: int(rows)}
		inputs, predicted := a.required("inputs", cInputs, p.in), a.required("predicted", cPredicted, p.predicted)
		outputs, jacobian := a.required("outputs", cOutputs, p.out), a.required("jacobian", cJacobian, p.out*p.predicted)
		if a.err != nil {
			return 0, a.err
		}
		before := make([]float64, len(outputs))
		p.start(before, predicted)
		return 0, p.Derivative(inputs, before, outputs, jacobian)
	})
}

//export goDescribe
func goDescribe(id C.uintptr_t, status C.int32_t) *C.char {
	return using(id, nil, func(p *projector) (*C.char, error) { return p.text(p.Describe(project.Status(status))), nil })
}
