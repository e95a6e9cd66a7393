package syntax

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Span is a range of bytes in a [Source].
type Span struct{ Start, End int }

// To returns the span from the start of s to the end of last.
func (s Span) To(last Span) Span { return Span{s.Start, last.End} }

// Source is the text of a law file, in UTF-8 with plain line ends.
type Source struct{ Name, Text string }

// Line returns the number of the line on which s starts, from 1.
func (src *Source) Line(s Span) int { return 1 + strings.Count(src.Text[:s.Start], "\n") }

// Quote returns the text of s on one line, shortened to suit a message.
func (src *Source) Quote(s Span) string {
	const most = 48
	text := src.Text[s.Start:min(s.End, s.Start+4*most)]
	first, _, cut := strings.Cut(text, "\n")
	first, _, _ = strings.Cut(first, "  #")
	if runes := []rune(first); len(runes) > most {
		first, cut = string(runes[:most]), true
	}
	if cut {
		return strings.TrimSpace(first) + " ..."
	}
	return first
}

// Flat returns the text of s on one line, without its comments.
func (src *Source) Flat(s Span) string {
	var words []string
	for line := range strings.SplitSeq(src.Text[s.Start:s.End], "\n") {
		quoted := false
		if end := strings.IndexFunc(line, func(r rune) bool {
			quoted = quoted != strings.ContainsRune(`"“”`, r)
			return r == '#' && !quoted
		}); end >= 0 {
			line = line[:end]
		}
		words = append(words, strings.FieldsFunc(line, isBlank)...)
	}
	return Printable(strings.Join(words, " "))
}

// Diagnostic is one error in a law file.
type Diagnostic struct {
	File string
	// Line and Column count from 1; the column is in characters.
	Line, Column int
	// Message is one line. Notes follow the source line, and say what to do.
	Message string
	Notes   []string
	// Excerpt is the source line, and under it a line of carets.
	Excerpt string
}

// Diagnose returns a diagnostic that points at s.
func (src *Source) Diagnose(s Span, message string, notes ...string) Diagnostic {
	start := strings.LastIndexByte(src.Text[:s.Start], '\n') + 1
	rest, _, _ := strings.Cut(src.Text[s.Start:], "\n")
	head := src.Text[start:s.Start]
	d := Diagnostic{
		File: src.Name, Line: src.Line(s), Column: 1 + utf8.RuneCountInString(head), Message: message,
		Notes: slices.DeleteFunc(slices.Clone(notes), func(note string) bool { return note == "" }),
	}

	const reach = 100 // characters shown on either side of the place
	before, after := []rune(head[max(0, len(head)-4*reach-4):]), []rune(rest[:min(len(rest), 4*reach+4)])
	if len(before) > reach {
		before = append([]rune("... "), before[len(before)-reach/2:]...)
	}
	width := min(utf8.RuneCountInString(rest[:min(len(rest), s.End-s.Start)]), reach)
	if len(after) > reach {
		after = append(after[:reach], []rune(" ...")...)
	}
	d.Excerpt = string(before) + string(after)
	d.Excerpt = Printable(d.Excerpt) + "\n" + strings.Repeat(" ", len(before)) + strings.Repeat("^", max(width, 1))
	return d
}

// Printable keeps a file's control characters away from the terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) && r != utf8.RuneError {
			return r
		}
		return ' '
	}, text)
}

// String returns FILE:LINE:COL: message, then the excerpt and the notes, indented.
func (d Diagnostic) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s:%d:%d: %s", d.File, d.Line, d.Column, Printable(d.Message))
	for line := range strings.SplitSeq(d.Excerpt, "\n") {
		b.WriteString("\n    " + line)
	}
	for _, note := range d.Notes {
		b.WriteString("\n  " + Printable(note))
	}
	return b.String()
}

// MaxErrors is the most errors that one run reports.
const MaxErrors = 50

// Errors is every independent error in a law file, in the file's order.
type Errors []Diagnostic

func (list Errors) Error() string {
	parts := make([]string, len(list))
	for i, d := range list {
		parts[i] = d.String()
	}
	if len(list) >= MaxErrors {
		parts = append(parts, fmt.Sprintf("stopped after %d errors", len(list)))
	}
	return strings.Join(parts, "\n")
}

// Err returns the list in the file's order, or nil if it is empty.
func (list Errors) Err() error {
	if len(list) == 0 {
		return nil
	}
	slices.SortStableFunc(list, func(a, b Diagnostic) int {
		if a.Line != b.Line {
			return a.Line - b.Line
		}
		return a.Column - b.Column
	})
	return list
}
