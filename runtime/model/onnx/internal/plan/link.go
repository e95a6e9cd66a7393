package plan

import (
	"slices"

	"github.com/pclc/pclc/runtime/internal/simd"
)

// Plan fills rows of outputs from rows of inputs. It is safe for concurrent use,
// and a row's result does not depend on the other rows.
type Plan interface {
	Run(inputs, outputs []float64)
}

// Finish returns the plan that computes outputs, in float64 or float32. It uses up the builder.
func (b *Builder) Finish(outputs Vector, double bool) Plan {
	// The last step only marks what is read at the end.
	b.add(step{kind: input, depth: outputs.Len(), operands: []span{b.consecutive(outputs)}})
	uses := b.countUses()
	b.fuse(uses)
	places, total := b.place(uses)
	if double {
		return newMachine[float64](b.steps, places, total)
	}
	return newMachine[float32](b.steps, places, total)
}

// eachSource calls f for every slot that starts one of s's operands.
func (s *step) eachSource(f func(Slot)) {
	for _, o := range s.operands {
		if o.numbers == nil {
			f(o.first)
		}
	}
	for _, slot := range s.slots {
		f(slot)
	}
}

// countUses returns how often each step's result is read on the way to the outputs.
func (b *Builder) countUses() []int {
	uses := make([]int, len(b.steps))
	uses[0], uses[len(uses)-1] = 1, 1
	for i := range slices.Backward(b.steps) {
		if uses[i] > 0 {
			b.steps[i].eachSource(func(s Slot) { uses[s.step]++ })
		}
	}
	return uses
}

// fuse folds a bias, and then a ReLU, into the product that they alone read.
func (b *Builder) fuse(uses []int) {
	for i, s := range b.steps {
		if uses[i] == 0 || s.kind != combine || s.operands[0].numbers != nil || s.operands[1].numbers == nil {
			continue
		}
		from, numbers := s.operands[0].first.step, s.operands[1].numbers
		product := b.steps[from]
		if product.kind != affine || product.rectify || uses[from] != 1 || s.size != product.size || s.operands[0].repeated {
			continue
		}
		switch {
		case s.operator == simd.Add && product.bias == nil:
			product.bias = numbers
		case s.operator == simd.Max && slices.Min(numbers) == 0 && slices.Max(numbers) == 0:
			product.rectify = true
		default:
			continue
		}
		b.steps[i], uses[from] = product, 0
	}
}

// place returns the first slot in memory of each step's result, or -1 if it is not
// needed, and the number of slots. Results take the places of those that are done with.
func (b *Builder) place(uses []int) (places []int, total int) {
	places = slices.Repeat([]int{-1}, len(b.steps))
	free := map[int][]int{}
	release := func(s Slot) {
		if uses[s.step]--; uses[s.step] == 0 {
			size := simd.Pad(b.steps[s.step].size)
			free[size] = append(free[size], places[s.step])
		}
	}
	for i := range b.steps {
		s := &b.steps[i]
		if uses[i] == 0 {
			continue
		}
		// An elementwise step may overwrite its operands if it reads them in order from their start.
		inPlace := (s.kind == apply || s.kind == combine) && !slices.ContainsFunc(s.operands, func(o span) bool { return o.repeated || o.first.index > 0 })
		if inPlace {
			s.eachSource(release)
		}
		if size := simd.Pad(s.size); len(free[size]) > 0 {
			last := len(free[size]) - 1
			places[i], free[size] = free[size][last], free[size][:last]
		} else {
			places[i], total = total, total+size
		}
		if !inPlace {
			s.eachSource(release)
		}
	}
	return places, total
}
