package model

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/pclc/pclc/runtime/internal/envelope"
	"github.com/pclc/pclc/runtime/metric"
	"github.com/pclc/pclc/runtime/program"
)

// Format 1 holds the program and the metric, each as a file of its own; the
// record of training, as JSON; the inputs' ranges; the precision; and the model.
var format = envelope.Format{Magic: "PCLCMODL", Name: "model file", Version: 1}

// Precision is how a file holds weights.
type Precision int

const (
	// Float32 loses nothing: it is what networks compute in, and other models keep their 64 bits.
	Float32 Precision = iota
	// Float16 rounds weights to half precision.
	Float16
)

// IsFile reports whether file starts as a model file does.
func IsFile(file []byte) bool { return format.Matches(file) }

// Encode returns the surrogate as a self-contained file. The model must be made
// of this package's types, as trained and imported ones are.
func (s *Surrogate) Encode(precision Precision) ([]byte, error) {
	if s.Program == nil {
		return nil, errors.New("a surrogate needs a program")
	}
	training, err := json.Marshal(s.Training)
	if err != nil {
		return nil, err
	}
	w := writer{half: precision == Float16}
	w.Bytes(s.Program.Encode())
	if w.Bool(s.Metric != nil); s.Metric != nil {
		w.Bytes(s.Metric.Encode(s.Program))
	}
	w.Bytes(training)
	w.Int(len(s.Ranges))
	for _, r := range s.Ranges {
		w.Float(r.Min)
		w.Float(r.Max)
	}
	w.Bool(w.half)
	if w.model(s.Model); w.err != nil {
		return nil, w.err
	}
	return format.Seal(w.Payload), nil
}

// Decode reads a model file, and checks all of it.
func Decode(file []byte) (*Surrogate, error) {
	payload, _, err := format.Open(file)
	if err != nil {
		return nil, err
	}
	r, s := reader{Reader: envelope.NewReader(payload)}, new(Surrogate)
	if s.Program, err = program.Decode(r.Bytes()); err != nil {
		return nil, fmt.Errorf("in the model file's laws: %w", err)
	}
	if r.Bool() {
		s.Metric, err = metric.Decode(s.Program, r.Bytes())
		r.check(err)
	}
	r.check(json.Unmarshal(r.Bytes(), &s.Training))
	for range r.Count(16) {
		s.Ranges = append(s.Ranges, Range{r.Float(), r.Float()})
	}
	if s.Ranges != nil && len(s.Ranges) != len(s.Program.Inputs) {
		r.Fail("it has %d ranges for %d inputs", len(s.Ranges), len(s.Program.Inputs))
	}
	r.half = r.Bool()
	s.Model = r.model(len(s.Program.Inputs), s.Program.Predicted())
	if err := r.Close(); err != nil {
		return nil, fmt.Errorf("the model file is damaged: %w", err)
	}
	return s, nil
}
