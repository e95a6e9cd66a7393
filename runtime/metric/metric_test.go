package metric_test

import (
	"bytes"
	"math"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/metric"
	"github.com/pclc/pclc/runtime/program"
)

type row = []float64

func compile(t testing.TB, law string) *program.Program {
	t.Helper()
	prog, err := compiler.Compile("test.law", []byte("system test\n"+strings.ReplaceAll(law, "; ", "\n")))
	if err != nil {
		t.Fatal(err)
	}
	return prog
}

func spread(prog *program.Program, rows row) *metric.Metric {
	s := metric.NewSpread(prog)
	s.Add(rows)
	return s.Metric()
}

func near(a, b row, share float64) bool {
	return slices.EqualFunc(a, b, func(a, b float64) bool { return math.Abs(a-b) <= share*math.Abs(b) })
}

func TestSpreadOfShortTables(t *testing.T) {
	nan := math.NaN()
	for _, c := range []struct {
		name, law  string
		rows, want row
	}{
		{"half the range", "output a, b [m]", row{1, 10, 3, 30, 2, 20}, row{1, 10}},
		{"one row", "output a, b [m]", row{-3, 5}, row{3, 5}},
		{"from absolute zero", "output a, b [degC]", row{0, 26.85}, row{273.15, 300}},
		{"zeros", "output a, b [m]; output c [s]", row{0, 4, 0, 0, 6, 0}, row{1, 1, 1}},
		{"nearly all zeros", "output a, b [m]", row{0, 1, 0, 1, 0, 1, 0, 1, 7, 1}, row{7, 1}},
		{"missing values", "output a, b [m]", row{1, nan, 5, 2, math.Inf(1), 4}, row{2, 1}},
		{"a stated sigma", "output a [m] +- 1; output b [m]", row{1, 2, 3, 8}, row{0, 3}},
		{"a logarithm", "output a [m] log; output b [m]", row{1, 0, 100, 2, -5, 2}, row{math.Ln10, 1}},
		{"an unknown", "output a, b [m]; unknown u [m] guess 1; law k: u = a", row{1, 10, 99, 3, 30, 99}, row{1, 10}},
	} {
		if got := spread(compile(t, c.law+"; law l: a = b"), c.rows).Sigma; !near(got, c.want, 1e-12) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}

func TestWildRowsAndLongTables(t *testing.T) {
	prog := compile(t, "output a [m]; output b [m] log +- 5%; law l: a = b")
	for _, n := range []int{50, 300_000} {
		var rows row
		for i := range n { // sorted, so that the first rows would mislead
			rows = append(rows, float64(i)/float64(n), 2)
		}
		rows[2], rows[10], rows[n], rows[2*n-3] = 1e30, -1e9, 1e12, 1e-7
		m := spread(prog, rows)
		if !near(m.Sigma, row{0.47, 0}, 0.06) || m.Floor[1] != 1e-7 {
			t.Errorf("%d rows: got %+v", n, m)
		}
		s := metric.NewSpread(prog)
		for piece := range slices.Chunk(rows, 14) {
			s.Add(piece)
		}
		if !reflect.DeepEqual(s.Metric(), m) {
			t.Errorf("%d rows: the size of the pieces changed the result", n)
		}
		if allocations := testing.AllocsPerRun(1, func() { s.Add(rows) }); n > 1000 && allocations > 0 {
			t.Error("the sample goes on growing")
		}
	}
}

func TestNeedsSpread(t *testing.T) {
	for tail, want := range map[string]bool{"": true, "+- 1": false, "log +- 1%": true, "log 1e-9 +- 1%": false} {
		if metric.NeedsSpread(compile(t, "output a [m] "+tail+"; law l: a = 1 [m]")) != want {
			t.Errorf("%q: want %v", tail, want)
		}
	}
}

const stored = "output a [m]; output b [kg]; output c [K]; law l: a = 1 [m]"

var sample = &metric.Metric{
	Sigma: row{0.5, 0.1, 2}, Relative: row{0.01, 0, 0}, Log: []bool{false, true, false}, Floor: row{0, 1e-3, 0},
	Correlation: row{1, 0.2, 0.3, 0.2, 1, 0.4, 0.3, 0.4, 1},
}

func TestFormat1(t *testing.T) {
	file, err := os.ReadFile("testdata/format1.metric")
	if err != nil {
		t.Fatal(err)
	}
	prog := compile(t, stored)
	if got, err := metric.Decode(prog, file); err != nil || !reflect.DeepEqual(got, sample) {
		t.Errorf("got %+v, %v", got, err)
	}
	if !bytes.Equal(sample.Encode(prog), file) {
		t.Error("the encoding has changed without a new format version")
	}
	for i := range file {
		altered := slices.Clone(file)
		altered[i] ^= 1
		for _, bad := range [][]byte{altered, file[:i]} {
			if _, err := metric.Decode(prog, bad); err == nil {
				t.Fatalf("accepted a file changed or cut at byte %d", i)
			}
		}
	}
}

func TestDecodeFollowsNamesAndUnits(t *testing.T) {
	file := sample.Encode(compile(t, stored))
	got, err := metric.Decode(compile(t, "output c [degF]; output b [g]; law l: b = 1 [g]"), file)
	if err != nil || !near(got.Sigma, row{3.6, 0.1}, 1e-12) || !near(got.Floor, row{0, 1}, 1e-12) || !near(got.Correlation, row{1, 0.4, 0.4, 1}, 0) {
		t.Errorf("got %+v, %v", got, err)
	}
	for law, want := range map[string]string{"output d [m]; law l: d = 0": "no output d", "output a [s]; law l: a = 0": "a in [m]"} {
		if _, err := metric.Decode(compile(t, law), file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
