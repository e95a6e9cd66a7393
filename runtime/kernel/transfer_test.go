package kernel_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/pclc/pclc/runtime/kernel"
)

func TestLoadAndStoreMoveJustWhatTheyAreAsked(t *testing.T) {
	eachBackend(t, func(t *testing.T, backend kernel.Backend) {
		r := rand.New(rand.NewPCG(1, 2))
		for range 300 {
			slots := 1 + r.IntN(24)
			b, slot := kernel.NewBlock(slots, backend), r.IntN(slots)
			width, rows := r.IntN(slots-slot+1), 1+r.IntN(b.Cap())
			stride := width + r.IntN(3)
			src := make([]float64, (rows-1)*stride+width)
			for i := range src {
				src[i] = float64(i + 1)
			}
			b.SetRows(rows)
			b.Load(slot, width, src, stride)
			got, want := make([]float64, len(src)+8), make([]float64, len(src)+8)
			for i := range b.Cap() * slots {
				row, k, loaded := i/slots, i%slots-slot, 0.0
				if row < rows && k >= 0 && k < width {
					loaded = src[row*stride+k]
					want[row*stride+k] = loaded
				}
				if v := b.At(slot+k, row); v != loaded {
					t.Fatalf("Load(%d, %d, _, %d) of %d rows: row %d, slot %d is %v, want %v", slot, width, stride, rows, row, slot+k, v, loaded)
				}
			}
			if b.Store(slot, width, got, stride); !slices.Equal(got, want) {
				t.Fatalf("Store(%d, %d, _, %d) of %d rows gives %v, want %v", slot, width, stride, rows, got, want)
			}
		}
	})
}

func TestMisuseIsCaughtBeforeMemoryIsTouched(t *testing.T) {
	s := randomSpec(rand.New(rand.NewPCG(1, 2)), 9, 10, 5)
	for name, misuse := range map[string]func(*kernel.Block){
		"short source":      func(b *kernel.Block) { b.Load(0, 8, make([]float64, 127), 8) },
		"short destination": func(b *kernel.Block) { b.Store(0, 8, make([]float64, 127), 8) },
		"too many slots":    func(b *kernel.Block) { b.Load(1, 8, make([]float64, 128), 8) },
		"too many rows":     func(b *kernel.Block) { b.SetRows(b.Cap() + 1) },
		"another's kernel":  func(b *kernel.Block) { kernel.Compile(s, kernel.Auto).Run(b) },
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			b := kernel.NewBlock(8, kernel.Auto)
			b.SetRows(16)
			misuse(b)
		})
	}
}
