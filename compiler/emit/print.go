package emit

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/pclc/pclc/runtime/program"
)

// How tightly a piece of text binds.
const (
	logical = iota
	comparison
	additive
	multiplicative
	atom
)

var operators = map[program.Op]struct {
	symbol string
	binds  int
}{
	program.And: {"&&", logical}, program.Or: {"||", logical},
	program.Less: {"<", comparison}, program.LessEq: {"<=", comparison}, program.Equal: {"==", comparison},
	program.Add: {"+", additive}, program.Sub: {"-", additive},
	program.Mul: {"*", multiplicative}, program.Div: {"/", multiplicative},
}

// longestInline is the longest expression that is written inside its only user, and not given a name.
const longestInline = 44

type phrase struct {
	text  string
	binds int
}

func (p phrase) atLeast(binds int) string {
	if p.binds < binds {
		return "(" + p.text + ")"
	}
	return p.text
}

// body is the statements of one function.
type body struct {
	Lines []string
	// Operations counts the arithmetic in them.
	Operations int
}

// printer writes the expressions of one graph, in the order and grouping that it has.
type printer struct {
	*dialect
	body
	nodes   []program.Node
	phrases []phrase
	names   int
}

// newPrinter declares all that the roots need. leaf gives a leaf's name, and the place that it is read from.
func newPrinter(d *dialect, g *program.Graph, roots []program.Ref, leaf func(program.Node) (name, place string)) *printer {
	p := &printer{dialect: d, nodes: g.Nodes, phrases: make([]phrase, len(g.Nodes))}
	needed, uses := g.Reachable(roots...), make([]int, len(g.Nodes))
	for _, r := range roots {
		uses[r]++
	}
	for i, n := range g.Nodes {
		if refs, count := n.Operands(); needed[i] {
			for _, r := range refs[:count] {
				uses[r]++
			}
		}
	}
	for i, n := range g.Nodes {
		switch {
		case !needed[i]:
		case n.Op == program.Const:
			p.phrases[i] = p.constant(n.Value)
		case n.Op.Arity() == 0:
			name, place := leaf(n)
			p.phrases[i] = p.declare(p.number, name, place)
		default:
			p.Operations++
			// Equalities get names because go vet suspects some of their combinations.
			if p.phrases[i] = p.operation(n); uses[i] > 1 || len(p.phrases[i].text) > longestInline || n.Op == program.Equal {
				p.phrases[i] = p.name(n, p.phrases[i].text)
			}
		}
	}
	return p
}

func (p *printer) name(n program.Node, text string) phrase {
	if p.names++; n.Op.IsTruth() {
		return p.declare(p.truth, fmt.Sprint("is", p.names), text)
	}
	return p.declare(p.number, fmt.Sprint("t", p.names), text)
}

func (p *printer) declare(format, name, value string) phrase {
	p.Lines = append(p.Lines, fmt.Sprintf(format, name, value))
	return phrase{name, atom}
}

func (p *printer) set(place, value string) {
	p.Lines = append(p.Lines, fmt.Sprintf(p.assign, place, value))
}

func (p *printer) constant(v float64) phrase {
	text := strconv.FormatFloat(math.Abs(v), 'g', -1, 64)
	switch {
	case math.IsNaN(v):
		return phrase{p.nan, atom}
	case math.IsInf(v, 0):
		text = p.inf
	case !strings.ContainsAny(text, ".e"):
		text += ".0"
	}
	if v < 0 {
		return phrase{"-" + text, multiplicative}
	}
	return phrase{text, atom}
}

// value returns r as an argument, or as the right side of an assignment.
func (p *printer) value(r program.Ref) string {
	if p.nodes[r].Op == program.Const {
		return fmt.Sprintf(p.whole, p.phrases[r].text)
	}
	return p.phrases[r].text
}

func (p *printer) operation(n program.Node) phrase {
	if format, ok := p.calls[n.Op]; ok {
		refs, count := n.Operands()
		arguments := make([]any, count)
		for k := range arguments {
			arguments[k] = p.value(refs[k])
		}
		return phrase{fmt.Sprintf(format, arguments...), atom}
	}
	if n.Op == program.Neg {
		return phrase{"-" + p.phrases[n.A].atLeast(atom), multiplicative}
	}
	op := operators[n.Op]
	left := p.phrases[n.A].atLeast(max(op.binds, comparison))
	return phrase{left + " " + op.symbol + " " + p.phrases[n.B].atLeast(op.binds+1), op.binds}
}
