package cli

import (
	"slices"
	"sync/atomic"

	"github.com/spf13/pflag"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/project"
	"github.com/pclc/pclc/runtime/table"
	"github.com/pclc/pclc/systems/plasma"
	"github.com/pclc/pclc/systems/springmass"
)

func init() {
	register(command{
		name: "simulate", args: "springmass|plasma [TABLE]", minArgs: 1, maxArgs: 2, readsTables: true,
		summary: "Make true data for one of the paper's two systems",
		detail: `The inputs are those of TABLE, whose other columns pass through, or else random ones.
springmass gives each state 50 ms later; its random states have under 5 J.
plasma gives the steady state of an oxygen discharge, by a model that is fitted for
0.1 to 10 Torr, 5 to 50 mA and a radius of 4 to 20 mm.`,
		example: "pclc simulate plasma -n 1000 -o data.csv\npclc simulate springmass starts.csv --steps 200 -o truth.csv",
		setup: func(flags *pflag.FlagSet) runFunc {
			var s simulation
			flags.IntVarP(&s.rows, "rows", "n", 1000, "simulate `ROWS` random inputs")
			flags.StringVarP(&s.out, "output", "o", "", "write to `FILE` (.csv, .tsv, .npy or .parquet), not standard output")
			flags.Uint64Var(&s.seed, "seed", 1, "the seed `S` of the random inputs")
			flags.IntVar(&s.steps, "steps", 0, "follow each spring-mass state for `N` steps, as rollout does")
			return func(e *env, args []string) error { return s.run(e, flags, args) }
		},
	})
}

// builtin is one of the systems that pclc can simulate.
type builtin struct {
	name, law string
	sample    func(rows int, seed uint64) []float64
	simulate  func(inputs []float64) ([]float64, error)
	prog      *program.Program
}

const springmassName, plasmaName = "springmass", "plasma"

func findBuiltin(name string) (b *builtin, err error) {
	switch name {
	case plasmaName:
		b = &builtin{name: name, law: plasma.Law, sample: plasma.Sample, simulate: plasma.Simulate}
	case springmassName:
		b = &builtin{name: name, law: springmass.Law, sample: springmass.Sample,
			simulate: func(states []float64) ([]float64, error) { return springmass.Simulate(states), nil }}
	default:
		return nil, usagef("unknown system %q: there are springmass and plasma%s", name, didYouMean(name, []string{springmassName, plasmaName}))
	}
	b.prog, err = compiler.Compile(name+".law", []byte(b.law))
	return b, err
}

// addRows simulates rows of inputs, and adds each to a table with its outputs.
func (b *builtin) addRows(w *table.Writer, inputs []float64) error {
	const rowsAtOnce = 4096
	in, out := len(b.prog.Inputs), len(b.prog.Outputs)
	for inputs := range slices.Chunk(inputs, rowsAtOnce*in) {
		outputs, err := b.simulate(inputs)
		if err != nil {
			return err
		}
		rows := make([]float64, 0, len(inputs)+len(outputs))
		for row := range len(inputs) / in {
			rows = append(append(rows, inputs[row*in:][:in]...), outputs[row*out:][:out]...)
		}
		if err := w.Add(rows, nil); err != nil {
			return err
		}
	}
	return nil
}

// simulation holds the flags of simulate.
type simulation struct {
	rows, steps int
	seed        uint64
	out         string
}

func (s *simulation) run(e *env, flags *pflag.FlagSet, args []string) error {
	const mostRows, mostSteps = 10_000_000, 10_000_000
	b, err := findBuiltin(args[0])
	fromTable, trajectories := len(args) > 1, flags.Changed("steps")
	switch {
	case err != nil:
		return err
	case fromTable && (flags.Changed("rows") || flags.Changed("seed")):
		return usagef("-n and --seed are for random inputs, but %s gives the inputs", displayName(args[1]))
	case s.rows < 1 || s.rows > mostRows:
		return usagef("-n takes a number of rows from 1 to %s", grouped(mostRows))
	case trajectories && b.name != springmassName:
		return usagef("--steps is for springmass; %s is at steady state", b.name)
	case trajectories && (s.steps < 1 || s.steps > mostSteps):
		return usagef("--steps takes a number from 1 to %s", grouped(mostSteps))
	case trajectories && fromTable:
		starts, err := e.readCompleteTable(args[1], b.inputColumns())
		if err != nil {
			return err
		}
		return s.writeTrajectories(e, b, starts.Inputs)
	case trajectories:
		return s.writeTrajectories(e, b, b.sample(s.rows, s.seed))
	case fromTable:
		return s.fillTable(e, b, args[1])
	}
	return e.writeTable(s.out, table.Columns(b.prog.Inputs, b.prog.Outputs), func(w *table.Writer) error {
		return b.addRows(w, b.sample(s.rows, s.seed))
	})
}

func (b *builtin) inputColumns() table.Want {
	return table.Want{Inputs: b.prog.Inputs, Outputs: b.prog.Outputs, OutputsOptional: true}
}

func (s *simulation) writeTrajectories(e *env, b *builtin, starts []float64) error {
	columns := append([]table.Column{{Name: "start", Integer: true}, {Name: "step", Integer: true}}, table.Columns(b.prog.Inputs)...)
	return e.writeTable(s.out, columns, func(w *table.Writer) error {
		for start := range len(starts) / springmass.Width {
			state := starts[start*springmass.Width:][:springmass.Width]
			for step := range s.steps + 1 {
				if err := w.Add(append([]float64{float64(start + 1), float64(step)}, state...), nil); err != nil {
					return err
				}
				state = springmass.Simulate(state)
			}
		}
		return nil
	})
}

// fillTable writes the table with its outputs replaced by true ones, and a status for each row.
func (s *simulation) fillTable(e *env, b *builtin, path string) error {
	file, err := e.openTable(path)
	if err != nil {
		return err
	}
	defer file.Close()
	job := rowJob{want: b.inputColumns(), predict: func(block *table.Block, _ []float64, _ []project.Status, _ []float64) error {
		copy(block.Outputs, springmass.Simulate(block.Inputs))
		return nil
	}}
	var outside atomic.Int64
	if b.name == plasmaName {
		if job.projector, err = plasma.Solver(); err != nil {
			return err
		}
		job.predict = func(block *table.Block, _ []float64, status []project.Status, distance []float64) error {
			clear(block.Outputs)
			for row := range slices.Chunk(block.Inputs, plasma.Inputs) {
				if !plasma.InRange(row) {
					outside.Add(1)
				}
			}
			return job.projector.ProjectDistance(block.Inputs, block.Outputs, status, distance)
		}
	}
	err = e.streamRows(file, s.out, job)
	if n := int(outside.Load()); n > 0 {
		e.notef("The inputs of %s are outside the range that the model is fitted for: P 13.3 to 1333 Pa, I 0.005 to 0.05 A, R 0.004 to 0.02 m.", count(n, "row"))
	}
	return err
}
