package train_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/project"
	"github.com/pclc/pclc/runtime/train"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var reactor = must(compiler.Compile("reactor.law", []byte(`system reactor
param loss = 0 [mol]
input feed [mol]
input heat, fixed [1]
output left, made [mol] >= 0
output steady [1]
law moles: left + made + loss = feed
`)))

// runs draws rows in which the share of the feed that reacts is a function of the heat.
func runs(rows int, share func(heat float64) float64) train.Data {
	d, rng := train.Data{Rows: rows}, rand.New(rand.NewPCG(uint64(rows), 1))
	for range rows {
		feed, heat := 1+9*rng.Float64(), 2*rng.Float64()-1
		d.Inputs, d.Outputs = append(d.Inputs, feed, heat, 7), append(d.Outputs, feed*(1-share(heat)), feed*share(heat), 4)
	}
	return d
}

func curved(heat float64) float64 { return 0.5 + 0.3*math.Sin(3*heat) }

// projectedError returns the RMSE on fresh rows of a model that has been through its file.
func projectedError(t *testing.T, r *train.Result, fresh train.Data) float64 {
	t.Helper()
	s := must(model.Decode(must(r.Surrogate.Encode(model.Float32))))
	got := make([]float64, len(fresh.Outputs))
	if err := must(s.Bind(project.Options{})).Predict(fresh.Inputs, got, make([]project.Status, fresh.Rows)); err != nil {
		t.Fatal(err)
	}
	return floats.Distance(got, fresh.Outputs, 2) / math.Sqrt(float64(len(got)))
}

func TestEachFamilyLearnsAndIsTheSameOnAnyThreads(t *testing.T) {
	data, fresh := runs(60, curved), runs(100, curved)
	for name, c := range map[string]struct {
		train.Options
		limit float64
	}{
		"gp":       {train.Options{Family: train.GP}, 0.002},
		"gps":      {train.Options{Family: train.GP, Ensemble: 2}, 0.002},
		"mlps":     {train.Options{Hidden: []int{16}, Epochs: 300, LearningRate: 0.03, Ensemble: 2}, 0.1},
		"pinn":     {train.Options{Recipe: train.Paper, Hidden: []int{16}, Epochs: 300, LearningRate: 0.01, PhysicsWeights: []float64{0.1}}, 0.3},
		"linear":   {train.Options{Family: train.Linear, Ensemble: 3}, 1.5},
		"held out": {train.Options{Family: train.GP, Validation: runs(2, curved)}, 0.002},
	} {
		t.Run(name, func(t *testing.T) {
			var files [][]byte
			for _, c.Threads = range []int{1, 3} {
				r := must(train.Train(t.Context(), reactor, data, c.Options))
				if e := projectedError(t, r, fresh); !(e < c.limit) || r.Surrogate.Members() != max(c.Ensemble, 1) {
					t.Errorf("the error is %v, with %d members", e, r.Surrogate.Members())
				}
				files = append(files, must(r.Surrogate.Encode(model.Float32)))
			}
			if !bytes.Equal(files[0], files[1]) {
				t.Error("the model depends on the number of threads")
			}
		})
	}
}

func TestAutoChoosesTheFamilyThatSuits(t *testing.T) {
	for want, share := range map[train.Family]func(float64) float64{train.Linear: func(float64) float64 { return 0.25 }, train.GP: curved} {
		r := must(train.Train(t.Context(), reactor, runs(50, share), train.Options{}))
		if e := projectedError(t, r, runs(100, share)); r.Surrogate.Training.Family != string(want) || !(e < 0.005) {
			t.Errorf("got %s with an error of %v from %v, want %s", r.Surrogate.Training.Family, e, r.Candidates, want)
		}
	}
}

func TestFeaturesSuitTheData(t *testing.T) {
	prog := must(compiler.Compile("drift.law", []byte("system drift\ninput a, b [1]\nstate x [1]\noutput power, sum [1]\nlaw any: sum = a + b\n")))
	d, rng := train.Data{Rows: 80}, rand.New(rand.NewPCG(3, 3))
	for range d.Rows {
		a, b, x := math.Exp(8*rng.Float64()), math.Exp(8*rng.Float64()), rng.NormFloat64()
		d.Inputs, d.Outputs = append(d.Inputs, a, b, x), append(d.Outputs, x+1e-4*math.Sin(math.Log(a)), a*a/b, a+b)
	}
	s := must(train.Train(t.Context(), prog, d, train.Options{Family: train.GP})).Scaling
	if !s.Inputs[0].Log || s.Inputs[2].Log || !s.Outputs[0].Change || !s.Outputs[1].Log {
		t.Errorf("got the features %+v", s)
	}
}

func TestHalveReportsTheErrorThatItAdds(t *testing.T) {
	r := must(train.Train(t.Context(), reactor, runs(100, curved), train.Options{Family: train.GP}))
	file, added, err := r.Halve()
	if err != nil {
		t.Fatal(err)
	}
	r.Surrogate = must(model.Decode(file))
	// The outputs' half ranges are about 4, and the unrounded process is far more accurate than f16.
	if e := projectedError(t, r, runs(300, curved)) / 4; !(added > e/4 && added < 4*e && added < 1e-3) {
		t.Errorf("reported %v, but the error is %v", added, e)
	}
}

func TestParamsOfTheDataBecomeTheModels(t *testing.T) {
	d := runs(30, curved)
	for i := 0; i < len(d.Inputs); i += 3 {
		d.Inputs[i] += 5
	}
	r := must(train.Train(t.Context(), reactor, d, train.Options{Family: train.Linear, Params: map[string]float64{"loss": 5}}))
	if r.Surrogate.Program.Params[0].Value != 5 || reactor.Params[0].Value != 0 {
		t.Errorf("the model has %v, and the caller's program %v", r.Surrogate.Program.Params, reactor.Params)
	}
}

func TestRefusals(t *testing.T) {
	good := runs(40, curved)
	gap, scaled := good, good
	gap.Outputs, scaled.Inputs = slices.Clone(good.Outputs), slices.Clone(good.Inputs)
	gap.Outputs[7] = math.NaN()
	floats.Scale(1000, scaled.Inputs)
	for want, c := range map[string]struct {
		train.Data
		train.Options
	}{
		"row 3 of the data has NaN for made": {Data: gap},
		"too few rows":                       {Data: good.Slice(0, 9)},
		"at least 10 that differ":            {Data: good.Pick(make([]int, 12))},
		"moles":                              {Data: scaled},
		"diverged":                           {good, train.Options{Recipe: train.Paper, LearningRate: 1e6}},
		"for networks, not for a gp":         {good, train.Options{Family: train.GP, Hidden: []int{5}}},
		"one for each of moles":              {good, train.Options{PhysicsWeights: []float64{0.1, 0.1}}},
	} {
		if _, err := train.Train(t.Context(), reactor, c.Data, c.Options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := train.Train(ctx, reactor, good, train.Options{Family: train.GP, Progress: func(string, float64) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("after cancelling: %v", err)
	}
}
