package calibrate

import (
	"fmt"
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/internal/score"
	"github.com/pclc/pclc/runtime/metric"
	"github.com/pclc/pclc/runtime/model"
)

// form is one way to make a metric of a sample.
type form struct {
	*sample
	// identity gives every output the same sigma in its scaled feature.
	identity bool
	// kept is the share of each correlation that is kept; the rest is shrunk away.
	kept float64
}

// forms lists the candidates, the simplest first.
func (d *data) forms(features []model.Feature) []form {
	samples := []*sample{d.sample("", d.axes(features, false))}
	if features == nil {
		if axes := d.axes(nil, true); slices.ContainsFunc(axes, func(a axis) bool { return a.share }) {
			samples = append(samples, d.sample(", relative", axes))
		}
	}
	var forms []form
	for _, s := range samples {
		forms = append(forms, form{sample: s, identity: true}, form{sample: s})
	}
	const fewestRows = 12
	if n := d.prog.Predicted(); n < 2 || n > mostCorrelated || len(d.rows) < fewestRows {
		return forms
	}
	for _, kept := range []float64{0.7, 0.97, 0.999} {
		for _, s := range samples {
			forms = append(forms, form{sample: s, kept: kept})
		}
	}
	return forms
}

func (f form) name() string {
	switch {
	case f.identity:
		return "identity" + f.suffix
	case f.kept == 0:
		return "diagonal" + f.suffix
	}
	return fmt.Sprintf("covariance shrunk %.2g%%%s", 100*(1-f.kept), f.suffix)
}

// metric fits the form to all folds but one; to all, if without is no fold.
func (f form) metric(without int) *metric.Metric {
	n, rms := len(f.axes), f.rms(without)
	m := &metric.Metric{Sigma: make([]float64, n), Relative: make([]float64, n), Log: make([]bool, n), Floor: make([]float64, n)}
	// The identity is scaled to the typical error, so that distances are in sigmas.
	var typical score.RMS
	for j, a := range f.axes {
		if a.scale > 0 {
			typical.Add(rms[j] / a.scale)
		}
	}
	for j, a := range f.axes {
		sigma := rms[j]
		if f.identity && a.scale > 0 {
			sigma = typical.Value() * a.scale
		}
		if m.Log[j], m.Floor[j] = a.log, a.floor; a.share {
			m.Relative[j] = max(sigma, a.least)
		} else {
			m.Sigma[j] = max(sigma, a.least)
		}
	}
	if f.kept > 0 {
		m.Correlation = make([]float64, n*n)
		for a := range n {
			m.Correlation[a*n+a] = 1
			for b := range a {
				// An error that is only rounding says nothing of the others.
				if r := f.kept * f.correlation(a, b, without); rms[a] > f.axes[a].least && rms[b] > f.axes[b].least && !math.IsNaN(r) {
					m.Correlation[a*n+b], m.Correlation[b*n+a] = r, r
				}
			}
		}
	}
	return m
}
