package cli

import (
	"github.com/spf13/pflag"

	"github.com/pclc/pclc/runtime/metric"
	"github.com/pclc/pclc/runtime/table"
)

func init() {
	register(command{
		name: "project", args: "LAW TABLE", minArgs: 2, maxArgs: 2, readsTables: true,
		summary: "Move each row of predictions to the nearest point that obeys the laws",
		detail: `LAW is a .law or .lawc file. TABLE has a column for each input and output; others pass through.
The result adds the columns status and distance, which is how far the row moved, in sigmas.
A row that fails has empty outputs, and the exit status is then 3.

How far each output may move is set by --metric, or else by its sigma in the law file,
or else by the spread of its column.`,
		example: "pclc project mixer.law predictions.csv -o lawful.csv\npclc project plasma.lawc - --laws ideal_gas,current < predictions.csv",
		setup: func(flags *pflag.FlagSet) runFunc {
			out := flags.StringP("output", "o", "", "write to `FILE` (.csv, .tsv, .npy or .parquet), not standard output")
			metricPath := flags.String("metric", "", "weigh the outputs by the `FILE` that calibrate wrote")
			choice := addProjectFlags(flags)
			return func(e *env, args []string) error { return runProject(e, args[0], args[1], *out, *metricPath, choice) }
		},
	})
}

func runProject(e *env, lawPath, tablePath, outPath, metricPath string, choice *projectFlags) error {
	prog, err := e.loadLaw(lawPath)
	if err != nil {
		return err
	}
	if err := choice.check(prog); err != nil {
		return err
	}
	file, err := e.openTable(tablePath)
	if err != nil {
		return err
	}
	defer file.Close()
	var m *metric.Metric
	if metricPath != "" {
		m, err = e.readMetric(metricPath, prog)
	} else {
		m, err = e.spreadOfTable(prog, file, choice.threads, nil)
	}
	if err != nil {
		return err
	}
	onOneCore := *choice // the table's blocks are what is shared out
	onOneCore.threads = 1
	projector, err := onOneCore.bind(prog, m)
	if err != nil {
		return err
	}
	return e.streamRows(file, outPath, rowJob{want: table.Variables(prog), threads: choice.threads, projector: projector, params: choice.params})
}
