// Package plan runs a fixed sequence of vector operations on many rows.
//
// Each number that is computed from a row has a slot, which holds it for a whole
// block of rows side by side. So every operation works on full SIMD vectors
// however narrow the model is, and reshaping or slicing only renames slots.
package plan

import (
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/internal/simd"
)

// Slot is element index of the result of a step.
type Slot struct{ step, index int32 }

// Vector is a list of constants or, if Slots is not nil, of numbers that depend on the row.
type Vector struct {
	Numbers []float64
	Slots   []Slot
}

// Constant returns a vector of the given numbers.
func Constant(numbers ...float64) Vector { return Vector{Numbers: numbers} }

// Len returns the number of elements.
func (v Vector) Len() int { return len(v.Numbers) + len(v.Slots) }

// Varies reports whether the vector depends on the row.
func (v Vector) Varies() bool { return len(v.Slots) > 0 }

// Part returns the elements from to to-1.
func (v Vector) Part(from, to int) Vector {
	if v.Varies() {
		return Vector{Slots: v.Slots[from:to:to]}
	}
	return Vector{Numbers: v.Numbers[from:to:to]}
}

// Pick returns the elements at the given places.
func (v Vector) Pick(places []int) Vector {
	if v.Varies() {
		return Vector{Slots: pick(v.Slots, places)}
	}
	return Vector{Numbers: pick(v.Numbers, places)}
}

func pick[T any](from []T, places []int) []T {
	picked := make([]T, len(places))
	for i, at := range places {
		picked[i] = from[at]
	}
	return picked
}

// Same reports whether two vectors are equal for every row, by construction.
func (v Vector) Same(other Vector) bool {
	return slices.Equal(v.Slots, other.Slots) && slices.Equal(v.Numbers, other.Numbers)
}

type kind uint8

const (
	input kind = iota
	fill
	gather
	apply
	combine
	affine
	distances
	forest
	rowwise
)

// span is an operand: consecutive slots from first, or constants. If repeated, it is just the one.
type span struct {
	first    Slot
	numbers  []float64
	repeated bool
}

// step computes size numbers from its operands, of which the first has depth numbers.
type step struct {
	kind        kind
	size, depth int
	operands    []span

	slots    []Slot // to gather
	function simd.Function
	operator simd.Operator
	weights  *Weights
	bias     []float64
	rectify  bool
	forest   *Forest
	rowwise  func(dst, src []float64)
}

// Weights is a matrix with a row for each of In inputs. Steps may share one.
type Weights struct {
	In, Out int
	// Numbers has the weight of input i in output j at i*Out + j.
	Numbers []float64
}

// Builder collects steps. Operations on constants are done at once.
type Builder struct {
	steps []step
	// work estimates the arithmetic operations for one row.
	work int
}

// NewBuilder returns a builder, and a row's inputs.
func NewBuilder(inputs int) (*Builder, Vector) {
	b := &Builder{}
	return b, b.add(step{kind: input, size: inputs})
}

// Work estimates the arithmetic operations that a row takes so far.
func (b *Builder) Work() int { return b.work }

func (b *Builder) add(s step) Vector {
	slots := make([]Slot, s.size)
	for i := range slots {
		slots[i] = Slot{int32(len(b.steps)), int32(i)}
	}
	b.steps, b.work = append(b.steps, s), b.work+s.size
	return Vector{Slots: slots}
}

// slots returns v's slots, filling some if it is constant.
func (b *Builder) slots(v Vector) []Slot {
	if v.Len() == 0 || v.Varies() {
		return v.Slots
	}
	return b.add(step{kind: fill, size: v.Len(), operands: []span{{numbers: v.Numbers}}}).Slots
}

// consecutive returns v as consecutive slots, copying it if it is not.
func (b *Builder) consecutive(v Vector) span {
	slots := b.slots(v)
	for i, s := range slots {
		if s != (Slot{slots[0].step, slots[0].index + int32(i)}) {
			return span{first: b.add(step{kind: gather, size: len(slots), slots: slots}).Slots[0]}
		}
	}
	return span{first: slots[0]}
}

