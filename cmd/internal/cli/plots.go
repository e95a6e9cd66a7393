package cli

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/spf13/pflag"

	"github.com/pclc/pclc/runtime/chart"
	"github.com/pclc/pclc/runtime/study"
	"github.com/pclc/pclc/runtime/train"
)

// mostPanels limits a figure to what can be read.
const mostPanels = 24

// addPlotFlag declares --plot. A name with the wrong ending is refused before any work is done.
func addPlotFlag(flags *pflag.FlagSet, what string) *string {
	path := new(string)
	flags.Func("plot", "draw "+what+" in `FILE` (.svg or .png)", func(text string) error {
		_, err := chart.FormatOf(text)
		*path = text
		return err
	})
	return path
}

// plot writes a figure, unless path is "".
func (e *env) plot(path string, f chart.Figure) error {
	if path == "" {
		return nil
	}
	format, err := chart.FormatOf(path)
	if err != nil {
		return err
	}
	file, err := f.Render(format)
	if err != nil {
		return err
	}
	return e.outputBytes(path, file)
}

// withUnit labels a quantity, as in "Tg [K]".
func withUnit(name, unit string) string {
	if unit == "" || unit == "1" {
		return name
	}
	return name + " [" + unit + "]"
}

// leastAccurate returns the numbers of at most most outputs, in declared order:
// those with the greatest raw error. Flat ones are the first to go.
func leastAccurate(outputs []study.OutputError, most int) []int {
	order := make([]int, len(outputs))
	for j := range order {
		order[j] = j
	}
	weight := func(j int) float64 {
		if outputs[j].Flat {
			return -1
		}
		return outputs[j].Scaled.Raw
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(weight(b), weight(a)) })
	return slices.Sorted(slices.Values(order[:min(len(order), most)]))
}

// parityFigure plots each output's predictions against the truth, and then the errors as bars.
func parityFigure(d study.Data, result *study.Evaluation) chart.Figure {
	const mostPoints = 500
	prog, shown := d.Program, leastAccurate(result.Outputs, mostPanels-2)
	f := chart.Figure{Title: prog.Name + ": predicted against true"}
	if len(shown) < len(result.Outputs) {
		f.Title += fmt.Sprintf(", for the %d least accurate of %d outputs", len(shown), len(result.Outputs))
	}
	outputs := chart.Panel{Title: "errors of the outputs", Y: chart.Axis{Label: "scaled error"}}
	var scaled []study.Pair
	for _, j := range shown {
		v, n := prog.Outputs[j], prog.Predicted()
		var truth, raw, projected []float64
		for i := 0; i < result.Rows; i += 1 + (result.Rows-1)/mostPoints {
			truth, raw, projected = append(truth, d.Truth[i*n+j]), append(raw, d.Predicted[i*n+j]), append(projected, result.Points[i*len(prog.Outputs)+j])
		}
		f.Panels = append(f.Panels, chart.Panel{
			Title: withUnit(v.Name, v.Unit), Diagonal: true, X: chart.Axis{Label: "true", Log: v.Log}, Y: chart.Axis{Label: "predicted", Log: v.Log},
			Series: []chart.Series{{Name: "raw", Kind: chart.Points, X: truth, Y: raw, Dashed: true}, {Name: "projected", Kind: chart.Points, X: truth, Y: projected}},
		})
		if o := result.Outputs[j]; !o.Flat {
			outputs.Categories, scaled = append(outputs.Categories, o.Name), append(scaled, o.Scaled)
		}
	}
	laws := chart.Panel{Title: "errors of the laws", Y: chart.Axis{Label: "share of the largest term", Log: true}}
	var relative []study.Pair
	for _, law := range result.Laws[:min(len(result.Laws), mostPanels)] {
		const rounding = 1e-17 // so that an error of zero has a bar
		laws.Categories, relative = append(laws.Categories, law.Name), append(relative, study.Pair{Raw: math.Max(law.Relative.Raw, rounding), Projected: math.Max(law.Relative.Projected, rounding)})
	}
	outputs.Series, laws.Series = pairedBars(scaled), pairedBars(relative)
	f.Panels = append(f.Panels, outputs, laws)
	return f
}

// lossPanel has the training and validation loss of each member of an ensemble.
func lossPanel(members []train.Member) chart.Panel {
	p := chart.Panel{Title: "loss during training", X: chart.Axis{Label: "epoch"}, Y: chart.Axis{Label: "mean square, scaled", Log: true}}
	for _, member := range members {
		var epochs, training, validation []float64
		for i, loss := range member.History {
			epochs, training, validation = append(epochs, float64(i+1)), append(training, loss.Training), append(validation, loss.Validation)
		}
		p.Series = append(p.Series, chart.Series{Name: "training", X: epochs, Y: training, Color: chart.Palette(2)},
			chart.Series{Name: "validation", X: epochs, Y: validation, Color: chart.Palette(4)})
	}
	return p
}

// barsUnderRaw has a bar for each projected error, and a line across them at the raw one.
func barsUnderRaw(names []string, projected []float64, raw float64) chart.Panel {
	return chart.Panel{Y: chart.Axis{Label: "scaled error"}, Categories: names, Series: []chart.Series{
		{Name: "projected", Kind: chart.Bars, Color: chart.Palette(1), Y: projected},
		{Name: "raw", Dashed: true, Color: chart.Palette(0), X: []float64{-0.5, float64(len(names)) - 0.5}, Y: []float64{raw, raw}},
	}}
}

func pairedBars(pairs []study.Pair) []chart.Series {
	bars := []chart.Series{{Name: "raw", Kind: chart.Bars}, {Name: "projected", Kind: chart.Bars}}
	for _, p := range pairs {
		bars[0].Y, bars[1].Y = append(bars[0].Y, p.Raw), append(bars[1].Y, p.Projected)
	}
	return bars
}
