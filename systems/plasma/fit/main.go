// Fit finds the coefficients of discharge.law from a table of true discharges,
// and says how close the fitted model comes on the rows that it was not given.
//
//	go run ./systems/plasma/fit DATA -o systems/plasma/discharge.law
package main

import (
	"errors"
	"fmt"
	"log"
	"math"
	"slices"

	"github.com/spf13/pflag"
	"gonum.org/v1/gonum/stat"

	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/table"
	"github.com/pclc/pclc/runtime/train"
	"github.com/pclc/pclc/runtime/wholefile"
	"github.com/pclc/pclc/systems/plasma"
)

func main() {
	log.SetFlags(0)
	out := pflag.StringP("output", "o", "", "write the law file, with the fitted coefficients, to `FILE`")
	pflag.Parse()
	if pflag.NArg() != 1 {
		log.Fatalf("usage: fit DATA [-o FILE]\nFits the first 80%% of DATA's rows, and judges the rest.\n%s", pflag.CommandLine.FlagUsages())
	}
	if err := run(pflag.Arg(0), *out); err != nil {
		log.Fatal(err)
	}
}

func run(dataPath, lawPath string) error {
	m, err := newModel()
	if err != nil {
		return err
	}
	data, err := read(m.solver.Program(), dataPath)
	if err != nil {
		return err
	}
	fitted := data.Rows * 4 / 5
	values, err := m.fit(data.Slice(0, fitted))
	if err != nil {
		return err
	}
	fmt.Printf("Fitted %d coefficients to %d rows. Error on the other %d:\n\n", len(values), fitted, data.Rows-fitted)
	if err := m.judge(values, data.Slice(fitted, data.Rows)); err != nil || lawPath == "" {
		return err
	}
	return wholefile.WriteBytes(lawPath, []byte(rewrite(plasma.Model, m.params, values)))
}

func read(prog *program.Program, path string) (train.Data, error) {
	const fewestRows = 20
	file, err := table.Open(path)
	if err != nil {
		return train.Data{}, err
	}
	defer file.Close()
	d, err := file.Read(table.Want{Inputs: prog.Inputs[:plasma.Inputs], Outputs: prog.Outputs})
	if err != nil {
		return train.Data{}, err
	}
	if d.Rows < fewestRows {
		return train.Data{}, fmt.Errorf("%s: %d rows are too few; the fit needs %d", path, d.Rows, fewestRows)
	}
	data := train.Data{Rows: d.Rows, Inputs: d.Inputs, Outputs: d.Outputs}
	for i := range data.Rows {
		if row := data.Slice(i, i+1); !(min(slices.Min(row.Inputs), slices.Min(row.Outputs)) > 0) {
			return train.Data{}, fmt.Errorf("%s: the row needs a positive value for every input and output", d.Place(i))
		}
	}
	return data, nil
}

// judge prints the relative error of each output, solved from the law file's guess.
func (m *model) judge(params []float64, d train.Data) error {
	solved := m.solve(params, d.Inputs, nil)
	if slices.ContainsFunc(solved, math.IsNaN) {
		return errors.New("the fitted model has no solution for some rows")
	}
	fmt.Printf("%-8s %8s %16s\n", "output", "median", "95th percentile")
	for j := range plasma.Outputs {
		var percents []float64
		for i := j; i < len(solved); i += plasma.Outputs {
			percents = append(percents, 100*math.Abs(solved[i]/d.Outputs[i]-1))
		}
		slices.Sort(percents)
		fmt.Printf("%-8s %7.2f%% %15.2f%%\n", m.outputName(j),
			stat.Quantile(0.5, stat.Empirical, percents, nil), stat.Quantile(0.95, stat.Empirical, percents, nil))
	}
	return nil
}
