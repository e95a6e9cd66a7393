package paper

import (
	"fmt"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"

	"github.com/pclc/pclc/runtime/chart"
	"github.com/pclc/pclc/systems/springmass"
)

var (
	stateNames     = []string{"x1", "v1", "x2", "v2"}
	springVariants = slices.Insert(slices.Clone(allVariants), 2, variant{nn, onModes})
)

// errorSet is the errors of a variant on some trajectories, over all its networks.
type errorSet func(variant) []trajectoryError

func (s *springStudies) exampleErrors(v variant) []trajectoryError {
	return each(s.networks[v.kind], func(t *springTrial) trajectoryError { return t.Stages[v.stage].ExampleError })
}

func (s *springStudies) testErrors(v variant) []trajectoryError {
	return slices.Concat(each(s.networks[v.kind], func(t *springTrial) []trajectoryError { return t.Stages[v.stage].Errors })...)
}

// samples returns the errors of each state.
func (errors errorSet) samples(v variant) [][]float64 {
	samples := make([][]float64, springmass.Width)
	for j := range samples {
		samples[j] = each(errors(v), func(e trajectoryError) float64 { return e.States[j] })
	}
	return samples
}

func (errors errorSet) states(v variant) []float64 { return each(errors.samples(v), mean) }

func (errors errorSet) energies(v variant) []float64 {
	return each(errors(v), func(e trajectoryError) float64 { return e.Energy })
}

// cuts returns by how much the variant cuts the error of each state.
func (errors errorSet) cuts(v variant) []float64 {
	cuts := errors.states(v)
	for j, before := range errors.states(variant{v.kind, raw}) {
		cuts[j] = cut(before, cuts[j])
	}
	return cuts
}

// findings compares with the paper's cuts, and its energy errors for the NN, the PINN and the projected NN.
func (errors errorSet) findings(cuts []float64, nnEnergy float64, pinnEnergy string, projectedEnergy float64) []Finding {
	energy := func(k kind, st stage) float64 { return mean(errors.energies(variant{k, st})) }
	rmse := func(k kind) string {
		return change(mean(errors.states(variant{k, raw})), mean(errors.states(variant{k, projected})))
	}
	ours := errors.cuts(variant{nn, projected})
	return []Finding{
		{What: "Cut in the RMSE of x1, v1, x2, v2", Paper: percents(cuts...), Ours: percents(ours...),
			Best: percents(errors.cuts(variant{best, projected})...), Verdict: verdict(slices.EqualFunc(ours, cuts, near))},
		{What: "The same cut for the PINN", Ours: percents(errors.cuts(variant{pinn, projected})...)},
		{What: "Scaled RMSE of the four states, raw to projected", Ours: rmse(nn), Best: rmse(best)},
		{What: "Energy error without projection (J)", Paper: number(nnEnergy), Ours: number(energy(nn, raw)),
			Best: number(energy(best, raw)), Verdict: verdict(near(energy(nn, raw), nnEnergy))},
		{What: "The PINN does not fix the law: its energy error (J) is over half the NN's", Paper: pinnEnergy,
			Ours: number(energy(pinn, raw)), Verdict: verdict(energy(pinn, raw) > energy(nn, raw)/2)},
		{What: "Energy error with projection (J) is at most the paper's", Paper: number(projectedEnergy), Ours: number(energy(nn, projected)),
			Best: number(energy(best, projected)), Verdict: verdict(energy(nn, projected) <= projectedEnergy)},
	}
}

