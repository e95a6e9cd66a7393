package pair_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/model/pair"
	"github.com/pclc/pclc/runtime/program"
)

func compile(t *testing.T, src string) *program.Program {
	t.Helper()
	prog, err := compiler.Compile("test.law", []byte("system test\n"+src+"\n"))
	if err != nil {
		t.Fatal(err)
	}
	return prog
}

func TestUnitsOrderAndChanges(t *testing.T) {
	prog := compile(t, "state T [K]\ninput unread [s]\ninput L [m]\noutput w [m]\nlaw l: w <= L")
	inner := model.Func(func(x, y []float64) error {
		y[0], y[1], y[2] = 99, x[0]/2, x[1]/10
		return nil
	})
	m, err := pair.Pairing{Inputs: []string{"L [mm]", "T[degC]"}, Outputs: []string{"_", "w [cm]", "T' [degC]"}, Delta: true}.Apply(prog, inner)
	if err != nil {
		t.Fatal(err)
	}
	y := make([]float64, 2)
	if err := m.Predict([]float64{293.15, 7, 0.004}, y); err != nil || math.Abs(y[0]-295.15) > 1e-12 || math.Abs(y[1]-0.02) > 1e-15 {
		t.Errorf("got %v, %v", y, err)
	}
	for want, outputs := range map[string]string{"listed twice": "w,w", "no column is the output w": "T_next", "the unit of w": "w [s],T_next"} {
		_, err := pair.Pairing{Inputs: []string{"L"}, Outputs: strings.Split(outputs, ",")}.Apply(prog, inner)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCheckFindsTheOrder(t *testing.T) {
	prog := compile(t, "input a, b, c, d [1]\noutput p, q, r, s, noise [1]\nlaw l: p <= 100")
	rng := rand.New(rand.NewPCG(1, 2))
	m := model.Func(func(inputs, outputs []float64) error {
		for x := range slices.Chunk(inputs, 4) {
			outputs = outputs[copy(outputs, []float64{x[0] + 2*x[1], x[1] * x[2], math.Exp(x[3]), x[2] - x[0], 0}):]
		}
		return nil
	})
	inputs, truth := make([]float64, 4*100), make([]float64, 5*100)
	for i := range inputs {
		inputs[i] = rng.Float64()
	}
	_ = m(inputs, truth)
	for i := range truth {
		truth[i] += 0.03 * rng.NormFloat64()
	}
	right := pair.Declared(prog)
	if v, err := right.Check(prog, m, inputs, truth); err != nil || v.Better != nil {
		t.Fatalf("the right order got %+v, %v", v, err)
	}
	for trial := range 40 {
		wrong := pair.Declared(prog)
		names := [][]string{wrong.Inputs, wrong.Outputs}[trial%2]
		for reflect.DeepEqual(wrong, right) {
			rng.Shuffle(len(names), reflect.Swapper(names))
		}
		if v, err := wrong.Check(prog, m, inputs, truth); err != nil || !reflect.DeepEqual(v.Better, &right) {
			t.Errorf("%v was mended to %v, %v", wrong, v.Better, err)
		}
	}
}
