package plasma_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/systems/plasma"
)

// Places in a row of outputs.
const (
	o2Plus, oPlus, oMinus, o3, o3Exc = 4, 7, 8, 9, 10
	tg, tnw, vd, ne                  = 11, 12, 14, 16
)

// grid spans the range of inputs in equal ratios, corners included.
func grid(steps int) (inputs []float64) {
	at := func(input, step int) float64 {
		return plasma.Least[input] * math.Pow(plasma.Greatest[input]/plasma.Least[input], float64(step)/float64(steps-1))
	}
	for k := range steps * steps * steps {
		inputs = append(inputs, at(0, k%steps), at(1, k/steps%steps), at(2, k/steps/steps))
	}
	return inputs
}

func TestSteadyStatesObeyTheLawsOverTheWholeRange(t *testing.T) {
	const kB, e = 1.380649e-23, 1.602176634e-19
	inputs := append(grid(12), plasma.Sample(1000, 1)...)
	outputs, err := plasma.Simulate(inputs)
	if err != nil {
		t.Fatal(err)
	}
	for row := range len(inputs) / plasma.Inputs {
		x, y := inputs[row*plasma.Inputs:][:plasma.Inputs], outputs[row*plasma.Outputs:][:plasma.Outputs]
		n := 0.0
		for _, density := range y[:tg] {
			n += density
		}
		for law, ratio := range map[string]float64{
			"ideal gas":        n * kB * y[tg] / x[0],
			"current":          e * y[ne] * y[vd] * math.Pi * x[2] * x[2] / x[1],
			"quasi-neutrality": (y[ne] + y[oMinus]) / (y[o2Plus] + y[oPlus]),
		} {
			if !(math.Abs(ratio-1) < 1e-12) {
				t.Fatalf("at %v the %s law is off by %g", x, law, ratio-1)
			}
		}
		if !(slices.Min(y) > 0 && 323.15 < y[tnw] && y[tnw] < y[tg] && y[tg] < 800 && y[o3] > y[o3Exc]) {
			t.Fatalf("at %v the state %v is not that of a glow discharge", x, y)
		}
	}
}

// The model has no balance for O2(X) or for the electrons. Both close only if
// every reaction conserves atoms and charge in all the balances that it has.
const leftOut = `
law ground_state: feed / (pi * R^2 * tube_length) + a_to_X + b_to_X + split_O3 + a_O + a_a + a_X + b_O_to_X + b_O_to_D +
    0.55 * Hz_O + 0.1 * Hz_X + 1.5 * (D_O3 + O3_O) + 0.5 * O_O_X + O_O_O + 2 * (O3_b + O3_a + O3x_a + O3x_O) +
    Om_O + Om_b + Om_O2p + Op_O3 + wall_a + wall_b + wall_Hz + wall_O / 2 + wall_O2p =
    X_to_a + X_to_b + X_to_Hz + (split + split_1D + ionise + ionise_split + attach + pump) * O2_X +
    D_X_to_a + D_X_to_b + O_X_O + O_X_X + O_X_O3 + Om_X + Op_X
law electrons: (ionise + ionise_split) * ionisable + ionise_O + Om_X + Om_a + Om_O + Om_b =
    attach * attachable + recombine + wall_O2p + wall_Op
`

func TestBalancesThatAreLeftOutClose(t *testing.T) {
	prog, err := compiler.Compile("discharge.law", []byte(plasma.Model+leftOut))
	if err != nil {
		t.Fatal(err)
	}
	params, err := prog.ParamValues(nil)
	if err != nil {
		t.Fatal(err)
	}
	inputs := grid(4)
	outputs, err := plasma.Simulate(inputs)
	if err != nil {
		t.Fatal(err)
	}
	for _, law := range prog.Laws[plasma.Outputs:] {
		sides := prog.NewEvaluator(params, law.Left, law.Right)
		for row := range len(inputs) / plasma.Inputs {
			// The pump's share of the ions, which the model ignores, is under a millionth.
			if v := sides.Eval(inputs[row*plasma.Inputs:], outputs[row*plasma.Outputs:]); !(math.Abs(v[0]/v[1]-1) < 1e-6) {
				t.Fatalf("%s: at %v the gains are %g, and the losses %g", law.Name, inputs[row*plasma.Inputs:][:plasma.Inputs], v[0], v[1])
			}
		}
	}
}

func TestModelHasTheColumnsOfTheLawFile(t *testing.T) {
	var columns [2][]string
	for i, src := range []string{plasma.Law, plasma.Model} {
		prog, err := compiler.Compile("system.law", []byte(src))
		if err != nil {
			t.Fatal(err)
		}
		for _, v := range slices.Concat(prog.Inputs, prog.Outputs) {
			columns[i] = append(columns[i], v.Name+" "+v.Unit)
		}
	}
	if !slices.Equal(columns[0], columns[1]) || len(columns[0]) != plasma.Inputs+plasma.Outputs {
		t.Errorf("plasma.law has %v, and discharge.law has %v", columns[0], columns[1])
	}
}

func TestImpossibleInputsAreNamed(t *testing.T) {
	if _, err := plasma.Simulate([]float64{100, 0.03, 0.01, -5, 0.03, 0.01}); err == nil || !strings.Contains(err.Error(), "P = -5 Pa") {
		t.Errorf("the error is %v", err)
	}
}

func TestRoundedEndsAreInRange(t *testing.T) {
	for pressure, want := range map[float64]bool{13: false, 13.3: true, 1333.3: true, 1350: false} {
		if got := plasma.InRange([]float64{pressure, 0.005, 0.004}); got != want {
			t.Errorf("at %g Pa, InRange is %v", pressure, got)
		}
	}
}

func BenchmarkSimulate(b *testing.B) {
	inputs := plasma.Sample(1000, 1)
	for b.Loop() {
		if _, err := plasma.Simulate(inputs); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/1000, "ns/row")
}
