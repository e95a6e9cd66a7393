package paper

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/pclc/pclc/runtime/chart"
)

// measure is a number that a trial has for each stage.
type measure func(*plasmaTrial, stage) float64

func allError(t *plasmaTrial, st stage) float64   { return mean(t.Errors[st]) }
func keyError(t *plasmaTrial, st stage) float64   { return mean(keys(t.Errors[st])) }
func sweepError(t *plasmaTrial, st stage) float64 { return t.SweepError[st] }
func seconds(t *plasmaTrial, st stage) float64    { return t.Seconds[st] }
func parameters(t *plasmaTrial, _ stage) float64  { return float64(t.Parameters) }

// tried returns the values at which a kind has trials.
func (by series) tried(k kind) []int {
	return slices.DeleteFunc(slices.Clone(by.values), func(value int) bool { return by.trials[k][value] == nil })
}

// at returns the mean of a measure over the draws at one value.
func (by series) at(value int, v variant, m measure) float64 {
	return mean(each(by.trials[v.kind][value], func(t *plasmaTrial) float64 { return m(t, v.stage) }))
}

// change gives a measure at one value, from raw to projected.
func (by series) change(value int, k kind, m measure) string {
	return change(by.at(value, variant{k, raw}, m), by.at(value, variant{k, projected}, m))
}

func (by series) curve(v variant, m measure) []float64 {
	return each(by.tried(v.kind), func(value int) float64 { return by.at(value, v, m) })
}

// cuts returns by how much projection cuts a measure at each value.
func (by series) cuts(k kind, m measure) []float64 {
	return each(by.tried(k), func(value int) float64 {
		return cut(by.at(value, variant{k, raw}, m), by.at(value, variant{k, projected}, m))
	})
}

// section plots errors and their cuts against x, and lists every trial.
func (by series) section(sec section, setting, label string, x func(kind) []float64) section {
	var errors, cuts []chart.Panel
	for i, m := range []measure{allError, keyError} {
		title, axis := []string{"All 17 outputs", "Key outputs"}[i], chart.Axis{Label: label, Log: true}
		errors = append(errors, chart.Panel{Title: title, X: axis, Y: chart.Axis{Label: "Mean scaled RMSE", Log: true},
			Series: each(allVariants, func(v variant) chart.Series { return v.series(chart.LinePoints, x(v.kind), by.curve(v, m)) })})
		// A line at zero keeps the axis from magnifying a small trend.
		zero := chart.Series{X: x(nn), Y: make([]float64, len(x(nn))), Color: chart.Ink}
		cuts = append(cuts, chart.Panel{Title: title, X: axis, Y: chart.Axis{Label: "Cut by projection (%)"},
			Series: append(each(kinds, func(k kind) chart.Series { return variant{k, projected}.series(chart.LinePoints, x(k), by.cuts(k, m)) }), zero)})
	}
	sec.figure = chart.Figure{Columns: 2, Width: 390, Panels: append(errors, cuts...)}
	sec.numbers = sheet{labelNames: []string{"model", setting, "draw"}, numberNames: []string{"parameters", "all_outputs", "key_outputs", "sweep_ne", "seconds"}}
	for _, v := range allVariants {
		for _, value := range by.values {
			for draw, t := range by.trials[v.kind][value] {
				sec.numbers.add([]string{v.String(), strconv.Itoa(value), strconv.Itoa(draw + 1)},
					each([]measure{parameters, allError, keyError, sweepError, seconds}, func(m measure) float64 { return m(t, v.stage) })...)
			}
		}
	}
	return sec
}

// modelSize is Fig. 5a.
func (s *plasmaStudies) modelSize() section {
	by := s.byWidth
	size := func(k kind) []float64 { return by.curve(variant{k, raw}, parameters) }
	describe := func(k kind, m measure, i int) string {
		return fmt.Sprintf("%s (%s) at %.0f parameters", percents(by.cuts(k, m)[i]), by.change(by.tried(k)[i], k, m), size(k)[i])
	}
	cuts := by.cuts(nn, keyError)
	peak, large := floats.MaxIdx(cuts), floats.NearestIdx(size(nn), 1e5)
	// trend is the change in the cut, in points, for each tenfold growth.
	trend := func(k kind) float64 {
		_, slope := stat.LinearRegression(each(size(k), math.Log10), by.cuts(k, keyError), nil, false)
		return slope
	}
	return by.section(section{
		File: "fig5a", Study: "Fig. 5a", Title: "Error against the size of the model",
		About: fmt.Sprintf("Single networks with two hidden layers of width %s; the mean of %d draws, or one draw past width %d. "+
			"Here the best model is a network of the same shape, up to width %d, with %s.", list(by.values), s.widthDraws, widestRepeated, widestBest, s.drawsOfBest()),
		Findings: []Finding{
			{What: "The cut in the key outputs' RMSE is largest under 1,000 parameters", Paper: "largest near 100",
				Ours: describe(nn, keyError, peak), Best: describe(best, keyError, floats.MaxIdx(by.cuts(best, keyError))), Verdict: verdict(size(nn)[peak] < 1000)},
			{What: "That cut shrinks as models grow: its trend, for ten times the parameters", Paper: "shrinks",
				Ours: fmt.Sprintf("%+.1f points", trend(nn)), Best: fmt.Sprintf("%+.1f points", trend(best)), Verdict: verdict(trend(nn) < 0)},
			{What: "The cut in the key outputs' RMSE is under 10% in a large model", Paper: "marginal near 100,000",
				Ours: describe(nn, keyError, large), Best: describe(best, keyError, len(size(best))-1), Verdict: verdict(cuts[large] < 10)},
			{What: "The cut in the RMSE of all 17 outputs there", Ours: describe(nn, allError, large), Best: describe(best, allError, len(size(best))-1)},
		},
	}, "width", "Parameters", size)
}

