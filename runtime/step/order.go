package step

import (
	"cmp"
	"container/heap"
	"maps"
	"slices"
)

// workLimit is the most multiply-adds worth unrolling for a matrix of n rows.
// Past it, the code is so large that dense loops on one row do better.
func workLimit(n int) int { return 600_000 + 100*n }

// candidate is a row that may be eliminated next.
type candidate struct{ tier, degree, row int }

type candidates []candidate

func (c candidates) Len() int      { return len(c) }
func (c candidates) Swap(i, j int) { c[i], c[j] = c[j], c[i] }
func (c candidates) Less(i, j int) bool {
	return cmp.Or(c[i].tier-c[j].tier, c[i].degree-c[j].degree, c[i].row-c[j].row) < 0
}
func (c *candidates) Push(x any) { *c = append(*c, x.(candidate)) }
func (c *candidates) Pop() any {
	last := (*c)[len(*c)-1]
	*c = (*c)[:len(*c)-1]
	return last
}

// plan picks an order of elimination by minimum degree (Tinney and Walker,
// 1967), within the tiers and waits, and finds where it fills in. It reports
// false if the factorisation would take too much work.
func (m *matrix) plan() bool {
	n := len(m.rows)
	neighbours, waiting, waiters := make([]map[int]bool, n), make([]int, n), make([][]int, n)
	for i := range neighbours {
		neighbours[i] = map[int]bool{}
	}
	for at := range m.entries {
		if at[0] != at[1] {
			neighbours[at[0]][at[1]], neighbours[at[1]][at[0]] = true, true
		}
	}
	var ready candidates
	offer := func(i int) {
		if waiting[i] == 0 {
			heap.Push(&ready, candidate{m.rows[i].tier, len(neighbours[i]), i})
		}
	}
	for i, row := range m.rows {
		waiting[i] = len(row.after)
		for _, k := range row.after {
			waiters[k] = append(waiters[k], i)
		}
		offer(i)
	}
	for work := 0; len(ready) > 0; {
		next := heap.Pop(&ready).(candidate)
		k := next.row
		if neighbours[k] == nil || next.degree != len(neighbours[k]) {
			continue // a stale offer
		}
		if work += next.degree * next.degree / 2; work > workLimit(n) {
			return false
		}
		below := slices.Sorted(maps.Keys(neighbours[k]))
		m.order, m.rows[k].below, neighbours[k] = append(m.order, k), below, nil
		for _, i := range below {
			delete(neighbours[i], k)
			for _, j := range below {
				if j != i {
					neighbours[i][j] = true
				}
			}
			offer(i)
		}
		for _, i := range waiters[k] {
			waiting[i]--
			offer(i)
		}
	}
	return true
}
