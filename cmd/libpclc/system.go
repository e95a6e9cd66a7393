package main

// #include "pclc.h"
import "C"

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"unsafe"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/lang/units"
	"github.com/pclc/pclc/runtime/metric"
	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/program"
)

// system is a pclc_system. Its Model is nil if it holds laws alone.
type system struct {
	model.Surrogate
	texts
}

var errNoModel = errors.New("the system has laws but no model; open a model file, or project predictions of your own")

const maxFileSize = 512 << 20

func tooLarge(name string) error {
	return fmt.Errorf("%s: larger than the limit of %d MB", name, maxFileSize>>20)
}

func load(name string, data []byte) (C.uintptr_t, error) {
	var err error
	s := new(model.Surrogate)
	switch {
	case model.IsFile(data):
		s, err = model.Decode(data)
	case program.IsFile(data) || filepath.Ext(name) == ".lawc":
		s.Program, err = program.Decode(data)
	default:
		if s.Program, err = compiler.Compile(name, data); err != nil {
			return 0, err // its diagnostics name the file
		}
	}
	if err != nil {
		return 0, fmt.Errorf("%s: %w", name, err)
	}
	return register(&system{Surrogate: *s}), nil
}

//export goOpen
func goOpen(cPath *C.char) C.uintptr_t {
	return attempt(0, func() (C.uintptr_t, error) {
		path := C.GoString(cPath)
		if info, err := os.Stat(path); err == nil && info.Size() > maxFileSize {
			return 0, tooLarge(path)
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return 0, err
		}
		return load(path, data)
	})
}

//export goLoad
func goLoad(data unsafe.Pointer, size C.size_t, name *C.char) C.uintptr_t {
	return attempt(0, func() (C.uintptr_t, error) {
		if size > maxFileSize {
			return 0, tooLarge(C.GoString(name))
		} else if data == nil && size > 0 {
			return 0, errors.New("data is NULL")
		}
		return load(C.GoString(name), C.GoBytes(data, C.int(size)))
	})
}

//export goPair
func goPair(modelID, lawsID C.uintptr_t) C.uintptr_t {
	return using(modelID, 0, func(s *system) (C.uintptr_t, error) {
		if s.Model == nil {
			return 0, errNoModel
		}
		return using(lawsID, 0, func(laws *system) (C.uintptr_t, error) {
			paired, err := s.WithLaws(laws.Program)
			if err != nil {
				return 0, err
			}
			return register(&system{Surrogate: *paired}), nil
		}), nil
	})
}

func (s *system) list(which C.int) ([]program.Variable, error) {
	switch which {
	case C.PCLC_INPUTS:
		return s.Program.Inputs, nil
	case C.PCLC_PREDICTED:
		return s.Program.Outputs[:s.Program.Predicted()], nil
	case C.PCLC_OUTPUTS:
		return s.Program.Outputs, nil
	}
	return nil, fmt.Errorf("there is no list %d", which)
}

//export goCount
func goCount(id C.uintptr_t, which C.int) C.int64_t {
	return using(id, -1, func(s *system) (C.int64_t, error) {
		list, err := s.list(which)
		return C.int64_t(len(list)), err
	})
}

//export goVariable
func goVariable(id C.uintptr_t, which C.int, i C.int64_t, unit C.int) *C.char {
	return using(id, nil, func(s *system) (*C.char, error) {
		switch list, err := s.list(which); {
		case err != nil:
			return nil, err
		case i < 0 || i >= C.int64_t(len(list)):
			return nil, fmt.Errorf("a list of %d has no entry %d", len(list), i)
		case unit != 0:
			return s.text(list[i].Unit), nil
		default:
			return s.text(list[i].Name), nil
		}
	})
}

//export goInfo
func goInfo(id C.uintptr_t) *C.char {
	variables := func(list []program.Variable) []any {
		entries := []any{}
		for _, v := range list {
			entries = append(entries, map[string]string{"name": v.Name, "unit": v.Unit, "alias": v.Alias})
		}
		return entries
	}
	return using(id, nil, func(s *system) (*C.char, error) {
		prog, sets, params, members := s.Program, map[string][]string{}, map[string]float64{}, 0
		for _, set := range prog.Sets {
			sets[set.Name] = set.Laws
		}
		for _, param := range prog.Params {
			params[param.Name] = param.Value
		}
		if s.Model != nil {
			members = s.Members()
		}
		info, err := json.Marshal(map[string]any{
			"name": prog.Name, "inputs": variables(prog.Inputs), "outputs": variables(prog.Outputs), "predicted": prog.Predicted(),
			"laws": append([]string{}, prog.LawNames()...), "sets": sets, "params": params,
			"needs_spread": s.Metric == nil && metric.NeedsSpread(prog), "members": members,
		})
		return s.text(string(info)), err
	})
}

//export goCompiled
func goCompiled(id C.uintptr_t, size *C.size_t) unsafe.Pointer {
	return using(id, nil, func(s *system) (unsafe.Pointer, error) { return handOver(s.Program.Encode(), size) })
}

//export goConvert
func goConvert(from, to *C.char, scale, offset *C.double) C.int64_t {
	return attempt(-1, func() (C.int64_t, error) {
		a, errFrom := units.Parse(C.GoString(from))
		b, errTo := units.Parse(C.GoString(to))
		if err := errors.Join(errFrom, errTo); err != nil {
			return 0, err
		} else if scale == nil || offset == nil {
			return 0, errors.New("scale or offset is NULL")
		}
		c, err := units.Convert(a, b)
		*scale, *offset = C.double(c.Scale), C.double(c.Offset)
		return 0, err
	})
}
