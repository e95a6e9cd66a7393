package calibrate_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/calibrate"
	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/project"
)

type row = []float64

// fit calibrates on true rows with a + b = total, and errors made from three normal numbers.
func fit(t *testing.T, rows int, seed uint64, o calibrate.Options, errorOf func(truth row, x, y, z float64) row) (*calibrate.Result, error) {
	t.Helper()
	prog, err := compiler.Compile("test.law", []byte("system test\ninput total [1]\noutput a, b, c [1]\nlaw sum: a + b = total\n"))
	if err != nil {
		t.Fatal(err)
	}
	random := rand.New(rand.NewPCG(seed, 1))
	var inputs, predicted, truth row
	for range rows {
		r := row{math.Exp(4 * random.Float64()), math.Exp(4 * random.Float64()), math.Exp(4 * random.Float64())}
		e := errorOf(r, random.NormFloat64(), random.NormFloat64(), random.NormFloat64())
		inputs, truth, predicted = append(inputs, r[0]+r[1]), append(truth, r...), append(predicted, r[0]+e[0], r[1]+e[1], r[2]+e[2])
	}
	result, err := calibrate.Fit(prog, inputs, predicted, truth, o)
	if err == nil {
		if _, err := project.New(prog, project.Options{Metric: result.Metric}); err != nil {
			t.Fatal(err)
		}
	}
	return result, err
}

func TestFindsTheFormOfTheErrors(t *testing.T) {
	for _, c := range []struct {
		want    string
		errorOf func(truth row, x, y, z float64) row
		sigmas  row
		// left is the share of the raw error that the best projection leaves.
		left float64
	}{
		{"identity", func(_ row, x, y, z float64) row { return row{x / 10, y / 10, z / 10} }, row{0.1, 0.1, 0.1}, (1 + math.Sqrt2) / 3},
		{"diagonal", func(_ row, x, y, z float64) row { return row{x / 10, y / 1000, z / 100} }, row{0.1, 0.001, 0.01}, 12.0 / 111},
		{"covariance", func(_ row, x, y, _ float64) row { return row{x / 10, y / 10, (x + y) / 10} }, row{0.1, 0.1, 0.1414}, 0.5 / (1 + math.Sqrt(0.5)) * math.Sqrt2},
	} {
		r, err := fit(t, 2000, 1, calibrate.Options{}, c.errorOf)
		if err != nil || !strings.HasPrefix(r.Chosen.Name, c.want) || math.Abs(r.Chosen.Error/r.Raw/c.left-1) > 0.06 {
			t.Fatalf("got %+v, %v; want %s, leaving %v", r, err, c.want, c.left)
		}
		for j, want := range c.sigmas {
			if math.Abs(r.Metric.Sigma[j]/want-1) > 0.06 {
				t.Errorf("%s: got the sigmas %v, want %v", c.want, r.Metric.Sigma, c.sigmas)
			}
		}
		if again, _ := fit(t, 2000, 1, calibrate.Options{Threads: 1}, c.errorOf); !reflect.DeepEqual(r, again) {
			t.Errorf("%s: the number of threads changed the result", c.want)
		}
	}
}

func byShare(r row, x, y, z float64) row { return row{r[0] * x / 100, r[1] * y / 100, r[2] * z / 100} }

func TestErrorsThatGrowWithTheValue(t *testing.T) {
	r, err := fit(t, 1000, 1, calibrate.Options{}, byShare)
	if err != nil || !strings.HasSuffix(r.Chosen.Name, "relative") || math.Abs(r.Metric.Relative[0]-0.01) > 1e-3 {
		t.Errorf("got %+v, %v", r, err)
	}
	log := model.Feature{Log: true, Floor: 1e-3, Scale: 2}
	r, err = fit(t, 1000, 1, calibrate.Options{Features: []model.Feature{log, log, log}}, byShare)
	if err != nil || !r.Metric.Log[0] || r.Metric.Floor[0] != 1e-3 || math.Abs(r.Metric.Sigma[0]-0.01) > 1e-3 {
		t.Errorf("got %+v, %v", r, err)
	}
}

func TestWildRowsDoNotChooseARicherForm(t *testing.T) {
	for seed := range uint64(10) {
		rows := 0
		r, err := fit(t, 200, seed, calibrate.Options{}, func(_ row, x, y, z float64) row {
			if rows++; rows <= 2 {
				return row{5, 0, 5}
			}
			return row{x / 10, y / 10, z / 10}
		})
		if err != nil || r.Metric.Correlation != nil {
			t.Errorf("seed %d: got %+v, %v", seed, r, err)
		}
	}
}

func TestExactAndMissingPredictions(t *testing.T) {
	r, err := fit(t, 50, 1, calibrate.Options{}, func(row, float64, float64, float64) row { return row{0, 0, 0} })
	if err != nil || r.Chosen.Failed > 0 || r.Chosen.Error > 1e-14 {
		t.Errorf("an exact model: got %+v, %v", r, err)
	}
	if _, err = fit(t, 50, 1, calibrate.Options{}, func(row, float64, float64, float64) row { return row{0, math.NaN(), 0} }); err == nil || !strings.Contains(err.Error(), "at least 3 rows") {
		t.Errorf("no complete rows: got %v", err)
	}
	if _, err = fit(t, calibrate.MinRows, 1, calibrate.Options{}, byShare); err != nil {
		t.Error(err)
	}
}
