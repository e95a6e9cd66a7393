package net

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
)

func rmse(r *Result, d Data) float64 {
	y, sum := make([]float64, len(d.Y)), 0.0
	r.Network.Predict(d.X, y)
	for i, v := range y {
		sum += (v - d.Y[i]) * (v - d.Y[i])
	}
	return math.Sqrt(sum / float64(len(y)))
}

func TestBestBeatsThePaperRecipe(t *testing.T) {
	train, valid, test := sample(1, 200, 2, waves(2)), sample(2, 30, 2, waves(2)), sample(3, 200, 2, waves(2))
	paper := rmse(must(Train(t.Context(), train, valid, Config{Recipe: Paper, Hidden: []int{16, 16}, Rate: 1e-3})), test)
	best := rmse(must(Train(t.Context(), train, valid, Config{Hidden: []int{16, 16}, Epochs: 1000})), test)
	if paper > 0.05 || best > paper/5 {
		t.Errorf("errors are %g by the paper's recipe and %g by the best", paper, best)
	}
}

func TestBestIsExactOnALinearSystem(t *testing.T) {
	f := func(x []float64) []float64 { return []float64{x[0] - x[1]/2, 0.25, 0.1 + x[2]} }
	r := must(Train(t.Context(), sample(1, 100, 3, f), sample(2, 10, 3, f), Config{}))
	if e := rmse(r, sample(3, 100, 3, f)); e > 2e-7 || len(r.History) > 1 {
		t.Errorf("error %g after %d epochs", e, len(r.History))
	}
}

func TestSeedDecidesEveryBit(t *testing.T) {
	d := sample(1, 50, 2, waves(3))
	for _, recipe := range []Recipe{Best, Paper} {
		var params [3][]float32
		var group sync.WaitGroup
		for i, seed := range []uint64{1, 1, 2} {
			group.Go(func() {
				params[i] = must(Train(t.Context(), d, Data{}, Config{Recipe: recipe, Seed: seed, Epochs: 12})).Network.Params()
			})
		}
		group.Wait()
		if !slices.Equal(params[0], params[1]) || slices.Equal(params[0], params[2]) {
			t.Errorf("recipe %d: the weights do not follow the seed", recipe)
		}
	}
}

func TestRowsArePredictedAlone(t *testing.T) {
	d := sample(1, 131, 2, waves(17))
	n := must(Train(t.Context(), d, Data{}, Config{Hidden: []int{150, 20}, Epochs: 2})).Network
	d.X[10] = math.NaN()
	together, alone := make([]float64, len(d.Y)), make([]float64, 17)
	n.Predict(d.X, together)
	for i := range d.Rows {
		n.Predict(d.X[2*i:][:2], alone)
		if slices.Equal(alone, together[17*i:][:17]) == (i == 5) {
			t.Fatalf("row %d is %v alone, and %v with the others", i, alone, together[17*i:][:17])
		}
	}
}

func TestPQ(t *testing.T) {
	for _, c := range []struct {
		fall, valid float64
		stops       bool
	}{{0.01, 4, false}, {0.01, 6, true}, {1e-6, 1, true}} {
		var history []Epoch
		for i := range 5 {
			history = append(history, Epoch{Train: Loss{Total: 1 + c.fall*float64(4-i)}, Valid: Loss{Total: c.valid}})
		}
		// A fall of 0.01 an epoch is a progress of 20, against a loss of 300 or 500 percent, and α is 20.
		if pqStops(history, 1) != c.stops || pqStops(history[1:], 1) {
			t.Errorf("%+v: wrong decision", c)
		}
	}
}

func TestFailures(t *testing.T) {
	d, spoilt := sample(1, 40, 2, waves(2)), sample(1, 40, 2, waves(2))
	spoilt.Y[7] = math.NaN()
	for want, c := range map[string]struct {
		Data
		Config
	}{
		"no rows":                   {},
		"row 4 has the feature NaN": {Data: spoilt},
		"widths must be from 1":     {d, Config{Hidden: []int{0}}},
		"must be positive":          {d, Config{Epochs: -1}},
		"diverged in epoch 1":       {d, Config{Recipe: Paper, Rate: 1e4}},
		"learning rate below 1000":  {d, Config{Rate: 1e3, Epochs: 20}},
	} {
		if _, err := Train(t.Context(), c.Data, Data{}, c.Config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := Train(ctx, d, Data{}, Config{Recipe: Paper, Progress: func(Epoch) { cancel() }}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run gave %v", err)
	}
}

// BenchmarkPredict times the paper's plasma network.
func BenchmarkPredict(b *testing.B) {
	d := sample(1, 1000, 3, waves(17))
	n := must(Train(b.Context(), d, Data{}, Config{Recipe: Paper, Epochs: 1})).Network
	for b.Loop() {
		n.Predict(d.X, d.Y)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*d.Rows), "ns/row")
}
