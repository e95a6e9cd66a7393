package paper

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/calibrate"
	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/project"
	"github.com/pclc/pclc/runtime/study"
	"github.com/pclc/pclc/runtime/train"
	"github.com/pclc/pclc/systems/springmass"
)

const (
	exampleSteps, longSteps = 165, 200
	// springBatch is that of the authors' scripts; the paper gives none.
	springBatch = 32
)

// exampleStart is that of Fig. 2.
var exampleStart = []float64{-0.16, -2.18, 0.09, -0.16}

// springStudies holds the spring-mass data and trials.
type springStudies struct {
	plan
	prog                       *program.Program
	training, validation, test train.Data
	scaling                    *model.Scaling
	networks                   map[kind][]*springTrial
	// losses has an entry for each of the lambdas.
	losses map[kind][]*loss
}

// springTrial is one network's motions, by stage.
type springTrial struct{ Stages []motions }

type motions struct {
	// Example has the states of Fig. 2.
	Example      []float64
	ExampleError trajectoryError
	// Errors has an entry for each test start.
	Errors []trajectoryError
}

type trajectoryError struct {
	// States has the scaled RMSE of each.
	States []float64
	// Energy is the RMSE of the energy and WorstEnergy its largest error, in joules.
	Energy, WorstEnergy float64
}

// loss holds the two parts of a PINN's loss on the validation rows.
type loss struct{ Data, Physics float64 }

func newSpringStudies(q *queue, p plan, seed uint64) (*springStudies, error) {
	prog, err := compiler.Compile("springmass.law", []byte(springmass.Law))
	if err != nil {
		return nil, err
	}
	s := &springStudies{plan: p, prog: prog, networks: map[kind][]*springTrial{}, losses: map[kind][]*loss{}}
	states := springmass.Sample(p.states, seed)
	s.training, s.validation, s.test = train.Data{Rows: p.states, Inputs: states, Outputs: springmass.Simulate(states)}.Split(seed)
	s.scaling = train.PaperScaling(prog, s.training)

	id := "springmass-" + fingerprint(springmass.Law, p.states, p.starts, seed)
	for _, k := range kinds {
		for n := range p.springNetworks {
			s.networks[k] = append(s.networks[k], enqueue(q, fmt.Sprintf("%s-%s-%d", id, k, n), func(ctx context.Context) (springTrial, error) {
				return s.tryNetwork(ctx, k, drawSeed(seed, n))
			}))
		}
	}
	for _, k := range []kind{pinn, best} {
		for _, lambda := range p.lambdas {
			s.losses[k] = append(s.losses[k], enqueue(q, fmt.Sprintf("%s-%s-lambda%g", id, k, lambda), func(ctx context.Context) (loss, error) {
				return s.tryWeight(ctx, k, lambda, drawSeed(seed, 0))
			}))
		}
	}
	return s, nil
}

// drawSeed is the seed of a run's trial number draw.
func drawSeed(seed uint64, draw int) uint64 { return seed<<16 + uint64(draw) }

// fit trains a network with the weight lambda on the law of total energy.
func (s *springStudies) fit(ctx context.Context, k kind, lambda float64, seed uint64) (*train.Result, error) {
	o := train.Options{Family: train.MLP, Seed: seed, Validation: s.validation, Threads: 1}
	if k != best {
		o.Recipe, o.Hidden, o.Epochs, o.Batch, o.NoEarlyStop = train.Paper, []int{22, 98, 9}, 60, springBatch, true
	}
	o.Epochs = cmp.Or(s.epochs, o.Epochs)
	if lambda > 0 {
		o.PhysicsWeights = make([]float64, len(s.prog.LawNames()))
		o.PhysicsWeights[slices.Index(s.prog.LawNames(), "energy")] = lambda
	}
	return train.Train(ctx, s.prog, s.training, o)
}

func (s *springStudies) tryNetwork(ctx context.Context, k kind, seed uint64) (trial springTrial, err error) {
	lambda := map[kind]float64{pinn: physicsWeight}[k]
	trained, err := s.fit(ctx, k, lambda, seed)
	if err != nil {
		return trial, err
	}
	total, modes := project.Options{Laws: []string{"total"}, Threads: 1}, project.Options{Laws: []string{"modes"}, Threads: 1}
	stages := []study.RolloutOptions{raw: {Raw: true}, projected: {Project: total}}
	switch k {
	case best:
		stages[projected].Project = modes
	case nn:
		held, err := study.Predict(trained.Surrogate, s.validation.Inputs, s.validation.Outputs)
		if err != nil {
			return trial, err
		}
		fitted, err := calibrate.Fit(s.prog, held.Inputs, held.Predicted, held.Truth, calibrate.Options{Laws: modes.Laws, Threads: 1})
		if err != nil {
			return trial, err
		}
		modes.Metric = fitted.Metric
		stages = append(stages, study.RolloutOptions{Project: modes})
	}
	for _, o := range stages {
		m, err := s.roll(trained.Surrogate, o)
		if err != nil {
			return trial, err
		}
		trial.Stages = append(trial.Stages, m)
	}
	return trial, nil
}

