package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/program"
)

// probe fits a quick model to rows of features, and returns its predictions for
// the first of them, each made without that row.
type probe func(rows int, x, y []float64) ([]float64, error)

const (
	// probeRows is the most rows that a probe is given.
	probeRows = 2000
	// mostFlips is the most inputs for which the logarithm is chosen one by one.
	mostFlips = 8
	// preference is how much better a probe must do to overturn the first choice.
	preference = 1.3
)

// chooseScaling returns the standardised features on which a probe does best.
// An input is taken as it is or as its logarithm, and so is an output or, for a
// state, its change. d is in a random order.
func chooseScaling(prog *program.Program, d Data, try probe) (*model.Scaling, error) {
	sample := d.Slice(0, min(d.Rows, probeRows))
	s := search{try: try, sample: sample}
	for j := range prog.Predicted() {
		s.outputs = append(s.outputs, outputChoices(prog, d, j))
	}
	var inputs [][]model.Feature
	var first, last []model.Feature
	var open []int
	for i, v := range prog.Inputs {
		c := column(d.Inputs, len(prog.Inputs), i)
		choices := shapes(v, c)
		for k, f := range choices {
			choices[k] = standard(f, c, d)
		}
		inputs, first, last = append(inputs, choices), append(first, choices[0]), append(last, choices[len(choices)-1])
		if len(choices) > 1 {
			open = append(open, i)
		}
	}
	s.consider(first)
	if len(open) > 0 {
		s.consider(last)
	}
	if len(open) > 1 && len(open) <= mostFlips && s.err == nil {
		for _, i := range open {
			flipped := slices.Clone(s.best.Inputs)
			flipped[i] = inputs[i][1-slices.Index(inputs[i], flipped[i])]
			s.consider(flipped)
		}
	}
	return s.best, s.err
}

// shapes returns the ways to take a column, with the logarithm first.
func shapes(v program.Variable, c []float64) []model.Feature {
	if least := slices.Min(c); !v.Log && least > 0 && least < slices.Max(c) {
		return []model.Feature{shape(v, c, true), shape(v, c, false)}
	}
	return []model.Feature{shape(v, c, v.Log)}
}

// outputChoices returns the features that output j might have.
func outputChoices(prog *program.Program, d Data, j int) (choices []model.Feature) {
	v, c := prog.Outputs[j], column(d.Outputs, prog.Predicted(), j)
	for _, f := range shapes(v, c) {
		if v.State >= 0 && (!f.Log || v.Log || slices.Min(column(d.Inputs, len(prog.Inputs), v.State)) >= f.Floor) {
			change := f
			change.Change, change.From = true, v.State
			choices = append(choices, standard(change, c, d))
		}
		choices = append(choices, standard(f, c, d))
	}
	return choices
}

// standard returns the unscaled feature f, scaled so that column c of d has mean 0 and deviation 1.
func standard(f model.Feature, c []float64, d Data) model.Feature {
	levels := levelsOf(f, c, d)
	if f.Center = levels[0]; slices.Min(levels) == slices.Max(levels) {
		// Whatever a model makes of a constant then hardly shows.
		f.Scale = 1e-12 * math.Abs(f.Center)
		if f.Scale == 0 {
			f.Scale = 1e-12
		}
		return f
	}
	f.Center, f.Scale = stat.PopMeanStdDev(levels, nil)
	return f
}

// search keeps the best scaling so far.
type search struct {
	try     probe
	sample  Data
	outputs [][]model.Feature

	best *model.Scaling
	// score is the mean logarithm of best's errors.
	score float64
	err   error
}

// consider probes these input features, with every choice for every output at once.
func (s *search) consider(inputs []model.Feature) {
	if s.err != nil {
		return
	}
	d, out := s.sample, len(s.outputs)
	all := model.Scaling{Inputs: inputs, Outputs: slices.Concat(s.outputs...)}
	var truth []float64
	for at, v := range d.Outputs {
		for range s.outputs[at%out] {
			truth = append(truth, v)
		}
	}
	predicted, err := s.try(d.Rows, all.ScaleInputs(d.Inputs), all.ScaleOutputs(d.Inputs, truth))
	if s.err = err; err != nil {
		return
	}
	all.UnscaleOutputs(d.Inputs, predicted)
	errs, sizes := make([]float64, len(all.Outputs)), make([]float64, len(all.Outputs))
	for at, v := range predicted {
		errs[at%len(errs)] += math.Abs(v - truth[at])
		sizes[at%len(errs)] += math.Abs(truth[at])
	}
	scaling, score := &model.Scaling{Inputs: inputs}, 0.0
	for _, choices := range s.outputs {
		best := 0
		for k := range choices {
			if errs[k]*preference < errs[best] || math.IsNaN(errs[best]) {
				best = k
			}
		}
		scaling.Outputs = append(scaling.Outputs, choices[best])
		score += math.Log(errs[best]+1e-12*sizes[best]+math.SmallestNonzeroFloat64) / float64(out)
		errs, sizes = errs[len(choices):], sizes[len(choices):]
	}
	if s.best == nil || score+math.Log(preference)/2 < s.score {
		s.best, s.score = scaling, score
	}
}
