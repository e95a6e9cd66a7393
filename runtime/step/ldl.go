package step

import (
	"slices"

	"github.com/pclc/pclc/runtime/internal/sparse"
)

// workLimit is the most multiply-adds worth unrolling for a matrix of n rows.
// Past it, the code is so large that loops on one row do better.
func workLimit(n int) int { return 600_000 + 100*n }

// matrix is a sparse symmetric matrix of expressions, and its LDL' factors.
// The order of elimination is fixed when the graph is built, so a row that drops
// out for some data does so by getting zero for the inverse of its pivot.
type matrix struct {
	graph
	rows    []row
	entries map[[2]int][]product
	order   []int
}

type row struct {
	// A row is eliminated after all those in after, and if it can be, after all those of a lower tier.
	tier  int32
	after []int32
	// below holds the later rows that its column reaches; column holds those
	// entries of L times the pivot, and factors the entries of L.
	below           []int32
	column, factors []ref
	inverse         ref
}

func newMatrix(g graph, n int) *matrix {
	return &matrix{graph: g, rows: make([]row, n), entries: map[[2]int][]product{}}
}

// add adds a*b to the entries (i, j) and (j, i).
func (m *matrix) add(i, j int, a, b ref) {
	if at := [2]int{max(i, j), min(i, j)}; a != zero && b != zero {
		m.entries[at] = append(m.entries[at], product{a, b})
	}
}

func (m *matrix) entry(i, j int) ref { return m.dot(zero, m.entries[[2]int{max(i, j), min(i, j)}]) }

// plan picks the order of elimination, and finds where it fills in. It reports
// false if the factorisation would take too much work.
func (m *matrix) plan() bool {
	n := len(m.rows)
	entries, waitsFor, tiers := make([]sparse.Entry, 0, len(m.entries)), make([][]int32, n), make([]int32, n)
	for at := range m.entries {
		entries = append(entries, sparse.Entry{Row: int32(at[0]), Col: int32(at[1])})
	}
	for i, r := range m.rows {
		waitsFor[i], tiers[i] = r.after, r.tier
	}
	ordering, work := sparse.NewOrdering(entries, waitsFor, tiers), 0
	for k, degree := range ordering.Rows {
		if work += degree * degree / 2; work > workLimit(n) {
			return false
		}
		m.order, m.rows[k].below = append(m.order, int(k)), ordering.Fill(k)
	}
	return true
}

// factorise asks invert what to use for the inverse of each pivot. It reports
// false if the matrix is too large to unroll.
func (m *matrix) factorise(invert func(k int, pivot ref) ref) bool {
	if !m.plan() {
		return false
	}
	type source struct{ row, place int }
	sources := make([][]source, len(m.rows)) // the earlier columns that reach each row
	updates := make([][]product, len(m.rows))
	done := make([]bool, len(m.rows))
	for _, k := range m.order {
		for _, s := range sources[k] {
			earlier := &m.rows[s.row]
			factor := m.Neg(earlier.factors[s.place])
			for place, i := range earlier.below {
				if !done[i] {
					updates[i] = append(updates[i], product{factor, earlier.column[place]})
				}
			}
		}
		reduced := func(i int) ref {
			value := m.dot(m.entry(i, k), updates[i])
			updates[i] = updates[i][:0]
			return value
		}
		r := &m.rows[k]
		r.inverse, done[k] = invert(k, reduced(k)), true
		for place, i := range r.below {
			value := reduced(int(i))
			r.column, r.factors = append(r.column, value), append(r.factors, m.Mul(value, r.inverse))
			sources[i] = append(sources[i], source{k, place})
		}
	}
	return true
}

// solve returns x with A x = rhs. Each component passes through adjust as soon
// as it is known, so those found later make up for the adjustment.
func (m *matrix) solve(rhs []ref, adjust func(k int, x ref) ref) []ref {
	x := make([]ref, len(rhs))
	updates := make([][]product, len(rhs))
	for _, k := range m.order {
		x[k] = m.dot(rhs[k], updates[k])
		for place, i := range m.rows[k].below {
			updates[i] = append(updates[i], product{m.Neg(m.rows[k].factors[place]), x[k]})
		}
	}
	for _, k := range slices.Backward(m.order) {
		r := &m.rows[k]
		terms := make([]product, len(r.below))
		for place, i := range r.below {
			terms[place] = product{m.Neg(r.factors[place]), x[i]}
		}
		x[k] = adjust(k, m.dot(m.Mul(x[k], r.inverse), terms))
	}
	return x
}

// tier returns the tier of a law's row. Among laws that depend on one another
// the last one drops out, which should be one that need not bind. In a large
// system, sparsity matters more.
func tier(l *law, laws int) int32 {
	if l.exact() || laws > 100 {
		return 0
	}
	return 1
}
