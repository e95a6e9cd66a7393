package cli

import (
	"math"
	"slices"

	"github.com/spf13/pflag"

	"github.com/pclc/pclc/lang/units"
	"github.com/pclc/pclc/runtime/metric"
	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/study"
	"github.com/pclc/pclc/runtime/table"
)

func init() {
	register(command{
		name: "rollout", args: "MODEL STARTS --steps N", minArgs: 2, maxArgs: 2, readsTables: true,
		summary: "Feed a model's states back in, step after step",
		detail: `Each row of STARTS has the inputs at step 0. The result has a row for each start and step, from
step 0. A law X' = X holds X at its value in the start row. A failed step ends its trajectory, and
the exit status is then 3. Inputs that are not states stay as they are, unless STARTS has columns
start and step, and rows that change them. The file of --truth has the columns start, step and
the states, as pclc simulate writes them.`,
		example: "pclc rollout spring.model starts.csv --steps 200 --show E -o paths.csv\npclc rollout spring.model true.csv --steps 200 --truth true.csv --plot paths.png -o paths.csv",
		setup: func(flags *pflag.FlagSet) runFunc {
			r := new(rollout)
			flags.IntVar(&r.steps, "steps", 0, "take `N` steps")
			flags.StringVarP(&r.out, "output", "o", "", "write to `FILE` (.csv, .tsv, .npy or .parquet), not standard output")
			flags.BoolVar(&r.raw, "raw", false, "do not project")
			flags.StringSliceVar(&r.show, "show", nil, "add a column for each of these lets, in SI: `E,N`")
			flags.StringVar(&r.truthPath, "truth", "", "score raw and projected trajectories against those in `FILE`")
			r.studyFlags = addStudyFlags(flags, "the first trajectory")
			return r.run
		},
	})
}

// rollout is one run of the command.
type rollout struct {
	*studyFlags
	steps          int
	out, truthPath string
	raw            bool
	show           []string

	prog   *program.Program
	starts *timeline
	// paths are the trajectories asked for. With a truth or a plot, unprojected and projected are both at hand.
	paths, unprojected, projected []study.Trajectory
	truth                         [][]float64
}

func (r *rollout) run(e *env, args []string) error {
	switch {
	case r.steps < 1:
		return usagef("give the number of steps, with --steps N")
	case *r.json && r.out == "-":
		return usagef("with --json the report takes standard output; write the table with -o FILE")
	}
	if err := r.roll(e, args[0], args[1]); err != nil {
		return err
	}
	report, err := r.assess()
	if err != nil {
		return err
	}
	if r.out != "" || !*r.json {
		if err := e.writeTable(r.out, r.columns(), r.write); err != nil {
			return err
		}
	}
	if *r.json {
		err = writeJSON(e.stdout, report.asJSON())
	} else {
		e.notef("%s", report.text())
	}
	if err == nil && *r.plot != "" {
		err = e.plot(*r.plot, r.figure())
	}
	if err == nil && len(report.failures) > 0 {
		return errRowsFailed
	}
	return err
}

func (r *rollout) roll(e *env, modelPath, startsPath string) error {
	s, err := r.surrogate(e, modelPath)
	if err != nil {
		return err
	}
	r.prog = s.Program
	o := study.RolloutOptions{Steps: r.steps, Raw: r.raw, Project: r.options(nil), Show: r.show}
	if _, err := study.Rollout(s, nil, unprojected(o)); err != nil { // refuses a model with no states before its table is read
		return err
	}
	if r.starts, err = e.readTimeline(r.prog, startsPath, r.prog.Inputs, false); err != nil {
		return err
	}
	starts, err := r.starts.starts()
	if err != nil {
		return err
	}
	o.Drive = r.starts.drive(r.prog)
	if s.Metric == nil && metric.NeedsSpread(r.prog) {
		if s.Metric, err = e.spreadOfRollouts(s, starts, o); err != nil {
			return err
		}
	}
	if r.paths, err = study.Rollout(s, starts, o); err != nil {
		return err
	}
	if r.truthPath != "" {
		if r.truth, err = e.readTruth(r.prog, r.truthPath, r.starts, r.steps); err != nil {
			return err
		}
	} else if *r.plot == "" {
		return nil
	} else {
		starts = starts[:len(r.prog.Inputs)]
	}
	o.Raw = !o.Raw
	r.unprojected, err = study.Rollout(s, starts, o)
	if r.projected = r.paths; r.raw {
		r.unprojected, r.projected = r.projected, r.unprojected
	}
	return err
}

func unprojected(o study.RolloutOptions) study.RolloutOptions {
	o.Raw = true
	return o
}

// spreadOfRollouts is spreadMetric for the predictions along the model's own trajectories.
func (e *env) spreadOfRollouts(s *model.Surrogate, starts []float64, o study.RolloutOptions) (*metric.Metric, error) {
	paths, err := study.Rollout(s, starts, unprojected(o))
	if err != nil {
		return nil, err
	}
	var inputs []float64
	for _, path := range paths {
		inputs = append(inputs, path.Inputs...)
	}
	outputs, err := rawWithRoom(s, inputs)
	return e.spreadMetric(s.Program, outputs), err
}

// others returns the numbers of the outputs that are not states, and so have columns of their own.
func (r *rollout) others() []int {
	var others []int
	for j, v := range r.prog.Outputs {
		if v.State < 0 && (!v.Unknown || !r.raw) {
			others = append(others, j)
		}
	}
	return others
}

func (r *rollout) columns() []table.Column {
	whole := !slices.ContainsFunc(r.starts.labels, func(v float64) bool { return v != math.Trunc(v) })
	columns := []table.Column{{Name: ourColumn(r.prog, "start"), Integer: whole}, {Name: ourColumn(r.prog, "step"), Integer: true}}
	for j := range r.prog.Inputs {
		heading, _ := r.starts.Heading(j)
		columns = append(columns, table.Column{Name: heading})
	}
	for _, j := range r.others() {
		columns = append(columns, table.Column{Name: r.prog.Outputs[j].Name})
	}
	for _, name := range r.show {
		columns = append(columns, table.Column{Name: name})
	}
	return append(columns, table.Column{Name: ourColumn(r.prog, "status"), Text: true})
}

// write adds a row for each step, and an empty one for a step that failed.
func (r *rollout) write(w *table.Writer) error {
	in, out, others := len(r.prog.Inputs), len(r.prog.Outputs), r.others()
	conversions := make([]units.Conversion, in)
	for j := range conversions {
		_, conversions[j] = r.starts.Heading(j)
	}
	var row []float64
	for k, t := range r.paths {
		for step := range t.Steps + 1 {
			row = append(row[:0], r.starts.labels[k], float64(step))
			for j, c := range conversions {
				row = append(row, c.Invert(t.Inputs[step*in+j]))
			}
			for _, j := range others {
				if row = append(row, math.NaN()); step > 0 {
					row[len(row)-1] = t.Outputs[(step-1)*out+j]
				}
			}
			row = append(row, t.Shown[step*len(r.show):][:len(r.show)]...)
			if err := w.Add(row, []string{statusOK}); err != nil {
				return err
			}
		}
		if t.Steps < r.steps {
			row = append(append(row[:1], float64(t.Steps+1)), slices.Repeat([]float64{math.NaN()}, len(row)-2)...)
			if err := w.Add(row, []string{t.Status}); err != nil {
				return err
			}
		}
	}
	return nil
}
