package simd

import "unsafe"

// Test is a branch of a decision tree whose leaves are numbered from left to
// right. Its lower side starts at leaf First, and its upper side at leaf Middle.
type Test struct {
	Feature       uint32
	Threshold     float32
	First, Middle float32
}

// Accelerated reports whether the kernels are in assembly.
func Accelerated() bool { return accelerated }

// Classify sets each of leaves to the leaf that its column of x reaches. tests has a
// tree's branches in preorder, and x has a row of len(leaves) for each feature.
//
// It makes every test for every column, which for a small tree is quicker than following paths.
func Classify(leaves []float32, tests []Test, x []float32) {
	n := len(leaves)
	if clear(leaves); !whole(n) || len(tests) == 0 {
		return
	}
	for _, t := range tests {
		row := x[int(t.Feature)*n:][:n] // which also checks it for the assembly
		if accelerated {
			continue
		}
		for i, v := range row {
			if leaves[i] == t.First && v > t.Threshold {
				leaves[i] = t.Middle
			}
		}
	}
	if accelerated {
		classify(&leaves[0], &tests[0], &x[0], len(tests), n)
	}
}

// Accumulate adds to row i of sums the row picks[i] of table. Rows are n long, and
// sums may have a stride of 0, to add them all up in order.
func Accumulate[T Float](n int, sums Matrix[T], table []T, picks []int32) {
	if len(picks) == 0 || !whole(n) {
		return
	}
	sums.mustHold(len(picks), n)
	for i, at := range picks {
		row := table[int(at)*n:][:n] // which also checks it for the assembly
		if accelerated {
			continue
		}
		for j, v := range row {
			sums.Data[i*sums.Row+j] += v
		}
	}
	to, from, size := unsafe.Pointer(&sums.Data[0]), unsafe.Pointer(&table[0]), int(unsafe.Sizeof(table[0]))
	if accelerated && size == 4 {
		accumulate32((*byte)(to), (*byte)(from), &picks[0], len(picks), n*size, sums.Row*size)
	} else if accelerated {
		accumulate64((*byte)(to), (*byte)(from), &picks[0], len(picks), n*size, sums.Row*size)
	}
}
