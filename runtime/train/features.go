package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/program"
)

// skewed is the skewness above which the paper's recipe takes a logarithm.
const skewed = 2.8

// PaperScaling returns the paper's features: each column of d scaled to [-1, 1],
// after taking the logarithm of those that are positive and skewed, or that the
// law file marks as log.
func PaperScaling(prog *program.Program, d Data) *model.Scaling {
	features := func(vars []program.Variable, values []float64) []model.Feature {
		fs := make([]model.Feature, len(vars))
		for j, v := range vars {
			c := column(values, len(vars), j)
			fs[j] = minMax(shape(v, c, v.Log || slices.Min(c) > 0 && stat.Skew(c, nil) > skewed), c, d)
		}
		return fs
	}
	return &model.Scaling{Inputs: features(prog.Inputs, d.Inputs), Outputs: features(prog.Outputs[:prog.Predicted()], d.Outputs)}
}

// shape returns the unscaled feature of a column, or of its logarithm.
func shape(v program.Variable, c []float64, log bool) model.Feature {
	f := model.Feature{Scale: 1}
	least := math.Inf(1)
	for _, x := range c {
		if x > 0 {
			least = min(least, x)
		}
	}
	switch {
	case log && v.Floor > 0:
		f.Log, f.Floor = true, v.Floor
	case log && slices.Min(c) > 0:
		// Leave room to extrapolate: the floor only keeps zero from becoming infinite.
		f.Log, f.Floor = true, least/1000
	case log && !math.IsInf(least, 1):
		f.Log, f.Floor = true, least
	}
	return f
}

// minMax returns the unscaled feature f, scaled so that column c of d spans [-1, 1].
func minMax(f model.Feature, c []float64, d Data) model.Feature {
	levels := levelsOf(f, c, d)
	lo, hi := slices.Min(levels), slices.Max(levels)
	f.Center, f.Scale = lo/2+hi/2, hi/2-lo/2
	if f.Scale == 0 {
		f.Scale = max(math.Abs(f.Center), 1)
	}
	return f
}

// levelsOf applies f to column c of d.
func levelsOf(f model.Feature, c []float64, d Data) []float64 {
	levels, in := make([]float64, len(c)), len(d.Inputs)/d.Rows
	for i, v := range c {
		levels[i] = f.Apply(v, d.Inputs[i*in:])
	}
	return levels
}

func column(rows []float64, width, j int) []float64 {
	c := make([]float64, len(rows)/width)
	for i := range c {
		c[i] = rows[i*width+j]
	}
	return c
}
