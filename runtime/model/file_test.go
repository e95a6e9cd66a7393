package model_test

import (
	"bytes"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/pclc/pclc/runtime/internal/dense"
	"github.com/pclc/pclc/runtime/internal/envelope"
	"github.com/pclc/pclc/runtime/internal/gp"
	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/project"
)

func wave(n int) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = math.Sin(float64(i*i + 1))
	}
	return values
}

// everyKind returns a model of two inputs and two outputs that has every part that training makes.
func everyKind() model.Model {
	shape := dense.Shape{Widths: []int{2, 3, 2}, Activation: dense.Tanh, Skip: true}
	var weights []float32
	for _, w := range wave(shape.Size()) {
		weights = append(weights, float32(w))
	}
	part := &gp.Part{Kernel: gp.Kernel{Inputs: []int{0, 1}, Hidden: 2}, Outputs: []int{0, 1}, Weights: gp.NewMatrix(5, 2, wave(10))}
	part.Kernel.Params = wave(part.Kernel.Size())
	scaling := model.Scaling{
		Inputs:  []model.Feature{{Log: true, Floor: 0.01, Center: 1, Scale: 2}, {Scale: 1}},
		Outputs: []model.Feature{{Log: true, Floor: 0.01, Scale: 0.5}, {Change: true, From: 1, Center: 1, Scale: 3}},
	}
	return model.Ensemble{
		&model.Scaled{Scaling: scaling, Core: model.Network{Dense: must(dense.New(shape, weights))}},
		&model.Scaled{Scaling: scaling, Core: gp.New(2, 2, wave(10), []*gp.Part{part})},
		&model.Adapted{Model: split(0.1, 0.2), Inputs: model.Select(2, []int{1, 0}), Outputs: model.Select(2, []int{1, 0})},
	}
}

func raw(s *model.Surrogate) []float64 {
	outputs := make([]float64, 4)
	if err := s.Raw([]float64{2, 0.5, 7, -0.25}, outputs, nil); err != nil {
		panic(err)
	}
	return outputs
}

func TestFilesKeepPredictions(t *testing.T) {
	s := surrogate(everyKind())
	full, half := must(s.Encode(model.Float32)), must(s.Encode(model.Float16))
	again := must(model.Decode(full))
	near(t, "f32", raw(again), raw(s), 0)
	if !bytes.Equal(must(again.Encode(model.Float32)), full) {
		t.Error("the file changed when it was read and written")
	}
	near(t, "f16", raw(must(model.Decode(half))), raw(s), 2e-3)
	for want, m := range map[string]model.Model{"too large for f16": split(1e6, 0), "cannot be kept": model.Func(nil)} {
		if _, err := surrogate(m).Encode(model.Float16); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// The kept files hold surrogate(everyKind()), and must never be written again.
func TestFormat1StaysReadable(t *testing.T) {
	for name, tolerance := range map[string]float64{"format1.model": 1e-6, "format1-f16.model": 2e-3} {
		near(t, name, raw(must(model.Decode(must(os.ReadFile("testdata/"+name))))), []float64{0.0816085884, 1.83536641, -1.83777699, 2.49028422}, tolerance)
	}
}

var format = envelope.Format{Magic: "PCLCMODL", Name: "model file", Version: 1}

func payloadOf(s *model.Surrogate, precision model.Precision) []byte {
	payload, _, _ := format.Open(must(s.Encode(precision)))
	return payload
}

func TestBadFilesAreRefused(t *testing.T) {
	payload := payloadOf(surrogate(everyKind()), model.Float16)
	for n := range payload {
		if _, err := model.Decode(format.Seal(payload[:n])); err == nil {
			t.Fatalf("the first %d bytes of %d were accepted", n, len(payload))
		}
	}
	newer, deep := format, split(0, 0)
	newer.Version++
	for range 40 {
		deep = model.Ensemble{deep}
	}
	for want, file := range map[string][]byte{
		"newer":   newer.Seal(payload),
		"deep":    must(surrogate(deep).Encode(model.Float32)),
		"damaged": must(surrogate(&model.Linear{Inputs: 1, Weights: wave(4)}).Encode(model.Float32)),
	} {
		if _, err := model.Decode(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// FuzzDecode seals each payload, so that the checksum does not shield the reader.
func FuzzDecode(f *testing.F) {
	for _, m := range append(everyKind().(model.Ensemble), everyKind()) {
		f.Add(payloadOf(surrogate(m), model.Float32))
		f.Add(payloadOf(surrogate(m), model.Float16))
	}
	f.Fuzz(func(t *testing.T, payload []byte) {
		s, err := model.Decode(format.Seal(payload))
		if err != nil {
			return
		}
		inputs, width := wave(len(s.Program.Inputs)), len(s.Program.Outputs)
		s.Outside(inputs)
		if p, err := s.Bind(project.Options{}); err == nil {
			// An imported graph may fail on a row; the test is that nothing panics.
			_ = p.PredictInto(inputs, model.Results{Outputs: make([]float64, width), Std: make([]float64, width), Status: make([]project.Status, 1)})
		}
		if _, err := model.Decode(must(s.Encode(model.Float32))); err != nil && !strings.Contains(err.Error(), "not finite") {
			t.Errorf("a file that was read cannot be written and read again: %v", err)
		}
	})
}
