package calibrate

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/pclc/pclc/runtime/internal/score"
	"github.com/pclc/pclc/runtime/model"
)

// axis is the way in which one output's error is measured.
type axis struct {
	// log measures it in the logarithm, with floor; share, as a share of the prediction.
	log, share bool
	floor      float64
	// scale is the output's half range in that measure, or 0 if it is flat.
	scale float64
	// least is the smallest sigma that rounding leaves meaningful.
	least float64
}

// sample holds the model's errors in one choice of measures, summed by fold.
type sample struct {
	suffix string
	axes   []axis
	counts [folds]float64
	// squares has each fold's sums of squares, and products its sums of products
	// if the outputs are few enough. Errors are in units of unit, against overflow.
	squares  [folds][]float64
	products [folds]*mat.SymDense
	unit     []float64
}

// mostCorrelated is the most outputs for which a full covariance is tried.
const mostCorrelated = 128

func shuffle(rows []int) {
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(rows), func(a, b int) { rows[a], rows[b] = rows[b], rows[a] })
}

// axes returns the measures that features use or, if they are nil, that the law
// file asks for. With shares, it measures other positive outputs by share.
func (d *data) axes(features []model.Feature, shares bool) []axis {
	const leastShare, leastOfReach = 1e-7, 1e-10
	n := d.prog.Predicted()
	axes := make([]axis, n)
	for j, v := range d.prog.Outputs[:n] {
		s, a := d.scales[j], &axes[j]
		least, leastPositive, most := math.Inf(1), math.Inf(1), 0.0
		for _, i := range d.rows {
			t := d.truth[i*n+j]
			if least, most = min(least, t, d.predicted[i*n+j]), max(most, t); t > 0 {
				leastPositive = min(leastPositive, t)
			}
		}
		a.log, a.floor, a.scale = v.Log && most > 0, cmp.Or(v.Floor, leastPositive), s.HalfRange
		if least > 0 && v.Floor == 0 {
			a.floor = least / 1000 // later predictions may be smaller than these
		}
		own := features != nil && features[j].Log == features[j].PositiveLog()
		if own {
			a.log, a.floor = features[j].Log, cmp.Or(v.Floor, features[j].Floor)
		}
		a.share = shares && !a.log && least > 0
		a.least = cmp.Or(max(leastShare*s.Size, leastOfReach*s.Reach), leastShare)
		if a.log || a.share {
			a.least, a.scale = leastShare, math.Log(most/max(leastPositive, a.floor))/2
		}
		if own {
			a.scale = features[j].Scale
		}
		if !a.log {
			a.floor = 0
		}
		if s.Flat(d.raw[j]) || !(a.scale > 0) {
			a.scale = 0
		}
	}
	return axes
}

func (a *axis) error(predicted, truth float64) float64 {
	switch {
	case a.log:
		return math.Log(max(predicted, a.floor, math.SmallestNonzeroFloat64)) - math.Log(max(truth, a.floor, math.SmallestNonzeroFloat64))
	case a.share:
		return (predicted - truth) / predicted
	}
	return predicted - truth
}

func (d *data) sample(suffix string, axes []axis) *sample {
	n := len(axes)
	s := &sample{suffix: suffix, axes: axes, unit: make([]float64, n)}
	var errors [folds][]float64
	for at, i := range d.rows {
		predicted, truth := score.Row(d.predicted, n, i), score.Row(d.truth, n, i)
		for j := range axes {
			e := axes[j].error(predicted[j], truth[j])
			errors[at%folds], s.unit[j] = append(errors[at%folds], e), max(s.unit[j], math.Abs(e), axes[j].least)
		}
	}
	for fold, rows := range errors {
		s.counts[fold], s.squares[fold] = float64(len(rows)/n), make([]float64, n)
		for row := range slices.Chunk(rows, n) {
			for j := range row {
				row[j] /= s.unit[j]
				s.squares[fold][j] += row[j] * row[j]
			}
		}
		if n <= mostCorrelated && len(rows) > 0 {
			s.products[fold] = mat.NewSymDense(n, nil)
			s.products[fold].SymOuterK(1, mat.NewDense(len(rows)/n, n, rows).T())
		}
	}
	return s
}

// rms returns each output's root-mean-square error over all folds but one.
// Errors are not centred: projection should correct a bias too.
func (s *sample) rms(without int) []float64 {
	rms, count := make([]float64, len(s.axes)), 0.0
	for fold, squares := range s.squares {
		if fold != without {
			count += s.counts[fold]
			for j, sum := range squares {
				rms[j] += sum
			}
		}
	}
	for j, sum := range rms {
		rms[j] = s.unit[j] * math.Sqrt(sum/count)
	}
	return rms
}

// correlation returns that of the errors of two outputs, over all folds but one.
func (s *sample) correlation(a, b, without int) float64 {
	var ab, aa, bb float64
	for fold, p := range s.products {
		if fold != without && p != nil {
			ab, aa, bb = ab+p.At(a, b), aa+p.At(a, a), bb+p.At(b, b)
		}
	}
	return score.Ratio(ab, math.Sqrt(aa*bb))
}
