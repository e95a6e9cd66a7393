package syntax

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/pclc/pclc/lang/spell"
	"github.com/pclc/pclc/lang/units"
)

// Limits on the text of a law file.
const (
	MaxFileSize = 4 << 20
	MaxNesting  = 100
	MaxName     = 255
)

// Parse reads a law file. It returns a file even when there are errors, with
// the faulty statements marked Broken, so that the others can still be checked.
func Parse(filename string, src []byte) (*File, Errors) {
	f := &File{Source: &Source{Name: filename}}
	if len(src) > MaxFileSize {
		return f, Errors{f.Diagnose(Span{}, fmt.Sprintf("a law file may be at most %d MB", MaxFileSize>>20),
			"write repeated laws with an index, and keep their numbers in a table")}
	}
	f.Text = Decode(src)
	if at := strings.IndexByte(f.Text, 0); at >= 0 {
		return f, Errors{f.Diagnose(Span{at, at + 1}, "this is not a law file: it holds binary data, not text")}
	}
	var errs Errors
	for s := newScanner(f.Source); len(errs) < MaxErrors && s.next(); {
		st := s.statement()
		if s.fault != nil {
			errs, st = append(errs, *s.fault), s.salvage()
		}
		if st != nil {
			f.Statements = append(f.Statements, st)
		}
	}
	return f, errs
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Decode returns a text file's contents as UTF-8, with no byte-order mark and with plain line ends.
func Decode(src []byte) string {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), src) // bad UTF-16 gives U+FFFD, not an error
	return lineEnds.Replace(string(text))
}

// statement parses the scanned tokens. It leaves any error in s.fault.
func (s *scanner) statement() *Statement {
	if len(s.tokens) > 0 && forms[s.tokens[0].Value] == "" {
		s.fault = nil
		s.unknownStatement()
	}
	if s.fault != nil {
		return nil
	}
	whole := spanOf(s.tokens[0]).To(spanOf(s.last()))
	tokens, _ := lexer.Upgrade(&tokenStream{rest: s.tokens, end: whole.End}) // the stream never fails
	tree, err := parser().ParseFromLexer(tokens)
	if err != nil {
		at := len(s.tokens)
		if unexpected := (*participle.UnexpectedTokenError)(nil); errors.As(err, &unexpected) && !unexpected.Unexpected.EOF() {
			at = slices.Index(s.tokens, unexpected.Unexpected)
		}
		s.unexpected(max(at, 1))
		return nil
	}
	st := s.convert(tree)
	st.Span, st.Keyword = whole, s.tokens[0].Value
	return st
}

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

// unexpected explains why the parser stopped at token number at, which may be one past the last.
func (s *scanner) unexpected(at int) {
	keyword, before := s.tokens[0].Value, s.tokens[at-1]
	form := "the form is: " + forms[keyword]
	if at == len(s.tokens) {
		end := spanOf(before).End
		s.fail(Span{end, end}, fmt.Sprintf("the statement stops short after %s", s.Quote(spanOf(before))), form)
		return
	}
	t := s.tokens[at]
	text, earlier := s.Quote(spanOf(t)), s.Quote(spanOf(before))
	seen := func(value string) bool {
		return slices.ContainsFunc(s.tokens[:at], func(t lexer.Token) bool { return t.Value == value })
	}
	inBody := seen(":") || seen("=") || seen(">=") || seen("<=") || seen("+-") || seen("guess")
	message, note := "unexpected "+text, form
	switch _, notUnit := units.Parse(t.Value); {
	case keyword == "law" && !seen(":") && at <= 2:
		message = "a law needs a name and a colon before its equation"
	case t.Type == nameToken && before.Type == numberToken && notUnit == nil:
		note = fmt.Sprintf("write %s [%s] for a unit, or %[1]s * %[2]s for a product", earlier, text)
	case inBody && keyword != "set" && keyword != "table" && endsOperand(before) && t.Type <= reducerToken && t.Type != unitToken:
		message, note = fmt.Sprintf("an operator is missing before %s", text), fmt.Sprintf("for a product, write %s * %s", earlier, text)
	case t.Value == "<" || t.Value == ">":
		note = fmt.Sprintf("write %s=: a nearest point can only lie on a boundary that is allowed", t.Value)
	case keyword == "law" && seen(":") && (t.Value == "=" || t.Value == "<=" || t.Value == ">=") && endsOperand(before):
		message, note = "a law has one =, <= or >=", "write a chain as two laws"
	case t.Value == "/" && before.Value == "/":
		note = "a comment starts with #"
	case t.Value == "," && before.Type == numberToken && at+1 < len(s.tokens) && s.tokens[at+1].Type == numberToken:
		note = "write decimals with a point, and thousands with no separator"
	case t.Value == "," && declaresVariables(keyword) && (inBody || before.Type == unitToken):
		note = "the items after the unit need no commas; a variable with another unit needs its own line"
	case t.Value == "'" && before.Value == "as":
		note = `quote with ", as in as "O2(X)"`
	case t.Value == "'" && keyword != "law" && !inBody:
		note = "state x declares both x and x'"
	case t.Value == "+-":
		note = "± belongs in a declaration; for a law that need only nearly hold, write within TOLERANCE"
	case seen("where") || slices.ContainsFunc(s.tokens[:at], func(t lexer.Token) bool { return t.Type == reducerToken }) && !seen(")") && t.Value == ",":
		note = "the form is: sum(i in 1..n where i != 3: x[i])"
	case inBody && before.Type == symbolToken && !endsOperand(before):
		message, note = fmt.Sprintf("expected a value after %s, not %s", earlier, text), ""
		if t.Value == "[" {
			note = "a list goes in braces, as in {1, 2, 3}; a unit goes after a number"
		}
	}
	s.fail(spanOf(t), message, note)
}

// salvage returns the names that a faulty statement meant to declare, so that their uses raise no more errors.
func (s *scanner) salvage() *Statement {
	if len(s.tokens) < 2 {
		return nil
	}
	st := &Statement{Span: spanOf(s.tokens[0]).To(spanOf(s.last())), Keyword: s.tokens[0].Value, Broken: true}
	if forms[st.Keyword] == "" {
		if st.Keyword = meantKeyword(st.Keyword); s.tokens[1].Value == "=" {
			st.Keyword, st.Targets = "let", []Target{{Word: wordOf(s.tokens[0])}}
			return st
		}
	}
	depth := 0
	for i, t := range s.tokens {
		switch {
		case closers[t.Value] != "":
			depth++
		case t.Value == ")" || t.Value == "]" || t.Value == "}":
			depth--
		case t.Type == nameToken && depth == 0 && (i == 1 || declaresVariables(st.Keyword) && i > 1 && (s.tokens[i-1].Value == "," || s.tokens[i-1].Type == nameToken)):
			st.Targets = append(st.Targets, Target{Word: wordOf(t)})
		}
	}
	return st
}
