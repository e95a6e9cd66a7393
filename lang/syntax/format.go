package syntax

import (
	"strings"

	"github.com/alecthomas/participle/v2/lexer"
	"github.com/rivo/uniseg"
)

// Format returns a law file in the standard layout: UTF-8, plain symbols, even
// spacing and aligned comments. Comments and line breaks stay where they are.
// It refuses a file with syntax errors.
func Format(filename string, src []byte) ([]byte, error) {
	file, errs := Parse(filename, src)
	if err := errs.Err(); err != nil {
		return nil, err
	}
	f := formatter{text: file.Text, lines: []formattedLine{{}}}
	for s := newScanner(file.Source); s.next(); {
		f.statement(s.tokens)
	}
	f.gap(len(f.text), 0)
	return f.render(), nil
}

type formattedLine struct {
	code    []byte
	comment string
	indent  int
}

type formatter struct {
	text  string
	at    int // the end of the last token
	lines []formattedLine
}

// gap copies the comments and line ends up to a position, and gives the new lines an indent.
func (f *formatter) gap(end, indent int) {
	for line := range strings.Lines(f.text[f.at:end]) {
		if start := strings.IndexByte(line, '#'); start >= 0 {
			f.lines[len(f.lines)-1].comment = strings.TrimRightFunc(line[start:], func(r rune) bool { return r == '\n' || isBlank(r) })
		}
		if strings.HasSuffix(line, "\n") {
			f.lines = append(f.lines, formattedLine{indent: indent})
		}
	}
}

// level is the state of formatting inside one pair of brackets.
type level struct {
	// subscript and inRange say that arithmetic is written without spaces, as in T[i+1] and 2..n-1.
	subscript, inRange bool
}

func (f *formatter) statement(tokens []lexer.Token) {
	levels, defined := []level{{}}, false
	glued := true // the last token takes no space after it
	for i, t := range tokens {
		f.gap(t.Pos.Offset, min(i, 1))
		f.at = spanOf(t).End
		line, inner := &f.lines[len(f.lines)-1], &levels[len(levels)-1]
		text, before, after := standardText(t), true, true // whether it allows a space on each side
		afterValue := i > 0 && endsOperand(tokens[i-1])
		switch text {
		case "(", "[", "{":
			before, after = !afterValue && tokens[i-1].Type != reducerToken, false
			levels = append(levels, level{subscript: text == "[" || inner.subscript || inner.inRange})
		case ")", "]", "}":
			if before, levels = false, levels[:len(levels)-1]; len(line.code) == 0 && len(levels) == 1 {
				line.indent = 0
			}
		case "+", "-", "*", "/":
			tight := inner.subscript || inner.inRange && len(levels) > 1 || inner.inRange && tokens[0].Value == "index"
			before, after = !afterValue || !tight, afterValue && !tight
		case "^", "..", ".":
			before, after, inner.inRange = text == "." && tokens[i-1].Type == numberToken, false, inner.inRange || text == ".."
		case "'", "%":
			before = false
		case ",", ":":
			before, inner.inRange = false, false
		case "=":
			if defined || len(levels) > 1 {
				text = "=="
			}
			defined = defined || len(levels) == 1
		default:
			inner.inRange = inner.inRange && t.Type != keywordToken
		}
		if before && !glued && len(line.code) > 0 {
			line.code = append(line.code, ' ')
		}
		line.code, glued = append(line.code, text...), !after
	}
}

func standardText(t lexer.Token) string {
	if t.Type != numberToken {
		return t.Value
	}
	text := strings.Replace(t.Value, ".e", "e", 1)
	if text[0] == '.' {
		text = "0" + text
	}
	return strings.TrimSuffix(text, ".")
}

func (f *formatter) render() []byte {
	const indentWidth, commentGap = 4, 3
	width := func(l formattedLine) int { return indentWidth*l.indent + uniseg.StringWidth(string(l.code)) }
	both := func(l formattedLine) bool { return len(l.code) > 0 && l.comment != "" }
	var out []byte
	column, blank := 0, false
	for i, l := range f.lines {
		if len(l.code) == 0 && l.comment == "" {
			blank = len(out) > 0
			continue
		}
		if blank {
			out, blank = append(out, '\n'), false
		}
		out = append(append(out, strings.Repeat(" ", indentWidth*l.indent)...), l.code...)
		if len(l.code) > 0 && (i == 0 || len(f.lines[i-1].code) == 0) { // the comments of a paragraph line up
			column = 0
			for j := i; j < len(f.lines) && len(f.lines[j].code) > 0; j++ {
				if both(f.lines[j]) {
					column = max(column, min(width(f.lines[j]), widestAligned))
				}
			}
		}
		if both(l) {
			out = append(out, strings.Repeat(" ", max(0, column-width(l))+commentGap)...)
		}
		out = append(append(out, l.comment...), '\n')
	}
	return out
}

// widestAligned keeps one long line from pushing its neighbours' comments out of sight.
const widestAligned = 80
