package kernel_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/pclc/pclc/runtime/kernel"
)

func BenchmarkCompile(b *testing.B) {
	for _, size := range []int{1000, 1_000_000} {
		s := randomSpec(rand.New(rand.NewPCG(1, 2)), size/10, size, size/4)
		for _, backend := range backends {
			b.Run(fmt.Sprint(backend, "/", size), func(b *testing.B) {
				for b.Loop() {
					kernel.Compile(s, backend)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*len(s.Graph.Nodes)), "ns/node")
			})
		}
	}
}

func BenchmarkFunction(b *testing.B) {
	for _, op := range functions {
		for _, backend := range backends {
			b.Run(fmt.Sprint(op, "/", backend), func(b *testing.B) {
				k, block := functionKernel(op, backend)
				block.SetRows(block.Cap())
				block.Load(0, 2, []float64{0.7, 1.3}, 0)
				for b.Loop() {
					k.Run(block)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*block.Cap()), "ns/row")
			})
		}
	}
}
