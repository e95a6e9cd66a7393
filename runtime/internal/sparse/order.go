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

const (
	// maxDense is the most rows that may be left once the matrix has filled in.
	maxDense = 2500
	// maxPlanning bounds the work of finding an order.
	maxPlanning = 20_000_000
)

// queue holds rows that are ready for elimination, as {degree, row}.
type queue [][2]int32

func (q queue) Len() int           { return len(q) }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }
func (q queue) Less(i, j int) bool { return cmp.Or(q[i][0]-q[j][0], q[i][1]-q[j][1]) < 0 }
func (q *queue) Push(x any)        { *q = append(*q, x.([2]int32)) }
func (q *queue) Pop() (last any) {
	last, *q = (*q)[len(*q)-1], (*q)[:len(*q)-1]
	return last
}

// eliminate orders the rows by minimum degree, each after those that it waits
// for, and gives the later rows that each one touches. When what is left is
// nearly full it is taken as full: the last len(order)-len(touched) rows. The
// order is nil if those are too many.
func eliminate(entries []Entry, waitsFor [][]int32) (order []int32, touched [][]int32) {
	n := len(waitsFor)
	adjacent, blocked, frees := make([]map[int32]struct{}, n), make([]int, n), make([][]int32, n)
	for i := range adjacent {
		adjacent[i] = map[int32]struct{}{}
	}
	link := func(i, j int32) {
		if i != j {
			adjacent[i][j], adjacent[j][i] = struct{}{}, struct{}{}
		}
	}
	for _, e := range entries {
		link(e.Row, e.Col)
	}
	var ready queue
	enqueue := func(i int32) {
		if blocked[i] == 0 {
			heap.Push(&ready, [2]int32{int32(len(adjacent[i])), i})
		}
	}
	for i, earlier := range waitsFor {
		for _, k := range earlier {
			frees[k] = append(frees[k], int32(i))
		}
		blocked[i] = len(earlier)
		enqueue(int32(i))
	}
	order = make([]int32, 0, n)
	for work, full := 0, false; len(ready) > 0; {
		top := heap.Pop(&ready).([2]int32)
		degree, k, left := int(top[0]), top[1], n-len(order)
		if adjacent[k] == nil || degree != len(adjacent[k]) {
			continue
		}
		work += degree * degree / 2
		if full = full || work > maxPlanning || left > 16 && 2*degree > left; full && left > maxDense {
			return nil, nil
		}
		if !full {
			clique := slices.Sorted(maps.Keys(adjacent[k]))
			for a, i := range clique {
				delete(adjacent[i], k)
				for _, j := range clique[:a] {
					link(i, j)
				}
			}
			for _, i := range clique {
				enqueue(i)
			}
			touched = append(touched, clique)
		}
		order, adjacent[k] = append(order, k), nil
		for _, i := range frees[k] {
			blocked[i]--
			enqueue(i)
		}
	}
	return order, touched
}
