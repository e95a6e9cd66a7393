package onnx

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/pclc/pclc/runtime/model/onnx/internal/wire"
)

// settings are attributes, as numbers or as words.
type settings map[string]any

// oneNode returns a graph in which an operator gets a row x of four numbers, and then the constants.
func oneNode(op string, s settings, constants ...*wire.Tensor) *wire.Model {
	n := &wire.Node{Operator: op, Inputs: []string{"x"}, Outputs: []string{"y"}, Attributes: map[string]*wire.Attribute{}}
	if learners[op] != nil {
		n.Domain = "ai.onnx.ml"
	}
	for name, value := range s {
		a := &wire.Attribute{}
		switch value := value.(type) {
		case int:
			a.Numbers = []float64{float64(value)}
		case []float64:
			a.Numbers = value
		case string:
			for word := range strings.FieldsSeq(value) {
				a.Strings = append(a.Strings, []byte(word))
			}
		}
		n.Attributes[name] = a
	}
	for i, c := range constants {
		c.Name = string(rune('a' + i))
		n.Inputs = append(n.Inputs, c.Name)
	}
	return &wire.Model{Opsets: map[string]int{"": 20, "ai.onnx.ml": 3}, Graph: &wire.Graph{
		Nodes: []*wire.Node{n}, Initializers: constants,
		Inputs: []wire.Port{{Name: "x", Type: wire.Float, Shape: []int{0, 4}}}, Outputs: []wire.Port{{Name: "y"}},
	}}
}

func vector(numbers ...float64) *wire.Tensor {
	return &wire.Tensor{Type: wire.Float, Shape: []int{len(numbers)}, Numbers: numbers}
}

// stump is a tree that gives 10 if its test of x[1] against 2 is true, and otherwise 20.
func stump(changes settings) *wire.Model {
	s := settings{
		"nodes_treeids": []float64{0, 0, 0}, "nodes_nodeids": []float64{0, 1, 2}, "nodes_featureids": []float64{1, 0, 0},
		"nodes_values": []float64{2, 0, 0}, "nodes_truenodeids": []float64{1, 0, 0}, "nodes_falsenodeids": []float64{2, 0, 0},
		"nodes_modes": "BRANCH_LEQ LEAF LEAF", "target_treeids": []float64{0, 0}, "target_nodeids": []float64{1, 2},
		"target_ids": []float64{0, 0}, "target_weights": []float64{10, 20},
	}
	maps.Copy(s, changes)
	return oneNode("TreeEnsembleRegressor", s)
}