// roll feeds a model its own predictions, from the example's start and the test starts.
func (s *springStudies) roll(m *model.Surrogate, o study.RolloutOptions) (motions, error) {
	o.Steps = longSteps
	paths, err := study.Rollout(m, slices.Concat(exampleStart, s.test.Slice(0, s.starts).Inputs), o)
	if err != nil {
		return motions{}, err
	}
	for _, path := range paths {
		if len(path.Outputs) < longSteps*springmass.Width || slices.ContainsFunc(path.Outputs, math.IsNaN) {
			return motions{}, fmt.Errorf("the trajectory from %v ended early: %s", path.Inputs[:springmass.Width], path.Status)
		}
	}
	example := paths[0].Inputs[:(exampleSteps+1)*springmass.Width]
	return motions{example, s.score(example), each(paths[1:], func(t study.Trajectory) trajectoryError { return s.score(t.Inputs) })}, nil
}

// score compares states, one step apart, with the true motion from the first.
func (s *springStudies) score(path []float64) trajectoryError {
	const width = springmass.Width
	steps := len(path)/width - 1
	truth := springmass.Trajectory(path, steps)
	e := trajectoryError{States: s.scaling.RMSE(truth, path[width:], truth[width:])}
	for state := range slices.Chunk(path[width:], width) {
		off := math.Abs(springmass.Energy(state) - springmass.Energy(path))
		e.Energy, e.WorstEnergy = math.Hypot(e.Energy, off/math.Sqrt(float64(steps))), max(e.WorstEnergy, off)
	}
	return e
}

// tryWeight measures both recipes' losses in the paper's features, so that they compare.
func (s *springStudies) tryWeight(ctx context.Context, k kind, lambda float64, seed uint64) (l loss, err error) {
	trained, err := s.fit(ctx, k, lambda, seed)
	if err != nil {
		return l, err
	}
	held, err := study.Predict(trained.Surrogate, s.validation.Inputs, s.validation.Outputs)
	if err != nil {
		return l, err
	}
	l.Data = mean(each(s.scaling.RMSE(held.Inputs, held.Predicted, held.Truth), func(e float64) float64 { return e * e }))
	for at := 0; at < len(held.Inputs); at += springmass.Width {
		off := (springmass.Energy(held.Predicted[at:]) - springmass.Energy(held.Inputs[at:])) / (springmass.MaxEnergy / 2.0)
		l.Physics += off * off / float64(s.validation.Rows)
	}
	return l, nil
}

func (s *springStudies) report() part {
	p := part{
		Title: "Spring-mass",
		About: fmt.Sprintf("Two masses on two springs. A model predicts the state 50 ms on, and a trajectory feeds each prediction back in. "+
			"There are %d random states under 5 J, split 80/10/10. The paper's networks have hidden layers of 22, 98 and 9, and train for 60 epochs "+
			"in batches of %d, as in the authors' scripts. They are projected on the total energy. The best network is projected on the energy of each normal mode. "+
			"These dynamics are linear, so a linear model is exact. The studies use networks, but the best one has a linear path beside its hidden layers, "+
			"and starts from its least-squares fit. So it is in effect that linear model, whatever its seed, and its margin here says little about other systems. "+
			"Its error is that of rounding to 32 bits, which projection may as well raise as lower. "+
			"The paper trains each model once. One network's results depend much on its seed, so we train each %d times, and give the mean.",
			s.states, springBatch, s.springNetworks),
		Sections: []section{s.oneTrajectory(), s.manyTrajectories(), s.improvedShare(), s.weightSweep()},
	}
	if s.reduced {
		p.Notes = append(p.Notes, fmt.Sprintf("Spring-mass is reduced to %d networks of each model (from %d) and %d values of λ (from %d).",
			s.springNetworks, fullPlan.springNetworks, len(s.lambdas), len(fullPlan.lambdas)))
	}
	return p
}
