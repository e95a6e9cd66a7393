package table

import (
	"math"
	"strconv"

	"github.com/pclc/pclc/lang/units"
)

// restoreUnits sets the written value of each output that is in another unit
// than its declared one, unless it did not move.
func (r *result) restoreUnits(b *Block) {
	if len(r.converted) == 0 {
		return
	}
	in, out := len(r.want.Inputs), len(r.want.Outputs)
	lower, upper := make([]float64, out), make([]float64, out)
	fill(lower, math.Inf(-1))
	fill(upper, math.Inf(1))
	for row := range b.Rows {
		if r.job.Bounds != nil {
			r.job.Bounds(b.Inputs[row*in:][:in], lower, upper)
		}
		for _, slot := range r.converted {
			found, i := r.found[slot], slot-in
			written, v := &b.written[row*(in+out)+slot], b.Outputs[row*out+i]
			if found.toDeclared.Apply(*written) != v {
				*written = restore(found.toDeclared, v, lower[i], upper[i])
				b.cells[row*len(r.slots)+found.column] = span{}
			}
		}
	}
}

// restore converts v back, so that no rounding takes it past a bound that it obeys.
func restore(c units.Conversion, v, lower, upper float64) float64 {
	w := c.Invert(v)
	near := 1e-14 * (math.Abs(v) + math.Abs(c.Offset))
	if v >= lower && v-lower <= near {
		if edge := restoreBound(c, lower, 1); v == lower || w < edge {
			w = edge
		}
	}
	if v <= upper && upper-v <= near {
		if edge := restoreBound(c, upper, -1); v == upper || w > edge {
			w = edge
		}
	}
	return w
}

// restoreBound converts a bound back as a person would, so that 300 K is 26.85
// degC, and then moves it inward for as long as it would read as out of bounds.
func restoreBound(c units.Conversion, bound, inward float64) float64 {
	w := c.Invert(bound)
	ulp := 0x1p-53 * (math.Abs(w) + math.Abs(c.Offset/c.Scale))
	if round, err := strconv.ParseFloat(strconv.FormatFloat(w, 'e', 11, 64), 64); err == nil && math.Abs(round-w) <= 8*ulp {
		w = round
	}
	for step := max(ulp, math.SmallestNonzeroFloat64); (c.Apply(w)-bound)*inward < 0; step *= 2 {
		w += step * inward
	}
	return w
}
