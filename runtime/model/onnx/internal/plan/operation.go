package plan

import (
	"github.com/pclc/pclc/runtime/internal/simd"
	"github.com/pclc/pclc/runtime/kernel"
)

// linker turns steps into operations on blocks.
type linker[T simd.Float] struct {
	places   []int
	matrices map[*Weights]simd.Matrix[T]
	kernels  map[simd.Function]*kernel.Kernel
}

// at returns a slot's place in memory.
func (l *linker[T]) at(s Slot) int { return l.places[s.step] + int(s.index) }

// padded returns the numbers in precision T, followed by zeros up to a whole vector. nil stays nil.
func padded[T simd.Float](numbers []float64) []T {
	if numbers == nil {
		return nil
	}
	converted := make([]T, simd.Pad(len(numbers)))
	for i, v := range numbers {
		converted[i] = T(v)
	}
	return converted
}

func (l *linker[T]) operation(s *step, to int) func(*block[T]) {
	switch size := s.size; s.kind {
	case fill:
		numbers := padded[T](s.operands[0].numbers)
		return func(b *block[T]) {
			dst := b.from(to)[:size*b.lanes]
			for i, v := range numbers[:size] {
				for r := range b.lanes {
					dst[i*b.lanes+r] = v
				}
			}
		}
	case gather:
		return l.gather(s.slots, to)
	case apply:
		return l.apply(s, to)
	case combine:
		return l.combine(s, to)
	case forest:
		return walk[T](s.forest, l.at(s.operands[0].first), s.depth, to)
	case rowwise:
		return eachRow[T](s.rowwise, l.at(s.operands[0].first), s.depth, to, size)
	default:
		return l.product(s, to)
	}
}

func (l *linker[T]) gather(slots []Slot, to int) func(*block[T]) {
	type run struct{ from, size int }
	var runs []run
	for _, s := range slots {
		if last := len(runs) - 1; last >= 0 && runs[last].from+runs[last].size == l.at(s) {
			runs[last].size++
		} else {
			runs = append(runs, run{l.at(s), 1})
		}
	}
	return func(b *block[T]) {
		dst := b.from(to)
		for _, r := range runs {
			dst = dst[copy(dst, b.from(r.from)[:r.size*b.lanes]):]
		}
	}
}

// operand is a span in memory.
type operand[T simd.Float] struct {
	numbers []T
	slot    int
	// stride is 0 if the slot is repeated, and otherwise 1.
	stride int
}

// in views the operand with a row for each element or, in a block of one lane, as one row.
func (o *operand[T]) in(b *block[T]) simd.Matrix[T] {
	m := simd.Matrix[T]{Data: o.numbers, Row: 1}
	if o.numbers == nil {
		m = simd.Rows(b.from(o.slot), o.stride*b.lanes)
	}
	if b.lanes == 1 {
		return m.T()
	}
	return m
}

func (l *linker[T]) combine(s *step, to int) func(*block[T]) {
	var operands [2]operand[T]
	for i, o := range s.operands {
		if operands[i].numbers = padded[T](o.numbers); o.numbers == nil {
			operands[i].slot = l.at(o.first)
		}
		if !o.repeated {
			operands[i].stride = 1
		}
	}
	op, size := s.operator, s.size
	return func(b *block[T]) {
		m, n := size, b.lanes
		if n == 1 {
			m, n = 1, simd.Pad(size)
		}
		simd.Combine(op, m, n, b.matrix(to), operands[0].in(b), operands[1].in(b))
	}
}

// matrix returns w with padded rows.
func (l *linker[T]) matrix(w *Weights) simd.Matrix[T] {
	m, ok := l.matrices[w]
	if !ok {
		stride := simd.Pad(w.Out)
		if stride%128 == 0 {
			stride += 16 // or a column would fall in a few sets of the cache
		}
		m = simd.Rows(aligned[T](w.In*stride), stride)
		for at, v := range w.Numbers {
			m.Data[at/w.Out*stride+at%w.Out] = T(v)
		}
		l.matrices[w] = m
	}
	return m
}

// product computes wᵀ·x for a block, and xᵀ·w for one row. Both add the same terms in the same order.
func (l *linker[T]) product(s *step, to int) func(*block[T]) {
	w, bias, from := l.matrix(s.weights), simd.Rows(padded[T](s.bias), 0), l.at(s.operands[0].first)
	size, depth, multiply := s.size, s.depth, simd.Gemm[T]
	if s.rectify {
		multiply = simd.GemmRectified[T]
	}
	if s.kind == distances {
		multiply = func(m, n, k int, a, b, _, c simd.Matrix[T]) { simd.Distances(m, n, k, a, b, c) }
	}
	return func(b *block[T]) {
		if b.lanes == 1 {
			multiply(1, simd.Pad(size), depth, b.matrix(from), w, bias, b.matrix(to))
		} else {
			multiply(size, b.lanes, depth, w.T(), b.matrix(from), bias.T(), b.matrix(to))
		}
	}
}

// eachRow makes size slots from depth slots by calling f for each row.
func eachRow[T simd.Float](f func(dst, src []float64), from, depth, to, size int) func(*block[T]) {
	return func(b *block[T]) {
		numbers, x, y := grow(&b.numbers, depth+size), b.from(from), b.from(to)
		src, dst := numbers[:depth], numbers[depth:]
		for r := range b.rows {
			for i := range src {
				src[i] = float64(x[i*b.lanes+r])
			}
			f(dst, src)
			for i, v := range dst {
				y[i*b.lanes+r] = T(v)
			}
		}
	}
}
