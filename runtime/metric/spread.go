package metric

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/pclc/pclc/lang/units"
	"github.com/pclc/pclc/runtime/program"
)

// NeedsSpread reports whether the law file leaves something for a [Spread] to
// supply: an output's sigma, or the floor of a logarithmic output.
func NeedsSpread(prog *program.Program) bool {
	return slices.ContainsFunc(prog.Outputs[:prog.Predicted()], func(v program.Variable) bool {
		return v.Sigma == program.None || v.Log && v.Floor == 0
	})
}

// Spread estimates a metric from predictions alone, for when their errors are
// not known: an output's sigma is half the range of its column, once the most
// extreme values are set aside. It keeps a sample of bounded size, and is not
// safe for concurrent use.
type Spread struct {
	outputs     []program.Variable // the predicted ones
	width, room int
	seen        int64
	sample      []float64
	// leastPositive is taken over every row, and not just over the sample.
	leastPositive []float64
	logs          []int
	random        *rand.Rand
}

// NewSpread returns a Spread that has seen no rows.
func NewSpread(prog *program.Program) *Spread {
	const mostRows, fewestRows, mostValues = 1 << 14, 1 << 8, 1 << 21
	n := prog.Predicted()
	s := &Spread{
		outputs: prog.Outputs[:n], width: len(prog.Outputs),
		room:          min(mostRows, max(fewestRows, mostValues/max(n, 1))),
		leastPositive: make([]float64, n),
		random:        rand.New(rand.NewPCG(1, 1)),
	}
	for j, v := range s.outputs {
		if v.Log {
			s.logs = append(s.logs, j)
		}
	}
	return s
}

// Add takes in whole rows of the program's outputs, unknowns included. Values
// that are not finite are skipped. How rows are divided among calls makes no difference.
func (s *Spread) Add(outputs []float64) {
	n := len(s.outputs)
	for ; n > 0 && len(outputs) >= s.width; outputs = outputs[s.width:] {
		for _, j := range s.logs {
			if v, least := outputs[j], s.leastPositive[j]; v > 0 && v <= math.MaxFloat64 && (v < least || least == 0) {
				s.leastPositive[j] = v
			}
		}
		// Reservoir sampling (Vitter's algorithm R).
		if s.seen++; s.seen <= int64(s.room) {
			s.sample = append(s.sample, outputs[:n]...)
		} else if at := s.random.Int64N(s.seen); at < int64(s.room) {
			copy(s.sample[int(at)*n:], outputs[:n])
		}
	}
}

// Metric returns the estimate. Sigma is zero for an output that has a sigma in
// the law file, which therefore applies.
func (s *Spread) Metric() *Metric {
	n := len(s.outputs)
	m := &Metric{Sigma: make([]float64, n), Log: make([]bool, n), Floor: slices.Clone(s.leastPositive)}
	leastByUnit := map[string]float64{}
	for j, v := range s.outputs {
		if m.Log[j] = v.Log; v.Sigma != program.None {
			continue
		}
		m.Sigma[j] = spreadOf(v, s.sorted(j))
		if least, ok := leastByUnit[v.Unit]; !v.Log && m.Sigma[j] > 0 && (!ok || m.Sigma[j] < least) {
			leastByUnit[v.Unit] = m.Sigma[j]
		}
	}
	// A column of zeros has no size. It moves as little as any other of its unit.
	for j, v := range s.outputs {
		if v.Sigma == program.None && m.Sigma[j] == 0 {
			if m.Sigma[j] = leastByUnit[v.Unit]; m.Sigma[j] == 0 {
				m.Sigma[j] = 1
			}
		}
	}
	return m
}

// sorted returns the sample's usable values of output j, or their logarithms.
func (s *Spread) sorted(j int) []float64 {
	var column []float64
	v := &s.outputs[j]
	for at := j; at < len(s.sample); at += len(s.outputs) {
		x := s.sample[at]
		if v.Log {
			x = math.Log(max(x, v.Floor))
		}
		if math.Abs(x) <= math.MaxFloat64 {
			column = append(column, x)
		}
	}
	slices.Sort(column)
	return column
}

// spreadOf returns the sigma of a sorted column, or 0 if nothing gives it a scale.
func spreadOf(v program.Variable, column []float64) float64 {
	n := len(column)
	if n == 0 {
		if v.Log {
			return 1
		}
		return 0
	}
	// Set aside 2% at each end, and up to three values even in a short table.
	trim := max(n/50, min(n/4, 3))
	half, size := column[n-1-trim]/2-column[trim]/2, 1.0
	if !v.Log {
		size = math.Abs(column[n/2])
		if unit, err := units.Parse(v.Unit); err == nil && unit.Offset != 0 {
			size = math.Abs(unit.ToSI(column[n/2]) / unit.Scale) // from absolute zero
		}
	}
	const rounding = 1e-9
	switch {
	case half > rounding*size:
		return half
	case size > 0:
		return size
	}
	// The column is zero in nearly every row, so only the others can give it a scale.
	column = slices.DeleteFunc(column, func(x float64) bool { return x == 0 })
	if len(column) == 0 {
		return 0
	}
	for i, x := range column {
		column[i] = math.Abs(x)
	}
	slices.Sort(column)
	return column[(len(column)-1)/2]
}
