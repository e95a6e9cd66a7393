package paper

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat"
)

// Finding sets one of the paper's results beside ours.
type Finding struct {
	// Study is the paper's name for the study, such as "Fig. 3".
	Study, What string
	// Paper is the paper's figure, Ours is ours by its recipe, and Best is ours at our best.
	Paper, Ours, Best string
	// Verdict compares Ours with Paper. It is empty where the paper has no figure.
	Verdict Verdict
}

// Verdict says whether a result by the paper's recipe is the paper's.
type Verdict string

// The verdicts.
const (
	Agrees  Verdict = "agrees"
	Differs Verdict = "differs"
)

func verdict(agrees bool) Verdict {
	if agrees {
		return Agrees
	}
	return Differs
}

// criteria is the report's account of near and nearShare.
const criteria = "An error or a cut agrees with the paper's if it is within a factor of 2 of it, and a share if it is within 5 points. " +
	"Any other test is given with its finding."

func near(ours, paper float64) bool { return ours >= paper/2 && ours <= paper*2 }

func nearShare(ours, paper float64) bool { return math.Abs(ours-paper) <= 5 }

// cut is by how many percent after is less than before.
func cut(before, after float64) float64 { return 100 * (1 - after/before) }

func mean(values []float64) float64 { return stat.Mean(values, nil) }

// each returns f of each of the items.
func each[T, U any](items []T, f func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

func number(v float64) string { return strconv.FormatFloat(v, 'g', 3, 64) }

// percents lists values as in "49.5, 71.7%".
func percents(values ...float64) string {
	return strings.Join(each(values, func(v float64) string { return fmt.Sprintf("%.1f", v) }), ", ") + "%"
}

// spanOf gives the mean of percentages with their range.
func spanOf(values []float64) string {
	return fmt.Sprintf("%.1f%% (%.0f to %.0f)", mean(values), slices.Min(values), slices.Max(values))
}

func change(before, after float64) string { return number(before) + " to " + number(after) }

func list(values []int) string { return strings.Join(each(values, strconv.Itoa), ", ") }
