package paper

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/pclc/pclc/runtime/chart"
	"github.com/pclc/pclc/systems/plasma"
)

// sweepByWidth is Fig. 5b.
func (s *plasmaStudies) sweepByWidth() section {
	sec := s.sweeps(s.byWidth, "width", "width %d", 8, 26, 1000)
	sec.File, sec.Study, sec.Title = "fig5b", "Fig. 5b", "Electron density against pressure, by model size"
	if slices.Contains(s.widths, 8) {
		const before, after = 0.0255, 0.0053
		f := &sec.Findings[0]
		f.What, f.Paper = f.What+" (judged by the cut)", change(before, after)
		f.Verdict = verdict(near(s.byWidth.cuts(nn, sweepError)[slices.Index(s.widths, 8)], cut(before, after)))
	}
	return sec
}

// sweepBySize is Fig. 5d.
func (s *plasmaStudies) sweepBySize() section {
	sec := s.sweeps(s.bySize, "rows", "%d rows", 200, 600, 2500)
	sec.File, sec.Study, sec.Title = "fig5d", "Fig. 5d", "Electron density against pressure, by data size"
	return sec
}

// sweeps plots the curves at the wanted values of a setting. For one beyond those tried, the largest stands in.
func (s *plasmaStudies) sweeps(by series, setting, title string, wanted ...int) section {
	const densityUnit = 1e15
	pressures, truth := column(s.sweep.Inputs, plasma.Inputs, 0), column(s.sweep.Outputs, plasma.Outputs, electrons)
	inUnits := func(densities []float64) []float64 {
		return each(densities, func(ne float64) float64 { return ne / densityUnit })
	}
	sec := section{
		About: fmt.Sprintf("At %.3g mA and %.3g mm. The curves are those of the first draw, and the errors are means over all draws.",
			1000*s.sweep.Inputs[1], 1000*s.sweep.Inputs[2]),
		numbers: sheet{labelNames: []string{"model", setting}, numberNames: []string{"P", "ne", "true_ne"}},
	}
	for _, value := range slices.Compact(each(wanted, func(v int) int { return min(v, slices.Max(by.values)) })) {
		panel := chart.Panel{Title: fmt.Sprintf(title, value), X: chart.Axis{Label: "Pressure (Pa)"}, Y: chart.Axis{Label: "ne (1e15 m^-3)"},
			Series: []chart.Series{{Name: "True", Kind: chart.Points, X: pressures, Y: inUnits(truth), Color: chart.Ink}}}
		errors := map[kind]string{}
		for _, v := range allVariants {
			trials := by.trials[v.kind][value]
			if trials == nil {
				continue
			}
			panel.Series = append(panel.Series, v.series(chart.Line, pressures, inUnits(trials[0].Sweep[v.stage])))
			for i, ne := range trials[0].Sweep[v.stage] {
				sec.numbers.add([]string{v.String(), strconv.Itoa(value)}, pressures[i], ne, truth[i])
			}
			errors[v.kind] = by.change(value, v.kind, sweepError)
		}
		sec.figure.Panels = append(sec.figure.Panels, panel)
		sec.Findings = append(sec.Findings, Finding{What: "Scaled RMSE of ne, raw to projected, at " + panel.Title, Ours: errors[nn], Best: errors[best]})
	}
	sec.figure.Columns, sec.figure.Width, sec.figure.SharedY = len(sec.figure.Panels), 270, true
	return sec
}
