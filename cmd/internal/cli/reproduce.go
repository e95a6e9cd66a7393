package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"github.com/pclc/pclc/runtime/table"
	"github.com/pclc/pclc/systems/paper"
)

func init() {
	register(command{
		name: "reproduce", args: "[springmass|plasma] -o DIR", maxArgs: 1, readsTables: true,
		summary: "Run the studies of the paper, and write a report with plots",
		detail: `The paper is Valente et al., arXiv:2502.15755. DIR/report.html sets each of its figures beside ours
by its recipe and ours at our best, and says where they differ. The plots are also in DIR as SVG,
and the numbers as CSV. With no system named, both are run.

The default is a reduced run. Each trial is saved in DIR/saved as it ends, so the same
command goes on after an interruption. Remove that folder to start afresh.`,
		example: "pclc reproduce -o report\npclc reproduce plasma --full --data loki.txt -o report",
		setup: func(flags *pflag.FlagSet) runFunc {
			var o paper.Options
			flags.StringVarP(&o.Dir, "output", "o", "", "write the report in the folder `DIR`")
			flags.BoolVar(&o.Full, "full", false, "use the paper's sizes: 30 networks, 18 widths, and 11 data sizes by 20 draws")
			data := flags.String("data", "", "take the plasma data from `FILE`, not from the simulator")
			sweep := flags.String("sweep", "", "take the true curve against pressure from `FILE`, whose current and radius are constant")
			flags.Uint64Var(&o.Seed, "seed", 1, "the seed `S` of the data and the networks")
			addThreadsFlag(flags, &o.Threads)
			return func(e *env, args []string) error { return runReproduce(e, args, o, *data, *sweep) }
		},
	})
}

func runReproduce(e *env, args []string, o paper.Options, dataPath, sweepPath string) (err error) {
	o.SpringMass, o.Plasma = true, true
	for _, name := range args {
		if _, err := findBuiltin(name); err != nil {
			return err
		}
		o.SpringMass, o.Plasma = name == springmassName, name == plasmaName
	}
	switch {
	case o.Dir == "" || o.Dir == "-":
		return usagef("name a folder for the report with -o")
	case !o.Plasma && dataPath+sweepPath != "":
		return usagef("--data and --sweep are for the plasma")
	}
	if o.Data, err = e.readPlasmaData(dataPath); err != nil {
		return err
	}
	if o.Sweep, err = e.readPlasmaData(sweepPath); err != nil {
		return err
	}
	bar := e.progress("trials")
	o.Progress = func(done, total int) {
		bar.describe(fmt.Sprintf("%d of %d trials", done, total))
		bar.set(int64(done), int64(total))
	}
	summary, err := paper.Reproduce(context.Background(), o)
	bar.close()
	if err != nil {
		return err
	}
	e.printFindings(summary)
	return nil
}

// readPlasmaData reads no file if path is empty.
func (e *env) readPlasmaData(path string) (paper.Table, error) {
	b, err := findBuiltin(plasmaName)
	if err != nil || path == "" {
		return paper.Table{}, err
	}
	d, err := e.readCompleteTable(path, table.Variables(b.prog))
	if err != nil {
		return paper.Table{}, err
	}
	return paper.Table{Name: filepath.Base(d.Name), Rows: d.Rows, Inputs: d.Inputs, Outputs: d.Outputs}, nil
}

func (e *env) printFindings(s *paper.Summary) {
	if s.Resumed > 0 {
		e.notef("Of %s, %s were found saved in %s.", count(s.Trials, "trial"), grouped(s.Resumed), s.Saved)
	}
	for _, note := range s.Notes {
		e.notef("%s", note)
	}
	judged := slices.DeleteFunc(s.Findings, func(f paper.Finding) bool { return f.Verdict == "" })
	differing := slices.DeleteFunc(slices.Clone(judged), func(f paper.Finding) bool { return f.Verdict == paper.Agrees })
	e.printf("%d of %d findings agree with the paper.\n", len(judged)-len(differing), len(judged))
	for _, f := range differing {
		e.printf("  %s differs. %s\n    the paper: %s; here: %s\n", f.Study, f.What, f.Paper, f.Ours)
	}
	e.printf("The report is %s\n", s.Report)
}
