// Package sparse factors symmetric matrices whose pattern is known in advance.
package sparse

import (
	"cmp"
	"container/heap"
	"maps"
	"slices"
)

// Entry is a place in a symmetric matrix, and so also its mirror image.
type Entry struct{ Row, Col int32 }

// candidate is a row that is ready for elimination, with its degree when it was offered.
type candidate struct{ tier, degree, row int32 }

type queue []candidate

func (q queue) Len() int      { return len(q) }
func (q queue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q queue) Less(i, j int) bool {
	return cmp.Or(q[i].tier-q[j].tier, q[i].degree-q[j].degree, q[i].row-q[j].row) < 0
}
func (q *queue) Push(x any) { *q = append(*q, x.(candidate)) }
func (q *queue) Pop() (last any) {
	last, *q = (*q)[len(*q)-1], (*q)[:len(*q)-1]
	return last
}

// Ordering picks an order of elimination by minimum degree (Tinney and Walker, 1967).
type Ordering struct {
	// adjacent is nil for a row that has been eliminated.
	adjacent []map[int32]struct{}
	// blocked counts the rows that each still waits for, and frees lists those that wait for it.
	blocked []int
	frees   [][]int32
	tiers   []int32
	ready   queue
}

// NewOrdering starts on a matrix with a row for each element of waitsFor. A row
// comes after those that it waits for and, if it can, after those of a lower tier.
func NewOrdering(entries []Entry, waitsFor [][]int32, tiers []int32) *Ordering {
	n := len(waitsFor)
	o := &Ordering{adjacent: make([]map[int32]struct{}, n), blocked: make([]int, n), frees: make([][]int32, n), tiers: tiers}
	for i := range o.adjacent {
		o.adjacent[i] = map[int32]struct{}{}
	}
	for _, e := range entries {
		o.link(e.Row, e.Col)
	}
	for i, earlier := range waitsFor {
		for _, k := range earlier {
			o.frees[k] = append(o.frees[k], int32(i))
		}
		o.blocked[i] = len(earlier)
		o.offer(int32(i))
	}
	return o
}

func (o *Ordering) link(i, j int32) {
	if i != j {
		o.adjacent[i][j], o.adjacent[j][i] = struct{}{}, struct{}{}
	}
}

func (o *Ordering) offer(i int32) {
	if o.blocked[i] == 0 {
		heap.Push(&o.ready, candidate{o.tiers[i], int32(len(o.adjacent[i])), i})
	}
}

// Rows yields each row in its turn, with its degree. A loop that does not call
// Fill for a row takes the rest of the matrix as full, and must not call it again.
func (o *Ordering) Rows(yield func(row int32, degree int) bool) {
	for len(o.ready) > 0 {
		next := heap.Pop(&o.ready).(candidate)
		k, degree := next.row, int(next.degree)
		if o.adjacent[k] == nil || degree != len(o.adjacent[k]) {
			continue // a stale offer
		}
		if !yield(k, degree) {
			return
		}
		o.adjacent[k] = nil
		for _, i := range o.frees[k] {
			o.blocked[i]--
			o.offer(i)
		}
	}
}

// Fill returns the later rows that row k's column reaches, and enters what that fills in.
func (o *Ordering) Fill(k int32) []int32 {
	clique := slices.Sorted(maps.Keys(o.adjacent[k]))
	for a, i := range clique {
		delete(o.adjacent[i], k)
		for _, j := range clique[:a] {
			o.link(i, j)
		}
	}
	for _, i := range clique {
		o.offer(i)
	}
	return clique
}
