package train

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/pclc/pclc/runtime/internal/score"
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
)

// chooseScaling returns the standardised features on which a probe does best.
// An input is taken as it is or as its logarithm, and so is an output or, for a
// state, its change. d is in a random order.
func chooseScaling(prog *program.Program, d Data, try probe) (*model.Scaling, error) {
	sample := d.Slice(0, min(d.Rows, probeRows))
	s := search{try: try, sample: sample, scales: score.Ranges(d.Outputs, prog.Predicted())}
	for j := range prog.Predicted() {
		s.outputs = append(s.outputs, outputChoices(prog, d, j))
	}
	var inputs [][]model.Feature
	var even, logs, values []model.Feature
	var open []int
	for i, v := range prog.Inputs {
		c := column(d.Inputs, len(prog.Inputs), i)
		choices := shapes(v, c, true)
		for k, f := range choices {
			if choices[k] = standard(f, c, d); slices.Min(c) == slices.Max(c) {
				choices[k].Scale = 1e100 // a model has learnt nothing of this input, so it must not see it change
			}
		}
		inputs, logs, values = append(inputs, choices), append(logs, choices[0]), append(values, choices[len(choices)-1])
		// Whoever chose the runs spread them evenly over what they thought mattered.
		even = append(even, slices.MinFunc(choices, func(a, b model.Feature) int {
			return cmp.Compare(math.Abs(stat.Skew(levelsOf(a, c, d), nil)), math.Abs(stat.Skew(levelsOf(b, c, d), nil)))
		}))
		if len(choices) > 1 {
			open = append(open, i)
		}
	}
	for _, features := range [][]model.Feature{even, logs, values} {
		s.consider(features)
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
func shapes(v program.Variable, c []float64, input bool) []model.Feature {
	// A column with zeros has a floor for them, which an output could never fall below.
	if least := slices.Min(c); !v.Log && (least > 0 || least == 0 && input && stat.Skew(c, nil) > 1) && least < slices.Max(c) {
		logarithm := shape(v, c, true)
		if least == 0 {
			logarithm.Floor /= 3 // to tell zero from the least positive value
		}
		return []model.Feature{logarithm, shape(v, c, false)}
	}
	if most := slices.Max(c); most < 0 && slices.Min(c) < 10*most {
		return []model.Feature{{Log: true, Floor: most / 1000, Scale: 1}, shape(v, c, false)}
	}
	return []model.Feature{shape(v, c, v.Log)}
}

// outputChoices returns the features that output j might have.
func outputChoices(prog *program.Program, d Data, j int) (choices []model.Feature) {
	v, c := prog.Outputs[j], column(d.Outputs, prog.Predicted(), j)
	for _, f := range shapes(v, c, false) {
		if v.State >= 0 && (!f.Log || v.Log || f.PositiveLog() && slices.Min(column(d.Inputs, len(prog.Inputs), v.State)) >= f.Floor) {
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
	scales  score.Scales
	outputs [][]model.Feature

	tried [][]model.Feature
	best  *model.Scaling
	// score is the logarithm of best's typical scaled error.
	score float64
	err   error
}

// consider probes these input features, with every choice for every output at once.
func (s *search) consider(inputs []model.Feature) {
	if s.err != nil || slices.ContainsFunc(s.tried, func(tried []model.Feature) bool { return slices.Equal(tried, inputs) }) {
		return
	}
	s.tried = append(s.tried, inputs)
	d, out := s.sample, len(s.outputs)
	all := model.Scaling{Inputs: inputs, Outputs: slices.Concat(s.outputs...)}
	var truth []float64
	for at, v := range d.Outputs {
		for range s.outputs[at%out] {
			truth = append(truth, v)
		}
	}
	features := all.ScaleOutputs(d.Inputs, truth)
	predicted, err := s.try(d.Rows, all.ScaleInputs(d.Inputs), features)
	if s.err = err; err != nil {
		return
	}
	// A later choice must do better by more than luck.
	rows := len(predicted) / len(all.Outputs)
	luck := 0.02 + 15/float64(rows)
	scaling, score, column := &model.Scaling{Inputs: inputs}, 0.0, 0
	for j, choices := range s.outputs {
		best, least := choices[0], math.Inf(1)
		for _, f := range choices {
			if e := misfit(f, d, predicted[column:], features[column:], len(all.Outputs), rows); e+luck < least {
				best, least = f, e
			}
			column++
		}
		// In a mean of roots, neither an output that is all noise nor one that is exact decides alone.
		if scaling.Outputs = append(scaling.Outputs, best); s.scales[j].HalfRange > 0 {
			score += math.Sqrt(math.Exp(least) / s.scales[j].HalfRange)
		}
	}
	if score = 2 * math.Log(score); s.best == nil || score+luck/2 < s.score {
		s.best, s.score = scaling, score
	}
}

// misfit is the logarithm of an output's typical error, given its predicted and true
// features in rows that are width wide. That is the error of the values, by which a model is judged,
// swayed by the likelihood of Box and Cox, which shows whether noise adds to the values or multiplies them.
func misfit(f model.Feature, d Data, predicted, truth []float64, width, rows int) float64 {
	var ofValues, ofFeatures, size, logSlope float64
	for i := range rows {
		inputs := d.Slice(i, i+1).Inputs
		got, _ := f.Invert(predicted[i*width], inputs)
		want, slope := f.Invert(truth[i*width], inputs)
		ofValues, size = ofValues+math.Abs(got-want), size+math.Abs(want)
		ofFeatures, logSlope = ofFeatures+math.Abs(predicted[i*width]-truth[i*width]), logSlope+math.Log(math.Abs(slope))/float64(rows)
	}
	rounding := 1e-12*size + math.SmallestNonzeroFloat64
	// Values that are zero but for rounding make a logarithm seem far likelier than it is useful.
	const mostSway = 0.15
	sway := math.Log((ofFeatures*math.Exp(logSlope)+rounding)/(ofValues+rounding)) / 2
	return math.Log(ofValues+rounding) + min(max(sway, -mostSway), mostSway)
}
