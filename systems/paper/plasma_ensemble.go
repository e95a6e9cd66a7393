package paper

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/pclc/pclc/runtime/chart"
	"github.com/pclc/pclc/runtime/program"
)

func (s *plasmaStudies) outputNames() []string {
	return each(s.prog.Outputs, func(v program.Variable) string { return v.Name })
}

// keyCuts returns by how much each key output's error falls from the raw model's to after.
func (t *ensembleTrial) keyCuts(after []float64) []float64 {
	return each(keyOutputs, func(j int) float64 { return cut(t.Errors[raw][j], after[j]) })
}

// outputErrors is Fig. 4a and b.
func (s *plasmaStudies) outputErrors() section {
	sec := section{
		File: "fig4ab", Study: "Fig. 4a, b", Title: "Errors of the outputs and the laws",
		About: fmt.Sprintf("Each of the paper's models is the mean of %d networks, trained on %d rows, validation included. The spread of its members is in the CSV file. The best model is: %s.",
			s.ensemble, s.main.Rows, s.ensembles[best].Description),
		numbers: sheet{labelNames: []string{"model", "measure", "of"}, numberNames: []string{"value"}},
	}
	panels := each([]string{"The paper's models", "The best model"}, func(title string) chart.Panel {
		return chart.Panel{Title: title, Categories: s.outputNames(), Y: chart.Axis{Label: "Scaled RMSE"}}
	})
	panels[1].Y.Log = true // its errors span decades
	laws := chart.Panel{Title: "The laws", Categories: s.prog.LawNames(), Y: chart.Axis{Label: "RMS relative error", Log: true}}
	laws.Series = []chart.Series{{Name: "True", Kind: chart.Bars, Y: s.trueLaws, Color: chart.Ink}}
	for j, name := range laws.Categories {
		sec.numbers.add([]string{"True", "relative_law_error", name}, s.trueLaws[j])
	}
	for _, v := range allVariants {
		t, outputs := s.ensembles[v.kind], &panels[0]
		if v.kind == best {
			outputs = &panels[1]
		}
		outputs.Series = append(outputs.Series, v.series(chart.Bars, nil, t.Errors[v.stage]))
		laws.Series = append(laws.Series, v.series(chart.Bars, nil, t.Laws[v.stage]))
		for j, name := range outputs.Categories {
			sec.numbers.add([]string{v.String(), "scaled_rmse", name}, t.Errors[v.stage][j])
			if v.stage == raw && v.kind != best {
				sec.numbers.add([]string{v.String(), "scaled_spread", name}, t.Spread[j])
			}
		}
		for j, name := range laws.Categories {
			sec.numbers.add([]string{v.String(), "relative_law_error", name}, t.Laws[v.stage][j])
		}
	}
	sec.figure = chart.Figure{Columns: 1, Width: 780, Height: 220, Panels: append(panels, laws)}

	ours, informed, atBest := s.ensembles[nn], s.ensembles[pinn], s.ensembles[best]
	both := func(scores [2][]float64) string { return change(mean(scores[raw]), mean(scores[projected])) }
	cuts, ratio := ours.keyCuts(ours.Errors[projected]), mean(informed.Laws[raw])/mean(ours.Laws[raw])
	sec.Findings = []Finding{
		{What: "Mean error of the laws, raw to projected", Paper: "falls over 9 orders", Ours: both(ours.Laws), Best: both(atBest.Laws),
			Verdict: verdict(mean(ours.Laws[projected]) < 1e-9*mean(ours.Laws[raw]))},
		{What: "Cut in the RMSE of O2_X, O2_plus, ne", Paper: "all three improve", Ours: percents(cuts...),
			Best: percents(atBest.keyCuts(atBest.Errors[projected])...), Verdict: verdict(slices.Min(cuts) > 0)},
		{What: "The same cut for the PINN", Ours: percents(informed.keyCuts(informed.Errors[projected])...)},
		{What: "Scaled RMSE of the 17 outputs, raw to projected", Ours: both(ours.Errors), Best: both(atBest.Errors)},
		{What: "The PINN does not fix the laws: its error in them is over half the NN's", Paper: "no help",
			Ours: number(ratio) + " times the NN's", Verdict: verdict(ratio > 0.5)},
	}
	return sec
}

