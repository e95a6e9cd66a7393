package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/project"
)

// generated is a law file of a chosen size, with a maker of lawful rows.
type generated struct {
	name, law string
	lawful    func(*rand.Rand) (inputs, outputs []float64)
}

const generatedSigma = 0.02

// chain has n/2 curved laws, each between three neighbours, and one sum over everything.
func chain(n int) generated {
	law := fmt.Sprintf(`system chain
const n = %d
input total [1]
output x[1..n] [1] +- %g
law link[i in 1..n/2-1]: x[2*i] = x[2*i-1] * x[2*i+1]
law end: x[n] = x[n-1]^2
law whole: sum(i in 1..n: x[i]) = total
`, n, generatedSigma)
	return generated{"Chain of " + count(n), law, func(r *rand.Rand) (inputs, x []float64) {
		x, total := make([]float64, n), 0.0
		for i := 0; i < n; i += 2 {
			x[i] = 0.5 + r.Float64()
		}
		for i := 1; i < n; i += 2 {
			x[i] = x[i-1] * x[min(i+1, n-2)]
			total += x[i-1] + x[i]
		}
		return []float64{total}, x
	}}
}

// dense has m laws, each a weighted sum of all n outputs and their squares.
func dense(n, m int) generated {
	var law strings.Builder
	fmt.Fprintf(&law, "system dense\ninput c[1..%d] [1]\noutput x[1..%d] [1] +- %g\n", m, n, generatedSigma)
	r, weights := rand.New(rand.NewPCG(1, 1)), make([][2]float64, n*m)
	for j := range m {
		fmt.Fprintf(&law, "law l%d: c[%d] = 0", j+1, j+1)
		for i := range n {
			w := &weights[j*n+i]
			w[0], w[1] = r.NormFloat64(), 0.3*r.NormFloat64()
			fmt.Fprintf(&law, " + %v * x[%d] + %v * x[%[2]d]^2", w[0], i+1, w[1])
		}
		law.WriteString("\n")
	}
	return generated{fmt.Sprintf("Dense, %d by %d", n, m), law.String(), func(r *rand.Rand) (c, x []float64) {
		c, x = make([]float64, m), make([]float64, n)
		for i := range x {
			x[i] = 0.5 + r.Float64()
			for j := range c {
				c[j] += weights[j*n+i][0]*x[i] + weights[j*n+i][1]*x[i]*x[i]
			}
		}
		return c, x
	}}
}

func (g generated) problem(rows int) problem {
	p := problem{name: g.name, prog: must(compiler.Compile("generated.law", []byte(g.law)))}
	r := rand.New(rand.NewPCG(2, 2))
	for range rows {
		inputs, outputs := g.lawful(r)
		for _, v := range outputs {
			p.outputs = append(p.outputs, v+generatedSigma*r.NormFloat64())
		}
		p.inputs = append(p.inputs, inputs...)
	}
	return p
}

func (b *bench) large() {
	heading("Large systems", "System", "Compile", "Bind", "Allocated to compile and bind", "One row", "Per row of 256", "IPOPT per row", "Same answers")
	for _, g := range []generated{chain(100), chain(1000), chain(10_000), dense(200, 50)} {
		p, options := g.problem(256), project.Options{Threads: 1}
		compile := func() { must(compiler.Compile("generated.law", []byte(g.law))) }
		bind := func() { must(project.New(p.prog, options)) }
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		compile()
		bind()
		runtime.ReadMemStats(&after)
		ours, _ := p.timeGo("", options, 1, p.rows())
		few := p.resized(max(3, min(30, 30_000/len(p.prog.Outputs))))
		ipopt := b.timePeer(few, "", "ipopt", few.rows())
		line(g.name, duration(fastest(nil, compile)), duration(fastest(nil, bind)), figure(float64(after.TotalAlloc-before.TotalAlloc)/math.Exp2(20))+" MB",
			duration(ours.seconds[0]), duration(ours.seconds[1]), versus(ours.seconds[1], ipopt.seconds[0]),
			percent(agreement(ours.answers, ipopt.answers, len(p.prog.Outputs), 1e-6)))
	}
}
