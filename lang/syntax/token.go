package syntax

import (
	"strings"
	"unicode"

	"github.com/alecthomas/participle/v2/lexer"
)

// A token's value is its standard spelling, with the quotes of a string and the
// brackets of a unit. Its Pos holds a byte offset and, as Column, its length in the source.
const (
	nameToken lexer.TokenType = iota + 1
	numberToken
	stringToken
	unitToken
	boundToken   // the name that a binder introduces
	reducerToken // sum, prod, min or max before a binder
	keywordToken
	symbolToken
)

func spanOf(t lexer.Token) Span { return Span{t.Pos.Offset, t.Pos.Offset + t.Pos.Column} }

func wordOf(t lexer.Token) Word {
	if t.Type == stringToken || t.Type == unitToken {
		return Word{spanOf(t), t.Value[1 : len(t.Value)-1]}
	}
	return Word{spanOf(t), t.Value}
}

// endsOperand reports whether t can be the last token of a value.
func endsOperand(t lexer.Token) bool {
	return t.Type <= boundToken || t.Type == symbolToken && strings.Contains(")]}'%", t.Value)
}

// forms shows how each statement is written.
var forms = map[string]string{
	"system":  "system NAME",
	"input":   `input a, b [unit], then perhaps log or as "column"`,
	"output":  `output x, y [unit], then any of >= LOW, <= HIGH, +- SIGMA, log, as "column"`,
	"state":   `state x [unit], then any of >= LOW, <= HIGH, +- SIGMA, log, as "column"`,
	"unknown": `unknown x [unit], then any of guess VALUE, >= LOW, <= HIGH, log, as "column"`,
	"const":   "const c = 3 [m]",
	"param":   "param k = 5 [N/m]",
	"let":     "let E = m * v^2 / 2",
	"fn":      "fn f(a, b) = a * b",
	"law":     "law NAME: LEFT = RIGHT, or with <= or >=",
	"set":     "set NAME = law, law",
	"index":   "index NAME = {a, b, c}, or = 1..n",
	"table":   `table NAME = "file.csv"`,
}

func declaresVariables(keyword string) bool {
	return keyword == "input" || keyword == "output" || keyword == "state" || keyword == "unknown"
}

func isReducer(name string) bool {
	return name == "sum" || name == "prod" || name == "min" || name == "max"
}

// infix reports whether a word is a keyword when it follows a value.
func infix(word string) bool {
	switch word {
	case "in", "where", "and", "or", "within", "by", "log", "as", "guess":
		return true
	}
	return false
}

// respelled maps other ways of writing a symbol to the standard one. Longer ones come first.
var respelled = []struct{ from, to string }{
	{"**", "^"}, {"==", "="}, {"<=", "<="}, {">=", ">="}, {"!=", "!="}, {"..", ".."},
	{"−", "-"}, {"–", "-"}, {"‐", "-"}, {"‑", "-"}, {"×", "*"}, {"·", "*"}, {"⋅", "*"}, {"∙", "*"}, {"∗", "*"},
	{"÷", "/"}, {"∕", "/"}, {"⁄", "/"}, {"≤", "<="}, {"⩽", "<="}, {"≥", ">="}, {"⩾", ">="}, {"≠", "!="},
	{"±", "+-"}, {"′", "'"}, {"’", "'"},
}

// advice says what to type in place of characters that the language lacks.
var advice = map[rune]string{
	'°': "a unit goes in brackets, as in 20 [degC] or 45 [deg]", '℃': "a unit goes in brackets, as in 20 [degC]",
	'√': "write sqrt(x)", '∑': "write sum(i in 1..n: x[i])", '∏': "write prod(i in 1..n: x[i])", '∈': "write in",
	'|': "write abs(x) for a magnitude, and or between conditions", '&': "write and between conditions",
	'!': "a comment starts with #, and the opposite of a condition is not(...)", '~': "write != for unequal",
	';': "put each statement on its own line, with nothing after it", '≈': "write LEFT = RIGHT within TOLERANCE",
	'\\': "a line goes on by itself after an operator or comma", '∞': "for no bound, leave the bound out",
	'½': "write 0.5", '∆': "this is a symbol: write the Greek letter Δ, or a name such as dT", '∂': "write a derivative as a difference, such as (x' - x) / dt",
	'…': "write a range as 1..n", '—': "write - for minus",
	unicode.ReplacementChar: "save the file as UTF-8",
}

var superscripts = map[rune]byte{
	'⁰': '0', '¹': '1', '²': '2', '³': '3', '⁴': '4', '⁵': '5', '⁶': '6', '⁷': '7', '⁸': '8', '⁹': '9', '⁻': '-', '⁺': '+',
}

func startsName(r rune) bool { return r == '_' || unicode.IsLetter(r) }

func continuesName(r rune) bool {
	return startsName(r) || unicode.IsDigit(r) || r >= 0x300 && (unicode.IsMark(r) || r >= '₀' && r <= '₉')
}

// isBlank includes the no-break and zero-width spaces that come with pasted text.
func isBlank(r rune) bool { return r != '\n' && unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff' }

// leadingName returns the name at the start of text, or "".
func leadingName(text string) string {
	for i, r := range text {
		if i == 0 && !startsName(r) || !continuesName(r) {
			return text[:i]
		}
	}
	return text
}

// skipBlanks returns text from its first character that is not a space.
func skipBlanks(text string) string { return strings.TrimLeftFunc(text, isBlank) }

// skipLayout returns text from its first character that is not a space, line end or comment.
func skipLayout(text string) string {
	for {
		text = skipBlanks(text)
		if text == "" || text[0] != '\n' && text[0] != '#' {
			return text
		}
		_, text, _ = strings.Cut(text, "\n")
	}
}

// startsBinder reports whether text starts with "NAME in".
func startsBinder(text string) bool {
	text = skipLayout(text)
	name := leadingName(text)
	return name != "" && leadingName(skipBlanks(text[len(name):])) == "in"
}

// startsStatement reports whether text starts with a statement's keyword and a name.
func startsStatement(text string) bool {
	first := leadingName(text)
	second := leadingName(skipBlanks(text[len(first):]))
	return forms[first] != "" && second != "" && !infix(second)
}
