package onnx

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/pclc/pclc/runtime/model/onnx/internal/plan"
	"github.com/pclc/pclc/runtime/model/onnx/internal/wire"
)

// ErrUnsupported says that a model is sound, but needs something that this package cannot run.
var ErrUnsupported = errors.New("not supported")

// Limits, far above real use, on what a small file can make translation and prediction cost.
const (
	// Translation may handle this many elements of tensors, and elementsPerByte more for each byte of the model.
	baseElements    = 1 << 23
	elementsPerByte = 4
	// stepCost is the number of elements that take as much memory as a step of the plan.
	stepCost = 64
	// maxWork is the most arithmetic operations for one row.
	maxWork = 1 << 30
)

const oldestOpset = 9

// operator translates a node, and returns its first output. It may add more to the node's extra.
type operator func(*node) tensor

// operators has each domain's operators.
var operators = map[string]map[string]operator{
	"":              merge(arithmetic, activations, layouts, selections, reductions, layers, searches),
	"ai.onnx.ml":    learners,
	"com.microsoft": {"CDist": (*node).cdist},
}

func merge(tables ...map[string]operator) map[string]operator {
	all := map[string]operator{}
	for _, t := range tables {
		maps.Copy(all, t)
	}
	return all
}

// translator turns a graph into a plan. It leaves by a panic with a fault, so
// that operators read as their definitions do.
type translator struct {
	*plan.Builder
	values map[string]tensor
	// double says to compute in float64.
	double bool
	// room is the number of elements that may yet be handled.
	room int
}

type fault struct{ error }

func fail(format string, args ...any) { panic(fault{fmt.Errorf(format, args...)}) }

func unsupported(format string, args ...any) {
	fail("%s is %w", fmt.Sprintf(format, args...), ErrUnsupported)
}

// spend counts n elements against the limit, before they are allocated.
func (t *translator) spend(n int) {
	if t.room -= n + 1; t.room < 0 {
		fail("its tensors are too large for a file of its size; if it was exported with a large batch, use a batch of 1")
	}
	if t.Builder != nil && t.Work() > maxWork {
		fail("a row would take more than %d operations", maxWork)
	}
}

// translate sets the model's plan and tensors. size is that of its files.
func (m *Model) translate(file *wire.Model, size int) (err error) {
	var current *wire.Node
	defer func() {
		problem := recover()
		if f, ok := problem.(fault); ok {
			if err = f.error; current != nil {
				err = fmt.Errorf("%s node %q: %w", current.Operator, cmp.Or(current.Name, strings.Join(current.Outputs, ", ")), err)
			}
		} else if problem != nil {
			panic(problem)
		}
	}()
	checkOperators(file)
	t := &translator{values: map[string]tensor{}, double: needsDouble(file.Graph), room: baseElements + elementsPerByte*size}
	for _, c := range file.Graph.Initializers {
		t.values[c.Name] = constant(c)
	}
	batch := m.readInputs(t, file.Graph)
	for _, current = range file.Graph.Nodes {
		n := &node{translator: t, Node: current, opset: file.Opsets[current.Domain]}
		results := []tensor{operators[n.Domain][n.Operator](n)}
		for i, result := range append(results, n.extra...) {
			if t.spend(stepCost); i < len(n.Outputs) {
				t.values[n.Outputs[i]] = result
			}
		}
	}
	current = nil
	m.plan = t.Finish(m.readOutputs(t, file.Graph, batch), t.double)
	return nil
}

// checkOperators names all the operators that cannot be run.
func checkOperators(file *wire.Model) {
	unknown := map[string]bool{}
	for _, n := range file.Graph.Nodes {
		switch version := file.Opsets[n.Domain]; {
		case operators[n.Domain][n.Operator] == nil:
			unknown[strconv.Quote(strings.TrimPrefix(n.Domain+"."+n.Operator, "."))] = true
		case version == 0:
			fail("it states no version for %s, so it is cut short or damaged", n.Operator)
		case n.Domain == "" && version < oldestOpset && n.Operator != "Identity":
			unsupported("operator set %d, being older than %d,", version, oldestOpset)
		}
	}
	if names := slices.Sorted(maps.Keys(unknown)); len(names) > 1 {
		fail("the operators %s are %w", strings.Join(names[:min(len(names), 20)], ", "), ErrUnsupported)
	} else if len(names) == 1 {
		unsupported("the operator %s", names[0])
	}
}

func needsDouble(g *wire.Graph) bool {
	return slices.ContainsFunc(g.Inputs, func(p wire.Port) bool { return p.Type == wire.Double }) ||
		slices.ContainsFunc(g.Nodes, func(n *wire.Node) bool {
			to := n.Attributes["to"]
			return to != nil && slices.Contains(to.Numbers, float64(wire.Double))
		})
}

// readInputs starts the plan. Each input holds the same row as many times as the batch that it returns.
func (m *Model) readInputs(t *translator, g *wire.Graph) (batch int) {
	var shapes [][]int
	for _, p := range g.Inputs {
		if _, isWeight := t.values[p.Name]; isWeight {
			continue
		}
		if !p.Type.Known() {
			unsupported("input %q, which is not a tensor of numbers,", p.Name)
		}
		shape, rows := slices.Clone(p.Shape), 1
		if len(shape) > 1 || len(shape) == 1 && shape[0] == 0 {
			shape[0] = max(shape[0], 1)
			rows = shape[0]
		}
		if len(shape) == 0 || slices.Contains(shape, 0) {
			fail("input %q does not say how many columns it has; export it with only the batch size left open", p.Name)
		}
		if batch != 0 && rows != batch {
			fail("its inputs have batches of %d and %d rows", batch, rows)
		}
		batch, shapes = rows, append(shapes, shape)
		m.Inputs = append(m.Inputs, Tensor{p.Name, t.count(shape) / rows})
	}
	if len(m.Inputs) == 0 {
		fail("it has no inputs")
	}
	var row plan.Vector
	t.Builder, row = plan.NewBuilder(width(m.Inputs))
	for i, in := range m.Inputs {
		columns := tensor{Vector: row.Part(0, in.Width), shape: []int{in.Width}}
		t.values[in.Name] = t.expand(columns, []int{batch, in.Width}).as(shapes[i]...)
		row = row.Part(in.Width, row.Len())
	}
	return batch
}

// readOutputs returns the outputs for one row.
func (m *Model) readOutputs(t *translator, g *wire.Graph, batch int) plan.Vector {
	var parts []plan.Vector
	for _, p := range g.Outputs {
		v := t.value(p.Name)
		n := v.Len() / batch
		if v.Len()%batch != 0 || !v.Part(n, v.Len()).Same(v.Part(0, v.Len()-n)) {
			fail("output %q does not treat the %d rows of its batch alike; export it with a batch of 1", p.Name, batch)
		}
		m.Outputs, parts = append(m.Outputs, Tensor{p.Name, n}), append(parts, v.Part(0, n))
	}
	if width(m.Outputs) == 0 {
		fail("it has no outputs")
	}
	return t.Join(parts...)
}

// value returns a tensor for use, and pays for handling it.
func (t *translator) value(name string) tensor {
	v, ok := t.values[name]
	if !ok {
		fail("nothing gives a value to %q, so the file is damaged", name)
	}
	t.spend(v.Len())
	return v
}