func TestOperatorsByTheirDefinitions(t *testing.T) {
	for i, c := range []struct {
		file *wire.Model
		want []float64
	}{
		{stump(nil), []float64{10}},
		{stump(settings{"nodes_modes": "BRANCH_LT LEAF LEAF"}), []float64{20}},
		{stump(settings{"nodes_modes": "BRANCH_GTE LEAF LEAF"}), []float64{10}},
		{stump(settings{"nodes_modes": "BRANCH_GT LEAF LEAF", "base_values": 1}), []float64{21}},
		{oneNode("Slice", nil, vector(-1), vector(-1e18), vector(1), vector(-2)), []float64{4, 2}},
		{oneNode("CumSum", settings{"reverse": 1, "exclusive": 1}, vector(1)), []float64{3, 1, 4, 0}},
		{oneNode("Mod", nil, vector(2)), []float64{1, 0, 1, 0}},
		{oneNode("Pow", nil, vector(0, -1, 2, 0.5)), []float64{1, 0.5, 9, 2}},
		{oneNode("PRelu", nil, vector(2)), []float64{1, 2, -6, 4}},
		{oneNode("TopK", nil, vector(2)), []float64{4, 2}},
		{oneNode("ArgMin", settings{"axis": 1}), []float64{2}},
		{oneNode("GreaterOrEqual", nil, vector(2)), []float64{0, 1, 0, 1}},
		{oneNode("MatMul", nil, vector(1, 10, 100, 1000)), []float64{3721}},
		{oneNode("OneHotEncoder", settings{"cats_int64s": []float64{4, 1}}), []float64{0, 1, 0, 0, 0, 0, 1, 0}},
		{oneNode("Normalizer", settings{"norm": "MAX"}), []float64{0.25, 0.5, -0.75, 1}},
		{oneNode("SVMRegressor", settings{"coefficients": []float64{1, 1, 1, 2}, "rho": 1}), []float64{9}},
	} {
		var m Model
		must(0, m.translate(c.file, 0))
		if got := predict(&m, []float64{1, 2, -3, 4}); !slices.Equal(got, c.want) {
			t.Errorf("case %d, %s: %v, want %v", i, c.file.Graph.Nodes[0].Operator, got, c.want)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for want, file := range map[string]*wire.Model{
		`the operator "LSTM" is not supported`:       oneNode("LSTM", nil),
		`post_transform "LOGISTIC" is not supported`: stump(settings{"post_transform": "LOGISTIC"}),
		"leads to node 0 twice":                      stump(settings{"nodes_truenodeids": []float64{0, 0, 0}}),
		"tests feature 4 of 4":                       stump(settings{"nodes_featureids": []float64{4, 0, 0}}),
		"too large":                                  stump(settings{"n_targets": 1 << 30}),
		`Expand node "y": its tensors are too large`: oneNode("Expand", nil, vector(1e9, 1e9, 1e9, 4)),
		"[1 4] and [3] do not fit":                   oneNode("Add", nil, vector(1, 2, 3)),
		"has no outputs":                             oneNode("Pow", nil, &wire.Tensor{Type: wire.Float, Shape: []int{0, 1}}),
		"not finite":                                 oneNode("MatMul", nil, vector(1, 2, math.NaN(), 4)),
		"call eval()":                                oneNode("Dropout", nil, vector(0.5), vector(1)),
	} {
		err := new(Model).translate(file, 0)
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, ErrUnsupported) != strings.Contains(want, "supported") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// FuzzTranslate alters a parsed graph, which reaches the operators far more often than altering bytes does.
func FuzzTranslate(f *testing.F) {
	var files [][]byte
	for _, path := range examples() {
		if !strings.HasSuffix(path, "residual") {
			files = append(files, must(os.ReadFile(path+".onnx")))
		}
	}
	for seed := range 300 {
		f.Add(fmt.Append(nil, seed))
	}
	f.Fuzz(func(t *testing.T, seed []byte) {
		rng := rand.New(rand.NewChaCha8(sha256.Sum256(seed)))
		file := must(wire.Parse(oneOf(rng, files), nil))
		for range 1 + rng.IntN(3) {
			alter(rng, file.Graph)
		}
		if m := new(Model); m.translate(file, 0) == nil {
			checkRuns(t, m)
		}
	})
}

func oneOf[T any](rng *rand.Rand, list []T) T { return list[rng.IntN(len(list))] }

func alter(rng *rand.Rand, g *wire.Graph) {
	odd := func() float64 {
		return oneOf(rng, []float64{0, 0, 1, 1, -1, -1, 2, -2, 3, 5, 0.5, 1e18, -1e18, math.NaN()})
	}
	n := oneOf(rng, g.Nodes)
	switch rng.IntN(6) {
	case 0:
		n.Operator = oneOf(rng, slices.Sorted(maps.Keys(operators[n.Domain])))
	case 1:
		n.Inputs = append(n.Inputs, oneOf(rng, g.Nodes).Outputs[0])
		rng.Shuffle(len(n.Inputs), func(i, j int) { n.Inputs[i], n.Inputs[j] = n.Inputs[j], n.Inputs[i] })
	case 2:
		name := oneOf(rng, append(slices.Sorted(maps.Keys(n.Attributes)), "axis", "axes", "keepdims"))
		if a := n.Attributes[name]; a != nil && len(a.Numbers) > 0 {
			a.Numbers[rng.IntN(len(a.Numbers))] = odd()
		} else {
			n.Attributes[name] = &wire.Attribute{Numbers: []float64{odd()}}
		}
	case 3:
		g.Inputs[0].Shape = oneOf(rng, [][]int{{0}, {5}, {2, 5}, {0, 1}, {0, 5, 1}, {0, 1, 5}})
	default:
		c := &wire.Tensor{Name: "odd", Type: oneOf(rng, []wire.Type{wire.Float, wire.Int64})}
		for range rng.IntN(4) {
			c.Shape = append(c.Shape, oneOf(rng, []int{0, 1, 1, 1, 2, 3, 5}))
		}
		for range product(c.Shape) {
			c.Numbers = append(c.Numbers, odd())
		}
		g.Initializers = append(g.Initializers, c)
		if n.Inputs = append(n.Inputs, c.Name); len(n.Inputs) > 1 {
			at := rng.IntN(len(n.Inputs) - 1)
			n.Inputs[at], n.Inputs = c.Name, n.Inputs[:len(n.Inputs)-rng.IntN(2)]
		}
		if rng.IntN(2) == 0 {
			n.Operator, g.Outputs = oneOf(rng, slices.Sorted(maps.Keys(operators[n.Domain]))), []wire.Port{{Name: n.Outputs[0]}}
			g.Nodes = g.Nodes[:slices.Index(g.Nodes, n)+1]
		}
	}
}
