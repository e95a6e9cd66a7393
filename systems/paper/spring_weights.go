package paper

import (
	"slices"

	"github.com/pclc/pclc/runtime/chart"
)

// weightSweep is the study of a PINN's λ.
func (s *springStudies) weightSweep() section {
	sec := section{
		File: "lambda", Study: "λ sweep", Title: "The weight of the law in a PINN's loss",
		About: "Mean squared errors on the validation rows, before projection, of one network trained at each λ. " +
			"The physics loss is that of the energy over 2.5 J, and the total is (1 - λ) data + λ physics. " +
			"The best network is exact to rounding before it trains, so λ leaves it as it is; its losses are in the CSV file.",
		numbers: sheet{labelNames: []string{"model"}, numberNames: []string{"lambda", "data", "physics", "total"}},
	}
	panels := each([]string{"Data loss", "Physics loss", "Total loss"}, func(label string) chart.Panel {
		return chart.Panel{X: chart.Axis{Label: "λ"}, Y: chart.Axis{Label: label + " (scaled MSE)", Log: true}}
	})
	// Each is a ratio to the data loss at λ = 0.
	upToHalf, atOne := map[kind]float64{}, map[kind]float64{}
	for _, k := range []kind{pinn, best} {
		var rows [][]float64
		for i, l := range s.losses[k] {
			lambda := s.lambdas[i]
			rows = append(rows, []float64{l.Data, l.Physics, (1-lambda)*l.Data + lambda*l.Physics})
			sec.numbers.add([]string{string(k)}, slices.Concat([]float64{lambda}, rows[i])...)
			if atOne[k] = l.Data / s.losses[k][0].Data; lambda <= 0.5 {
				upToHalf[k] = max(upToHalf[k], atOne[k])
			}
		}
		for j := 0; k == pinn && j < len(panels); j++ {
			panels[j].Series = append(panels[j].Series,
				variant{k, raw}.series(chart.LinePoints, s.lambdas, each(rows, func(row []float64) float64 { return row[j] })))
		}
	}
	sec.figure = chart.Figure{Columns: 3, Width: 260, Panels: panels}
	sec.Findings = []Finding{
		{What: "Up to λ = 0.5, the data loss stays within 2 times that at λ = 0", Paper: "little effect",
			Ours: "at most ×" + number(upToHalf[pinn]), Best: "at most ×" + number(upToHalf[best]), Verdict: verdict(upToHalf[pinn] <= 2)},
		{What: "At λ = 1, the data loss is over 10 times that at λ = 0", Paper: "it rises as λ nears 1",
			Ours: "×" + number(atOne[pinn]), Best: "×" + number(atOne[best]), Verdict: verdict(atOne[pinn] > 10)},
	}
	return sec
}
