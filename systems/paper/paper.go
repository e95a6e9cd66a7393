// Package paper runs every study of Valente et al., "Physics-consistent machine
// learning: output projection onto physical manifolds" (arXiv:2502.15755), and
// reports each beside the paper's own figures. It uses only pclc's public API.
//
// A study is a set of trials, each of which trains one model and scores it.
// Trials are saved as they end, so a run that was interrupted goes on from there.
package paper

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/pclc/pclc/runtime/train"
)

// Options says what to run.
type Options struct {
	// Dir receives report.html, an SVG and a CSV file for each study, and the saved trials.
	Dir string
	// SpringMass and Plasma choose the systems.
	SpringMass, Plasma bool
	// Full asks for the paper's sizes. Otherwise the run is reduced, and the report says how.
	Full bool
	// Data, if it has rows, replaces the plasma simulator. Sweep does so for the
	// curves of electron density against pressure.
	Data, Sweep Table
	Seed        uint64
	// Threads is the number of trials that run at once; 0 means one for each core.
	Threads int
	// Progress, if not nil, is told how many of the trials left to run have ended. Calls never overlap.
	Progress func(done, total int)
}

// Table holds true rows of the plasma, with the name by which the report knows them.
type Table struct {
	Name string
	train.Data
}

// Summary is what a run found.
type Summary struct {
	// Report is the path of the HTML report.
	Report string
	// Notes say where the data came from, and what was reduced or left out.
	Notes    []string
	Findings []Finding
	// Trials is the number of trials, of which Resumed were found saved in the folder Saved.
	Trials, Resumed int
	Saved           string
}

// Reproduce runs the studies and writes their report.
func Reproduce(ctx context.Context, o Options) (*Summary, error) {
	if o.Full {
		return reproduce(ctx, o, fullPlan)
	}
	return reproduce(ctx, o, reducedPlan)
}

// studies are those of one system. They are ready to report once their queue has run.
type studies interface {
	report() part
}

func reproduce(ctx context.Context, o Options, p plan) (*Summary, error) {
	q := &queue{dir: filepath.Join(o.Dir, "saved")}
	var systems []studies
	if o.SpringMass {
		s, err := newSpringStudies(q, p, o.Seed)
		if err != nil {
			return nil, err
		}
		systems = append(systems, s)
	}
	if o.Plasma {
		s, err := newPlasmaStudies(q, p, o)
		if err != nil {
			return nil, err
		}
		systems = append(systems, s)
	}
	if len(systems) == 0 {
		return nil, errors.New("no system was chosen")
	}
	if err := q.run(ctx, o.Threads, o.Progress); err != nil {
		return nil, err
	}
	r := report{Full: o.Full, Seed: o.Seed}
	summary := &Summary{Trials: len(q.waiting) + q.resumed, Resumed: q.resumed, Saved: q.dir}
	for _, s := range systems {
		part := s.report()
		r.Parts = append(r.Parts, part)
		summary.Notes = append(summary.Notes, part.Notes...)
	}
	summary.Findings = r.findings()
	var err error
	summary.Report, err = r.write(o.Dir)
	return summary, err
}
