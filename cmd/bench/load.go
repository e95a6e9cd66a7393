package main

import (
	"cmp"
	"math"
	"os"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/metric"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/table"
)

// load reads a law file and predictions. As in the command, an output with no
// sigma takes one from the spread of its column: here a hundredth, as for a good model.
func load(name, lawPath, tablePath string) problem {
	p := problem{name: name, prog: must(compiler.Compile(lawPath, must(os.ReadFile(lawPath))))}.withRows(tablePath)
	spread := metric.NewSpread(p.prog)
	spread.Add(p.outputs)
	m := spread.Metric()
	return p.edited(func(g *program.Graph, i int, v *program.Variable) {
		if !v.Unknown && v.Sigma == program.None {
			v.Sigma = g.Const(m.Sigma[i] / 100)
		}
		if !v.Unknown && v.Log && m.Floor != nil {
			v.Floor = cmp.Or(v.Floor, m.Floor[i])
		}
	})
}

func (p problem) withRows(path string) problem {
	file := must(table.Open(path))
	defer file.Close()
	data := must(file.Read(table.Variables(p.prog)))
	p.inputs, p.outputs = data.Inputs, data.Outputs
	return p
}

// typical returns the root mean square of output i.
func (p problem) typical(i int) float64 {
	sum := 0.0
	for _, out := p.widths(); i < len(p.outputs); i += out {
		sum += p.outputs[i] * p.outputs[i]
	}
	return math.Sqrt(sum / float64(p.rows()))
}

// linearPlasma returns the plasma problem with no logarithms, and with lower as every output's only bound.
func (b *bench) linearPlasma(lower program.Ref) problem {
	p := load("plasma", b.plasmaLaw, b.plasmaTable)
	return p.edited(func(g *program.Graph, i int, v *program.Variable) {
		if v.Log {
			v.Sigma = g.Mul(v.Sigma, g.Const(p.typical(i)))
		}
		v.Log, v.Floor, v.Lower, v.Upper = false, 0, lower, program.None
	})
}
