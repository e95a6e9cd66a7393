package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/alecthomas/participle/v2/lexer"
	"golang.org/x/text/unicode/norm"
)

// scanner splits a source into statements, and those into tokens. Finding the
// ends of statements here lets the parser go on after an error.
type scanner struct {
	*Source
	at int
	// abandoned says that the rest of the file was skipped.
	abandoned bool
	// spellings maps a name's normal form to its first spelling, so that µ and μ are one name.
	spellings map[string]string

	// The rest describes the statement being scanned.
	tokens []lexer.Token
	open   []bracket // the first stands for the statement itself
	fault  *Diagnostic
}

type bracket struct {
	token  lexer.Token
	binds  bool // a binder may start an item in it
	powers int  // the length of the current chain a^b^c
}

func newScanner(src *Source) *scanner { return &scanner{Source: src, spellings: map[string]string{}} }

// next scans one statement, and reports whether there was one.
func (s *scanner) next() bool {
	s.tokens, s.open, s.fault = s.tokens[:0], append(s.open[:0], bracket{}), nil
	for {
		rest := skipLayout(s.Text[s.at:])
		gap := s.Text[s.at : len(s.Text)-len(rest)]
		started := len(s.tokens) > 0 || s.fault != nil
		if rest == "" || started && strings.Contains(gap, "\n") && !s.goesOn(rest) {
			if len(s.open) > 1 {
				t := s.open[len(s.open)-1].token
				s.fail(spanOf(t), fmt.Sprintf("this %s is never closed: a %s is missing", t.Value, closers[t.Value]))
			}
			return started
		}
		if len(s.tokens) == MaxTokens {
			s.fail(spanOf(s.tokens[0]), fmt.Sprintf("a statement may have at most %d names, numbers and symbols", MaxTokens),
				"write a long sum with an index, and keep its numbers in a table")
			s.at, s.abandoned = len(s.Text), true
			return true
		}
		s.at += len(gap)
		s.token(rest)
	}
}

var closers = map[string]string{"(": ")", "[": "]", "{": "}"}

// goesOn reports whether the line that starts rest belongs to the current statement.
func (s *scanner) goesOn(rest string) bool {
	if len(s.tokens) == 0 || startsStatement(rest) {
		return false
	}
	last := s.last()
	if len(s.open) > 1 || !endsOperand(last) && last.Value != "log" && len(s.tokens) > 1 {
		return true
	}
	symbol, _ := leadingSymbol(rest)
	return symbol != "" && !strings.HasPrefix(rest, "//") && strings.Contains("+-*/^<=>", symbol[:1]) || infix(leadingName(rest))
}

func (s *scanner) last() lexer.Token {
	if len(s.tokens) == 0 {
		return lexer.Token{Type: symbolToken, Value: "\n"}
	}
	return s.tokens[len(s.tokens)-1]
}

func (s *scanner) fail(at Span, message string, notes ...string) {
	if s.fault == nil {
		d := s.Diagnose(at, message, notes...)
		s.fault = &d
	}
}

// emit adds a token that takes up the next length bytes.
func (s *scanner) emit(kind lexer.TokenType, value string, length int) {
	s.tokens = append(s.tokens, lexer.Token{Type: kind, Value: value, Pos: lexer.Position{Offset: s.at, Column: length}})
	s.at += length
}

// inDeclaration reports whether the scanner is in a variable's declaration, outside all brackets.
func (s *scanner) inDeclaration() bool {
	return len(s.open) == 1 && len(s.tokens) > 0 && declaresVariables(s.tokens[0].Value)
}

func (s *scanner) token(rest string) {
	r, size := utf8.DecodeRuneInString(rest)
	switch {
	case startsName(r):
		s.name(rest)
	case isDigit(rest, 0) || r == '.' && isDigit(rest, 1):
		s.number(rest)
	case r == '"' || r == '“' || r == '”':
		s.quoted(rest, size)
	case r == '[' && s.unit(rest):
	case r > 0x7f && superscripts[r] != 0:
		s.superscript(rest)
	case s.inDeclaration() && plusMinus(rest) > 0:
		s.symbol("+-", plusMinus(rest))
	case plusMinus(rest) > 0 && strings.HasPrefix(rest[plusMinus(rest):], " "): // as a sum, it would subtract
		s.symbol("+-", plusMinus(rest))
	default:
		if symbol, length := leadingSymbol(rest); symbol != "" {
			s.symbol(symbol, length)
			return
		}
		if s.fault == nil {
			s.fail(Span{s.at, s.at + size}, fmt.Sprintf("unexpected character %q", r), advice[r])
		}
		s.at += size
	}
}

