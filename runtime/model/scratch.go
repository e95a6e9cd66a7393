package model

import (
	"slices"
	"sync"
)

// scratch is working memory from a pool, so that predicting allocates nothing.
type scratch struct{ values []float64 }

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// borrow returns n values, which are not cleared.
func borrow(n int) *scratch {
	s := scratches.Get().(*scratch)
	s.values = slices.Grow(s.values[:0], n)[:n]
	return s
}

func (s *scratch) release() { scratches.Put(s) }
