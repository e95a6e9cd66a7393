package model

import (
	"cmp"
	"fmt"

	"github.com/pclc/pclc/lang/units"
	"github.com/pclc/pclc/runtime/internal/dense"
	"github.com/pclc/pclc/runtime/internal/gp"
	"github.com/pclc/pclc/runtime/model/onnx"
)

// A model is written as its kind and then its contents. These values are in files.
const (
	kindEnsemble = iota + 1
	kindScaled
	kindAdapted
	kindNetwork
	kindLinear
	kindProcess
	kindONNX
)

// maxDepth limits how deeply models may lie within one another.
const maxDepth = 32

func (w *writer) model(m Model) {
	switch m := m.(type) {
	case Ensemble:
		w.Int(kindEnsemble)
		w.Int(len(m))
		for _, member := range m {
			w.model(member)
		}
	case *Scaled:
		w.Int(kindScaled)
		w.features(m.Scaling.Inputs)
		w.features(m.Scaling.Outputs)
		w.model(m.Core)
	case *Adapted:
		w.Int(kindAdapted)
		w.columns(m.Inputs.Columns)
		w.Int(m.Outputs.Width)
		w.columns(m.Outputs.Columns)
		w.model(m.Model)
	case Network:
		w.Int(kindNetwork)
		w.network(m.Dense)
	case *Linear:
		w.Int(kindLinear)
		w.numbers(m.Weights, weightSize(w.half, 8))
	case *gp.Process:
		w.Int(kindProcess)
		w.process(m)
	case *onnx.Model:
		w.Int(kindONNX)
		w.Bytes(m.Encode())
	default:
		w.err = cmp.Or(w.err, fmt.Errorf("a model of type %T cannot be kept in a model file", m))
	}
}

// model reads a model, which must have that many inputs and outputs.
func (r *reader) model(in, out int) Model {
	r.depth++
	defer func() { r.depth-- }()
	if r.depth > maxDepth {
		r.Fail("its models lie more than %d deep", maxDepth)
	}
	if in == 0 || out == 0 {
		r.Fail("a model has no inputs or no outputs")
	}
	switch kind := r.Int(); kind {
	case kindEnsemble:
		var e Ensemble
		for n := r.Count(1); r.Err() == nil && len(e) < max(n, 1); {
			e = append(e, r.model(in, out))
		}
		return e
	case kindScaled:
		return &Scaled{Scaling: Scaling{r.features(in, in), r.features(out, in)}, Core: r.model(in, out)}
	case kindAdapted:
		a := &Adapted{Inputs: r.selection(in), Outputs: r.selection(r.Count(1))}
		r.expect(len(a.Outputs.Columns), out)
		a.Model = r.model(len(a.Inputs.Columns), a.Outputs.Width)
		return a
	case kindNetwork:
		return Network{r.network(in, out)}
	case kindLinear:
		return &Linear{in, r.numbers((in+1)*out, weightSize(r.half, 8))}
	case kindProcess:
		return r.process(in, out)
	case kindONNX:
		return r.onnx(in, out)
	default:
		r.Fail("it has a model of unknown kind %d", kind)
		return nil
	}
}

func (r *reader) expect(columns, want int) {
	if columns != want {
		r.Fail("a model has %d columns where %d are needed", columns, want)
	}
}

func (w *writer) features(features []Feature) {
	w.Int(len(features))
	for _, f := range features {
		w.Bool(f.Log)
		w.Float(f.Floor)
		w.Bool(f.Change)
		w.Int(f.From)
		w.Float(f.Center)
		w.Float(f.Scale)
	}
}

func (r *reader) features(n, inputs int) []Feature {
	const leastSize = 27
	features := make([]Feature, r.Count(leastSize))
	r.expect(len(features), n)
	for i := range features {
		f := Feature{Log: r.Bool(), Floor: r.Float(), Change: r.Bool(), From: r.below(inputs), Center: r.Float(), Scale: r.Float()}
		if notFinite(f.Floor) || notFinite(f.Center) || notFinite(f.Scale) || f.Scale <= 0 {
			r.Fail("a feature's scaling is not finite and positive")
		}
		features[i] = f
	}
	return features
}

func (w *writer) columns(columns []Column) {
	w.Int(len(columns))
	for _, c := range columns {
		w.Int(c.From)
		w.Float(c.Conversion.Scale)
		w.Float(c.Conversion.Offset)
	}
}

func (r *reader) selection(width int) Selection {
	const leastSize = 17
	s := Selection{width, make([]Column, r.Count(leastSize))}
	for i := range s.Columns {
		s.Columns[i] = Column{r.below(width), units.Conversion{Scale: r.Float(), Offset: r.Float()}}
	}
	return s
}

func (w *writer) network(n *dense.Network) {
	shape := n.Shape()
	w.ints(shape.Widths)
	w.Int(int(shape.Activation))
	w.Bool(shape.Skip)
	w.numbers(convertAll[float64](n.Params()), weightSize(w.half, 4))
}

func (r *reader) network(in, out int) *dense.Network {
	shape := dense.Shape{Widths: r.ints(dense.MaxLayers+1, dense.MaxWidth+1), Activation: dense.Activation(r.below(256)), Skip: r.Bool()}
	if r.check(shape.Check()); r.Err() != nil {
		return nil
	}
	r.expect(shape.Widths[0], in)
	r.expect(shape.Widths[len(shape.Widths)-1], out)
	n, err := dense.New(shape, convertAll[float32](r.numbers(shape.Size(), weightSize(r.half, 4))))
	r.check(err)
	return n
}

func (r *reader) onnx(in, out int) *onnx.Model {
	m, err := onnx.Decode(r.Bytes())
	if r.check(err); err == nil {
		inputs, outputs := m.Widths()
		r.expect(inputs, in)
		r.expect(outputs, out)
	}
	return m
}

// process writes a Gaussian process. Its weights cannot be rounded, so at half
// precision the file holds its values at the centres, from which reading finds them again.
func (w *writer) process(p *gp.Process) {
	w.Int(len(p.Centres) / p.In)
	w.numbers(p.Centres, centreSize(w.half))
	w.Int(len(p.Parts))
	for _, part := range p.Parts {
		w.ints(part.Outputs)
		w.ints(part.Kernel.Inputs)
		w.Int(part.Kernel.Hidden)
		w.numbers(part.Kernel.Params, 8)
		if w.half {
			w.numbers(p.Observed(part).Values(), 2)
		} else {
			w.numbers(part.Weights.Values(), 8)
		}
	}
}

func centreSize(half bool) int {
	if half {
		return 4
	}
	return 8
}

func (r *reader) process(in, out int) *gp.Process {
	n := r.below(gp.MaxCentres + 1)
	centres, parts := r.numbers(n*in, centreSize(r.half)), make([]*gp.Part, r.below(gp.MaxParts+1))
	if n == 0 {
		r.Fail("a Gaussian process has no centres")
	}
	for i := range parts {
		part := &gp.Part{Outputs: r.ints(out, out), Kernel: gp.Kernel{Inputs: r.ints(in, in), Hidden: r.below(gp.MaxHidden + 1)}}
		part.Kernel.Params = r.numbers(part.Kernel.Size(), 8)
		values := r.numbers(n*len(part.Outputs), weightSize(r.half, 8))
		if r.Err() != nil {
			return nil
		}
		if parts[i], part.Weights = part, gp.NewMatrix(n, len(part.Outputs), values); r.half {
			_, err := part.Solve(centres, in)
			r.check(err)
		}
	}
	if r.Err() != nil {
		return nil
	}
	return gp.New(in, out, centres, parts)
}
