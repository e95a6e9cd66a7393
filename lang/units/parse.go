package units

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// MaxLength is the longest unit text, in bytes.
const MaxLength = 200

// typography rewrites what gets pasted from papers.
var typography = strings.NewReplacer("**", "^", "−", "-", "–", "-", "·", "*", "⋅", "*", "×", "*",
	"{", "(", "}", ")", "\u00a0", " ", "\u2009", " ", "\u202f", " ", "\t", " ", "º", "°", "˚", "°")

var raised = regexp.MustCompile(`\^?[⁻⁺]?[⁰¹²³⁴-⁹]+([·⋅.][⁰¹²³⁴-⁹]+)?`)

// plainText returns unit text as it would be typed. A raised number gets a caret, so that 10³ is not 103.
func plainText(text string) string {
	text = raised.ReplaceAllStringFunc(text, func(exponent string) string {
		return "^" + strings.NewReplacer("^", "", "·", ".", "⋅", ".").Replace(norm.NFKC.String(exponent))
	})
	return strings.TrimSpace(typography.Replace(text))
}

// Parse reads unit text: symbols with SI prefixes, joined by *, / or a space,
// with brackets and rational exponents. "kg m-2 s-1", "kg/(m^2*s)" and
// "kg·m⁻²·s⁻¹" are the same unit. "1", "-" and "" are dimensionless.
func Parse(text string) (Unit, error) {
	if len(text) > MaxLength {
		return Unit{}, fmt.Errorf("a unit may be at most %d characters long", MaxLength)
	}
	if text == "1" {
		return One, nil
	}
	m, ok := lookup(text)
	if !ok {
		p := parser{text: text, rest: plainText(text)}
		if p.rest == "" || p.rest == "-" {
			return One, nil
		}
		if p.rest[0] == '/' || p.rest[0] == '*' { // as in /s and ×10³ m
			p.rest = "1" + p.rest
		}
		if m = p.product(); p.rest != "" {
			p.fail("unexpected %q", p.rest)
		}
		if p.err != nil {
			return Unit{}, p.err
		}
	}
	scale := m.factor * math.Pow(10, m.decade)
	if whole := int(m.decade); float64(whole) == m.decade {
		scale = m.factor * math.Pow10(whole)
	}
	if !(scale > 1e-300 && scale < 1e300) {
		return Unit{}, fmt.Errorf("the unit %q is too large or too small to compute with", text)
	}
	return Unit{Dim: m.dim, Scale: scale, Offset: m.offset}, nil
}

type parser struct {
	text, rest string
	err        error
}

func (p *parser) fail(format string, args ...any) {
	if p.err == nil {
		p.err = fmt.Errorf("in the unit %q: %s", p.text, fmt.Sprintf(format, args...))
	}
	p.rest = ""
}

// take skips token, and the spaces before it, if it comes next.
func (p *parser) take(token string) bool {
	rest, ok := strings.CutPrefix(strings.TrimLeft(p.rest, " "), token)
	if ok {
		p.rest = rest
	}
	return ok
}

func (p *parser) product() measure {
	m, divided := p.power(), false
	for {
		sign := 1.0
		switch p.rest = strings.TrimLeft(p.rest, " "); {
		case p.rest == "" || p.rest[0] == ')':
			return m
		case p.take("/"):
			sign, divided = -1, true
		case p.take("*"):
		case divided:
			p.fail("it is unclear whether %q divides or multiplies; use brackets, as in J/(kg*K)", p.rest)
		case unicode.IsDigit(rune(p.rest[0])):
			p.fail("write * or ^ before %q, and a number with no spaces in it", p.rest)
		default:
			p.take(".")
		}
		next := p.power()
		offset := 0.0
		if m.isNumber && sign > 0 || next.isNumber { // tenths of a degC count from the same zero
			offset = m.offset + next.offset
		}
		isNumber, next := m.isNumber && next.isNumber, p.raise(next, sign)
		m = measure{dim: m.dim.Mul(next.dim), factor: m.factor * next.factor, decade: m.decade + next.decade, offset: offset, isNumber: isNumber}
	}
}

func (p *parser) power() measure {
	m := p.atom()
	if p.take("^") || p.rest != "" && strings.ContainsRune("+-0123456789", rune(p.rest[0])) {
		return p.raise(m, p.exponent())
	}
	return m
}

func (p *parser) raise(m measure, n float64) measure {
	d, ok := m.dim.Pow(n)
	if !ok {
		p.fail("the exponent %v is too large, or not a simple fraction", n)
	}
	return measure{dim: d, factor: math.Pow(m.factor, n), decade: m.decade * n, isNumber: m.isNumber}
}

func (p *parser) exponent() float64 {
	if !p.take("(") {
		n := p.number()
		if rest, ok := strings.CutPrefix(p.rest, "/"); ok && rest != "" && unicode.IsDigit(rune(rest[0])) {
			p.fail("a fraction in an exponent needs brackets, as in m^(1/3)")
		}
		return n
	}
	n := p.number()
	if p.take("/") {
		n /= p.number()
	}
	p.close()
	return n
}

func (p *parser) close() {
	if !p.take(")") {
		p.fail("a ) is missing")
	}
}

var spacedScale = regexp.MustCompile(`^ +([CFKR])\b`)

func (p *parser) atom() measure {
	if p.take("(") {
		m := p.product()
		p.close()
		return m
	}
	p.rest = strings.TrimLeft(p.rest, " ")
	if p.rest != "" && unicode.IsDigit(rune(p.rest[0])) {
		return measure{factor: p.number(), isNumber: true}
	}
	after := strings.TrimLeftFunc(p.rest, func(r rune) bool { return unicode.IsLetter(r) || strings.ContainsRune("%°℃℉_", r) })
	symbol := p.rest[:len(p.rest)-len(after)]
	if symbol == "" {
		p.fail("expected a symbol such as m or kg at %s", p.place())
		return measure{}
	}
	if scale := spacedScale.FindStringSubmatch(after); scale != nil && (symbol == "deg" || symbol == "°") {
		symbol, after = "deg"+scale[1], after[len(scale[0]):] // nobody means degrees times coulombs
	}
	p.rest = after
	m, ok := lookup(symbol)
	if !ok {
		p.rest, p.err = "", unknown(symbol)
	}
	return m
}

// number reads the longest number that comes next.
func (p *parser) number() float64 {
	p.rest = strings.TrimLeft(p.rest, " ")
	for n := len(p.rest) - len(strings.TrimLeft(p.rest, "+-0123456789.eE")); n > 0; n-- {
		if v, err := strconv.ParseFloat(p.rest[:n], 64); err == nil {
			p.rest = p.rest[n:]
			return v
		}
	}
	p.fail("expected a number at %s", p.place())
	return 1
}

func (p *parser) place() string {
	if p.rest == "" {
		return "the end"
	}
	return strconv.Quote(p.rest)
}
