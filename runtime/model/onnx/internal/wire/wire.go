// Package wire reads the parts of an ONNX file that evaluation needs. The field
// numbers are those of onnx.proto.
//
// What it allocates is bounded by the size of the file, whatever that claims.
package wire

import (
	"errors"
	"fmt"
)

// Model is an ONNX file.
type Model struct {
	// Opsets has the version of each domain of operators. The standard one is "".
	Opsets map[string]int
	Graph  *Graph
}

// Graph holds nodes in an order in which they can run.
type Graph struct {
	Nodes           []*Node
	Initializers    []*Tensor
	Inputs, Outputs []Port
}

// Node is one use of an operator.
type Node struct {
	Name, Domain, Operator string
	Inputs, Outputs        []string
	Attributes             map[string]*Attribute
}

// Attribute is a node's setting. A single number or string is a list of one.
type Attribute struct {
	Numbers []float64
	Strings [][]byte
	Tensor  *Tensor
	Graph   *Graph
}

// Port is an input or output of a graph.
type Port struct {
	Name string
	Type Type
	// Shape has 0 for a size that is not fixed.
	Shape []int
}

// SideReader returns length bytes from offset in the side file at location.
type SideReader func(location string, offset, length int64) ([]byte, error)

// MaxParts limits the number of nodes, attributes, tensors and so on in a file.
const MaxParts = 1_000_000

var errDamaged = errors.New("it is cut short, damaged or not an ONNX file")

// Parse reads a file, whose memory the result may share.
func Parse(file []byte, side SideReader) (*Model, error) {
	p, m := &parser{side: side}, &Model{Opsets: map[string]int{}}
	for f := range p.fields(file) {
		switch f.number {
		case 7:
			m.Graph = p.graph(f)
		case 8:
			domain, version := "", 0
			for f := range p.message(f) {
				switch f.number {
				case 1:
					domain = p.domain(f)
				case 2:
					version = p.whole(f)
				}
			}
			m.Opsets[domain] = max(m.Opsets[domain], version)
		}
	}
	if m.Graph == nil || len(m.Opsets) == 0 {
		p.fail(errDamaged)
	}
	return m, p.err
}

func (p *parser) domain(f field) string {
	if name := p.text(f); name != "ai.onnx" {
		return name
	}
	return ""
}

func (p *parser) graph(f field) *Graph {
	const maxDepth = 8
	g := &Graph{}
	if p.depth++; p.depth > maxDepth {
		p.fail(fmt.Errorf("its graphs lie more than %d deep", maxDepth))
	}
	for f := range p.message(f) {
		switch f.number {
		case 1:
			g.Nodes = append(g.Nodes, p.node(f))
		case 5:
			g.Initializers = append(g.Initializers, p.tensor(f))
		case 11:
			g.Inputs = append(g.Inputs, p.port(f))
		case 12:
			g.Outputs = append(g.Outputs, p.port(f))
		}
	}
	p.depth--
	return g
}

func (p *parser) node(f field) *Node {
	n := &Node{Attributes: map[string]*Attribute{}}
	for f := range p.message(f) {
		switch f.number {
		case 1:
			n.Inputs = append(n.Inputs, p.text(f))
		case 2:
			n.Outputs = append(n.Outputs, p.text(f))
		case 3:
			n.Name = p.text(f)
		case 4:
			n.Operator = p.text(f)
		case 5:
			name, a := p.attribute(f)
			n.Attributes[name] = a
		case 7:
			n.Domain = p.domain(f)
		}
	}
	return n
}

func (p *parser) attribute(f field) (name string, a *Attribute) {
	a, single := &Attribute{}, false
	for f := range p.message(f) {
		switch f.number {
		case 1:
			name = p.text(f)
		case 2, 7:
			a.Numbers = p.appendFloats(a.Numbers, f, Float)
		case 3, 8:
			a.Numbers = p.appendWholes(a.Numbers, f)
		case 4, 9:
			a.Strings = append(a.Strings, p.bytes(f))
		case 5:
			a.Tensor = p.tensor(f)
		case 6:
			a.Graph = p.graph(f)
		case 20:
			single = f.value == 1 || f.value == 2
		}
	}
	if single && a.Numbers == nil {
		a.Numbers = []float64{0} // which a writer may leave out
	}
	return name, a
}

func (p *parser) port(f field) Port {
	var port Port
	for f := range p.message(f) {
		switch f.number {
		case 1:
			port.Name = p.text(f)
		case 2:
			for tensor := range p.each(f, 1) {
				for kind := range p.each(tensor, 1) {
					port.Type = Type(p.whole(kind))
				}
				for shape := range p.each(tensor, 2) {
					port.Shape = p.shape(shape)
				}
			}
		}
	}
	return port
}

func (p *parser) shape(f field) []int {
	var shape []int
	for dimension := range p.each(f, 1) {
		size := 0
		for fixed := range p.each(dimension, 1) {
			size = max(p.whole(fixed), 0)
		}
		shape = append(shape, size)
	}
	return shape
}
