package main

import (
	"bytes"
	"encoding/csv"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// example is a system whose tables, and IPOPT's answers, come from systems/reference.
type example struct {
	*testing.T
	name string
}

func (e example) path(name string) string { return filepath.Join(root, "systems", e.name, name) }

func (e example) read(name string) []byte {
	data, err := os.ReadFile(e.path(name))
	must(e.T, err)
	return data
}

// pclc runs the binary, which must end with the given status.
func (e example) pclc(status int, args ...string) (stdout []byte, stderr string) {
	e.Helper()
	var summary strings.Builder
	cmd := exec.Command("pclc", args...)
	cmd.Stderr = &summary
	stdout, err := cmd.Output()
	if got, err := exitStatus(err); err != nil || got != status {
		e.Fatalf("pclc %v: status %d, error %v\n%s", args, got, err, &summary)
	}
	return stdout, summary.String()
}

type namedCells map[string]string

func (e example) rows(table []byte) (rows []namedCells) {
	records, err := csv.NewReader(bytes.NewReader(table)).ReadAll()
	must(e.T, err)
	for _, record := range records[1:] {
		row := namedCells{}
		for i, name := range records[0] {
			row[name] = record[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func (e example) number(row namedCells, column string) float64 {
	e.Helper()
	v, err := strconv.ParseFloat(row[column], 64)
	must(e.T, err)
	return v
}

func (e example) projected() []namedCells {
	compiled := filepath.Join(e.TempDir(), "laws.lawc")
	e.pclc(exitOK, "compile", e.path(e.name+".law"), "-o", compiled)
	result, _ := e.pclc(exitOK, "project", compiled, e.path("predictions.csv"))
	return e.rows(result)
}

const exitOK, exitSomeRowsFailed = 0, 3

func TestExamplesAgreeWithIPOPT(t *testing.T) {
	for _, name := range []string{"combustion", "climate", "grid"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			e := example{t, name}
			e.pclc(exitOK, "check", e.path(name+".law"), e.path("true.csv"))
			got := e.projected()
			for _, want := range e.rows(e.read("testdata/ipopt.csv")) {
				value := e.number(got[int(e.number(want, "row"))-1], want["column"])
				if gap := math.Abs(value-e.number(want, "value")) / e.number(want, "sigma"); !(gap <= 1e-6) {
					t.Errorf("got %v, which is %.2g sigma from %v", value, gap, want)
				}
			}
		})
	}
}

func TestHumidityIsNeverNegativeAfterTheStep(t *testing.T) {
	e, dry := example{t, "climate"}, 0
	for _, row := range e.projected() {
		for k := 1; k <= 30; k++ {
			q := e.number(row, "q_"+strconv.Itoa(k))
			if after := q + 1200*e.number(row, "dq_"+strconv.Itoa(k)); after < 0 {
				t.Errorf("level %d ends with humidity %v", k, after)
			} else if after < 1e-14*q {
				dry++
			}
		}
	}
	if dry == 0 {
		t.Error("no level reached its bound")
	}
}

func TestFloat32FractionsNeedWithin(t *testing.T) {
	e, folder := example{t, "combustion"}, t.TempDir()
	strict := filepath.Join(folder, "strict.law")
	must(t, os.WriteFile(strict, bytes.Replace(e.read("combustion.law"), []byte(" within 1e-6"), nil, 1), 0o644))
	must(t, os.WriteFile(filepath.Join(folder, "species.csv"), e.read("species.csv"), 0o644))
	_, summary := e.pclc(exitSomeRowsFailed, "project", strict, e.path("predictions.csv"))
	for _, want := range []string{"element[H]", "disagree", "`within ", "to law mass"} {
		if !strings.Contains(summary, want) {
			t.Errorf("the summary lacks %q:\n%s", want, summary)
		}
	}
}
