package syntax

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"

	"github.com/pclc/pclc/lang/spell"
	"github.com/pclc/pclc/lang/units"
)

func (s *scanner) unknownStatement() {
	first, keywords := s.tokens[0], slices.Sorted(maps.Keys(forms))
	note := "a statement starts with one of: " + strings.Join(keywords, ", ")
	if meant := meantKeyword(first.Value); meant != "" {
		note = "did you mean " + meant + "?"
	} else if first.Value == "/" || first.Value == "%" {
		note = "a comment starts with #"
	} else if slices.ContainsFunc(s.tokens, func(t lexer.Token) bool { return t.Value == "=" }) {
		note = "an equation starts with law NAME:, and a definition with let"
	}
	s.fail(spanOf(first), fmt.Sprintf("a statement cannot start with %s", s.Quote(spanOf(first))), note)
}

func meantKeyword(word string) string {
	synonyms := map[string]string{
		"constant": "const", "parameter": "param", "function": "fn", "def": "fn", "var": "output",
		"variable": "output", "equation": "law", "constraint": "law",
	}
	meant, _ := spell.Nearest(word, slices.Sorted(maps.Keys(forms)))
	if synonyms[word] != "" {
		return synonyms[word]
	}
	return meant
}

func reductionForm(name string) string {
	return fmt.Sprintf("the form is: %s(i in 1..n: x[i]), or %[1]s(i in 1..n where i != 3: x[i])", name)
}

// foreignSum returns the place of a sum written as sum(i = 1..n, x[i]), which would parse as a call; or -1.
func (s *scanner) foreignSum() int {
	for i, t := range s.tokens[:max(0, len(s.tokens)-3)] {
		if isReducer(t.Value) && s.tokens[i+1].Value == "(" && s.tokens[i+2].Type == nameToken && s.tokens[i+3].Value == "=" {
			return i
		}
	}
	return -1
}

// stop is the place at which the parser gave up on a statement.
type stop struct {
	*scanner
	// number is the position of the token t among the statement's; before is the one before it.
	number    int
	t, before lexer.Token
	keyword   string
}

// unexpected explains why the parser stopped at token number at, which may be one past the last.
func (s *scanner) unexpected(at int) {
	p := stop{scanner: s, number: at, before: s.tokens[at-1], keyword: s.tokens[0].Value}
	form := "the form is: " + forms[p.keyword]
	if at == len(s.tokens) {
		end := spanOf(p.before).End
		s.fail(Span{end, end}, "the statement stops short after "+p.text(p.before), form)
		return
	}
	p.t = s.tokens[at]
	for _, explain := range []func() (string, string){p.inName, p.inDeclaration, p.inLaw, p.punctuation, p.inExpression} {
		if message, note := explain(); message+note != "" {
			s.fail(spanOf(p.t), cmp.Or(message, fmt.Sprintf("unexpected %q", p.text(p.t))), note)
			return
		}
	}
	s.fail(spanOf(p.t), fmt.Sprintf("unexpected %q", p.text(p.t)), form)
}

func (p stop) text(t lexer.Token) string { return p.Quote(spanOf(t)) }

func (p stop) seen(values ...string) bool {
	return slices.ContainsFunc(p.tokens[:p.number], func(t lexer.Token) bool { return slices.Contains(values, t.Value) })
}

func (p stop) inBody() bool {
	return p.keyword != "set" && p.keyword != "table" && p.seen(":", "=", ">=", "<=", "+-", "guess")
}

// unitHere returns the longest unit that starts at the token, or "".
func (p stop) unitHere() string {
	const mostTokens = 16
	for _, last := range slices.Backward(p.tokens[p.number:min(len(p.tokens), p.number+mostTokens)]) {
		text := p.Text[p.t.Pos.Offset:spanOf(last).End]
		if _, err := units.Parse(text); err == nil && last.Type != keywordToken && !strings.ContainsAny(text, " \n") {
			if inner, ok := strings.CutPrefix(text, "("); ok && !strings.Contains(inner, "(") {
				return strings.TrimSuffix(inner, ")")
			}
			return text
		}
	}
	return ""
}

// enclosing returns the token before the innermost open bracket.
func (p stop) enclosing() lexer.Token {
	for i, depth := p.number-1, 0; i > 0; i-- {
		if p.tokens[i].Type == symbolToken && strings.Contains(")]}", p.tokens[i].Value) {
			depth++
		} else if closers[p.tokens[i].Value] != "" {
			if depth--; depth < 0 {
				return p.tokens[i-1]
			}
		}
	}
	return lexer.Token{}
}

func (p stop) inName() (message, note string) {
	switch {
	case (p.keyword == "law" && slices.ContainsFunc(p.tokens, func(t lexer.Token) bool { return t.Value == ":" }) || p.keyword == "system" || p.keyword == "set") &&
		(p.number == 1 && p.t.Value != ":" && p.t.Value != "=" || p.number == 2 && (p.t.Type == nameToken || p.t.Value == "-")):
		return "this is not a name", "a name starts with a letter, and has no spaces, hyphens or quotes, as in mass_balance"
	case p.keyword == "let" && p.number == 2 && p.t.Value == "(":
		return "a let takes no arguments", "write a function, as in " + forms["fn"]
	case p.keyword == "index" && (p.t.Value == "," || p.t.Value == "}") && (p.before.Value == "+" || p.before.Value == "-"):
		return "this is not a plain name", `quote it, as in "OH-"`
	}
	return "", ""
}

