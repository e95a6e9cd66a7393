package compiler_test

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/program"
)

func compile(t testing.TB, src string) *program.Program {
	t.Helper()
	p, err := compiler.Compile("test.law", []byte(src))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestSlopesAtAwkwardPoints(t *testing.T) {
	for law, want := range map[string]float64{
		"x^1.5 + x":                   1,
		"3 * (2 * x)^2.5 + x":         1,
		"x^1.3 + x":                   1,
		"if(x > 1, sqrt(x), 2 * x)":   2,
		"max(log(x), -1) + 3 * x":     3,
		"if(x > 0, 1 / x, x) * (x+4)": 4,
		"sqrt(x^2 + x^4)^2 + 5 * x":   5,
		"sqrt(x^2) * x + 6 * x":       6,
	} {
		p := compile(t, "output x [1]\nlaw a: "+law+" = 1")
		if got := p.NewEvaluator(nil, first(&p.Laws[0].Residual, 0)).Eval(nil, []float64{0})[0]; got != want {
			t.Errorf("the slope of %s at 0 is %v, want %v", law, got, want)
		}
	}
}

func TestRegroupingDoesNotOverflow(t *testing.T) {
	p := compile(t, "input N [1]\noutput n [1]\nlaw a: (n / N)^14 = 1")
	f := &p.Laws[0].Residual
	got := p.NewEvaluator(nil, f.Value, f.Gradient[0].Value, f.Hessian[0].Value).Eval([]float64{1e25}, []float64{2e25})
	for k, want := range []float64{1<<14 - 1, 14 << 13 / 1e25, 14 * 13 << 12 / 1e50} {
		if !(math.Abs(got[k]/want-1) < 1e-13) {
			t.Errorf("derivative %d is %v, want %v", k, got[k], want)
		}
	}
}

func TestSwitches(t *testing.T) {
	for law, want := range map[string]int{
		"abs(u) * x + max(u, 1)":             0,
		"if(u > 0, x, y)":                    0,
		"abs(x) + max(x, 0) + min(0, x)":     1,
		"if(x > y, 1, 2) * min(x, y)":        1,
		"if(x > y, x, 2) + if(y >= x, 1, y)": 1,
		"abs(max(x, y))":                     2,
	} {
		if p := compile(t, "input u [1]\noutput x, y [1] +- abs(x)\nlet unused = abs(y)\nlaw a: "+law+" = 1"); len(p.Switches) != want {
			t.Errorf("%s has %d switches, want %d", law, len(p.Switches), want)
		}
	}
}

func TestSmoothSwitches(t *testing.T) {
	for law, want := range map[string]bool{
		"3 * u * x * abs(x)":          true,
		"(x - y) * abs(x - y)^0.85":   true,
		"y * max(x - 1, 0)^1.5":       true,
		"if(x > 0, x^2, 0)":           true,
		"abs(x)":                      false,
		"y * abs(x)":                  false,
		"x * abs(x) + abs(x)":         false,
		"if(x > 0, x^2, 1)":           false,
		"x * if(x > 0, 2, 1)":         false,
		"sqrt(abs(x)^2 * abs(x)) / x": false,
	} {
		if got := compile(t, "input u [1]\noutput x, y [1]\nlaw a: "+law+" = y").SmoothSwitches(); len(got) != 1 || got[0] != want {
			t.Errorf("%s: got %v, want %v", law, got, want)
		}
	}
}

func TestResidualAndTerms(t *testing.T) {
	p := compile(t, "input u [1]\noutput x, y [1]\nlet s = x - 2 * y\nlaw a: s + u >= x * y")
	law := p.Laws[0]
	got := slices.Clone(p.NewEvaluator(nil, append(law.Terms, law.Residual.Value)...).Eval([]float64{1}, []float64{3, 5}))
	if slices.Sort(got[:len(got)-1]); !law.Inequality || law.Text != "s + u >= x * y" || !slices.Equal(got, []float64{1, 3, 10, 15, 21}) {
		t.Errorf("the law is %+v, with terms and residual %v", law, got)
	}
}

func TestRefusals(t *testing.T) {
	for want, src := range map[string]string{
		"test.law:2:8: the law a does not vary":       "output x [1]\nlaw a: (x + 1) - x = 2",
		"test.law:2:8: the derivatives are too large": "output x[1..5000] [1]\nlaw a: sum(x)^2 = 1",
	} {
		if _, err := compiler.Compile("test.law", []byte(src)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestUnknownsMustBeDetermined(t *testing.T) {
	for laws, determined := range map[string]bool{
		"a + b = s \n law two: a - b = s":                          true,
		"a + b = s \n law two: a + (1 + 1e-15) * b = s":            true,
		"1e-200 * a = exp(-1e6 / b) \n law two: 1e200 * b = s":     true,
		"if(s > 0, a, b) = 1 \n law two: if(s > 0, b, a) = 2":      true,
		"a + b = s \n law two: 2 * a + 2 * b = 1":                  false,
		"a * b = s \n law two: exp(a * b) = y":                     false,
		"a / b = s \n law two: y * b / a = 1":                      false,
		"a = s \n law two: y = if(b > 0, 1, 2)":                    false,
		"a + b = s \n law two: (a + b)^2 = y \n law three: a <= 1": false,
	} {
		_, err := compiler.Compile("test.law", []byte("input s [1]\noutput y [1]\nunknown a, b [1]\nlaw one: "+laws))
		if determined != (err == nil) || err != nil && !strings.Contains(err.Error(), "3:12: the laws do not determine the unknown b") {
			t.Errorf("%s: %v", laws, err)
		}
	}
}

func chainOf(n int) string {
	return fmt.Sprintf(`const n = %d
input rms [K]
output T[1..n] [K] +- 1
law power: sum(i in 1..n: T[i]^2) / n = rms^2
law steady[i in 2..n-1]: T[i-1] - 2 * T[i] + T[i+1] = 1e-9 [K^-3] * T[i]^4`, n)
}

func TestAChainTakesLinearMemory(t *testing.T) {
	allocated := func(n int) float64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		p := compile(t, chainOf(n))
		runtime.ReadMemStats(&after)
		if len(p.Laws[0].Residual.Gradient) != n || len(p.Laws[0].Residual.Hessian) != n {
			t.Errorf("the sum over %d outputs has the wrong sparsity", n)
		}
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	if growth := allocated(10_000) / allocated(1250); growth > 12 {
		t.Errorf("8 times the outputs took %.1f times the memory", growth)
	}
}

func lawFiles(t testing.TB) map[string][]byte {
	paths, err := filepath.Glob("../systems/*/*.law")
	if err != nil || len(paths) == 0 {
		t.Fatal("no law files", err)
	}
	files := map[string][]byte{}
	for _, path := range paths {
		if files[path], err = os.ReadFile(path); err != nil {
			t.Fatal(err)
		}
	}
	return files
}

func TestCompilingGivesTheSameBytesEachTime(t *testing.T) {
	for path, src := range lawFiles(t) {
		var files [3][]byte
		for i := range files {
			p, err := compiler.Compile(path, src)
			if err != nil {
				t.Fatal(err)
			}
			files[i] = p.Encode()
		}
		if !bytes.Equal(files[0], files[1]) || !bytes.Equal(files[0], files[2]) {
			t.Errorf("%s compiles to different bytes", path)
		}
	}
}

// FuzzCompile checks that no text panics, and that whatever compiles is a valid program.
func FuzzCompile(f *testing.F) {
	const table = "name;a [m];b\nH2;1,5;2\nO2;;3\n"
	for _, src := range lawFiles(f) {
		if len(src) < 2000 {
			f.Add(src, table)
		}
	}
	for _, src := range []string{
		chainOf(4), declarations + "law a: guarded(x, min(y, z)) <= atan2(u, k)^x within 1%",
		"table t = \"t.csv\" by name\nstate Y[t] [m] >= -t.b log 1 +- 2% + 1\nunknown T [K] guess 3\nlaw a[k in t]: Y'[k] = t[k, b] * Y[k]\nlaw b: T = 5 [degC]\nset s = a, b",
		"index s = {a, \"b\"}\nparam A[1..2, s] = {{1, 2}, {3, 4}} [g]\noutput x[i in 1..40 where i in {1, 2}] [kg] as \"x{}\"\nlaw l: prod(x) = max(j in s: A[1, j])^2",
	} {
		f.Add([]byte(src), table)
	}
	f.Fuzz(func(t *testing.T, src []byte, table string) {
		p, err := compiler.CompileFS("f.law", src, fstest.MapFS{"t.csv": {Data: []byte(table)}})
		if err != nil {
			if !strings.HasPrefix(err.Error(), "f.law:") {
				t.Fatalf("an error with no place: %v", err)
			}
		} else if _, err := program.Decode(p.Encode()); err != nil {
			t.Fatal(err)
		}
	})
}

func BenchmarkCompile(b *testing.B) {
	sources := [][2]string{{"plasma", string(lawFiles(b)[filepath.FromSlash("../systems/plasma/plasma.law")])}}
	for _, n := range []int{1000, 10_000, 40_000} {
		sources = append(sources, [2]string{fmt.Sprint("chain", n), chainOf(n)})
	}
	for _, source := range sources {
		b.Run(source[0], func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				compile(b, source[1])
			}
		})
	}
}
