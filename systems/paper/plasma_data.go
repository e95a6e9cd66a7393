package paper

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pclc/pclc/runtime/audit"
	"github.com/pclc/pclc/runtime/project"
	"github.com/pclc/pclc/runtime/study"
	"github.com/pclc/pclc/runtime/train"
	"github.com/pclc/pclc/systems/plasma"
)

// fewestRows is the size under which a tenth of a data set is too few rows to test on.
const fewestRows = 50

// gather simulates the data, or divides the user's.
func (s *plasmaStudies) gather(o Options) (err error) {
	for _, t := range []Table{o.Data, o.Sweep} {
		if err := s.check(t); err != nil {
			return fmt.Errorf("%s: %w", t.Name, err)
		}
	}
	if s.sweep = o.Sweep.Data; s.sweep.Rows > 0 {
		for _, input := range []int{1, 2} {
			if c := column(s.sweep.Inputs, plasma.Inputs, input); slices.Max(c) > 1.001*slices.Min(c) {
				return fmt.Errorf("%s: %s varies, but in a sweep over pressure it must be constant", o.Sweep.Name, s.prog.Inputs[input].Name)
			}
		}
		order := make([]int, s.sweep.Rows)
		floats.Argsort(column(s.sweep.Inputs, plasma.Inputs, 0), order)
		s.sweep = s.sweep.Pick(order)
		s.notes = append(s.notes, "The true curve of electron density against pressure is from "+o.Sweep.Name+".")
	} else if s.sweep, err = simulated(pressureSweep()); err != nil {
		return err
	}
	if o.Data.Rows == 0 {
		all, err := simulated(plasma.Sample(s.testRows+max(s.plasmaRows, slices.Max(s.sizes)), o.Seed))
		if err != nil {
			return err
		}
		s.test, s.pool = all.Slice(0, s.testRows), all.Slice(s.testRows, all.Rows)
		s.main = s.pool.Slice(0, s.plasmaRows*9/10)
		s.notes = append(s.notes, fmt.Sprintf("The plasma data are from pclc's simulator, which is not LoKI. "+
			"Models are tested on %d rows, where the paper has 100, so that less is left to chance.", s.testRows))
		return nil
	}
	if o.Data.Rows < fewestRows {
		return fmt.Errorf("%s: %d rows are too few; the studies need %d", o.Data.Name, o.Data.Rows, fewestRows)
	}
	all, tenth := o.Data.Shuffle(o.Seed), o.Data.Rows/10
	s.test, s.pool = all.Slice(0, tenth), all.Slice(tenth, all.Rows)
	s.main = s.pool.Slice(0, min(s.pool.Rows, s.plasmaRows*9/10))
	s.notes = append(s.notes, fmt.Sprintf("The plasma data are the %d rows of %s, of which a random %d are kept for the test.", all.Rows, o.Data.Name, tenth))
	if fit, _ := slices.BinarySearch(s.sizes, s.pool.Rows+1); fit < len(s.sizes) {
		s.notes = append(s.notes, fmt.Sprintf("%s is too small for the sizes of %s rows, which are left out.", o.Data.Name, list(s.sizes[fit:])))
		s.sizes = s.sizes[:fit]
	}
	if o.Sweep.Rows == 0 {
		s.notes = append(s.notes, "The true curve of electron density against pressure is from pclc's simulator, "+
			"so the errors of Fig. 5b and d include its difference from these data. --sweep gives another.")
	}
	return nil
}

// check refuses rows that cannot be true of a discharge.
func (s *plasmaStudies) check(t Table) error {
	if t.Rows == 0 {
		return nil
	}
	for i := range t.Rows {
		row := t.Slice(i, i+1)
		values := slices.Concat(row.Inputs, row.Outputs)
		if j := slices.IndexFunc(values, func(v float64) bool { return !(v > 0) }); j >= 0 {
			return fmt.Errorf("in row %d of the data, %s is %g, but it must be positive", i+1, slices.Concat(s.prog.Inputs, s.prog.Outputs)[j].Name, values[j])
		}
	}
	report, err := audit.Check(s.prog, t.Inputs, t.Outputs, audit.Options{})
	if err != nil {
		return err
	}
	return report.Err()
}

// measureTruth finds how closely the test rows obey the laws, and notes it if that is not to rounding.
func (s *plasmaStudies) measureTruth() error {
	truth := study.Data{Program: s.prog, Metric: s.scaling.Metric(), Inputs: s.test.Inputs, Predicted: s.test.Outputs, Truth: s.test.Outputs}
	evaluation, err := study.Evaluate(truth, project.Options{})
	if err != nil {
		return err
	}
	s.trueLaws = each(evaluation.Laws, func(law study.LawError) float64 { return law.Truth })
	if worst := slices.Max(s.trueLaws); worst > 1e-9 {
		s.notes = append(s.notes, fmt.Sprintf("The test rows themselves break the laws by a relative %.1g. "+
			"So projection raises the measured error of a model that is about that accurate.", worst))
	}
	return nil
}

// pressureSweep returns the inputs of Fig. 5b and d: 50 pressures at 30 mA and 12 mm.
func pressureSweep() (inputs []float64) {
	for i := range 50 {
		inputs = append(inputs, plasma.Least[0]+(plasma.Greatest[0]-plasma.Least[0])*float64(i)/49, 0.03, 0.012)
	}
	return inputs
}

func simulated(inputs []float64) (train.Data, error) {
	outputs, err := plasma.Simulate(inputs)
	return train.Data{Rows: len(inputs) / plasma.Inputs, Inputs: inputs, Outputs: outputs}, err
}
