package latex

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// greek holds the letters that LaTeX has commands for.
var greek = map[rune]string{
	'α': "alpha", 'β': "beta", 'γ': "gamma", 'δ': "delta", 'ε': "epsilon", 'ζ': "zeta", 'η': "eta", 'θ': "theta", 'ι': "iota",
	'κ': "kappa", 'λ': "lambda", 'μ': "mu", 'ν': "nu", 'ξ': "xi", 'π': "pi", 'ρ': "rho", 'σ': "sigma", 'τ': "tau", 'υ': "upsilon",
	'φ': "phi", 'χ': "chi", 'ψ': "psi", 'ω': "omega", 'Γ': "Gamma", 'Δ': "Delta", 'Θ': "Theta", 'Λ': "Lambda", 'Ξ': "Xi",
	'Π': "Pi", 'Σ': "Sigma", 'Φ': "Phi", 'Ψ': "Psi", 'Ω': "Omega",
}

var escapes = map[rune]string{
	'\\': `\textbackslash{}`, '{': `\{`, '}': `\}`, '$': `\$`, '&': `\&`, '#': `\#`, '%': `\%`, '_': `\_`,
	'^': `\textasciicircum{}`, '~': `\textasciitilde{}`, '<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`, '°': `$^\circ$`,
}

// words returns a user's text as text, whatever characters it has.
func words(text string) string {
	var out strings.Builder
	for _, r := range norm.NFKC.String(text) {
		switch {
		case escapes[r] != "":
			out.WriteString(escapes[r])
		case greek[r] != "":
			out.WriteString(`$\` + greek[r] + `$`)
		default:
			out.WriteRune(r)
		}
	}
	return `\text{` + out.String() + `}`
}

var (
	letterAndDigits = regexp.MustCompile(`^(\pL)(\d+)$`)
	plainWord       = regexp.MustCompile(`^[A-Za-z0-9]+$`)
)

// word typesets one part of a name: a letter in italics, a Greek letter or its name as that letter, and the rest upright.
func word(text string) string {
	for r, name := range greek {
		if text == name || text == string(r) {
			return `\` + name
		}
	}
	switch {
	case text == "eps":
		return `\varepsilon`
	case !plainWord.MatchString(text):
		return words(text)
	case len(text) == 1 || strings.TrimFunc(text, unicode.IsDigit) == "":
		return text
	}
	return `\mathrm{` + text + `}`
}

// symbol typesets a name, with what follows its first _ and any indices as a subscript.
func symbol(name string, indices ...string) formula {
	parts := strings.Split(norm.NFKC.String(name), "_")
	if m := letterAndDigits.FindStringSubmatch(parts[0]); m != nil && len(parts) == 1 {
		parts = m[1:]
	}
	for i, part := range parts {
		if part == "" {
			parts = []string{words(name)}
			break
		}
		parts[i] = word(part)
	}
	if below := append(parts[1:], indices...); len(below) > 0 {
		return formula{parts[0] + "_{" + strings.Join(below, ",") + "}", atom}
	}
	return formula{parts[0], atom}
}

func primed(f formula) formula { return formula{f.at(atom) + "'", raised} }

// numeral typesets a number to the given significant digits, or in full for -1.
func numeral(x float64, digits int) formula {
	switch {
	case x < 0:
		return sumOf([]term{{numeral(-x, digits), true}})
	case math.IsInf(x, 0):
		return formula{`\infty`, atom}
	}
	mantissa, exponent, scientific := strings.Cut(strconv.FormatFloat(x, 'g', digits, 64), "e")
	if !scientific {
		return formula{mantissa, atom}
	}
	power, _ := strconv.Atoi(exponent) // as FormatFloat wrote it
	if mantissa == "1" {
		return formula{"10^{" + strconv.Itoa(power) + "}", raised}
	}
	return formula{mantissa + `\times 10^{` + strconv.Itoa(power) + "}", product}
}

var unitPart = regexp.MustCompile(`(\^|\*\*)(-?[\d.]+|\([-\d./]+\))|\*|[^*^]+|\^`)

// unitText typesets a unit.
func unitText(unit string) string {
	unit = strings.NewReplacer("degC", "°C", "degF", "°F").Replace(unit)
	text := ""
	for _, m := range unitPart.FindAllStringSubmatch(unit, -1) {
		switch {
		case m[2] != "":
			text += "{}^{" + strings.Trim(m[2], "()") + "}"
		case m[0] == "*":
			text += `\,`
		default:
			text += words(m[0])
		}
	}
	return text
}
