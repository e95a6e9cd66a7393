package main

import (
	"fmt"
	"math"
	"regexp"
	"strconv"

	"github.com/pclc/pclc/runtime/program"
)

// rough holds a physically reasonable value of each of the model's params. The
// fit starts from these, never from the last fit, and is drawn weakly back to
// them, which settles the combinations that the data leave open.
var rough = map[string]float64{
	"k_Xa": 6e-16, "B_Xa": 0.3, "k_Xb": 1.5e-16, "B_Xb": 0.3, "k_XHz": 3e-16, "B_XHz": 1,
	"k_ab": 1e-15, "B_ab": 0.3, "k_aX": 1e-15, "k_bX": 1e-15, "k_ba": 2e-15, "B_down": 0,
	"k_O1D": 1.5e-15, "B_O1D": 0.5, "k_O3": 2e-15, "B_O3": 1, "k_ionO": 1e-18, "B_ionO": 6,
	"k_split": 2e-16, "B_split": 1.5, "k_split1D": 2e-16, "B_split1D": 2.5,
	"k_ion": 1e-18, "B_ion": 6, "n_ion": 0, "k_ionsplit": 1e-21, "B_ionsplit": 10, "k_attach": 2e-17, "B_attach": 1,
	"shift_O": 0, "shift_a": 0, "ease_split": 400, "ease_ion": 200, "ease_attach": 400,
	"DN_O2": 5e20, "DN_O": 8e20,
	"vd_0": 1e5, "vd_1": 0.8, "vd_2": 0, "vd_O": 0, "vd_a": 0,
	"Te_0": 3.5, "Te_1": 0.4, "Te_2": 0, "Te_O": 0, "Te_a": 0,
	"share_0": 50, "share_1": 0, "share_2": 0, "share_O": 0, "share_T": 0,
	"lambda_0": 0.038, "lambda_T": 0.9, "lambda_O": 0,
}

// coefficients returns the params' values at a point x of the search, whose
// origin is the rough values. Params with a unit move by factors, so they stay positive.
func coefficients(params []program.Parameter, x []float64) []float64 {
	values := make([]float64, len(params))
	for i, p := range params {
		if p.Unit == "" || p.Unit == "1" {
			values[i] = rough[p.Name] + x[i]
		} else {
			values[i] = rough[p.Name] * math.Exp(x[i])
		}
	}
	return values
}

func checkRough(params []program.Parameter) error {
	for _, p := range params {
		if _, ok := rough[p.Name]; !ok {
			return fmt.Errorf("param %s has no rough value in coefficients.go", p.Name)
		}
	}
	return nil
}

// rounded keeps five digits of each value.
func rounded(values []float64) []float64 {
	for i, v := range values {
		values[i], _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', 5, 64), 64) // what was just written parses
	}
	return values
}

// rewrite returns the law file with new values for its params.
func rewrite(law string, params []program.Parameter, values []float64) string {
	for i, p := range params {
		declaration := regexp.MustCompile(`(?m)^(param ` + regexp.QuoteMeta(p.Name) + ` = )\S+`)
		law = declaration.ReplaceAllString(law, "${1}"+strconv.FormatFloat(values[i], 'g', -1, 64))
	}
	return law
}
