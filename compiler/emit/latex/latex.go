// Package latex typesets a system's laws and their Jacobian, for a paper.
package latex

import (
	"fmt"
	"strings"

	"github.com/pclc/pclc/lang/syntax"
	"github.com/pclc/pclc/runtime/program"
)

// Write returns a LaTeX fragment that needs only amsmath. The laws are as file
// has them or, if that is nil, as the program does, with every index written out.
func Write(prog *program.Program, file *syntax.File) []byte {
	var out strings.Builder
	fmt.Fprintf(&out, "%% The laws of %s, from pclc. Needs \\usepackage{amsmath}.\n", prog.Name)
	g := newGraphPrinter(prog)
	if file != nil {
		g.nameLets()
		block(&out, "The laws.", writtenLaws(file))
		block(&out, "Their definitions.", writtenDefinitions(file))
		out.WriteString("% Below, numbers are in SI units.\n")
	} else {
		out.WriteString("% Variables are in their declared units, and each law is in SI.\n")
		block(&out, "The laws.", g.laws())
	}
	block(&out, "The nonzero entries of the Jacobian. Each g is the left side less the right, or for >= the reverse.", g.jacobian())
	block(&out, "Parts that recur.", g.parts)
	return []byte(out.String())
}

func block(out *strings.Builder, comment string, rows []string) {
	if len(rows) > 0 {
		fmt.Fprintf(out, "%% %s\n{\\allowdisplaybreaks\\begin{align*}\n%s\n\\end{align*}}\n", comment, strings.Join(rows, " \\\\\n"))
	}
}

// binding says how tightly a formula holds together.
type binding int

const (
	loose binding = iota // a sum, or anything with a sign in front
	product
	raised // it has a superscript, or is a fraction or a function's value
	atom
)

// formula is LaTeX for an expression.
type formula struct {
	text string
	binding
}

// at returns f, in brackets if it binds less tightly than needed.
func (f formula) at(needed binding) string {
	if f.binding < needed {
		return bracketed(f.text)
	}
	return f.text
}

func bracketed(text string) string { return `\left(` + text + `\right)` }

// term is a summand.
type term struct {
	formula
	negative bool
}

func sumOf(terms []term) formula {
	if len(terms) == 1 && !terms[0].negative {
		return terms[0].formula
	}
	var text strings.Builder
	for i, t := range terms {
		switch {
		case t.negative && i == 0:
			text.WriteString("-")
		case t.negative:
			text.WriteString(" - ")
		case i > 0:
			text.WriteString(" + ")
		}
		if i == 0 && !t.negative {
			text.WriteString(t.text)
		} else {
			text.WriteString(t.at(product))
		}
	}
	return formula{text.String(), loose}
}

func productOf(factors []formula) formula {
	switch len(factors) {
	case 0:
		return formula{"1", atom}
	case 1:
		return factors[0]
	}
	text := factors[0].at(product)
	for _, f := range factors[1:] {
		if next := f.at(product); next[0] >= '0' && next[0] <= '9' {
			text += ` \cdot ` + next
		} else {
			text += `\,` + next
		}
	}
	return formula{text, product}
}

func quotientOf(above, below []formula) formula {
	if len(below) == 0 {
		return productOf(above)
	}
	return formula{`\frac{` + productOf(above).text + `}{` + productOf(below).text + `}`, raised}
}

func powerOf(base formula, exponent string) formula {
	return formula{base.at(atom) + "^{" + exponent + "}", raised}
}

var operators = map[string]string{
	"exp": `\exp`, "log": `\ln`, "log10": `\log_{10}`, "sin": `\sin`, "cos": `\cos`, "tan": `\tan`, "asin": `\arcsin`, "acos": `\arccos`,
	"atan": `\arctan`, "sinh": `\sinh`, "cosh": `\cosh`, "tanh": `\tanh`, "min": `\min`, "max": `\max`, "sum": `\sum`, "prod": `\prod`,
	"atan2": `\operatorname{atan2}`, "not": `\neg`,
}

// applied returns a built-in function of its arguments.
func applied(name string, args []string) formula {
	switch name {
	case "sqrt":
		return formula{`\sqrt{` + args[0] + `}`, raised}
	case "abs":
		return formula{`\left|` + args[0] + `\right|`, atom}
	case "if":
		return formula{`\begin{cases}` + args[1] + ` & \text{if } ` + args[0] + ` \\ {}` + args[2] + ` & \text{otherwise}\end{cases}`, loose}
	}
	return formula{operators[name] + bracketed(strings.Join(args, ", ")), raised}
}

var relations = map[string]string{"==": "=", "!=": `\neq`, "<": "<", "<=": `\leq`, ">": ">", ">=": `\geq`, "in": `\in`}
