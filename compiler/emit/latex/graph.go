package latex

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pclc/pclc/runtime/program"
)

const (
	// A formula is given a name if its LaTeX is longer than longShared and it recurs, or is longer than longAlone.
	longShared, longAlone = 60, 150
	digits                = 10
)

// graphPrinter typesets a program's expressions. It names those that are lets, long or recurring.
type graphPrinter struct {
	*program.Program
	uses  []int
	known map[program.Ref]shape
	lets  map[program.Ref]string
	// parts are the definitions of the names that it made up.
	parts []string
}

// shape is an expression as a sum of terms, or as a signed quotient of products.
type shape struct {
	terms        []term
	above, below []factor
	negative     bool
}

type factor struct {
	formula
	power int
	// rank orders the factors of a product: numbers, then constants and params, then the rest.
	rank int
}

func single(f formula) shape { return shape{above: []factor{{f, 1, 2}}} }

func newGraphPrinter(prog *program.Program) *graphPrinter {
	g := &graphPrinter{Program: prog, uses: make([]int, len(prog.Graph.Nodes)), known: map[program.Ref]shape{}, lets: map[program.Ref]string{}}
	var roots []program.Ref
	for _, law := range prog.Laws {
		for _, d := range law.Residual.Gradient {
			roots = append(roots, d.Value)
			g.uses[d.Value]++
		}
	}
	for i, needed := range prog.Graph.Reachable(roots...) {
		refs, count := prog.Graph.Nodes[i].Operands()
		for _, r := range slices.Compact(refs[:count]) {
			if needed {
				g.uses[r]++
			}
		}
	}
	return g
}

// nameLets makes each let print as its name.
func (g *graphPrinter) nameLets() {
	for _, let := range slices.Backward(g.Lets) {
		if g.Graph.Nodes[let.Value].Op.Arity() > 0 {
			g.lets[let.Value] = let.Name
		}
	}
}

func (g *graphPrinter) laws() (rows []string) {
	for _, law := range g.Laws {
		relation, right := "=", "0"
		if law.Inequality {
			relation, right = `\leq`, g.print(law.Within).text
		} else if law.Within != program.Zero {
			right += `\quad\text{within } ` + g.print(law.Within).text
		}
		rows = append(rows, fmt.Sprintf("g_{%s} &= %s %s %s", words(law.Label), g.print(law.Residual.Value).text, relation, right))
	}
	return rows
}

func (g *graphPrinter) jacobian() (rows []string) {
	for _, law := range g.Laws {
		for _, d := range law.Residual.Gradient {
			rows = append(rows, fmt.Sprintf(`\frac{\partial g_{%s}}{\partial %s} &= %s`, words(law.Label), g.output(d.Output).text, g.print(d.Value).text))
		}
	}
	return rows
}

func (g *graphPrinter) output(i int) formula {
	if state := g.Outputs[i].State; state >= 0 {
		return primed(symbol(g.Inputs[state].Name))
	}
	return symbol(g.Outputs[i].Name)
}

func (g *graphPrinter) print(r program.Ref) formula { return sumOf(g.shape(r).summands()) }

func (s shape) summands() []term {
	if s.terms != nil {
		return s.terms
	}
	raise := func(factors []factor) []formula {
		raised := make([]formula, len(factors))
		for i, f := range factors {
			if raised[i] = f.formula; f.power > 1 {
				raised[i] = powerOf(f.formula, fmt.Sprint(f.power))
			}
		}
		return raised
	}
	return []term{{quotientOf(raise(s.above), raise(s.below)), s.negative}}
}

func (s shape) factors() shape {
	if s.terms != nil {
		return single(sumOf(s.terms))
	}
	return s
}

func (s shape) negated() shape {
	s.terms, s.negative = slices.Clone(s.terms), !s.negative
	for i := range s.terms {
		s.terms[i].negative = !s.terms[i].negative
	}
	return s
}

// joined returns the factors of both lists, with repeats as powers.
func joined(a, b []factor) []factor {
	all := slices.Clone(a)
	for _, f := range b {
		if i := slices.IndexFunc(all, func(other factor) bool { return other.text == f.text }); i >= 0 && all[i].power < 1000 {
			all[i].power += f.power
		} else {
			all = append(all, f)
		}
	}
	slices.SortStableFunc(all, func(a, b factor) int { return a.rank - b.rank })
	return all
}

func (g *graphPrinter) shape(r program.Ref) shape {
	s, ok := g.known[r]
	if ok {
		return s
	}
	if name, isLet := g.lets[r]; isLet {
		s = single(symbol(name))
	} else {
		s = g.build(g.Graph.Nodes[r])
	}
	if text := sumOf(s.summands()).text; g.Graph.Nodes[r].Op.Arity() > 0 &&
		(len(text) > longAlone || len(text) > longShared && g.uses[r] > 1) {
		name := fmt.Sprintf(`\mathsf{w}_{%d}`, len(g.parts)+1)
		g.parts, s = append(g.parts, name+" &= "+text), single(formula{name, atom})
	}
	g.known[r] = s
	return s
}

func (g *graphPrinter) build(n program.Node) shape {
	switch n.Op {
	case program.Const:
		s := shape{negative: n.Value < 0}
		if size := max(n.Value, -n.Value); size != 1 {
			s.above = []factor{{numeral(size, digits), 1, 0}}
		}
		return s
	case program.Input:
		return single(symbol(g.Inputs[n.A].Name))
	case program.Output:
		return single(g.output(int(n.A)))
	case program.Param:
		return shape{above: []factor{{symbol(g.Params[n.A].Name), 1, 1}}}
	case program.Neg:
		return g.shape(n.A).negated()
	case program.Add:
		return shape{terms: slices.Concat(g.shape(n.A).summands(), g.shape(n.B).summands())}
	case program.Sub:
		return shape{terms: slices.Concat(g.shape(n.A).summands(), g.shape(n.B).negated().summands())}
	case program.Mul, program.Div:
		a, b := g.shape(n.A).factors(), g.shape(n.B).factors()
		if n.Op == program.Div {
			b.above, b.below = b.below, b.above
		}
		return shape{above: joined(a.above, b.above), below: joined(a.below, b.below), negative: a.negative != b.negative}
	case program.Pow:
		return single(powerOf(g.print(n.A), g.print(n.B).text))
	default:
		return single(g.function(n))
	}
}

var connectives = map[program.Op]string{
	program.Less: " < ", program.LessEq: ` \leq `, program.Equal: " = ", program.And: ` \land `, program.Or: ` \lor `,
}

func (g *graphPrinter) function(n program.Node) formula {
	if n.Op == program.Side {
		s := g.Switches[n.A]
		if s.Strict {
			return formula{g.print(s.Gap.Value).text + " > 0", product}
		}
		return formula{g.print(s.Gap.Value).text + ` \geq 0`, product}
	}
	refs, count := n.Operands()
	args := make([]string, count)
	for i := range args {
		if args[i] = g.print(refs[i]).text; n.Op == program.And || n.Op == program.Or {
			args[i] = g.print(refs[i]).at(product)
		}
	}
	switch {
	case n.Op == program.Select:
		return applied("if", args)
	case connectives[n.Op] != "":
		return formula{strings.Join(args, connectives[n.Op]), loose}
	}
	return applied(n.Op.String(), args)
}
