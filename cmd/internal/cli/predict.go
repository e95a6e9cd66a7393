package cli

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/spf13/pflag"

	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/project"
	"github.com/pclc/pclc/runtime/table"
)

func init() {
	register(command{
		name: "predict", args: "MODEL TABLE", minArgs: 2, maxArgs: 2, readsTables: true,
		summary: "Predict the outputs for a table of inputs, and make them lawful",
		detail: `TABLE has a column for each input. Other columns pass through, but predictions replace any
that are named as outputs. The result adds the outputs; NAME_std for each, if the model is an
ensemble; outside, which names the first input beyond the range of the training data; status;
and distance. A row that fails has empty outputs, and the exit status is then 3.`,
		example: "pclc predict plasma.model inputs.csv -o outputs.csv\npclc predict plasma.model inputs.csv --law stricter.law",
		setup: func(flags *pflag.FlagSet) runFunc {
			out := flags.StringP("output", "o", "", "write to `FILE` (.csv, .tsv, .npy or .parquet), not standard output")
			raw := flags.Bool("raw", false, "give the model's own predictions, without projecting them")
			lawPath := addLawFlag(flags)
			metricPath := flags.String("metric", "", "weigh the outputs by the `FILE` that calibrate wrote, not by the model's own errors")
			choice := addProjectFlags(flags)
			return func(e *env, args []string) (err error) {
				p := new(prediction)
				if p.surrogate, err = e.loadModel(args[0], *lawPath); err != nil {
					return err
				}
				if *metricPath != "" {
					if p.surrogate.Metric, err = e.readMetric(*metricPath, p.surrogate.Program); err != nil {
						return err
					}
				}
				return p.run(e, args[1], *out, *raw, choice)
			}
		},
	})
}

// prediction is one run of predict.
type prediction struct {
	surrogate *model.Surrogate
	// predictor is nil for raw predictions.
	predictor *model.Predictor
	// width counts a row's outputs, and spreads its standard deviations.
	width, spreads int
	outside        atomic.Int64
	rooms          sync.Pool
}

// predictionRoom holds a block's results that do not go straight into the table.
type predictionRoom struct{ raw, std []float64 }

func (p *prediction) run(e *env, tablePath, outPath string, raw bool, choice *projectFlags) error {
	prog := p.surrogate.Program
	if err := choice.check(prog); err != nil {
		return err
	}
	file, err := e.openTable(tablePath)
	if err != nil {
		return err
	}
	defer file.Close()
	job := rowJob{want: table.Variables(prog), threads: choice.threads, params: choice.params, predict: p.predict}
	if job.want.OutputsOptional = true; raw {
		job.want.Outputs = prog.Outputs[:prog.Predicted()]
	} else {
		if p.surrogate.Metric == nil {
			if p.surrogate.Metric, err = e.spreadOfTable(prog, file, choice.threads, p.surrogate); err != nil {
				return err
			}
		}
		o := choice.options(nil)
		o.Threads = 1 // the table's blocks are what is shared out
		if p.predictor, err = p.surrogate.Bind(o); err != nil {
			return err
		}
		job.projector = p.predictor.Projector
	}
	if p.width = len(job.want.Outputs); p.surrogate.Members() > 1 {
		p.spreads = p.width
	}
	for _, v := range job.want.Outputs[:p.spreads] {
		job.extra = append(job.extra, table.Column{Name: v.Name + "_std", SpreadOf: v.Name})
	}
	if p.surrogate.Ranges != nil {
		job.extra = append(job.extra, table.Column{Name: "outside", Text: true})
	}
	p.rooms.New = func() any { return new(predictionRoom) }

	err = e.streamRows(file, outPath, job)
	if n := p.outside.Load(); n > 0 && (err == nil || errors.Is(err, errRowsFailed)) {
		e.notef("Outside the range of the training data, where the model may be far off: %s (see the column outside).", count(int(n), "row"))
	}
	return err
}

func (p *prediction) predict(b *table.Block, predicted []float64, status []project.Status, distance []float64) (err error) {
	room := p.rooms.Get().(*predictionRoom)
	defer p.rooms.Put(room)
	prog := p.surrogate.Program
	if p.spreads > 0 {
		room.std = slices.Grow(room.std[:0], len(b.Outputs))[:len(b.Outputs)]
	}
	if n := prog.Predicted(); p.predictor == nil {
		err = p.surrogate.Raw(b.Inputs, b.Outputs, room.std)
	} else {
		room.raw = slices.Grow(room.raw[:0], b.Rows*n)[:b.Rows*n]
		err = p.predictor.PredictInto(b.Inputs, model.Results{Outputs: b.Outputs, Status: status, Raw: room.raw, Std: room.std, Distance: distance})
		clear(predicted)
		for row := range b.Rows {
			copy(predicted[row*p.width:], room.raw[row*n:][:n])
		}
	}
	outside := int64(0)
	for row := range b.Rows {
		for j := range p.spreads {
			b.Numbers[j][row] = room.std[row*p.width+j]
		}
		if i := p.surrogate.Outside(b.Inputs[row*len(prog.Inputs):]); i >= 0 {
			b.Texts[p.spreads][row] = b.Name(i)
			outside++
		}
	}
	p.outside.Add(outside)
	return err
}