// oneTrajectory is Fig. 2.
func (s *springStudies) oneTrajectory() section {
	errors := errorSet(s.exampleErrors)
	sec := section{
		File: "fig2", Study: "Fig. 2", Title: "One trajectory",
		About: "165 steps from x1 = -0.16 m, v1 = -2.18 m/s, x2 = 0.09 m, v2 = -0.16 m/s. The curves are those of the first network of each kind. " +
			"They nearly coincide, so each state's error stands beside it. The bars and the figures are means over all the networks. The best network's errors are too small to show.",
		Findings: errors.findings([]float64{49.5, 71.7, 21.7, 42.6}, 0.799, "0.816", 1.96e-5),
		numbers:  sheet{labelNames: []string{"model"}, numberNames: slices.Concat([]string{"time"}, stateNames, []string{"energy"})},
	}
	times := make([]float64, exampleSteps+1)
	for i := range times {
		times[i] = float64(i) * springmass.TimeStep
	}
	overTime := func(label string) chart.Panel {
		return chart.Panel{X: chart.Axis{Label: "Time (s)"}, Y: chart.Axis{Label: label}}
	}
	// Each state has a panel of values, and beside it one of errors.
	var panels []chart.Panel
	for j, unit := range []string{" (m)", " (m/s)", " (m)", " (m/s)"} {
		panels = append(panels, overTime(stateNames[j]+unit), overTime("Error in "+stateNames[j]+unit))
	}
	energy, bars := overTime("Energy (J)"), chart.Panel{Categories: stateNames, Y: chart.Axis{Label: "Scaled RMSE"}}
	truth := springmass.Trajectory(exampleStart, exampleSteps)
	plot := func(p *chart.Panel, line chart.Series, y []float64) {
		line.Y = y
		p.Series = append(p.Series, line)
	}
	draw := func(line chart.Series, path []float64) {
		states := slices.Collect(slices.Chunk(path, springmass.Width))
		for i, state := range states {
			sec.numbers.add([]string{line.Name}, slices.Concat(times[i:i+1], state, []float64{springmass.Energy(state)})...)
		}
		off := floats.SubTo(make([]float64, len(path)), path, truth)
		for j := range springmass.Width {
			plot(&panels[2*j], line, column(path, springmass.Width, j))
			plot(&panels[2*j+1], line, column(off, springmass.Width, j))
		}
		plot(&energy, line, each(states, springmass.Energy))
	}
	draw(chart.Series{Name: "True", Kind: chart.Line, X: times, Color: chart.Ink}, truth)
	for _, v := range paperVariants {
		draw(v.series(chart.Line, times, nil), s.networks[v.kind][0].Stages[v.stage].Example)
		bars.Series = append(bars.Series, v.series(chart.Bars, nil, errors.states(v)))
	}
	sec.figure = chart.Figure{Columns: 2, Width: 380, Height: 160, Panels: append(panels, energy, bars)}
	return sec
}

// manyTrajectories is Fig. 3.
func (s *springStudies) manyTrajectories() section {
	errors := errorSet(s.testErrors)
	worst := func(k kind) string {
		return number(slices.Max(each(errors(variant{k, projected}), func(e trajectoryError) float64 { return e.WorstEnergy })))
	}
	sec := section{
		File: "fig3", Study: "Fig. 3", Title: "Trajectories from test starts",
		About: fmt.Sprintf("%d starts, 10 s each, for every network. \"NN projected on modes\" goes beyond the paper: "+
			"the same network keeps the energy of each normal mode, in a metric fitted to its validation errors. "+
			"A violin's dot is its median, and its line spans the quartiles.", s.starts),
		Findings: append(errors.findings([]float64{33, 42, 17, 29}, 0.4, "no help", 2e-5),
			Finding{What: "Largest energy error at any projected step (J)", Ours: worst(nn), Best: worst(best)},
			Finding{What: "Cut in the RMSE of x1, v1, x2, v2 when the NN is projected on modes", Best: percents(errors.cuts(variant{nn, onModes})...)}),
		numbers: sheet{labelNames: []string{"model", "network", "start"}, numberNames: append(slices.Clone(stateNames), "energy", "worst_energy")},
	}
	papers := chart.Panel{Title: "The paper's networks", Categories: stateNames, Y: chart.Axis{Label: "Scaled RMSE", Log: true}}
	ours := chart.Panel{Title: "The best network", Categories: stateNames, Y: papers.Y}
	energy := chart.Panel{Title: "The law", Categories: []string{"Total energy"}, Y: chart.Axis{Label: "RMSE (J)", Log: true}}
	for _, v := range springVariants {
		violins, panel := v.series(chart.Violins, nil, nil), &papers
		if v.kind == best {
			panel = &ours
		}
		violins.Samples = errors.samples(v)
		panel.Series = append(panel.Series, violins)
		violins.Samples = [][]float64{errors.energies(v)}
		energy.Series = append(energy.Series, violins)
		for i, e := range errors(v) {
			sec.numbers.add([]string{v.String(), strconv.Itoa(i/s.starts + 1), strconv.Itoa(i%s.starts + 1)},
				append(slices.Clone(e.States), e.Energy, e.WorstEnergy)...)
		}
	}
	sec.figure = chart.Figure{Columns: 1, Width: 720, Height: 220, Panels: []chart.Panel{papers, ours, energy}}
	return sec
}

