package latex

import (
	"slices"
	"strings"

	"github.com/pclc/pclc/lang/syntax"
)

// treePrinter typesets expressions as the law file has them.
type treePrinter struct {
	// own holds the names of the file's functions, which hide built-in ones.
	own map[string]bool
}

func newTreePrinter(file *syntax.File) treePrinter {
	p := treePrinter{own: map[string]bool{}}
	for _, st := range file.Statements {
		if st.Keyword == "fn" {
			p.own[st.Targets[0].Text] = true
		}
	}
	return p
}

func writtenLaws(file *syntax.File) (rows []string) {
	p := newTreePrinter(file)
	for _, st := range file.Statements {
		if st.Keyword != "law" {
			continue
		}
		t, sides := st.Targets[0], p.all(st.Value.Args)
		row := sides[0] + " &" + relations[st.Value.Word.Text] + " " + sides[1]
		if st.Within != nil {
			row += `\quad\text{within } ` + p.print(st.Within).text
		}
		rows = append(rows, row+p.forAll(t.Axes)+` \tag{`+words(t.Text)+`}`)
	}
	return rows
}

func writtenDefinitions(file *syntax.File) (rows []string) {
	p := newTreePrinter(file)
	for _, st := range file.Statements {
		if st.Keyword != "let" && st.Keyword != "fn" {
			continue
		}
		t := st.Targets[0]
		var indices, parameters []string
		for _, b := range t.Axes {
			if b.Name.Text != "" {
				indices = append(indices, symbol(b.Name.Text).text)
			} else {
				indices = append(indices, p.print(b.Domain).text)
			}
		}
		for _, w := range st.Words {
			parameters = append(parameters, symbol(w.Text).text)
		}
		head := symbol(t.Text, indices...).text
		if st.Keyword == "fn" {
			head += bracketed(strings.Join(parameters, ", "))
		}
		rows = append(rows, head+" &= "+p.print(st.Value).text+p.forAll(t.Axes))
	}
	return rows
}

func (p treePrinter) forAll(axes []syntax.Binder) string {
	if ranges := p.ranges(axes); len(ranges) > 0 {
		return `,\quad ` + strings.Join(ranges, `,\ `)
	}
	return ""
}

// ranges returns the membership and the filter of each named binder.
func (p treePrinter) ranges(binders []syntax.Binder) (parts []string) {
	for _, b := range binders {
		if b.Name.Text != "" {
			parts = append(parts, symbol(b.Name.Text).text+` \in `+p.print(b.Domain).text)
		}
		if b.Where != nil {
			parts = append(parts, p.print(b.Where).text)
		}
	}
	return parts
}

func (p treePrinter) all(args []*syntax.Expr) []string {
	texts := make([]string, len(args))
	for i, arg := range args {
		texts[i] = p.print(arg).text
	}
	return texts
}

func (p treePrinter) print(e *syntax.Expr) formula {
	switch e.Kind {
	case syntax.Number:
		return numeral(e.Number, -1)
	case syntax.Text:
		return formula{words(e.Word.Text), atom}
	case syntax.Name, syntax.Column, syntax.Subscript, syntax.Prime:
		return p.reference(e, nil)
	case syntax.Quantity, syntax.Percent:
		operand := p.print(e.Args[0])
		if e.Args[0].Kind == syntax.Negate {
			return formula{operand.text + `\;` + unitText(e.Word.Text), loose}
		}
		return formula{operand.at(product) + `\;` + unitText(e.Word.Text), product}
	case syntax.Call:
		if p.own[e.Word.Text] {
			return formula{symbol(e.Word.Text).text + bracketed(strings.Join(p.all(e.Args), ", ")), raised}
		}
		return applied(e.Word.Text, p.all(e.Args))
	case syntax.Reduce:
		under := `_{\substack{` + strings.Join(p.ranges(e.Binders), ` \\ `) + `}} `
		return formula{operators[e.Word.Text] + under + p.print(e.Args[0]).at(product), product}
	case syntax.Group:
		return p.print(e.Args[0])
	case syntax.Negate:
		return sumOf([]term{{p.print(e.Args[0]), true}})
	case syntax.Power:
		return powerOf(p.print(e.Args[0]), p.print(e.Args[1]).text)
	case syntax.Product:
		return p.product(e.Args)
	case syntax.Sum:
		terms := make([]term, len(e.Args))
		for i, arg := range e.Args {
			terms[i] = term{p.print(arg), arg.Inverse}
		}
		return sumOf(terms)
	default:
		return p.logic(e)
	}
}

// logic typesets sets and conditions.
func (p treePrinter) logic(e *syntax.Expr) formula {
	args := p.all(e.Args)
	switch e.Kind {
	case syntax.List:
		return formula{`\{` + strings.Join(args, ", ") + `\}`, atom}
	case syntax.Subset:
		return formula{`\{` + strings.Join(p.ranges(e.Binders), ` : `) + `\}`, atom}
	case syntax.Range:
		return formula{`\{` + args[0] + `, \dots, ` + args[1] + `\}`, atom}
	case syntax.Compare:
		return formula{args[0] + " " + relations[e.Word.Text] + " " + args[1], product}
	case syntax.And:
		for i, arg := range e.Args {
			args[i] = p.print(arg).at(product)
		}
		return formula{strings.Join(args, ` \land `), product}
	default:
		return formula{strings.Join(args, ` \lor `), loose}
	}
}

// reference typesets a name with its indices and prime.
func (p treePrinter) reference(e *syntax.Expr, indices []string) formula {
	switch e.Kind {
	case syntax.Name:
		return symbol(e.Word.Text, indices...)
	case syntax.Column:
		column := symbol(e.Word.Text, indices...)
		return formula{column.text + "^{" + p.print(e.Args[0]).text + "}", raised}
	case syntax.Subscript:
		return p.reference(e.Args[0], append(p.all(e.Args[1:]), indices...))
	case syntax.Prime:
		return primed(p.reference(e.Args[0], indices))
	default:
		if f := p.print(e); len(indices) > 0 {
			return formula{bracketed(f.text) + "_{" + strings.Join(indices, ",") + "}", atom}
		}
		return p.print(e)
	}
}

func (p treePrinter) product(args []*syntax.Expr) formula {
	var above, below []formula
	negative := args[0].Kind == syntax.Negate
	for i, arg := range args {
		f := p.print(arg)
		if i == 0 && negative {
			f = p.print(arg.Args[0])
		}
		// A sum sign would seem to take in the factors after it.
		if strings.Contains(f.text, `\substack`) && f.binding == product &&
			slices.ContainsFunc(args[i+1:], func(later *syntax.Expr) bool { return later.Inverse == arg.Inverse }) {
			f.binding = loose
		}
		if arg.Inverse {
			below = append(below, f)
		} else {
			above = append(above, f)
		}
	}
	return sumOf([]term{{quotientOf(above, below), negative}})
}
