package kernel_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/pclc/pclc/runtime/kernel"
	"github.com/pclc/pclc/runtime/program"
)

// eachBackend runs a test on every backend that the machine has.
func eachBackend(t *testing.T, test func(*testing.T, kernel.Backend)) {
	t.Helper()
	for _, backend := range []kernel.Backend{kernel.Portable, kernel.AVX2, kernel.AVX512} {
		t.Run(backend.String(), func(t *testing.T) {
			if backend.Resolve() != backend {
				t.Skip("this machine lacks the backend")
			}
			test(t, backend)
		})
	}
}

func same(a, b float64) bool {
	return math.Float64bits(a) == math.Float64bits(b) || math.IsNaN(a) && math.IsNaN(b)
}

// The first slots of a random row hold small powers of two, by which products
// are exact. Fusing them into sums then changes no bit.
const scaleSlots = 3

// randomSpec returns a kernel of about size operations, all correctly rounded. Operands
// come from the last reach values, so a long reach makes registers run out.
func randomSpec(r *rand.Rand, slots, size, reach int) kernel.Spec {
	g := program.NewGraph()
	numbers := []program.Ref{g.Leaf(program.Input, 0)}
	truths := []program.Ref{g.Apply(program.Less, numbers[0], program.One)}
	recent := func(refs []program.Ref) program.Ref { return refs[len(refs)-1-r.IntN(min(reach, len(refs)))] }
	number := func() program.Ref {
		switch r.IntN(12) {
		case 0:
			return g.Const(float64(r.IntN(5)-2) / 3)
		case 1, 2:
			return g.Leaf(program.Input, r.IntN(slots))
		}
		return recent(numbers)
	}
	oneOf := func(ops ...program.Op) program.Op { return ops[r.IntN(len(ops))] }
	for range size {
		switch r.IntN(12) {
		case 0:
			truths = append(truths, g.Apply(oneOf(program.Less, program.LessEq, program.Equal), number(), number()))
		case 1:
			truths = append(truths, g.Apply(oneOf(program.And, program.Or), recent(truths), recent(truths)))
		case 2:
			truths = append(truths, g.Apply(program.Not, recent(truths)))
		case 3, 4:
			numbers = append(numbers, g.Select(recent(truths), number(), number()))
		case 5:
			numbers = append(numbers, g.Apply(oneOf(program.Neg, program.Abs, program.Sqrt), g.Apply(oneOf(program.Abs, program.Neg), number())))
		case 6, 7:
			terms := []program.Ref{g.Mul(number(), g.Leaf(program.Input, r.IntN(scaleSlots))), number()}
			first := r.IntN(2)
			numbers = append(numbers, terms[0], g.Apply(oneOf(program.Add, program.Sub), terms[first], terms[1-first]))
		default:
			numbers = append(numbers, g.Apply(oneOf(program.Add, program.Sub, program.Div, program.Min, program.Max), number(), number()))
		}
	}
	s := kernel.Spec{Graph: g, Slots: slots, While: max(-1, r.IntN(2*slots)-slots), Stores: []kernel.Store{{r.IntN(slots), recent(truths)}}}
	for range slots {
		s.Stores = append(s.Stores, kernel.Store{Slot: r.IntN(slots), Value: number()})
	}
	return s
}

func randomRows(r *rand.Rand, s kernel.Spec, rows int) []float64 {
	special := []float64{0, math.Copysign(0, -1), 1, -1, math.Inf(1), math.Inf(-1), math.NaN()}
	values, dead := make([]float64, rows*s.Slots), r.Float64()
	for i := range values {
		switch slot := i % s.Slots; {
		case slot == s.While && r.Float64() < dead:
		case slot < scaleSlots:
			values[i] = math.Ldexp(float64(2*r.IntN(2)-1), r.IntN(3)-1)
		case r.IntN(30) == 0:
			values[i] = special[r.IntN(len(special))]
		default:
			values[i] = r.NormFloat64()
		}
	}
	return values
}

// checkAgainstEvaluator runs s on blocks of several sizes, and wants the very bits that the evaluator gives.
func checkAgainstEvaluator(t *testing.T, r *rand.Rand, s kernel.Spec, backend kernel.Backend) {
	t.Helper()
	var roots []program.Ref
	for _, store := range s.Stores {
		roots = append(roots, store.Value)
	}
	k, b, evaluator := kernel.Compile(s, backend), kernel.NewBlock(s.Slots, backend), s.Graph.NewEvaluator(roots...)
	for _, rows := range []int{b.Cap(), 1, r.IntN(b.Cap())} {
		want, got, wantLive := randomRows(r, s, rows), make([]float64, rows*s.Slots), false
		b.SetRows(rows)
		b.Load(0, s.Slots, want, s.Slots)
		live := k.Run(b)
		b.Store(0, s.Slots, got, s.Slots)
		for row := range rows {
			slots := want[row*s.Slots:][:s.Slots]
			if s.While < 0 || slots[s.While] != 0 {
				for i, v := range evaluator.Eval(slots, nil) {
					slots[s.Stores[i].Slot] = v
				}
			}
			wantLive = wantLive || s.While >= 0 && slots[s.While] != 0
		}
		for i := range want {
			if !same(got[i], want[i]) {
				t.Fatalf("%d nodes, row %d of %d, slot %d: got %v, want %v", len(s.Graph.Nodes), i/s.Slots, rows, i%s.Slots, got[i], want[i])
			}
		}
		if live != wantLive {
			t.Fatalf("Run reported live = %t with %d rows", live, rows)
		}
	}
}

func TestRandomGraphsMatchTheEvaluator(t *testing.T) {
	eachBackend(t, func(t *testing.T, backend kernel.Backend) {
		r := rand.New(rand.NewPCG(1, 2))
		for range 600 {
			checkAgainstEvaluator(t, r, randomSpec(r, 4+r.IntN(1<<r.IntN(9)), r.IntN(2<<r.IntN(11)), 1+r.IntN(2<<r.IntN(8))), backend)
		}
	})
}
