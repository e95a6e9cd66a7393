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
	prog, err := compiler.Compile("discharge.law", []byte(plasma.Model))
	if err != nil {
		t.Fatal(err)
	}
	data := train.Data{Rows: 96, Inputs: plasma.Sample(96, 1)}
	if data.Outputs, err = plasma.Simulate(data.Inputs); err != nil {
		t.Fatal(err)
	}
	values, err := fit(prog, data.Slice(0, 64), 5)
	if err != nil {
		t.Fatal(err)
	}
	if prog, err = compiler.Compile("discharge.law", []byte(rewrite(plasma.Model, prog.Params, values))); err != nil {
		t.Fatal(err)
	}
	unseen := data.Slice(64, 96)
	for i, got := range solve(prog, nil, unseen.Inputs, make([]float64, len(unseen.Outputs))) {
		name, want := prog.Outputs[i%plasma.Outputs].Name, unseen.Outputs[i]
		if !(math.Abs(got/want-1)*weight(name) < 0.05) {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
}