func (p stop) inDeclaration() (message, note string) {
	switch unit := p.unitHere(); {
	case !declaresVariables(p.keyword):
	case p.before.Type == nameToken && !p.inBody() && unit != "":
		return "", fmt.Sprintf("a unit goes in square brackets, as in %s [%s], and names are set apart by commas", p.text(p.before), unit)
	case p.t.Value == "," && (p.inBody() || p.before.Type == unitToken) && !p.splitsNumber():
		return "", "the items after the unit need no commas; a variable with another unit needs its own line"
	case p.t.Value == "'" && p.before.Value == "as":
		return "", `quote with ", as in as "O2(X)"`
	case p.t.Value == "'" && !p.inBody():
		return "", "state x declares both x and x'"
	case p.t.Value == "=":
		return "a variable takes its values from a table, not from the law file", "for a fixed value, write const or param, as in const c = 3 [m]"
	}
	return "", ""
}

func (p stop) inLaw() (message, note string) {
	switch {
	case p.keyword != "law":
	case !p.seen(":") && p.number <= 2:
		return "a law needs a name and a colon before its equation", "the form is: " + forms["law"]
	case p.seen(":") && (p.t.Value == "=" || p.t.Value == "<=" || p.t.Value == ">=") && endsOperand(p.before) && p.enclosing().Type == 0:
		return "a law has one =, <= or >=", "write a chain as two laws"
	}
	return "", ""
}

func (p stop) splitsNumber() bool {
	return p.t.Value == "," && p.before.Type == numberToken && p.number+1 < len(p.tokens) && p.tokens[p.number+1].Type == numberToken
}

func (p stop) punctuation() (message, note string) {
	switch {
	case p.before.Value == "=" && (p.t.Value == "<" || p.t.Value == ">"):
		return "", fmt.Sprintf("write %s=", p.t.Value)
	case p.t.Value == "<" || p.t.Value == ">":
		return "", fmt.Sprintf("write %s=: a nearest point can only lie on a boundary that is allowed", p.t.Value)
	case p.t.Value == "/" && p.before.Value == "/":
		return "", "a comment starts with #"
	case p.splitsNumber():
		return "", "write decimals with a point, and thousands with no separator"
	case p.t.Value == "+-":
		return "", "± belongs in a declaration; for a law that need only nearly hold, write within TOLERANCE"
	case p.before.Value == "." && p.t.Type == symbolToken:
		return "", "write * / and ^ without a point; for each element in turn, use an index, as in law NAME[i in 1..n]: ..."
	}
	return "", ""
}

// functions are those that a textbook writes without brackets.
var functions = []string{"sin", "cos", "tan", "exp", "log", "ln", "sqrt", "sinh", "cosh", "tanh"}

func (p stop) inExpression() (message, note string) {
	text, earlier := p.text(p.t), p.text(p.before)
	missing := "an operator is missing before " + text
	switch outer := p.enclosing(); {
	case outer.Type == reducerToken && (p.before.Value == "," || p.t.Value == ")" && endsOperand(p.before)) || isReducer(outer.Value) && (p.t.Value == "for" || p.t.Value == ":"):
		return "this is not how a " + outer.Value + " is written", reductionForm(outer.Value)
	case !p.inBody():
	case p.before.Type == symbolToken && !endsOperand(p.before) && p.t.Value == "[":
		return "expected a value, not [", "a list goes in braces, as in {1, 2, 3}; a unit goes after a number"
	case p.before.Type == symbolToken && !endsOperand(p.before):
		return fmt.Sprintf("expected a value after %q, not %q", earlier, text), ""
	case !endsOperand(p.before) || p.t.Type > reducerToken || p.t.Type == unitToken:
	case p.before.Value == "%" && p.enclosing().Type == nameToken:
		return "% means percent, not a remainder", "for an index that wraps round, write if(i == n, 1, i + 1)"
	case p.t.Value == "if" || p.before.Value == "if":
		return "this is not how a choice is written", "the form is: if(a < b, value if so, value if not)"
	case p.t.Value == "for" || p.before.Value == "for":
		return "this is not how a law is repeated", "the form is: law NAME[i in 1..n]: LEFT = RIGHT"
	case p.before.Type == numberToken && p.t.Type == nameToken && p.unitHere() != "":
		return missing, fmt.Sprintf("write %s [%s] for a unit, or %[1]s * %[3]s for a product", earlier, p.unitHere(), text)
	case slices.Contains(functions, p.before.Value):
		return "a function needs brackets", fmt.Sprintf("write %s(%s)", earlier, text)
	case p.before.Type == symbolToken || p.before.Type == unitToken:
		return missing, "for a product, write * before it"
	default:
		return missing, fmt.Sprintf("for a product, write %s * %s", earlier, text)
	}
	return "", ""
}
