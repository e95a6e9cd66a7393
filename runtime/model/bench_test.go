package model_test

import (
	"fmt"
	"testing"

	"github.com/pclc/pclc/runtime/internal/gp"
	"github.com/pclc/pclc/runtime/project"
)

func BenchmarkProcessOf900Centres(b *testing.B) {
	part := &gp.Part{Kernel: gp.Kernel{Inputs: []int{0, 1}, Hidden: 24}, Outputs: []int{0, 1}, Weights: gp.NewMatrix(900, 2, wave(1800))}
	part.Kernel.Params = wave(part.Kernel.Size())
	p := must(surrogate(gp.New(2, 2, wave(1800), []*gp.Part{part})).Bind(project.Options{Threads: 1}))
	for _, rows := range []int{1, 1000} {
		b.Run(fmt.Sprint(rows, " rows"), func(b *testing.B) {
			inputs, outputs, status := wave(2*rows), make([]float64, 3*rows), make([]project.Status, rows)
			b.ReportAllocs()
			for b.Loop() {
				if err := p.Predict(inputs, outputs, status); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
