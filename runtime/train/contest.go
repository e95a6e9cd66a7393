package train

import (
	"context"
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/internal/gp"
)

const (
	// exact is a scaled error that no other family could usefully improve on.
	exact = 1e-9
	// margin is how much better a family must validate than a simpler one.
	margin = 1.03
	// A network takes as long on few rows as on many, so it first has an audition of
	// about briefSteps steps. It is dropped once it is behind times worse than the leader.
	briefSteps, behind = 1200, 1.6
)

// contest compares families on rows that they have not seen.
type contest struct {
	*trainer
	data Data
	// entries come simplest first.
	entries []*entry
	// held has the validation rows of the folds so far.
	held Data
}

// entry is a family in a contest.
type entry struct {
	Candidate
	// job is that of the first fold, and fitted has the model of each.
	job    job
	fitted []fitted
	// predicted has the predictions for the rows that it was judged on.
	predicted []float64
}

// run returns the winner among the families that the options allow.
func (c *contest) run(ctx context.Context, folds []fold) (*entry, error) {
	rounds := [][]Family{{Linear}, {GP, MLP}}
	if c.Family != Auto {
		rounds = [][]Family{{c.Family}}
	}
	for _, families := range rounds {
		scaling, err := c.scaling(ctx, families[0], c.data)
		if err != nil {
			return nil, err
		}
		var running []*entry
		for _, family := range families {
			brief := family == MLP && c.Family == Auto && folds[0].training.Rows <= gp.MaxCentres
			running = append(running, &entry{Family: family, job: job{family: family, scaling: scaling, brief: brief}})
		}
		c.entries = append(c.entries, running...)
		if running, err = c.race(ctx, running, folds); err != nil {
			return nil, err
		}
		if last := running[len(running)-1]; last.job.brief {
			last.job.brief, last.predicted = false, nil
			if _, err = c.race(ctx, []*entry{last}, folds); err != nil {
				return nil, err
			}
		}
		if c.leader().Error < exact {
			break
		}
	}
	return c.leader(), nil
}

// race judges entries on one fold after another, and returns those that were not dropped.
func (c *contest) race(ctx context.Context, running []*entry, folds []fold) ([]*entry, error) {
	c.held = Data{}
	for _, f := range folds {
		if err := c.judge(ctx, running, f); err != nil {
			return nil, err
		}
		running = slices.DeleteFunc(running, func(e *entry) bool { return e.job.brief && e.Error > behind*c.leader().Error })
	}
	return running, nil
}

// judge fits the running entries to a fold, and scores every entry that has predicted its rows.
func (c *contest) judge(ctx context.Context, running []*entry, f fold) error {
	var jobs []job
	for _, e := range running {
		j := e.job
		if e.predicted != nil && j.family == MLP { // the networks of all the folds are kept, and should differ
			j.member = len(e.fitted)
		}
		if j.fold = f; j.family == GP { // to fit more rows takes long, and is left until a process has won
			j.training = f.training.Slice(0, min(f.training.Rows, gp.MaxCentres))
		}
		jobs = append(jobs, j)
	}
	results, err := c.fitAll(ctx, "validating", jobs)
	if err != nil {
		return err
	}
	for i, e := range running {
		predicted, err := predict(results[i].Model, f.validation)
		if err != nil {
			return err
		}
		if e.predicted == nil {
			e.job, e.fitted = jobs[i], nil
		}
		e.predicted, e.fitted = append(e.predicted, predicted...), append(e.fitted, results[i])
	}
	c.held = join(c.held, f.validation)
	for _, e := range c.entries {
		if n := len(c.held.Outputs); len(e.predicted) >= n {
			e.Rows = c.held.Rows
			_, e.Error = scaledErrors(c.scales, c.held, e.predicted[:n])
		}
	}
	return nil
}

// leader returns the best entry of those judged on all the rows so far.
func (c *contest) leader() *entry {
	best := c.entries[0]
	for _, e := range c.entries {
		if e.Rows == c.held.Rows && e.Error*margin < best.Error {
			best = e
		}
	}
	return best
}

// candidates lists the entries whose predictions were finite.
func (c *contest) candidates() (list []Candidate) {
	for _, e := range c.entries {
		if !math.IsInf(e.Error, 0) {
			e.Brief = e.job.brief
			list = append(list, e.Candidate)
		}
	}
	return list
}
