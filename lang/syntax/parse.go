package syntax

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/participle/v2"
	"github.com/alecthomas/participle/v2/lexer"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on the text of a law file.
const (
	MaxFileSize = 4 << 20
	// MaxTokens is the most names, numbers and symbols in one statement.
	MaxTokens    = 200_000
	MaxArguments = 100
	MaxNesting   = 100
	MaxName      = 255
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
		if s.abandoned {
			return &File{Source: f.Source}, append(errs, *s.fault)
		} else if s.fault != nil {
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
	if at := s.foreignSum(); at >= 0 {
		s.fail(spanOf(s.tokens[at]), "this is not how a "+s.tokens[at].Value+" is written", reductionForm(s.tokens[at].Value))
		return nil
	}
	st := s.convert(tree)
	st.Span, st.Keyword = whole, s.tokens[0].Value
	return st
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