// dataSize is Fig. 5c.
func (s *plasmaStudies) dataSize() section {
	by := s.bySize
	cuts := by.cuts(nn, allError)
	return by.section(section{
		File: "fig5c", Study: "Fig. 5c", Title: "Error against the size of the data",
		About: fmt.Sprintf("Single models trained on %s rows, validation included; the mean of %d random draws of the rows, with %s for the best model.",
			list(by.values), s.sizeDraws, s.drawsOfBest()),
		Findings: []Finding{
			{What: "Cut in the RMSE of the 17 outputs, at every size", Paper: "2.4 to 2.8%", Ours: spanOf(cuts), Best: spanOf(by.cuts(best, allError)),
				Verdict: verdict(near(slices.Min(cuts), 2.4) && near(slices.Max(cuts), 2.8))},
			{What: fmt.Sprintf("Projected RMSE of the 17 outputs, from %d to %d rows", by.values[0], slices.Max(by.values)),
				Ours: endToEnd(by.curve(variant{nn, projected}, allError)), Best: endToEnd(by.curve(variant{best, projected}, allError))},
		},
	}, "rows", "Rows of data", func(kind) []float64 { return each(by.values, func(rows int) float64 { return float64(rows) }) })
}

func (s *plasmaStudies) drawsOfBest() string {
	if s.bestDraws == 1 {
		return "one draw"
	}
	return strconv.Itoa(s.bestDraws) + " draws"
}

func endToEnd(curve []float64) string { return change(curve[0], curve[len(curve)-1]) }

// cost is Fig. 6.
func (s *plasmaStudies) cost() section {
	sec := section{
		File: "fig6", Study: "Fig. 6", Title: "Error against time",
		About: fmt.Sprintf("The trials of Fig. 5a and c. The time is that to train a model on one core and to predict the %d test rows, with or without projection. "+
			"It is by the clock, so other work on the machine adds to it. Making the data is not counted.", s.test.Rows),
		numbers: sheet{labelNames: []string{"model", "varied", "value"}, numberNames: []string{"seconds", "key_outputs"}},
	}
	cuts, extra := map[kind][]float64{}, map[kind][]float64{}
	for i, by := range []series{s.byWidth, s.bySize} {
		varied := []string{"model size", "data size"}[i]
		panel := chart.Panel{Title: "Over " + varied, X: chart.Axis{Label: "Total time (s)", Log: true}, Y: chart.Axis{Label: "Key outputs' scaled RMSE", Log: true}}
		for _, v := range allVariants {
			times, errors := by.curve(v, seconds), by.curve(v, keyError)
			panel.Series = append(panel.Series, v.series(chart.Points, times, errors))
			for j, value := range by.tried(v.kind) {
				sec.numbers.add([]string{v.String(), varied, strconv.Itoa(value)}, times[j], errors[j])
			}
		}
		sec.figure.Panels = append(sec.figure.Panels, panel)
		for _, k := range kinds {
			cuts[k] = append(cuts[k], by.cuts(k, keyError)...)
			extra[k] = append(extra[k], each(by.cuts(k, seconds), func(c float64) float64 { return -c })...)
		}
	}
	sec.figure.Columns, sec.figure.Width, sec.figure.Height = 2, 390, 300
	sec.Findings = []Finding{
		{What: "Cut in the RMSE of the key outputs, on average", Paper: "32%", Ours: percents(mean(cuts[nn])), Best: percents(mean(cuts[best])),
			Verdict: verdict(near(mean(cuts[nn]), 32))},
		{What: "The largest cut in the RMSE of the key outputs", Paper: "64%", Ours: percents(slices.Max(cuts[nn])), Best: percents(slices.Max(cuts[best])),
			Verdict: verdict(near(slices.Max(cuts[nn]), 64))},
		{What: "The time that projection adds is at most twice the paper's", Paper: "4.3%", Ours: percents(mean(extra[nn])), Best: percents(mean(extra[best])),
			Verdict: verdict(mean(extra[nn]) <= 2*4.3)},
	}
	if by := s.bySize; slices.Contains(by.values, 50) && slices.Contains(by.values, 200) {
		pair := func(k kind) (few, many float64) {
			return by.at(50, variant{k, projected}, keyError), by.at(200, variant{k, raw}, keyError)
		}
		few, many := pair(nn)
		bestFew, bestMany := pair(best)
		sec.Findings = append(sec.Findings, Finding{What: "50 rows projected match 200 rows raw, to within a quarter", Paper: "0.048 and 0.050",
			Ours: number(few) + " and " + number(many), Best: number(bestFew) + " and " + number(bestMany), Verdict: verdict(few < 1.25*many)})
	}
	return sec
}
