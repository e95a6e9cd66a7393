package emit_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/pclc/pclc/compiler/emit"
	"github.com/pclc/pclc/runtime/program"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// folder is where one driver is built.
type folder struct {
	*testing.T
	path string
}

func (f folder) write(name string, text []byte) {
	if err := os.WriteFile(filepath.Join(f.path, name), text, 0o600); err != nil {
		f.Fatal(err)
	}
}

func (f folder) run(input, tool string, args ...string) string {
	f.Helper()
	if _, err := exec.LookPath(tool); err != nil {
		f.Skip(err)
	}
	cmd := exec.CommandContext(f.Context(), tool, args...)
	cmd.Dir, cmd.Stdin = f.path, strings.NewReader(input)
	output, err := cmd.CombinedOutput()
	if err != nil {
		f.Fatalf("%s: %v\n%.3000s", cmd, err, output)
	}
	return string(output)
}

// A builder emits a program, and builds it with a driver from testdata as driver.exe.
type builder func(folder, *program.Program, emit.Options)

func buildGo(f folder, prog *program.Program, o emit.Options) {
	o.Package = "main"
	source := must(emit.Go(prog, o))
	prefix := regexp.MustCompile(`(?m)^func (\S*)Project\(`).FindSubmatch(source)[1]
	f.write("laws.go", source)
	f.write("main.go", []byte(strings.ReplaceAll(string(must(os.ReadFile("testdata/driver.go"))), "Prefix", string(prefix))))
	f.write("go.mod", []byte("module driver\n\ngo 1.22\n"))
	f.run("", "go", "vet", "-trimpath", "laws.go")
	f.run("", "go", "build", "-trimpath", "-o", "driver.exe")
}

func buildC(flags ...string) builder {
	return func(f folder, prog *program.Program, o emit.Options) {
		o.Header = "laws.h"
		source, header, err := emit.C(prog, o)
		if err != nil {
			f.Fatal(err)
		}
		prefix := string(regexp.MustCompile(`size_t (\w+)project\(`).FindSubmatch(header)[1])
		f.write("laws.c", source)
		f.write("laws.h", header)
		f.write("main.c", must(os.ReadFile("testdata/driver.c")))
		f.run("", "gcc", append([]string{
			"-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror", "-DCALL(name)=" + prefix + "##name",
			"-DSIZE(name)=" + strings.ToUpper(prefix) + "##name", "main.c", "laws.c", "-lm", "-o", "driver.exe",
		}, flags...)...)
	}
}

// job is one call's choices and rows.
type job struct {
	keep, params, sigmas, inputs, predicted []float64
	acceptLocal                             int
}

// answer is what a driver prints for a row. jacobian is triples of an equation, an output and a value.
type answer struct {
	status                       int
	distance                     float64
	outputs, residuals, jacobian []float64
}

func (f folder) ask(prog *program.Program, j job) (answers []answer) {
	n := len(prog.Outputs)
	input := fmt.Sprint(len(j.predicted)/n, j.keep, j.acceptLocal, j.params, j.sigmas, j.inputs, j.predicted)
	for line := range strings.Lines(f.run(strings.NewReplacer("[", "", "]", "").Replace(input), filepath.Join(f.path, "driver.exe"))) {
		var v []float64
		for field := range strings.FieldsSeq(line) {
			v = append(v, must(strconv.ParseFloat(field, 64)))
		}
		answers = append(answers, answer{int(v[0]), v[1], v[2:][:n], v[2+n:][:len(prog.Laws)], v[2+n+len(prog.Laws):]})
	}
	if len(answers)*n != len(j.predicted) {
		f.Fatalf("%d answers for %d rows", len(answers), len(j.predicted)/n)
	}
	return answers
}