// improved returns, for each network, the percentage of starts at which the variant
// has a lower mean error than the raw model, and at which all four states have.
func (s *springStudies) improved(v variant) (inMean, inAll []float64) {
	for _, t := range s.networks[v.kind] {
		means, alls := 0.0, 0.0
		for i, after := range t.Stages[v.stage].Errors {
			before := t.Stages[raw].Errors[i]
			if mean(after.States) < mean(before.States) {
				means++
			}
			if slices.EqualFunc(after.States, before.States, func(a, b float64) bool { return a < b }) {
				alls++
			}
		}
		inMean, inAll = append(inMean, 100*means/float64(s.starts)), append(inAll, 100*alls/float64(s.starts))
	}
	return inMean, inAll
}

// improvedShare is Table 1.
func (s *springStudies) improvedShare() section {
	sec := section{
		File: "table1", Study: "Table 1", Title: "How often projection helps",
		About:   "The share of Fig. 3's starts at which projection lowers the error. The range, in brackets and as whiskers, is over the networks.",
		numbers: sheet{labelNames: []string{"model", "network"}, numberNames: []string{"mean_improves_percent", "all_improve_percent"}},
	}
	panel := chart.Panel{Categories: []string{"The mean RMSE improves", "All four states improve"}, Y: chart.Axis{Label: "Share of starts (%)", Max: 100}}
	shares := map[variant][][]float64{}
	for _, v := range springVariants {
		if v.stage == raw {
			continue
		}
		inMean, inAll := s.improved(v)
		shares[v] = [][]float64{inMean, inAll}
		bars := v.series(chart.Bars, nil, each(shares[v], mean))
		bars.Low, bars.High = each(shares[v], slices.Min), each(shares[v], slices.Max)
		panel.Series = append(panel.Series, bars)
		for n := range inMean {
			sec.numbers.add([]string{v.String(), strconv.Itoa(n + 1)}, inMean[n], inAll[n])
		}
	}
	for i, what := range []string{"the mean RMSE improves", "all four states improve"} {
		compare := func(k kind, paper float64, atBest string) Finding {
			ours := shares[variant{k, projected}][i]
			return Finding{What: string(k) + ": " + what, Paper: number(paper) + "%", Ours: spanOf(ours), Best: atBest, Verdict: verdict(nearShare(mean(ours), paper))}
		}
		sec.Findings = append(sec.Findings, compare(nn, []float64{96, 60}[i], spanOf(shares[variant{best, projected}][i])), compare(pinn, []float64{97, 61}[i], ""),
			Finding{What: "NN projected on modes: " + what, Best: spanOf(shares[variant{nn, onModes}][i])})
	}
	sec.figure = chart.Figure{Width: 520, Panels: []chart.Panel{panel}}
	return sec
}
