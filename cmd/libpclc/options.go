package main

// #include "pclc.h"
import "C"

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/pclc/pclc/runtime/audit"
	"github.com/pclc/pclc/runtime/calibrate"
	"github.com/pclc/pclc/runtime/metric"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/project"
)

// names splits "a, b". It is nil for NULL alone.
func names(list *C.char) []string {
	if list == nil {
		return nil
	}
	split := []string{}
	for name := range strings.SplitSeq(C.GoString(list), ",") {
		if name = strings.TrimSpace(name); name != "" {
			split = append(split, name)
		}
	}
	return split
}

func readOptions(prog *program.Program, c *C.pclc_options) (o project.Options, err error) {
	if c == nil {
		return o, nil
	}
	o = project.Options{Laws: names(c.laws), Without: names(c.without), Params: map[string]float64{}, Threads: int(c.threads)}
	if o.Threads < 0 {
		return o, fmt.Errorf("the number of threads is %d; it cannot be negative", o.Threads)
	}
	for _, pair := range names(c.params) {
		name, number, _ := strings.Cut(pair, "=")
		if o.Params[strings.TrimSpace(name)], err = strconv.ParseFloat(strings.TrimSpace(number), 64); err != nil {
			return o, fmt.Errorf("params has %q; write a name and a number, as in k=6.5", pair)
		}
	}
	switch {
	case c.metric != nil && c.sigma != nil:
		err = errors.New("give a metric or sigmas, not both")
	case c.metric != nil:
		o.Metric, err = metric.Decode(prog, unsafe.Slice((*byte)(c.metric), c.metric_size))
	case c.sigma != nil:
		o.Metric = &metric.Metric{Sigma: slices.Clone(unsafe.Slice((*float64)(c.sigma), prog.Predicted()))}
		for _, v := range prog.Outputs[:prog.Predicted()] {
			o.Metric.Log = append(o.Metric.Log, v.Log)
		}
	}
	return o, err
}

//export goSpread
func goSpread(id C.uintptr_t, rows C.int64_t, cPredicted *C.double, size *C.size_t) unsafe.Pointer {
	return using(id, nil, func(s *system) (unsafe.Pointer, error) {
		a, n := arrays{rows: int(rows)}, s.Program.Predicted()
		predicted := a.required("predicted", cPredicted, n)
		if a.err != nil {
			return nil, a.err
		}
		spread, wide := metric.NewSpread(s.Program), make([]float64, len(s.Program.Outputs))
		for row := range slices.Chunk(predicted, max(n, 1)) {
			copy(wide, row)
			spread.Add(wide)
		}
		return handOver(spread.Metric().Encode(s.Program), size)
	})
}

//export goCalibrate
func goCalibrate(id C.uintptr_t, options *C.pclc_options, rows C.int64_t, cInputs, cPredicted, cTruth *C.double, size *C.size_t, report **C.char) unsafe.Pointer {
	return using(id, nil, func(s *system) (unsafe.Pointer, error) {
		prog, a := s.Program, arrays{rows: int(rows)}
		inputs := a.required("inputs", cInputs, len(prog.Inputs))
		predicted, truth := a.required("predicted", cPredicted, prog.Predicted()), a.required("truth", cTruth, prog.Predicted())
		o, err := readOptions(prog, options)
		if err = errors.Join(a.err, err); err != nil {
			return nil, err
		}
		verdict, err := audit.Check(prog, inputs, truth, audit.Options{Laws: o.Laws, Without: o.Without, Params: o.Params})
		if err == nil {
			err = verdict.Err()
		}
		if err != nil {
			return nil, err
		}
		r, err := calibrate.Fit(prog, inputs, predicted, truth, calibrate.Options{Laws: o.Laws, Without: o.Without, Params: o.Params, Threads: o.Threads})
		if err != nil {
			return nil, err
		}
		file, err := handOver(r.Metric.Encode(prog), size)
		if err == nil && report != nil {
			*report = C.CString(calibrationJSON(r))
		}
		return file, err
	})
}

func calibrationJSON(r *calibrate.Result) string {
	number := func(v float64) any {
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil
		}
		return v
	}
	var candidates []any
	for _, c := range r.Candidates {
		candidates = append(candidates, map[string]any{"name": c.Name, "error": number(c.Error), "failed": c.Failed})
	}
	text, _ := json.Marshal(map[string]any{"raw": number(r.Raw), "chosen": r.Chosen.Name, "candidates": candidates}) // every value is plain
	return string(text)
}
