//go:build cgo && unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/project"
	"github.com/pclc/pclc/runtime/study"
	"github.com/pclc/pclc/runtime/train"
)

// run runs a program in the folder of the examples, and returns what it printed.
func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir = "examples"
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestLibrary(t *testing.T) {
	dir := t.TempDir()
	run(t, "go", "build", "-buildmode=c-shared", "-buildvcs=false", "-o", filepath.Join(dir, "libpclc.so"), "..")
	build := func(t *testing.T, compiler string, args ...string) string {
		program := filepath.Join(t.TempDir(), "program")
		run(t, compiler, slices.Concat(args, []string{"-Wall", "-Wextra", "-Werror", "-o", program, "-L" + dir, "-Wl,-rpath," + dir, "-lpclc"})...)
		return program
	}
	buildC := func(t *testing.T, source string) string {
		return build(t, "cc", "-std=c99", "-pedantic", "-I..", source)
	}
	// The first row's excess of 0.5 is shared 4 to 1, as the squares of the sigmas are.
	const projected = "top = 3.100, bottom = 6.900, ok\ntop = 0.000, bottom = 1.000, ok\ninfeasible: mass\n"

	t.Run("C", func(t *testing.T) {
		if got := run(t, buildC(t, "project.c")); got != projected {
			t.Errorf("got\n%s", got)
		}
	})
	t.Run("Fortran", func(t *testing.T) {
		if _, err := exec.LookPath("gfortran"); err != nil {
			t.Skip("gfortran is not installed; .ci/python runs this test")
		}
		if got := run(t, build(t, "gfortran", "-std=f2018", "-ffpe-trap=invalid,zero,overflow", "-J", dir, "../fortran/pclc.f90", "project.f90")); got != projected {
			t.Errorf("got\n%s", got)
		}
	})
	t.Run("misuse", func(t *testing.T) { run(t, buildC(t, "../testdata/misuse.c")) })
	t.Run("a model gives the bits that were judged", func(t *testing.T) {
		path := filepath.Join(dir, "splitter.model")
		want := judgedModel(t, path)
		lines := strings.Split(strings.TrimSpace(run(t, buildC(t, "predict.c"), path, "7.25")), "\n")
		if len(lines) != len(want) {
			t.Fatalf("got %q", lines)
		}
		for j, line := range lines {
			if got := must(strconv.ParseFloat(strings.Fields(line)[1], 64)); got != want[j] || !strings.HasSuffix(line, " kg/s") {
				t.Errorf("got %s, want %v", line, want[j])
			}
		}
	})
}

// judgedModel writes a model file, and returns what evaluation makes of a feed of 7.25.
func judgedModel(t *testing.T, path string) []float64 {
	prog := must(compiler.Compile("splitter.law", must(os.ReadFile("examples/splitter.law"))))
	data := train.Data{Rows: 20}
	for i := range data.Rows {
		feed := float64(i + 1)
		top := feed * feed / (feed + 10)
		data.Inputs, data.Outputs = append(data.Inputs, feed), append(data.Outputs, top, feed-top)
	}
	file := must(must(train.Train(t.Context(), prog, data, train.Options{Family: train.GP})).Surrogate.Encode(model.Float32))
	if err := os.WriteFile(path, file, 0o600); err != nil {
		t.Fatal(err)
	}
	return must(study.Evaluate(must(study.Predict(must(model.Decode(file)), []float64{7.25}, []float64{3, 4.25})), project.Options{})).Points
}