// plusMinus returns the length of the +- or +/- that starts text, with any kind of minus sign; or 0.
func plusMinus(text string) int {
	rest, ok := strings.CutPrefix(text, "+")
	if rest = strings.TrimPrefix(rest, "/"); ok && rest != "" {
		if symbol, length := leadingSymbol(rest); symbol == "-" {
			return len(text) - len(rest) + length
		}
	}
	return 0
}

func leadingSymbol(text string) (symbol string, length int) {
	if text[0] > 0x7f || len(text) > 1 && strings.IndexByte("*=.", text[1]) >= 0 {
		for _, r := range respelled {
			if strings.HasPrefix(text, r.from) {
				return r.to, len(r.from)
			}
		}
	}
	if strings.IndexByte("+-*/^=<>()[]{},:.'%", text[0]) >= 0 {
		return text[:1], 1
	}
	return "", 0
}

func (s *scanner) symbol(symbol string, length int) {
	before := s.last()
	s.emit(symbolToken, symbol, length)
	t, inner := s.last(), &s.open[len(s.open)-1]
	switch symbol {
	case "(", "[", "{":
		if len(s.open) > MaxNesting {
			s.fail(spanOf(t), fmt.Sprintf("brackets may nest at most %d deep", MaxNesting), "name the inner parts with let")
			return
		}
		s.open = append(s.open, bracket{token: t, binds: symbol != "(" || before.Type == reducerToken})
	case ")", "]", "}":
		if len(s.open) == 1 {
			s.fail(spanOf(t), fmt.Sprintf("this %s closes nothing", symbol))
			return
		}
		if opener := inner.token.Value; closers[opener] != symbol && s.fault == nil {
			s.fail(spanOf(t), fmt.Sprintf("expected %s to close the %s before it, not %s", closers[opener], opener, symbol))
		}
		s.open = s.open[:len(s.open)-1]
	case "^":
		if inner.powers++; inner.powers > MaxNesting && s.fault == nil {
			s.fail(spanOf(t), fmt.Sprintf("powers may nest at most %d deep", MaxNesting))
		}
	default:
		if endsOperand(before) && !endsOperand(t) && symbol != "." {
			inner.powers = 0
		}
	}
}

func (s *scanner) name(rest string) {
	name, before := leadingName(rest), s.last()
	kind, after := nameToken, skipBlanks(rest[len(name):])
	switch {
	case len(s.tokens) == 0, infix(name) && (endsOperand(before) || before.Type == keywordToken && before.Value == "log"):
		kind = keywordToken
	case s.open[len(s.open)-1].binds && before.Type == symbolToken && strings.Contains("([{,", before.Value) && startsBinder(rest):
		kind = boundToken
	case isReducer(name) && strings.HasPrefix(after, "(") && startsBinder(after[1:]):
		kind = reducerToken
	}
	if len(name) > MaxName && s.fault == nil {
		s.fail(Span{s.at, s.at + len(name)}, fmt.Sprintf("a name may be at most %d bytes long", MaxName))
	}
	s.emit(kind, s.spelling(name), len(name))
}

func (s *scanner) spelling(name string) string {
	if utf8.RuneCountInString(name) == len(name) {
		return name
	}
	normal := norm.NFKC.String(name)
	if s.spellings[normal] == "" {
		s.spellings[normal] = name
	}
	return s.spellings[normal]
}

func isDigit(text string, i int) bool { return i < len(text) && text[i] >= '0' && text[i] <= '9' }

func skipDigits(text string, i int) int {
	for isDigit(text, i) {
		i++
	}
	return i
}

