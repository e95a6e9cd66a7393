package kernel_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/pclc/pclc/runtime/kernel"
	"github.com/pclc/pclc/runtime/program"
)

var backends = []kernel.Backend{kernel.Portable, kernel.NEON, kernel.AVX2, kernel.AVX512}

// eachBackend runs a test on every backend that the machine has.
func eachBackend(t *testing.T, test func(*testing.T, kernel.Backend)) {
	t.Helper()
	for _, backend := range backends {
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
	s := kernel.Spec{Graph: g, Slots: slots, While: max(-1, r.IntN(2*slots)-slots), Stores: []kernel.Store{{Slot: r.IntN(slots), Value: recent(truths)}}}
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
func checkAgainstEvaluator(t *testing.T, r *rand.Rand, s kernel.Spec, k *kernel.Kernel, backend kernel.Backend) {
	t.Helper()
	var roots []program.Ref
	for _, store := range s.Stores {
		roots = append(roots, store.Value)
	}
	b, evaluator := kernel.NewBlock(s.Slots, backend), s.Graph.NewEvaluator(roots...)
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
			s := randomSpec(r, 4+r.IntN(1<<r.IntN(9)), r.IntN(2<<r.IntN(11)), 1+r.IntN(2<<r.IntN(8)))
			checkAgainstEvaluator(t, r, s, kernel.Compile(s, backend), backend)
		}
	})
}

func TestTheInterpreterStandsInForMachineCode(t *testing.T) {
	eachBackend(t, func(t *testing.T, backend kernel.Backend) {
		r := rand.New(rand.NewPCG(2, 3))
		for range 20 {
			s := randomSpec(r, 20, 200, 20)
			checkAgainstEvaluator(t, r, s, kernel.Interpreted(s, backend), backend)
		}
	})
}

func TestAMillionNodes(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	s := randomSpec(r, 20_000, 1_000_000, 3000)
	for i := range s.Stores {
		s.Stores[i].Value = program.Ref(r.IntN(len(s.Graph.Nodes)))
	}
	eachBackend(t, func(t *testing.T, backend kernel.Backend) {
		checkAgainstEvaluator(t, r, s, kernel.Compile(s, backend), backend)
	})
}

// smoothSpec returns a kernel of inexact products and elementary functions, whose
// values all stay near 1 and pass on no more error than they get.
func smoothSpec(r *rand.Rand, slots, size int) kernel.Spec {
	g := program.NewGraph()
	var values []program.Ref
	for slot := range slots {
		values = append(values, g.Apply(program.Sin, g.Leaf(program.Input, slot)))
	}
	value := func() program.Ref { return values[r.IntN(len(values))] }
	for range size {
		op, small := functions[r.IntN(len(functions))], g.Mul(g.Const(0.1), g.Sub(g.Mul(value(), value()), value()))
		operands := []program.Ref{g.Add(g.Const(0.6), small), value()}
		values = append(values, g.Mul(g.Const(0.4), g.Apply(op, operands[:op.Arity()]...)))
	}
	s := kernel.Spec{Graph: g, Slots: slots, While: -1}
	for slot := range slots {
		s.Stores = append(s.Stores, kernel.Store{Slot: slot, Value: values[len(values)-1-slot]})
	}
	return s
}

func run(k *kernel.Kernel, b *kernel.Block, rows []float64, slots int) []float64 {
	results := make([]float64, len(rows))
	b.SetRows(len(rows) / slots)
	b.Load(0, slots, rows, slots)
	k.Run(b)
	b.Store(0, slots, results, slots)
	return results
}

// Some angles are huge, so the machine code also pauses with its registers full.
func TestARowsBitsDoNotDependOnItsCompany(t *testing.T) {
	const slots = 40
	eachBackend(t, func(t *testing.T, backend kernel.Backend) {
		r := rand.New(rand.NewPCG(4, 5))
		for range 10 {
			s, b := smoothSpec(r, slots, 200), kernel.NewBlock(slots, backend)
			k, rows := kernel.Compile(s, backend), make([]float64, (b.Cap()-1)*slots)
			for i := range rows {
				rows[i] = math.Ldexp(r.NormFloat64(), r.IntN(44))
			}
			var roots []program.Ref
			for _, store := range s.Stores {
				roots = append(roots, store.Value)
			}
			together, evaluator := run(k, b, rows, slots), s.Graph.NewEvaluator(roots...)
			for row := range slices.Chunk(rows, slots) {
				if alone := run(k, b, row, slots); !slices.EqualFunc(alone, together[:slots], same) {
					t.Fatalf("alone, a row gives %v; with others, %v", alone, together[:slots])
				}
				for slot, want := range evaluator.Eval(row, nil) {
					if got := together[slot]; !(math.Abs(got-want) < 1e-13) {
						t.Fatalf("slot %d: got %v, want %v", slot, got, want)
					}
				}
				together = together[slots:]
			}
		}
	})
}

func TestThreadsShareAKernel(t *testing.T) {
	eachBackend(t, func(t *testing.T, backend kernel.Backend) {
		s := randomSpec(rand.New(rand.NewPCG(5, 6)), 30, 500, 50)
		k, rows := kernel.Compile(s, backend), randomRows(rand.New(rand.NewPCG(6, 7)), s, 32)
		want := run(kernel.Compile(s, backend), kernel.NewBlock(s.Slots, backend), rows, s.Slots)
		var threads sync.WaitGroup
		for range 4 {
			threads.Go(func() {
				b := kernel.NewBlock(s.Slots, backend)
				for range 100 {
					if !slices.EqualFunc(run(k, b, rows, s.Slots), want, same) {
						t.Error("threads disturb each other")
						return
					}
				}
			})
		}
		threads.Wait()
	})
}

func TestRunningAllocatesNothing(t *testing.T) {
	eachBackend(t, func(t *testing.T, backend kernel.Backend) {
		s := smoothSpec(rand.New(rand.NewPCG(7, 8)), 8, 20)
		k, b := kernel.Compile(s, backend), kernel.NewBlock(s.Slots, backend)
		rows := make([]float64, b.Cap()*s.Slots)
		if n := testing.AllocsPerRun(10, func() {
			for _, count := range []int{1, b.Cap()} {
				b.SetRows(count)
				b.Load(0, s.Slots, rows, s.Slots)
				k.Run(b)
				b.Store(0, s.Slots, rows, s.Slots)
			}
		}); n != 0 {
			t.Errorf("%v allocations", n)
		}
	})
}
