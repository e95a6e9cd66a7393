package model

import (
	"sync"

	"github.com/pclc/pclc/runtime/kernel"
	"github.com/pclc/pclc/runtime/program"
)

// Scaled is a model that works on features. It must not change once it has predicted.
type Scaled struct {
	Scaling Scaling
	// Core maps rows of input features to rows of output features.
	Core Model

	// Taken one by one, the logarithms and exponentials would cost more than a small network.
	compile        sync.Once
	scale, unscale *kernel.Kernel
	blocks         sync.Pool
}

// Predict implements [Model].
func (m *Scaled) Predict(inputs, outputs []float64) error {
	in, out := len(m.Scaling.Inputs), len(m.Scaling.Outputs)
	rows, err := countRows(inputs, in, outputs, out)
	if err != nil {
		return err
	}
	m.compile.Do(m.compileKernels)
	features, b := borrow(len(inputs)), m.blocks.Get().(*kernel.Block)
	defer features.release()
	defer m.blocks.Put(b)
	for row := 0; row < rows; row += b.Cap() {
		b.SetRows(min(b.Cap(), rows-row))
		b.Load(0, in, inputs[row*in:], in)
		m.scale.Run(b)
		b.Store(0, in, features.values[row*in:], in)
	}
	if err := m.Core.Predict(features.values, outputs); err != nil {
		return err
	}
	for row := 0; row < rows; row += b.Cap() {
		b.SetRows(min(b.Cap(), rows-row))
		b.Load(0, in, inputs[row*in:], in)
		b.Load(in, out, outputs[row*out:], out)
		m.unscale.Run(b)
		b.Store(in, out, outputs[row*out:], out)
	}
	return nil
}

// compileKernels makes kernels of [Feature.Apply] and [Feature.Invert]. A row's slots are its inputs, then its outputs.
func (m *Scaled) compileKernels() {
	g, in := program.NewGraph(), len(m.Scaling.Inputs)
	level := func(f Feature, slot int) program.Ref {
		v := g.Leaf(program.Input, slot)
		if f.Log {
			return g.Apply(program.Log, g.Apply(program.Max, g.Const(f.sign()*f.Floor), g.Mul(g.Const(f.sign()), v)))
		}
		return v
	}
	scale := kernel.Spec{Graph: g, Slots: in + len(m.Scaling.Outputs), While: -1}
	unscale := scale
	for i, f := range m.Scaling.Inputs {
		scale.Stores = append(scale.Stores, kernel.Store{Slot: i, Value: g.Div(g.Sub(level(f, i), g.Const(f.Center)), g.Const(f.Scale))})
	}
	for j, f := range m.Scaling.Outputs {
		v := g.Add(g.Const(f.Center), g.Mul(g.Const(f.Scale), g.Leaf(program.Input, in+j)))
		if f.Change {
			v = g.Add(v, level(f, f.From))
		}
		if f.Log {
			v = g.Mul(g.Const(f.sign()), g.Apply(program.Exp, v))
		}
		unscale.Stores = append(unscale.Stores, kernel.Store{Slot: in + j, Value: v})
	}
	m.scale, m.unscale = kernel.Compile(scale, kernel.Auto), kernel.Compile(unscale, kernel.Auto)
	m.blocks.New = func() any { return kernel.NewBlock(scale.Slots, kernel.Auto) }
}