func (s *scanner) number(rest string) {
	n := skipDigits(rest, 0)
	if strings.HasPrefix(rest[n:], ".") && !strings.HasPrefix(rest[n:], "..") {
		n = skipDigits(rest, n+1)
	}
	value := rest[:n]
	if n+1 < len(rest) && strings.IndexByte("eEdD", rest[n]) >= 0 { // d is Fortran's exponent
		digits := n + 1
		sign, length := leadingSymbol(rest[digits:])
		if sign == "+" || sign == "-" {
			digits += length
		} else {
			sign = ""
		}
		if isDigit(rest, digits) {
			n = skipDigits(rest, digits)
			value += "e" + sign + rest[digits:n]
		}
	}
	if len(rest) > 2 && rest[0] == '0' && isDigit(rest, 1) && isDigit(rest, 2) && s.at > 1 && s.Text[s.at-1] == ',' && isDigit(s.Text, s.at-2) {
		s.fail(Span{s.at - 1, s.at + n}, "this comma would split one number into two", "write decimals with a point, and thousands with no separator")
	}
	s.emit(numberToken, value, n)
}

// superscript turns ⁻³ into ^-3.
func (s *scanner) superscript(rest string) {
	var plain []byte
	length := 0
	for _, r := range rest {
		if superscripts[r] == 0 || len(plain) > 0 && superscripts[r] < '0' {
			break
		}
		plain, length = append(plain, superscripts[r]), length+utf8.RuneLen(r)
	}
	if !isDigit(string(plain), len(plain)-1) && s.fault == nil {
		s.fail(Span{s.at, s.at + length}, "a name cannot hold a raised sign", `write it as O2_plus, and name its column with as "O2⁺"`)
	}
	if !endsOperand(s.last()) && s.fault == nil {
		s.fail(Span{s.at, s.at + length}, "only a whole number can be a raised exponent", "write it as in x^(1/2) or x^0.5")
	}
	s.symbol("^", 0)
	if plain[0] < '0' {
		s.symbol(string(plain[:1]), 0)
		plain = plain[1:]
	}
	s.emit(numberToken, string(plain), length)
}

func (s *scanner) quoted(rest string, quote int) {
	end := quote + strings.IndexAny(rest[quote:], "\"“”\n")
	if end < quote {
		end = len(rest)
	}
	closing, size := utf8.DecodeRuneInString(rest[end:])
	if size == 0 || closing == '\n' {
		s.fail(Span{s.at, s.at + end}, `this text is never closed: a " is missing`)
		size = 0
	}
	if text := rest[quote:end]; s.fault == nil && (len(text) > MaxName || Printable(text) != text) {
		s.fail(Span{s.at, s.at + end}, fmt.Sprintf("quoted text must be printable UTF-8, of at most %d bytes", MaxName))
	}
	s.emit(stringToken, `"`+rest[quote:end]+`"`, end+size)
}

// unit scans a unit if the [ that starts rest opens one. It does after a number
// or a bracket, and in a declaration when no other bracket or name follows.
func (s *scanner) unit(rest string) bool {
	end := 1 + strings.IndexAny(rest[1:], "[]\n#")
	if end == 0 || rest[end] != ']' {
		return false
	}
	before, text := s.last(), rest[1:end]
	if before.Type != numberToken && before.Value != ")" && before.Value != "}" && before.Value != "]" {
		after := skipBlanks(rest[end+1:])
		axes := strings.Contains(text, "..") || strings.Contains(text, ",") || startsBinder(text) ||
			strings.HasPrefix(skipBlanks(text), "{") || strings.HasPrefix(after, "[") || strings.HasPrefix(after, ",")
		if !s.inDeclaration() || !s.inTargets() || axes {
			return false
		}
	}
	if !utf8.ValidString(text) {
		s.fail(Span{s.at, s.at + end + 1}, "this unit has a character in some other encoding", advice[utf8.RuneError])
	}
	s.emit(unitToken, "["+strings.TrimFunc(text, isBlank)+"]", end+1)
	return true
}

// inTargets reports whether the last token ends a name that a declaration lists, or its axes.
func (s *scanner) inTargets() bool {
	i := len(s.tokens) - 1
	if s.tokens[i].Value == "]" {
		for depth := 1; depth > 0 && i > 0; {
			switch i--; s.tokens[i].Value {
			case "]":
				depth++
			case "[":
				depth--
			}
		}
		i--
	}
	return i == 1 || i > 1 && s.tokens[i-1].Value == ","
}
