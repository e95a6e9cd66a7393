package main

import (
	"path/filepath"
	"slices"

	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/project"
)

// curved times systems with nonlinear laws against the general solvers.
func (b *bench) curved() {
	var problems []problem
	for _, table := range must(filepath.Glob("systems/*/predictions.csv")) {
		dir := filepath.Dir(table)
		problems = append(problems, load("systems/"+filepath.Base(dir), filepath.Join(dir, filepath.Base(dir)+".law"), table))
	}
	if b.cases != "" {
		for _, table := range must(filepath.Glob(filepath.Join(b.cases, "*", "in.csv"))) {
			dir := filepath.Dir(table)
			problems = append(problems, load(filepath.Base(dir), filepath.Join(dir, "system.law"), table))
		}
	}
	heading("Curved systems: time per row, one core", "System", "Distinct rows", "pclc", "Off the fast path", "CasADi SQP as C", "Same answers", "IPOPT", "Same answers")
	for _, p := range problems {
		if !slices.ContainsFunc(p.prog.Laws, func(l program.Law) bool { return len(l.Residual.Hessian) > 0 }) {
			continue
		}
		ours, stats := p.timeGo("", project.Options{Threads: 1}, 10*max(p.rows(), 100))
		cells := []string{p.name, count(p.rows()), duration(ours.seconds[0]), percent(slowShare(stats))}
		for _, peer := range []string{"casadi_sqp", "ipopt"} {
			few := p.resized(min(p.rows(), 200))
			t := b.timePeer(few, "", peer, few.rows()*max(1, 50/few.rows()))
			cells = append(cells, versus(ours.seconds[0], t.seconds[0]), percent(agreement(ours.answers, t.answers, len(p.prog.Outputs), 1e-5)))
		}
		line(cells...)
	}
}
