package paper

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/train"
	"github.com/pclc/pclc/systems/plasma"
)

const (
	// fewestRows is the size under which a tenth of a data set is too few rows to test on.
	fewestRows = 50
	// widestBest limits the best recipe's networks, whose optimiser's cost grows as the cube of the width.
	widestBest = 55
	// widestRepeated is the width past which a network, which then costs as much as dozens of others, is drawn once.
	widestRepeated = 200
)

// plasmaStudies holds the plasma data and trials.
type plasmaStudies struct {
	plan
	prog *program.Program
	// pool has every row that may be trained on. Its first rows are those of main.
	pool, main, test, sweep train.Data
	// scaling has the features in which every trial is scored.
	scaling *model.Scaling
	notes   []string

	ensembles       map[kind]*ensembleTrial
	byWidth, bySize series
}

// series has the trials at each value of a setting.
type series struct {
	values []int
	trials map[kind]map[int][]*plasmaTrial
}

func newPlasmaStudies(q *queue, p plan, o Options) (s *plasmaStudies, err error) {
	s = &plasmaStudies{plan: p, ensembles: map[kind]*ensembleTrial{}}
	if s.prog, err = compiler.Compile("plasma.law", []byte(plasma.Law)); err != nil {
		return nil, err
	}
	if err := s.gather(o); err != nil {
		return nil, err
	}
	training, _ := holdOut(s.main)
	s.scaling = train.PaperScaling(s.prog, training)

	id := "plasma-" + fingerprint(plasma.Law, s.pool, s.main.Rows, s.test, s.sweep, o.Seed)
	s.byWidth = series{s.widths, map[kind]map[int][]*plasmaTrial{}}
	s.bySize = series{s.sizes, map[kind]map[int][]*plasmaTrial{}}
	for _, k := range kinds {
		s.ensembles[k] = enqueue(q, fmt.Sprintf("%s-%s-ensemble%d", id, k, p.ensemble), func(ctx context.Context) (ensembleTrial, error) {
			return s.tryEnsemble(ctx, k, drawSeed(o.Seed, 0))
		})
		// draws enqueues n trials, which differ in their seed.
		draws := func(name string, n int, try func(context.Context, uint64) (plasmaTrial, error)) (trials []*plasmaTrial) {
			if k == best {
				n = p.bestDraws
			}
			for draw := range n {
				trials = append(trials, enqueue(q, fmt.Sprintf("%s-%s-%s-%d", id, k, name, draw), func(ctx context.Context) (plasmaTrial, error) {
					return try(ctx, drawSeed(o.Seed, draw))
				}))
			}
			return trials
		}
		s.byWidth.trials[k], s.bySize.trials[k] = map[int][]*plasmaTrial{}, map[int][]*plasmaTrial{}
		for _, width := range s.widths {
			n := p.widthDraws
			if width > widestRepeated {
				n = 1
			}
			if k != best || width <= widestBest {
				s.byWidth.trials[k][width] = draws(fmt.Sprint("width", width), n, func(ctx context.Context, seed uint64) (plasmaTrial, error) {
					return s.try(ctx, k, s.main, train.Options{Seed: seed, Hidden: []int{width, width}})
				})
			}
		}
		for _, size := range s.sizes {
			s.bySize.trials[k][size] = draws(fmt.Sprint("rows", size), p.sizeDraws, func(ctx context.Context, seed uint64) (plasmaTrial, error) {
				return s.try(ctx, k, s.pool.Shuffle(seed).Slice(0, size), train.Options{Seed: seed})
			})
		}
	}
	return s, nil
}

// gather simulates the data, or divides the user's.
func (s *plasmaStudies) gather(o Options) (err error) {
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

func (s *plasmaStudies) report() part {
	p := part{
		Title: "Oxygen plasma",
		About: "A DC glow discharge. A model predicts 17 outputs from pressure, current and radius, under three laws: ideal gas, current and quasi-neutrality. " +
			"The key outputs are O2_X, O2_plus and ne. The paper's networks have two hidden layers of 50, and a ninth of their rows is for validation. " +
			"What the paper leaves open, such as when training stops, is set as in docs/models.md. " +
			"Projection also keeps every output from being negative, which the paper's does not. " +
			"The authors' scripts compute a mean absolute error where these figures say RMSE, so their numbers compare only loosely with ours, which are RMSEs.",
		Notes: s.notes,
		Sections: []section{
			s.outputErrors(), s.composition(), s.subsets(),
			s.modelSize(), s.sweepByWidth(), s.dataSize(), s.sweepBySize(), s.cost(),
		},
	}
	if s.reduced {
		p.Notes = append(p.Notes, fmt.Sprintf("The plasma is reduced to ensembles of %d (from %d), %d widths up to %d by %d draws (from %d up to %d by %d), "+
			"and %d data sizes by %d draws (from %d by %d).", s.ensemble, fullPlan.ensemble,
			len(s.widths), slices.Max(s.widths), s.widthDraws, len(fullPlan.widths), slices.Max(fullPlan.widths), fullPlan.widthDraws,
			len(s.sizes), s.sizeDraws, len(fullPlan.sizes), fullPlan.sizeDraws))
	}
	failed := 0
	for _, k := range kinds {
		failed += s.ensembles[k].Failed
		for _, by := range []series{s.byWidth, s.bySize} {
			for _, trials := range by.trials[k] {
				for _, t := range trials {
					failed += t.Failed
				}
			}
		}
	}
	if failed > 0 {
		p.Notes = append(p.Notes, fmt.Sprintf("Over all the plasma trials, %d predictions could not be projected. They are scored as predicted.", failed))
	}
	return p
}
