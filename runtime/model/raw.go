package model

import (
	"fmt"
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/project"
)

// Members returns the size of the ensemble, or 1 for a single model.
func (s *Surrogate) Members() int {
	if e, ok := s.Model.(Ensemble); ok {
		return len(e)
	}
	return 1
}

// Raw fills outputs with the model's predictions, without projecting them. A row
// has no unknowns, and is NaN if one of its inputs is not finite. std, unless it
// is nil, gets their standard deviations over an ensemble's members, or NaN for
// a single model.
func (s *Surrogate) Raw(inputs, outputs, std []float64) error {
	if _, err := countRows(inputs, len(s.Program.Inputs), outputs, s.Program.Predicted()); err != nil {
		return err
	}
	if std == nil {
		return s.predict(inputs, outputs, nil)
	}
	if len(std) != len(outputs) {
		return fmt.Errorf("std has %d values, but outputs has %d", len(std), len(outputs))
	}
	each := make([]float64, s.Members()*len(outputs))
	if err := s.predict(inputs, outputs, each); err != nil {
		return err
	}
	spread(each, outputs, std)
	return nil
}

// predict runs the model, and gives each member's predictions too if each is not nil.
func (s *Surrogate) predict(inputs, outputs, each []float64) (err error) {
	if e, ok := s.Model.(Ensemble); ok {
		err = e.predictEach(inputs, outputs, each)
	} else {
		err = s.Model.Predict(inputs, outputs)
		copy(each, outputs)
	}
	// A tree, or a unit that saturates, would otherwise turn a missing input into a plausible answer.
	for at, v := range inputs {
		if notFinite(v) {
			width := s.Program.Predicted()
			for j := range width {
				outputs[at/len(s.Program.Inputs)*width+j] = math.NaN()
			}
		}
	}
	return err
}

func notFinite(v float64) bool { return v*0 != 0 }

// missingInput returns the status of a row that lacks an input, or else ok. A
// projector knows only of the inputs that its laws use.
func missingInput(row []float64) project.Status {
	if i := slices.IndexFunc(row, notFinite); i >= 0 {
		return project.MissingInput(i)
	}
	return 0
}

// Outside returns the number of the first of one row's inputs that lies outside
// its training range, or -1 if there is none.
func (s *Surrogate) Outside(row []float64) int {
	for i, r := range s.Ranges {
		// A change of unit must not put a row of the training data outside.
		slack := 1e-12 * max(math.Abs(r.Min), math.Abs(r.Max))
		if row[i] < r.Min-slack || row[i] > r.Max+slack {
			return i
		}
	}
	return -1
}
