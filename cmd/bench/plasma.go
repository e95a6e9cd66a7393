package main

import (
	"fmt"
	"math"
	"os"
	"slices"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/kernel"
	"github.com/pclc/pclc/runtime/metric"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/project"
)

func (b *bench) plasma() {
	p := b.linearPlasma(program.None).resized(1000)
	inGo := func(name string, backend kernel.Backend) timing {
		t, _ := p.timeGo(name, project.Options{Threads: 1, Backend: backend}, sizes...)
		return t
	}
	rows, width := p.joined()
	fromPython := func(name, function string) timing {
		settings := job{
			"pclc": b.pclc, "library": b.library, "law": b.save("plasma.lawc", p.prog.Encode()),
			"system": p.prog.Name, "inputs": len(p.prog.Inputs), "sizes": sizes,
		}
		return b.python(name, "ours."+function, 1, settings, rows, width)
	}
	ours, wrapped := inGo("pclc, Go", kernel.Auto), b.timePeer(p, "The same, called from Python", "casadi_unrolled", sizes...)
	// The loop in C calls it for one row at a time, so that is also the time of a single call.
	best := timing{"CasADi, five steps unrolled as C, no checks", append([]float64{wrapped.seconds[1]}, wrapped.seconds[1:]...), wrapped.answers}
	heading("Plasma: time per row, and speed over CasADi unrolled, one core", "Way", "1 row", "1,000 rows", "1,000,000 rows", "Same answers")
	for _, t := range []timing{
		ours, inGo("pclc, Go, AVX2 only", kernel.AVX2), inGo("pclc, Go, portable", kernel.Portable),
		fromPython("pclc, Python", "package"), fromPython("pclc, generated C", "generated_c"), best, wrapped,
		b.timePeer(p, "JAX, jit and vmap", "jax_vmap", sizes...),
		b.timePeer(p, "CasADi SQP as C", "casadi_sqp", sizes[:2]...),
		b.timePeer(p.resized(min(p.rows(), 200)), "IPOPT, built once", "ipopt", sizes[:2]...),
	} {
		cells := []string{t.name, "", "", ""}
		for i, s := range t.seconds {
			cells[1+i] = lead(s, best.seconds[i])
		}
		line(append(cells, percent(agreement(ours.answers, t.answers, len(p.prog.Outputs), 1e-6)))...)
	}
}

// variants times what changes the plasma problem's cost.
func (b *bench) variants() {
	const rows = 100_000
	plain, bounded := b.linearPlasma(program.None), b.linearPlasma(program.Zero)
	n := len(plain.prog.Outputs)
	logs := &metric.Metric{Sigma: slices.Repeat([]float64{0.02}, n), Log: slices.Repeat([]bool{true}, n)}
	for i := range n {
		logs.Floor = append(logs.Floor, 1e-6*plain.typical(i))
	}
	correlated := *logs
	for i := range n * n {
		correlated.Correlation = append(correlated.Correlation, math.Pow(0.5, math.Abs(float64(i/n-i%n))))
	}
	heading("Plasma: variants, 100,000 rows", "Variant", "Time per row", "Off the fast path")
	for _, v := range []struct {
		name string
		problem
		project.Options
	}{
		{"No bounds", plain, project.Options{Threads: 1}},
		{"No bounds, two cores", plain, project.Options{Threads: 2}},
		{"Every output at least 0", bounded, project.Options{Threads: 1}},
		{"Logarithms, independent errors", bounded, project.Options{Threads: 1, Metric: logs}},
		{"Logarithms, full covariance", bounded, project.Options{Threads: 1, Metric: &correlated}},
	} {
		t, stats := v.timeGo(v.name, v.Options, rows)
		line(v.name, duration(t.seconds[0]), percent(slowShare(stats)))
	}
	source := must(os.ReadFile(b.plasmaLaw))
	compile := fastest(nil, func() { must(compiler.Compile(b.plasmaLaw, source)) })
	bind := fastest(nil, func() { must(project.New(bounded.prog, project.Options{Laws: bounded.prog.LawNames()[1:]})) })
	fmt.Printf("\nCompiling the law file takes %s, and binding two of its laws %s.\n", duration(compile), duration(bind))
}

func slowShare(s project.Stats) float64 {
	return float64(s.Careful+s.Failed) / float64(s.Cheap+s.Newton+s.Careful+s.Failed)
}
