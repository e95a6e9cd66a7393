package main

import (
	"os"
	"path/filepath"
	"strconv"

	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/table"
	"github.com/pclc/pclc/runtime/train"
)

// save writes a file in the scratch folder, and returns its path.
func (b *bench) save(name string, data []byte) string {
	path := filepath.Join(b.scratch, name)
	check(os.WriteFile(path, data, 0o600))
	return path
}

func (b *bench) saveTable(p problem) string {
	file := must(os.Create(filepath.Join(b.scratch, strconv.Itoa(p.rows())+".csv")))
	rows, _ := p.joined()
	var columns []table.Column
	for _, c := range table.Columns(p.prog.Inputs, p.prog.Outputs) {
		columns = append(columns, table.Column{Name: c.Name})
	}
	check(table.Write(file, table.CSV, columns, func(w *table.Writer) error { return w.Add(rows, nil) }))
	check(file.Close())
	return file.Name()
}

// command times whole runs of pclc, from the start of the process to a finished CSV.
func (b *bench) command() {
	p, sizes := b.linearPlasma(program.None), []int{10, 1000, 1_000_000}
	var tables []string
	for _, size := range sizes {
		tables = append(tables, b.saveTable(p.resized(size)))
	}
	truth := b.plasmaTruth()
	network := fit(truth.prog, train.Data{Rows: truth.rows(), Inputs: truth.inputs, Outputs: truth.outputs}, train.Paper)
	law, trained, result := b.save("plasma.lawc", p.prog.Encode()), b.save("plasma.model", must(network.Encode(model.Float32))), filepath.Join(b.scratch, "result.csv")
	timed := func(name string, args ...string) []float64 {
		cells, seconds := []string{name}, []float64{}
		for _, path := range tables {
			s := fastest(nil, func() { run(b.pclc, append(args, path, "--threads", "2", "-o", result)...) })
			cells, seconds = append(cells, duration(s)), append(seconds, s)
		}
		line(cells...)
		return seconds
	}
	heading("The command: a plasma CSV in, a CSV out, two cores", "Way", "10 rows", "1,000 rows", "1,000,000 rows")
	timed("`pclc predict`, the paper's network", "predict", trained)
	ours := timed("`pclc project`", "project", law)
	settings := p.job(sizes)
	settings["tables"] = tables
	rows, width := p.joined()
	polars := b.python("", "projection.polars_pipeline", 2, settings, rows, width)
	cells := []string{"polars and CasADi unrolled, Python already running; same answers: " + percent(agreement(p.withRows(result).resized(p.rows()).outputs, polars.answers, len(p.prog.Outputs), 1e-6))}
	for i, size := range sizes {
		cells = append(cells, versus(ours[i], polars.seconds[i]*float64(size)))
	}
	line(cells...)
}
