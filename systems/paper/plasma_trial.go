package paper

import (
	"context"
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/project"
	"github.com/pclc/pclc/runtime/study"
	"github.com/pclc/pclc/runtime/train"
	"github.com/pclc/pclc/systems/plasma"
)

// Places in a row of the plasma's outputs. The heavy species come first.
const (
	o2X, o2Plus, electrons = 0, 4, 16
	heavySpecies           = 11
)

var keyOutputs = []int{o2X, o2Plus, electrons}

// plasmaTrial is one model's scores. The arrays are by stage.
type plasmaTrial struct {
	Parameters int
	// Errors has the scaled RMSE of each output on the test rows.
	Errors [2][]float64
	// Seconds is the time to train the model and to predict the test rows.
	Seconds [2]float64
	// Sweep has the electron density at each row of the sweep, and SweepError its scaled RMSE.
	Sweep      [2][]float64
	SweepError [2]float64
	// Failed counts the rows that could not be projected.
	Failed int
}

// ensembleTrial is the scores of a model of Fig. 4.
type ensembleTrial struct {
	Description string
	Errors      [2][]float64
	// Laws has the RMS relative error of each law, and Shares the percentage of each heavy species.
	Laws, Shares [2][]float64
	// Spread has the RMS of each output's standard deviation over the members, in its scaled feature.
	Spread  []float64
	Subsets []subsetErrors
	Failed  int
}

type subsetErrors struct {
	Laws   []string
	Errors []float64
}

// holdOut keeps a ninth of the rows for validation, as a split of 80/10/10 does.
func holdOut(d train.Data) (training, validation train.Data) {
	end := d.Rows - d.Rows/9
	return d.Slice(0, end), d.Slice(end, d.Rows)
}

// fit trains a model. The best recipe is given the validation rows too, and sets rows aside itself.
func (s *plasmaStudies) fit(ctx context.Context, k kind, d train.Data, o train.Options) (*train.Result, error) {
	o.Threads, o.Epochs = 1, s.epochs
	if k != best {
		o.Recipe = train.Paper
		d, o.Validation = holdOut(d)
	}
	if k == pinn {
		o.PhysicsWeights = []float64{physicsWeight}
	}
	return train.Train(ctx, s.prog, d, o)
}

// prediction holds rows of outputs by stage, and the time that each stage took in all.
type prediction struct {
	outputs [2][]float64
	seconds [2]float64
	failed  int
}

// predict projects on the given laws, or on all if there are none. A row that
// cannot be projected stays as predicted, so that failing never improves a score.
func predict(m *model.Surrogate, d train.Data, laws ...string) (p prediction, err error) {
	start := time.Now()
	p.outputs[raw] = make([]float64, len(d.Outputs))
	if err := m.Raw(d.Inputs, p.outputs[raw], nil); err != nil {
		return p, err
	}
	p.seconds[raw] = time.Since(start).Seconds()
	bound, err := m.Bind(project.Options{Laws: laws, Threads: 1})
	if err != nil {
		return p, err
	}
	p.outputs[projected] = slices.Clone(p.outputs[raw])
	status := make([]project.Status, d.Rows)
	err = bound.Project(d.Inputs, p.outputs[projected], status)
	p.seconds[projected] = time.Since(start).Seconds()
	for row, s := range status {
		if at := row * plasma.Outputs; s.Cause() != project.OK {
			copy(p.outputs[projected][at:at+plasma.Outputs], p.outputs[raw][at:])
			p.failed++
		}
	}
	return p, err
}

func (s *plasmaStudies) rmse(d train.Data, outputs []float64) []float64 {
	return s.scaling.RMSE(d.Inputs, outputs, d.Outputs)
}

func (s *plasmaStudies) try(ctx context.Context, k kind, d train.Data, o train.Options) (t plasmaTrial, err error) {
	trained, err := s.fit(ctx, k, d, o)
	if err != nil {
		return t, err
	}
	test, err := predict(trained.Surrogate, s.test)
	if err != nil {
		return t, err
	}
	sweep, err := predict(trained.Surrogate, s.sweep)
	if err != nil {
		return t, err
	}
	t.Parameters, t.Failed = trained.Members[0].Parameters, test.failed+sweep.failed
	for st := range t.Errors {
		t.Errors[st], t.Seconds[st] = s.rmse(s.test, test.outputs[st]), trained.Elapsed.Seconds()+test.seconds[st]
		t.Sweep[st], t.SweepError[st] = column(sweep.outputs[st], plasma.Outputs, electrons), s.rmse(s.sweep, sweep.outputs[st])[electrons]
	}
	return t, nil
}

func (s *plasmaStudies) tryEnsemble(ctx context.Context, k kind, seed uint64) (t ensembleTrial, err error) {
	o := train.Options{Seed: seed}
	if k != best {
		o.Ensemble = s.ensemble
	}
	trained, err := s.fit(ctx, k, s.main, o)
	if err != nil {
		return t, err
	}
	m := trained.Surrogate
	t.Description = m.Training.Description
	for mask := 1; mask < 1<<len(s.prog.Laws); mask++ {
		var laws []string
		for i, name := range s.prog.LawNames() {
			if mask>>i&1 == 1 {
				laws = append(laws, name)
			}
		}
		p, err := predict(m, s.test, laws...)
		if err != nil {
			return t, err
		}
		t.Subsets, t.Failed = append(t.Subsets, subsetErrors{laws, s.rmse(s.test, p.outputs[projected])}), t.Failed+p.failed
		for st, outputs := range p.outputs { // those of the last subset, which has every law, remain
			t.Errors[st], t.Shares[st] = s.rmse(s.test, outputs), shares(outputs)
		}
	}
	slices.SortStableFunc(t.Subsets, func(a, b subsetErrors) int { return len(a.Laws) - len(b.Laws) })

	predicted, err := study.Predict(m, s.test.Inputs, s.test.Outputs)
	if err != nil {
		return t, err
	}
	evaluation, err := study.Evaluate(predicted, project.Options{Threads: 1})
	if err != nil {
		return t, err
	}
	for _, law := range evaluation.Laws {
		t.Laws[raw], t.Laws[projected] = append(t.Laws[raw], law.Relative.Raw), append(t.Laws[projected], law.Relative.Projected)
	}
	t.Spread, err = s.spread(trained.Members, predicted.Predicted)
	return t, err
}

// spread returns how far the members' predictions of the test rows are from their mean.
func (s *plasmaStudies) spread(members []train.Member, mean []float64) ([]float64, error) {
	spread, outputs := make([]float64, plasma.Outputs), make([]float64, len(mean))
	for _, member := range members {
		if err := member.Model.Predict(s.test.Inputs, outputs); err != nil {
			return nil, err
		}
		for j, e := range s.scaling.RMSE(s.test.Inputs, outputs, mean) {
			spread[j] = math.Hypot(spread[j], e/math.Sqrt(float64(len(members)-1)))
		}
	}
	return spread, nil
}

// shares returns each heavy species' percentage of the particles in all the rows.
func shares(outputs []float64) []float64 {
	sums := make([]float64, heavySpecies)
	for row := range slices.Chunk(outputs, plasma.Outputs) {
		floats.Add(sums, row[:heavySpecies])
	}
	return floats.ScaleTo(sums, 100/floats.Sum(sums), sums)
}

func column(rows []float64, width, j int) []float64 {
	return each(slices.Collect(slices.Chunk(rows, width)), func(row []float64) float64 { return row[j] })
}

// keys picks the key outputs from a row.
func keys(row []float64) []float64 { return each(keyOutputs, func(j int) float64 { return row[j] }) }
