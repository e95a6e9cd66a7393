package main

import (
	"math"
	"testing"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/train"
	"github.com/pclc/pclc/systems/plasma"
)

// The fit starts from rough values, so it knows nothing of the coefficients that made these data.
func TestFitRecoversTheModelFromItsOwnData(t *testing.T) {
	m, err := newModel()
	if err != nil {
		t.Fatal(err)
	}
	data := train.Data{Rows: 96, Inputs: plasma.Sample(96, 1)}
	if data.Outputs, err = plasma.Simulate(data.Inputs); err != nil {
		t.Fatal(err)
	}
	values, err := m.fit(data.Slice(0, 64))
	if err != nil {
		t.Fatal(err)
	}
	unseen := data.Slice(64, 96)
	for i, got := range m.solve(values, unseen.Inputs, nil) {
		if name, want := m.outputName(i), unseen.Outputs[i]; !(math.Abs(got/want-1)*weight(name) < 0.05) {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
	written, err := compiler.Compile("discharge.law", []byte(rewrite(plasma.Model, m.params, values)))
	if err != nil {
		t.Fatal(err)
	}
	for i, p := range written.Params {
		if p.Value != values[i] {
			t.Errorf("%s is written as %v, but was fitted as %v", p.Name, p.Value, values[i])
		}
	}
}
