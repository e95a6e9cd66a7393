package project_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/project"
)

// gas returns a law file shaped like the plasma system, and noisy predictions for it.
func gas(bound string, rows int) (law string, inputs, outputs []float64) {
	typical := []float64{6e22, 4e21, 2e20, 1e18, 1e16, 8e21, 2e17, 2e14, 2e15, 2e18, 8e16, 480, 350, 50, 1e5, 3.5, 0}
	sigmas := []float64{8e20, 5e19, 3e18, 2e16, 3e14, 1e20, 1e16, 2e14, 2e13, 8e16, 4e15, 1.3, 0.4, 0.8, 1300, 0.02, 2.5e14}
	var text strings.Builder
	text.WriteString("system gas\ninput P, I, R [1]\n")
	for i, sigma := range sigmas {
		fmt.Fprintf(&text, "output y%d [1] %s +- %g\n", i, bound, sigma)
	}
	text.WriteString(`law gas: P = (y0 + y1 + y2 + y3 + y4 + y5 + y6 + y7 + y8 + y9 + y10) * 1.38e-23 * y11
law current: I = 1.6e-19 * y16 * y14 * pi * R^2
law neutral: y16 = y4 + y7 - y8
`)
	random := rand.New(rand.NewPCG(1, 2))
	for range rows {
		y, density := make([]float64, len(typical)), 0.0
		for i := range y {
			if y[i] = typical[i] * (0.6 + 0.8*random.Float64()); i <= 10 {
				density += y[i]
			}
		}
		y[7] *= random.Float64() / 4
		y[16] = y[4] + y[7] - y[8]
		inputs = append(inputs, density*1.38e-23*y[11], 1.6e-19*y[16]*y[14]*math.Pi*1e-4, 1e-2)
		for i, sigma := range sigmas {
			outputs = append(outputs, y[i]+sigma*random.NormFloat64())
		}
	}
	return text.String(), inputs, outputs
}

func BenchmarkProject(b *testing.B) {
	for _, bound := range []string{"", ">= 0"} {
		for _, rows := range []int{1, 1000, 100_000} {
			b.Run(fmt.Sprintf("bounded=%t/rows=%d", bound != "", rows), func(b *testing.B) {
				law, inputs, predicted := gas(bound, rows)
				p := bind(b, law, project.Options{Threads: 1})
				outputs, status := make([]float64, len(predicted)), make([]project.Status, rows)
				for b.Loop() {
					if rows > 1000 {
						b.StopTimer()
					}
					copy(outputs, predicted)
					if rows > 1000 {
						b.StartTimer()
					}
					if err := p.Project(inputs, outputs, status); err != nil {
						b.Fatal(err)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows), "ns/row")
				b.ReportMetric(100*float64(p.Stats().Cheap)/float64(b.N*rows), "%cheap")
			})
		}
	}
}

func BenchmarkBind(b *testing.B) {
	law, _, _ := gas(">= 0", 0)
	prog, err := compiler.Compile("gas.law", []byte(law))
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		if _, err := project.New(prog, project.Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
