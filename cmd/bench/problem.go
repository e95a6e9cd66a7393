package main

import (
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/project"
)

// problem is a program whose every output has a sigma, and predictions for it.
type problem struct {
	name            string
	prog            *program.Program
	inputs, outputs []float64
}

func (p problem) widths() (in, out int) { return len(p.prog.Inputs), len(p.prog.Outputs) }
func (p problem) rows() int             { return len(p.outputs) / len(p.prog.Outputs) }

// resized repeats or cuts the rows to make n.
func (p problem) resized(n int) problem {
	in, out := p.widths()
	copies := (n + p.rows() - 1) / p.rows()
	p.inputs, p.outputs = slices.Repeat(p.inputs, copies)[:n*in], slices.Repeat(p.outputs, copies)[:n*out]
	return p
}

// joined returns the rows with their inputs and outputs side by side.
func (p problem) joined() (rows []float64, width int) {
	in, out := p.widths()
	for row := range p.rows() {
		rows = append(append(rows, p.inputs[row*in:][:in]...), p.outputs[row*out:][:out]...)
	}
	return rows, in + out
}

// edited returns the problem with each output's declaration changed.
func (p problem) edited(edit func(g *program.Graph, i int, v *program.Variable)) problem {
	prog := *p.prog
	prog.Graph, prog.Outputs = prog.Graph.Clone(), slices.Clone(prog.Outputs)
	for i := range prog.Outputs {
		edit(prog.Graph, i, &prog.Outputs[i])
	}
	p.prog = &prog
	return p
}

// timeGo times the Go API, and also returns how the rows were settled.
func (p problem) timeGo(name string, o project.Options, sizes ...int) (timing, project.Stats) {
	projector := must(project.New(p.prog, o))
	t := timing{name: name, answers: slices.Clone(p.outputs)}
	check(projector.Project(p.inputs, t.answers, make([]project.Status, p.rows())))
	stats := projector.Stats()
	for _, size := range sizes {
		status := make([]project.Status, size)
		t.seconds = append(t.seconds, p.timeCalls(size, func(inputs, outputs []float64) { check(projector.Project(inputs, outputs, status)) }))
	}
	return t, stats
}

// timeCalls returns the seconds per row of calls that take size rows. Small
// calls are timed together, each on rows of its own.
func (p problem) timeCalls(size int, call func(inputs, outputs []float64)) float64 {
	in, out := p.widths()
	all := p.resized(size * max(1, p.rows()/size))
	rows, outputs := all.rows(), make([]float64, len(all.outputs))
	return fastest(func() { copy(outputs, all.outputs) }, func() {
		for row := 0; row < rows; row += size {
			call(all.inputs[row*in:][:size*in], outputs[row*out:][:size*out])
		}
	}) / float64(rows)
}

// timePeer times a function of peers/projection.py on one core.
func (b *bench) timePeer(p problem, name, function string, sizes ...int) timing {
	rows, width := p.joined()
	return b.python(name, "projection."+function, 1, p.job(sizes), rows, width)
}

// job states the problem for peers/problem.py, with the params folded in.
func (p problem) job(sizes []int) job {
	g := program.NewGraph()
	source := p.prog.CopyInto(g, func(op program.Op, n int) program.Ref {
		if op == program.Param {
			return g.Const(p.prog.Params[n].Value)
		}
		return g.Leaf(op, n)
	})
	var outputs, laws []job
	for _, v := range p.prog.Outputs {
		outputs = append(outputs, job{
			"log": v.Log, "sigma": source.Copy(v.Sigma), "guess": source.Copy(v.Guess), "lower": source.Copy(v.Lower), "upper": source.Copy(v.Upper),
		})
	}
	for j, scale := range p.lawScales() {
		law := &p.prog.Laws[j]
		laws = append(laws, job{"residual": source.Copy(law.Residual.Value), "within": source.Copy(law.Within), "inequality": law.Inequality, "scale": scale})
	}
	nodes := make([][]any, len(g.Nodes))
	for i, n := range g.Nodes {
		nodes[i] = []any{n.Op.String()}
		refs, count := n.Operands()
		if n.Op == program.Const {
			nodes[i] = append(nodes[i], n.Value)
			continue
		}
		for _, r := range refs[:max(count, 1)] { // a leaf's number is its first
			nodes[i] = append(nodes[i], r)
		}
	}
	return job{"sizes": sizes, "inputs": len(p.prog.Inputs), "nodes": nodes, "outputs": outputs, "laws": laws}
}

// lawScales returns factors that make each law's gradient about 1 in sigmas, which general solvers need.
func (p problem) lawScales() []float64 {
	in, out := p.widths()
	g := program.NewGraph()
	source := p.prog.CopyInto(g, func(op program.Op, n int) program.Ref {
		switch op {
		case program.Param:
			return g.Const(p.prog.Params[n].Value)
		case program.Output:
			n += in
		default:
		}
		return g.Leaf(program.Input, n)
	})
	var norms []program.Ref
	for _, law := range p.prog.Laws {
		var squares []program.Ref
		for _, d := range law.Residual.Gradient {
			if v := &p.prog.Outputs[d.Output]; !v.Unknown {
				slope := g.Mul(source.Copy(d.Value), source.Copy(v.Sigma))
				if v.Log {
					slope = g.Mul(slope, g.Leaf(program.Input, in+d.Output))
				}
				squares = append(squares, g.Mul(slope, slope))
			}
		}
		norms = append(norms, g.Apply(program.Sqrt, g.Sum(squares...)))
	}
	rows, _ := p.resized(min(p.rows(), 31)).joined()
	evaluator, seen := g.NewEvaluator(norms...), make([][]float64, len(norms))
	for row := range slices.Chunk(rows, in+out) {
		for j, norm := range evaluator.Eval(row, nil) {
			if norm > 0 && norm < math.Inf(1) {
				seen[j] = append(seen[j], norm)
			}
		}
	}
	scales := make([]float64, len(norms))
	for j, norms := range seen {
		if scales[j] = 1; len(norms) > 0 {
			scales[j] /= slices.Sorted(slices.Values(norms))[len(norms)/2]
		}
	}
	return scales
}
