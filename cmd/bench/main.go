// Command bench times pclc beside its peers, checks that they give the same
// answers, and prints the tables of docs/speed.md. Run it from the root of a
// checkout, on Linux, with a Python that has the packages in cmd/bench/environment.yml.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"
)

// bench is the settings of a run.
type bench struct {
	interpreter, scratch string
	// pclc and library are the paths of the built command and C library.
	pclc, library string
	// The rest are paths of inputs to time beside or in place of our own.
	plasmaLaw, plasmaTable, plasmaData, cases, models string
}

// sizes are the numbers of rows at which an interface is timed.
var sizes = []int{1, 1000, 1_000_000}

var sections = []struct {
	name string
	run  func(*bench)
}{
	{"plasma", (*bench).plasma},
	{"variants", (*bench).variants},
	{"curved", (*bench).curved},
	{"large", (*bench).large},
	{"command", (*bench).command},
	{"learning", (*bench).learning},
	{"imported", (*bench).imported},
}

func main() {
	log.SetFlags(0)
	b := &bench{}
	var names []string
	for _, s := range sections {
		names = append(names, s.name)
	}
	only := pflag.StringSlice("only", names, "the sections to run")
	pflag.StringVar(&b.interpreter, "python", "python3", "the Python that has the peers")
	pflag.StringVar(&b.plasmaLaw, "plasma-law", "systems/plasma/plasma.law", "the plasma system's law file")
	pflag.StringVar(&b.plasmaTable, "plasma-table", "systems/plasma/predictions.csv", "predictions for it")
	pflag.StringVar(&b.plasmaData, "plasma-data", "", "true data to train on, in place of simulated")
	pflag.StringVar(&b.cases, "cases", "", "a folder of more systems, each a folder with system.law and in.csv")
	pflag.StringVar(&b.models, "models", "", "a folder of more ONNX models")
	pflag.Parse()
	for _, name := range *only {
		if !slices.Contains(names, name) {
			log.Fatalf("there is no section %q; there are %v", name, names)
		}
	}
	b.scratch = must(os.MkdirTemp("", "pclc-bench"))
	defer func() { check(os.RemoveAll(b.scratch)) }()
	b.pclc, b.library = filepath.Join(b.scratch, "pclc"), filepath.Join(b.scratch, "libpclc.so")
	run("go", "build", "-buildmode=c-shared", "-o", b.library, "./cmd/libpclc")
	run("go", "build", "-o", b.pclc, "./cmd/pclc")
	for _, s := range sections {
		if slices.Contains(*only, s.name) {
			s.run(b)
			fmt.Println()
		}
	}
}

// check ends the run: a benchmark that went wrong has nothing to report.
func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
