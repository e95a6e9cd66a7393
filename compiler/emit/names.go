package emit

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

func goName(name string) string {
	return identifier(name, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

func cName(name string) string {
	return identifier(name, func(r rune) bool { return r < utf8.RuneSelf && (unicode.IsLetter(r) || unicode.IsDigit(r)) })
}

// identifier spells each character that a language does not allow by its code, as u03B8 for θ.
func identifier(name string, allowed func(rune) bool) string {
	var text strings.Builder
	for i, r := range name {
		if r == '_' || allowed(r) && (i > 0 || !unicode.IsDigit(r)) {
			text.WriteRune(r)
		} else {
			fmt.Fprintf(&text, "u%04X", r)
		}
	}
	if name == "" {
		return "unnamed"
	}
	return text.String()
}

// comment returns text that can follow // in either language without ending the comment or
// extending it. In C, a backslash would join the next line, and so would the trigraph ??/.
func comment(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) || r == '\\' || r == '?' {
			return unicode.ReplacementChar
		}
		return r
	}, strings.Join(strings.Fields(text), " "))
}
