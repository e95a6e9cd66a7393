package model

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pclc/pclc/runtime/internal/parallel"
	"github.com/pclc/pclc/runtime/project"
)

// Predictor makes lawful predictions: it is a surrogate bound to a choice of
// laws and params. It is safe for concurrent use, and a row's result depends
// neither on other rows nor on the number of threads.
type Predictor struct {
	*project.Projector
	surrogate Surrogate
	threads   int
}

// Results holds the places for the results of some rows, each row-major.
type Results struct {
	// Outputs gets the lawful outputs, unknowns included, or NaN for a row that failed.
	Outputs []float64
	Status  []project.Status

	// The rest may be nil.

	// Raw gets the model's own predictions, which have no unknowns.
	Raw []float64
	// Std gets the standard deviation of each of Outputs over an ensemble's
	// members, to first order. It is NaN for a single model.
	Std []float64
	// Distance gets how far projection moved each row, in sigmas.
	Distance []float64
}

// Bind returns a predictor. Its metric is the surrogate's own, unless o has one.
func (s *Surrogate) Bind(o project.Options) (*Predictor, error) {
	if s.Program == nil || s.Model == nil {
		return nil, errors.New("a surrogate needs a program and a model")
	}
	o.Metric = cmp.Or(o.Metric, s.Metric)
	projector, err := project.New(s.Program, o)
	if err != nil {
		return nil, err
	}
	return &Predictor{projector, *s, cmp.Or(o.Threads, runtime.GOMAXPROCS(0))}, nil
}

// Predict fills outputs with the lawful prediction for each row of inputs, and
// sets its status. Rows are as for [project.Projector.Project].
func (p *Predictor) Predict(inputs, outputs []float64, status []project.Status) error {
	return p.PredictInto(inputs, Results{Outputs: outputs, Status: status})
}

// PredictInto is Predict with more results.
func (p *Predictor) PredictInto(inputs []float64, r Results) error {
	prog, rows := p.Program(), len(r.Status)
	in, out, predicted := len(prog.Inputs), len(prog.Outputs), prog.Predicted()
	for _, s := range [...]struct {
		name     string
		values   []float64
		width    int
		optional bool
	}{
		{"inputs", inputs, in, false}, {"outputs", r.Outputs, out, false},
		{"Raw", r.Raw, predicted, true}, {"Std", r.Std, out, true}, {"Distance", r.Distance, 1, true},
	} {
		if len(s.values) != rows*s.width && (s.values != nil || !s.optional) {
			return fmt.Errorf("%s has %d values, but %d rows of %d need %d", s.name, len(s.values), rows, s.width, rows*s.width)
		}
	}
	if rows <= runRows {
		return p.predictRun(inputs, r)
	}
	return parallel.Do(p.threads, (rows+runRows-1)/runRows, func(run int) error {
		from, to := run*runRows, min(rows, (run+1)*runRows)
		part := func(values []float64, width int) []float64 {
			if values == nil {
				return nil
			}
			return values[from*width : to*width]
		}
		return p.predictRun(part(inputs, in), Results{
			part(r.Outputs, out), r.Status[from:to], part(r.Raw, predicted), part(r.Std, out), part(r.Distance, 1),
		})
	})
}

// runRows is the number of rows that one thread takes through the model and the
// projection together, few enough to stay in its cache.
const runRows = 256

func (p *Predictor) predictRun(inputs []float64, r Results) error {
	prog, rows := p.Program(), len(r.Status)
	in, out, predicted := len(prog.Inputs), len(prog.Outputs), prog.Predicted()
	room := borrow(rows * predicted)
	defer room.release()
	raw := room.values
	var each []float64
	if r.Std != nil {
		each = make([]float64, p.surrogate.Members()*len(raw))
	}
	if err := p.surrogate.predict(inputs, raw, each); err != nil {
		return err
	}
	copy(r.Raw, raw)
	withUnknowns(r.Outputs, out, raw, predicted)
	if err := p.ProjectDistance(inputs, r.Outputs, r.Status, r.Distance); err != nil {
		return err
	}
	for row, status := range r.Status {
		if status.Cause() == project.Missing {
			r.Status[row] = cmp.Or(missingInput(inputs[row*in:][:in]), status)
		}
	}
	if r.Std == nil {
		return nil
	}
	return p.projectSpread(inputs, raw, each, r)
}

// withUnknowns copies rows of predictions to wider rows, whose unknowns it leaves to be guessed.
func withUnknowns(dst []float64, width int, src []float64, predicted int) {
	if width == predicted {
		copy(dst, src)
		return
	}
	clear(dst)
	for row := range len(dst) / width {
		copy(dst[row*width:], src[row*predicted:][:predicted])
	}
}

// projectSpread carries each member's departure from the mean through the
// derivative of the projection, so that their correlations count.
func (p *Predictor) projectSpread(inputs, raw, each []float64, r Results) error {
	prog, members := p.Program(), p.surrogate.Members()
	in, out, predicted := len(prog.Inputs), len(prog.Outputs), prog.Predicted()
	start, jacobian, departure := make([]float64, out), make([]float64, out*predicted), make([]float64, predicted)
	for row := range r.Status {
		mean, std := raw[row*predicted:][:predicted], r.Std[row*out:][:out]
		copy(start, mean)
		if err := p.Derivative(inputs[row*in:][:in], start, r.Outputs[row*out:][:out], jacobian); err != nil {
			return err
		}
		clear(std)
		for member := range slices.Chunk(each, len(raw)) {
			floats.SubTo(departure, member[row*predicted:][:predicted], mean)
			for i := range std {
				d := floats.Dot(jacobian[i*predicted:][:predicted], departure)
				std[i] += d * d
			}
		}
		for i, sum := range std {
			std[i] = math.Sqrt(sum / float64(members-1))
		}
	}
	return nil
}
