package onnx

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// examples returns the paths, without extension, of the models that testdata/export.py gave answers for.
func examples() []string {
	paths := must(filepath.Glob("testdata/*.txt"))
	for i, path := range paths {
		paths[i] = strings.TrimSuffix(path, ".txt")
	}
	return paths
}

func predict(m *Model, inputs []float64) []float64 {
	in, out := m.Widths()
	outputs := make([]float64, len(inputs)/in*out)
	return must(outputs, m.Predict(inputs, outputs))
}

func randomRows(m *Model, rows int) []float64 {
	in, _ := m.Widths()
	rng, inputs := rand.New(rand.NewPCG(1, 2)), make([]float64, rows*in)
	for i := range inputs {
		inputs[i] = rng.NormFloat64()
	}
	return inputs
}

func same(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return x == y || math.IsNaN(x) && math.IsNaN(y) })
}

func TestAgreesWithOnnxruntime(t *testing.T) {
	for _, path := range examples() {
		m := must(Decode(must(Read(path + ".onnx")).Encode()))
		in, out := m.Widths()
		var inputs, want []float64
		for i, word := range strings.Fields(string(must(os.ReadFile(path + ".txt")))) {
			if v := must(strconv.ParseFloat(word, 64)); i%(in+out) < in {
				inputs = append(inputs, v)
			} else {
				want = append(want, v)
			}
		}
		got, tolerance := predict(m, inputs), 5e-6
		if strings.HasSuffix(path, "double") {
			tolerance = 1e-14
		}
		if len(got) != len(want) || len(got) != 12*out {
			t.Fatalf("%s: %d outputs, want %d", path, len(got), len(want))
		}
		for i, v := range got {
			if !(math.Abs(v-want[i]) <= tolerance*(1+math.Abs(want[i]))) {
				t.Errorf("%s, row %d, column %d: %v, want %v", path, i/out, i%out, v, want[i])
			}
		}
	}
}

func TestRowsArePredictedAlone(t *testing.T) {
	var group sync.WaitGroup
	for _, path := range examples() {
		m := must(Read(path + ".onnx"))
		in, out := m.Widths()
		inputs := randomRows(m, 301)
		inputs[7*in], inputs[9*in] = math.NaN(), 1e300
		together := predict(m, inputs)
		if !strings.HasSuffix(path, "pipeline") && !slices.ContainsFunc(together[7*out:][:out], math.IsNaN) {
			t.Errorf("%s: a NaN gave %v", path, together[7*out:][:out])
		}
		for _, rows := range []int{1, 5, 21, 40} {
			group.Go(func() {
				var got []float64
				for part := range slices.Chunk(inputs, rows*in) {
					got = append(got, predict(m, part)...)
				}
				if !same(got, together) {
					t.Errorf("%s: predicting %d rows at a time changes them", path, rows)
				}
			})
		}
	}
	group.Wait()
}

func TestEveryTruncationIsRefused(t *testing.T) {
	for _, name := range []string{"tanks", "perceptron", "norms"} {
		file := must(os.ReadFile("testdata/" + name + ".onnx"))
		whole := must(load(file, nil))
		inputs := randomRows(whole, 3)
		for size := range file {
			// A file that loses only a repeated or unused last field is as good as whole.
			if m, err := load(file[:size], nil); err == nil && (len(file)-size > 20 || !same(predict(m, inputs), predict(whole, inputs))) {
				t.Errorf("%s: %d of %d bytes were accepted", name, size, len(file))
			}
		}
	}
}

func TestSideFiles(t *testing.T) {
	const side = "residual.onnx.data"
	file, weights := must(os.ReadFile("testdata/residual.onnx")), must(os.ReadFile("testdata/"+side))
	// Each location is as long as the true one, so that the file stays sound.
	for _, c := range []struct{ location, want string }{
		{side, "missing"},
		{"shorter__onnx.data", "cut short"},
		{"../outer.onnx.data", "not within"},
		{"/an/absolute/place", "not within"},
		{"linked___onnx.data", "escapes"},
		{"folder___onnx.data", "not a plain file"},
		{"weights/first.data", ""},
	} {
		outer := t.TempDir()
		inner := filepath.Join(outer, "model")
		for path, data := range map[string][]byte{
			"model/m.onnx":             []byte(strings.ReplaceAll(string(file), side, c.location)),
			"model/shorter__onnx.data": weights[:len(weights)-1], "outer.onnx.data": weights,
			"model/folder___onnx.data/w": nil, "model/weights/first.data": weights,
		} {
			path = filepath.Join(outer, path)
			must(0, os.MkdirAll(filepath.Dir(path), 0o700))
			must(0, os.WriteFile(path, data, 0o600))
		}
		if os.Symlink("../outer.onnx.data", filepath.Join(inner, "linked___onnx.data")) != nil && c.want == "escapes" {
			continue
		}
		if _, err := Read(filepath.Join(inner, "m.onnx")); (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.location, err, c.want)
		}
	}
}

// FuzzDecode checks that whatever is accepted runs, and treats rows alike.
func FuzzDecode(f *testing.F) {
	for _, path := range examples() {
		f.Add(must(Read(path + ".onnx")).Encode())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if m, err := Decode(data); err == nil {
			checkRuns(t, m)
		}
	})
}

func checkRuns(t *testing.T, m *Model) {
	in, out := m.Widths()
	inputs := randomRows(m, 3)
	if alone, together := predict(m, inputs[:in]), predict(m, inputs)[:out]; !same(alone, together) {
		t.Errorf("a row is %v alone, and %v with others", alone, together)
	}
}

func BenchmarkPredict(b *testing.B) {
	for _, path := range examples() {
		m := must(Read(path + ".onnx"))
		inputs := randomRows(m, 1000)
		outputs := predict(m, inputs)
		b.Run(filepath.Base(path), func(b *testing.B) {
			for b.Loop() {
				must(0, m.Predict(inputs, outputs))
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(1000*b.N), "ns/row")
		})
	}
}