// composition is Fig. 4c.
func (s *plasmaStudies) composition() section {
	truth := shares(s.test.Outputs)
	sec := section{
		File: "fig4c", Study: "Fig. 4c", Title: "Composition of the gas",
		About:   "Each heavy species' share of all the particles in the test rows. O2_X is most of the gas, so it is what the ideal gas law corrects.",
		numbers: sheet{labelNames: []string{"model"}, numberNames: s.outputNames()[:heavySpecies]},
		Findings: []Finding{{What: "Share of O2_X, as the projected model predicts it; in the data it is " + percents(truth[o2X]), Paper: "88.3%",
			Ours: percents(s.ensembles[nn].Shares[projected][o2X]), Best: percents(s.ensembles[best].Shares[projected][o2X]),
			Verdict: verdict(nearShare(s.ensembles[nn].Shares[projected][o2X], 88.3))}},
	}
	panel := chart.Panel{Categories: sec.numbers.numberNames, Y: chart.Axis{Label: "Share of the gas (%)", Log: true},
		Series: []chart.Series{{Name: "True", Kind: chart.Bars, Y: truth, Color: chart.Ink}}}
	for _, v := range allVariants {
		panel.Series = append(panel.Series, v.series(chart.Bars, nil, s.ensembles[v.kind].Shares[v.stage]))
	}
	for _, bars := range panel.Series {
		sec.numbers.add([]string{bars.Name}, bars.Y...)
	}
	sec.figure = chart.Figure{Width: 780, Panels: []chart.Panel{panel}}
	return sec
}

// subsets is Fig. 4d.
func (s *plasmaStudies) subsets() section {
	sec := section{
		File: "fig4d", Study: "Fig. 4d", Title: "Which law helps which output",
		About: "The models of Fig. 4a, projected on each subset of the laws without training again. " +
			"G is the ideal gas law, C the current law, and Q quasi-neutrality.",
		numbers: sheet{labelNames: []string{"model", "laws"}, numberNames: s.outputNames()},
	}
	letters := strings.NewReplacer("ideal_gas", "G", "current", "C", "quasi_neutrality", "Q")
	names := each(s.ensembles[nn].Subsets, func(sub subsetErrors) string { return letters.Replace(strings.Join(sub.Laws, "+")) })
	panels := each(keyOutputs, func(j int) chart.Panel {
		return chart.Panel{Categories: names, Y: chart.Axis{Label: "Cut in the RMSE of " + s.prog.Outputs[j].Name + " (%)"}}
	})
	panels[len(panels)-1].X.Label = "Laws (G: ideal gas, C: current, Q: quasi-neutrality)"
	// cuts is by kind, subset and key output.
	cuts := map[kind][][]float64{}
	for _, k := range kinds {
		t := s.ensembles[k]
		sec.numbers.add([]string{string(k), "none"}, t.Errors[raw]...)
		for _, sub := range t.Subsets {
			sec.numbers.add([]string{string(k), strings.Join(sub.Laws, "+")}, sub.Errors...)
			cuts[k] = append(cuts[k], t.keyCuts(sub.Errors))
		}
		for key := range panels {
			panels[key].Series = append(panels[key].Series,
				variant{k, projected}.series(chart.Bars, nil, each(cuts[k], func(c []float64) float64 { return c[key] })))
		}
	}
	sec.figure = chart.Figure{Columns: 1, Width: 640, Height: 190, Panels: panels}

	// finding agrees if the first subset cuts the output's error, and by more than each of the others.
	finding := func(what string, output int, subsets ...string) Finding {
		under := func(k kind) []float64 {
			return each(subsets, func(name string) float64 { return cuts[k][slices.Index(names, name)][slices.Index(keyOutputs, output)] })
		}
		ours := under(nn)
		return Finding{What: fmt.Sprintf("Cut in the RMSE of %s under %s: the first is the largest", s.prog.Outputs[output].Name, strings.Join(subsets, ", ")),
			Paper: what, Ours: percents(ours...), Best: percents(under(best)...), Verdict: verdict(ours[0] > math.Max(0, slices.Max(ours[1:])))}
	}
	sec.Findings = []Finding{
		finding("gains from ideal gas", o2X, "G", "C", "Q"),
		finding("gains from current", electrons, "C", "G", "Q"),
		finding("needs current and quasi-neutrality together", o2Plus, "C+Q", "G", "C", "Q"),
	}
	return sec
}
