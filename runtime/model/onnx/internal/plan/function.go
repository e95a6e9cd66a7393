package plan

import (
	"github.com/pclc/pclc/runtime/internal/simd"
	"github.com/pclc/pclc/runtime/kernel"
	"github.com/pclc/pclc/runtime/program"
)

// apply takes its functions from package simd in float32, and from package kernel in float64.
func (l *linker[T]) apply(s *step, to int) func(*block[T]) {
	f, size, from := s.function, s.size, l.at(s.operands[0].first)
	if _, double := any(l).(*linker[float64]); !double || f == simd.Erf || f == simd.Softplus {
		return func(b *block[T]) { simd.Apply(f, b.from(to)[:simd.Pad(size*b.lanes)], b.from(from)) }
	}
	if l.kernels[f] == nil {
		l.kernels[f] = compileFunction(f)
	}
	k := l.kernels[f]
	return func(generic *block[T]) {
		b := any(generic).(*block[float64])
		if b.functions == nil {
			b.functions = kernel.NewBlock(1, kernel.Auto)
		}
		for at, n := 0, size*b.lanes; at < n; at += b.functions.Cap() {
			b.functions.SetRows(min(b.functions.Cap(), n-at))
			b.functions.Load(0, 1, b.from(from)[at:], 1)
			k.Run(b.functions)
			b.functions.Store(0, 1, b.from(to)[at:], 1)
		}
	}
}

func compileFunction(f simd.Function) *kernel.Kernel {
	ops := map[simd.Function]program.Op{
		simd.Tanh: program.Tanh, simd.Exp: program.Exp, simd.Log: program.Log, simd.Sqrt: program.Sqrt, simd.Sin: program.Sin, simd.Cos: program.Cos,
	}
	g := program.NewGraph()
	v := g.Leaf(program.Input, 0)
	if f == simd.Sigmoid {
		v = g.Div(program.One, g.Add(program.One, g.Apply(program.Exp, g.Neg(v))))
	} else {
		v = g.Apply(ops[f], v)
	}
	return kernel.Compile(kernel.Spec{Graph: g, Slots: 1, Stores: []kernel.Store{{Value: v}}, While: -1}, kernel.Auto)
}
