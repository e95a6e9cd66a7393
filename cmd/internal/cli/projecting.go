package cli

import (
	"fmt"

	"github.com/pclc/pclc/runtime/metric"
	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/project"
	"github.com/pclc/pclc/runtime/table"
)

// options returns what the flags choose. The metric may be nil.
func (p *projectFlags) options(m *metric.Metric) project.Options {
	return project.Options{Laws: p.laws, Without: p.without, Params: p.params, Metric: m, Threads: p.threads}
}

// check refuses a law or a param that the program does not have, before any table is read.
func (p *projectFlags) check(prog *program.Program) error {
	_, err := prog.ChooseLaws(p.laws, p.without)
	if err == nil {
		_, err = prog.ParamValues(p.params)
	}
	return err
}

func (p *projectFlags) bind(prog *program.Program, m *metric.Metric) (*project.Projector, error) {
	return project.New(prog, p.options(m))
}

// readMetric reads a file that calibrate wrote.
func (e *env) readMetric(path string, prog *program.Program) (*metric.Metric, error) {
	data, err := e.readFile(path)
	if err != nil {
		return nil, err
	}
	m, err := metric.Decode(prog, data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", displayName(path), err)
	}
	return m, nil
}

// spreadMetric weighs the outputs that have no sigma by the spread of their
// predictions, whose rows include the unknowns. It is nil if all have a sigma.
func (e *env) spreadMetric(prog *program.Program, outputs []float64) *metric.Metric {
	if !metric.NeedsSpread(prog) {
		return nil
	}
	spread := metric.NewSpread(prog)
	spread.Add(outputs)
	e.noteSpread(prog)
	return spread.Metric()
}

// spreadOfTable is spreadMetric for a table of any size, which can then be read again.
// If s is not nil, its predictions stand for the table's outputs.
func (e *env) spreadOfTable(prog *program.Program, file *table.File, threads int, s *model.Surrogate) (*metric.Metric, error) {
	if !metric.NeedsSpread(prog) {
		return nil, nil
	}
	if err := file.Spool(); err != nil {
		return nil, err
	}
	spread, bar := metric.NewSpread(prog), e.progress("measuring the columns")
	want := table.Variables(prog)
	want.OutputsOptional = s != nil
	err := file.Scan(want, threads, func(b *table.Block) (err error) {
		outputs := b.Outputs
		if s != nil {
			outputs, err = rawWithRoom(s, b.Inputs)
		}
		spread.Add(outputs)
		bar.set(b.Progress())
		return err
	})
	bar.close()
	if err != nil {
		return nil, err
	}
	e.noteSpread(prog)
	return spread.Metric(), nil
}

func (e *env) noteSpread(prog *program.Program) {
	var names []string
	for _, v := range prog.Outputs[:prog.Predicted()] {
		if v.Sigma == program.None {
			names = append(names, v.Name)
		}
	}
	if len(names) == 0 { // the pass was for the floors of logarithms alone
		return
	}
	which := "any output"
	if len(names) < prog.Predicted() {
		which = abridged(names)
	}
	e.notef("The laws give no sigma for %s, so each is weighed by the spread of its column; pclc calibrate fits better weights.", which)
}
