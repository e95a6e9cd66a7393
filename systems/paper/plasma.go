package paper

import (
	"context"
	"fmt"
	"slices"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/train"
	"github.com/pclc/pclc/systems/plasma"
)

const (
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
	// trueLaws has the RMS relative error of each law in the test rows themselves.
	trueLaws []float64
	notes    []string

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
	if err := s.measureTruth(); err != nil {
		return nil, err
	}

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
