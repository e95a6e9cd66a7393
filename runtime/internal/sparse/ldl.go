package sparse

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// LDL is the factorisation L D Lᵀ of a symmetric matrix, in an order of
// elimination that is fixed beforehand. That suits matrices that are close to
// quasi-definite (Vanderbei, 1995). It is not safe for concurrent use.
type LDL struct {
	order []int32
	// Column k of L is values[start[k]:start[k+1]], in the given rows.
	start, rows []int32
	// values is followed by the pivots.
	values, pivots []float64
	// solid is, for each column, the place from which its rows are consecutive.
	solid []int32
	// across lists the places of each row's entries, as {column, place}.
	across [][]Entry
	// places says where in values each of the matrix's entries goes.
	places        []int32
	inverse, work []float64
	// Work is about the number of multiply-adds in one factorisation.
	Work int
}

const (
	// maxDense is the most rows that may be left once the matrix has filled in.
	maxDense = 2500
	// maxPlanning bounds the work of finding an order.
	maxPlanning = 20_000_000
)

// eliminate orders the rows, and gives the later rows that each one touches.
// When what is left is nearly full it is taken as full: the last
// len(order)-len(touched) rows. The order is nil if those are too many.
func eliminate(entries []Entry, waitsFor [][]int32) (order []int32, touched [][]int32) {
	n, work, full := len(waitsFor), 0, false
	ordering := NewOrdering(entries, waitsFor, make([]int32, n))
	order = make([]int32, 0, n)
	for k, degree := range ordering.Rows {
		left := n - len(order)
		work += degree * degree / 2
		if full = full || work > maxPlanning || left > 16 && 2*degree > left; full && left > maxDense {
			return nil, nil
		}
		if order = append(order, k); !full {
			touched = append(touched, ordering.Fill(k))
		}
	}
	return order, touched
}

// NewLDL plans for matrices with the given entries, which must be distinct. The
// matrix has a row for each element of waitsFor, which lists rows to eliminate
// before it. NewLDL returns nil if the factors would be too large.
func NewLDL(entries []Entry, waitsFor [][]int32) *LDL {
	n := len(waitsFor)
	order, touched := eliminate(entries, waitsFor)
	if order == nil {
		return nil
	}
	f := &LDL{order: order, start: []int32{0}, across: make([][]Entry, n), inverse: make([]float64, n), work: make([]float64, n)}
	rank := make([]int32, n)
	for k, i := range order {
		rank[i] = int32(k)
	}
	for k := range order {
		below, from := order[k+1:], len(f.rows)
		if k < len(touched) {
			below = touched[k]
		}
		for _, i := range below {
			f.rows = append(f.rows, rank[i])
		}
		slices.Sort(f.rows[from:])
		solid := len(f.rows) - 1
		for solid > from && f.rows[solid-1]+1 == f.rows[solid] {
			solid--
		}
		for at := from; at < len(f.rows); at++ {
			f.across[f.rows[at]] = append(f.across[f.rows[at]], Entry{int32(k), int32(at)})
		}
		f.start, f.solid = append(f.start, int32(len(f.rows))), append(f.solid, int32(solid))
		f.Work += 1 + len(below)*(len(below)+3)/2
	}
	f.values = make([]float64, len(f.rows)+n)
	f.pivots = f.values[len(f.rows):]
	for _, e := range entries {
		col, row := min(rank[e.Row], rank[e.Col]), max(rank[e.Row], rank[e.Col])
		place := len(f.rows) + int(col)
		if row != col {
			place, _ = slices.BinarySearch(f.rows[f.start[col]:f.start[col+1]], row)
			place += int(f.start[col])
		}
		f.places = append(f.places, int32(place))
	}
	return f
}

// Factor factors the matrix with the given value for each entry, and returns
// the number of its negative eigenvalues, or -1 if it is not finite. A pivot
// that is smaller than its row's floor, or is only rounding error, is raised to
// that size and takes the floor's sign.
func (f *LDL) Factor(entries, floors []float64) (negative int) {
	values, work := f.values, f.work
	clear(values)
	clear(work)
	for e, at := range f.places {
		values[at] = entries[e]
	}
	for k, across := range f.across {
		pivot := f.pivots[k]
		size := math.Abs(pivot)
		for _, e := range across {
			col, at := e.Row, e.Col
			if values[at] == 0 {
				continue
			}
			share := values[at] * f.pivots[col]
			pivot -= share * values[at]
			size += math.Abs(share * values[at])
			from, to := at+1, f.start[col+1]
			if solid := max(from, f.solid[col]); to-solid >= 12 {
				floats.AddScaled(work[f.rows[solid]:][:to-solid], share, values[solid:to])
				to = solid
			}
			for q := from; q < to; q++ {
				work[f.rows[q]] += share * values[q]
			}
		}
		if !(size <= math.MaxFloat64) {
			return -1
		}
		floor := floors[f.order[k]]
		if a := math.Abs(pivot); a < math.Abs(floor) || a < 1e-14*size {
			pivot = math.Copysign(max(math.Abs(floor), 1e-14*size), floor)
		}
		if pivot < 0 {
			negative++
		}
		inverse := 1 / pivot
		f.pivots[k], f.inverse[k] = pivot, inverse
		for q := f.start[k]; q < f.start[k+1]; q++ {
			values[q], work[f.rows[q]] = (values[q]-work[f.rows[q]])*inverse, 0
		}
	}
	return negative
}

// Solve replaces the right-hand side x by the solution.
func (f *LDL) Solve(x []float64) {
	work, rows, values := f.work, f.rows, f.values
	for k, i := range f.order {
		work[k] = x[i]
	}
	for k, v := range work {
		if v != 0 {
			for q := f.start[k]; q < f.start[k+1]; q++ {
				work[rows[q]] -= v * values[q]
			}
		}
	}
	for k := len(work) - 1; k >= 0; k-- {
		v := work[k] * f.inverse[k]
		for q := f.start[k]; q < f.start[k+1]; q++ {
			v -= values[q] * work[rows[q]]
		}
		work[k], x[f.order[k]] = v, v
	}
}