// Join returns the vectors one after another.
func (b *Builder) Join(parts ...Vector) Vector {
	var all Vector
	varies := slices.ContainsFunc(parts, Vector.Varies)
	for _, v := range parts {
		if varies {
			all.Slots = append(all.Slots, b.slots(v)...)
		} else {
			all.Numbers = append(all.Numbers, v.Numbers...)
		}
	}
	return all
}

// Apply returns f of each element.
func (b *Builder) Apply(f simd.Function, x Vector) Vector {
	if !x.Varies() {
		return b.Map(func(v, _ float64) float64 { return f.Of(v) }, x, x)
	}
	return distinct(x, x, func(x, _ Vector) Vector {
		return b.add(step{kind: apply, function: f, size: x.Len(), operands: []span{b.consecutive(x)}})
	})
}

// Combine returns op of each pair of elements of two vectors of one length.
func (b *Builder) Combine(op simd.Operator, x, y Vector) Vector {
	if !x.Varies() && !y.Varies() {
		return b.Map(op.Of, x, y)
	}
	return distinct(x, y, func(x, y Vector) Vector {
		s := step{kind: combine, operator: op, size: x.Len()}
		for _, v := range []Vector{x, y} {
			repeated := v.Len() > 1 && v.Part(1, v.Len()).Same(v.Part(0, v.Len()-1))
			if v.Varies() && !repeated {
				s.operands = append(s.operands, b.consecutive(v))
			} else if v.Varies() {
				s.operands = append(s.operands, span{first: v.Slots[0], repeated: true})
			} else {
				s.operands = append(s.operands, span{numbers: v.Numbers})
			}
		}
		return b.add(s)
	})
}

// Map is Combine for any function, without SIMD.
func (b *Builder) Map(f func(x, y float64) float64, x, y Vector) Vector {
	return distinct(x, y, func(x, y Vector) Vector {
		return b.Rowwise(x.Len(), b.Join(x, y), func(dst, src []float64) {
			for i := range dst {
				dst[i] = f(src[i], src[len(dst)+i])
			}
		})
	})
}

// distinct returns the elementwise f of x and y, computing each different pair once.
// A model with a fixed batch is given one row many times over, and so costs no more than that row.
func distinct(x, y Vector, f func(x, y Vector) Vector) Vector {
	type element struct {
		slot Slot
		bits uint64
	}
	if !x.Varies() && !y.Varies() {
		return f(x, y)
	}
	seen, first, places := map[[2]element]int{}, []int(nil), make([]int, x.Len())
	for i := range places {
		var pair [2]element
		for k, v := range []Vector{x, y} {
			if v.Varies() {
				pair[k].slot = v.Slots[i]
			} else {
				pair[k].bits = math.Float64bits(v.Numbers[i])
			}
		}
		at, ok := seen[pair]
		if !ok {
			at, seen[pair], first = len(first), len(first), append(first, i)
		}
		places[i] = at
	}
	return f(x.Pick(first), y.Pick(first)).Pick(places)
}

// Rowwise returns the size numbers that f makes from x, one row at a time. f must be safe for concurrent use.
func (b *Builder) Rowwise(size int, x Vector, f func(dst, src []float64)) Vector {
	if !x.Varies() {
		result := make([]float64, size)
		f(result, x.Numbers)
		return Constant(result...)
	}
	b.work += x.Len()
	return b.add(step{kind: rowwise, size: size, depth: x.Len(), operands: []span{b.consecutive(x)}, rowwise: f})
}

// Multiply returns the row x times w.
func (b *Builder) Multiply(x Vector, w *Weights) Vector { return b.product(affine, x, w) }

// Distances returns the squared distance from x to each column of w.
func (b *Builder) Distances(x Vector, w *Weights) Vector { return b.product(distances, x, w) }

func (b *Builder) product(k kind, x Vector, w *Weights) Vector {
	b.work += w.In * w.Out
	return b.add(step{kind: k, size: w.Out, depth: w.In, operands: []span{b.consecutive(x)}, weights: w})
}

// Walk returns the sum of the leaves to which x leads in f's trees.
func (b *Builder) Walk(x Vector, f *Forest) Vector {
	b.work += len(f.Nodes) + len(f.Roots)*f.Outputs
	return b.add(step{kind: forest, size: f.Outputs, depth: x.Len(), operands: []span{b.consecutive(x)}, forest: f})
}
