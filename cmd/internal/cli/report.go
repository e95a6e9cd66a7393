package cli

import (
	"encoding/json"
	"io"
	"math"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"
)

// aligned lays out a report's table, whose first row is its header. Columns of
// numbers are aligned right, and the others left.
func aligned(rows [][]string) string {
	var widths []int
	var wordy []bool
	for r, row := range rows {
		for c, cell := range row {
			if c == len(widths) {
				widths, wordy = append(widths, 0), append(wordy, false)
			}
			widths[c] = max(widths[c], uniseg.StringWidth(cell))
			wordy[c] = wordy[c] || r > 0 && !looksNumeric(cell)
		}
	}
	var text strings.Builder
	for _, row := range rows {
		line := ""
		for c, cell := range row {
			pad := strings.Repeat(" ", widths[c]-uniseg.StringWidth(cell))
			if wordy[c] {
				line += cell + pad + "  "
			} else {
				line += pad + cell + "  "
			}
		}
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	return text.String()
}

func looksNumeric(cell string) bool {
	_, err := strconv.ParseFloat(strings.TrimRight(cell, "%x× "), 64)
	return err == nil || cell == "" || cell == "-"
}

// figure gives a number to three significant digits, and NaN as a dash.
func figure(v float64) string {
	if math.IsNaN(v) {
		return "-"
	}
	return strconv.FormatFloat(v, 'g', 3, 64)
}

// count gives a number with its noun, as in "1 row" and "1,000 rows".
func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return grouped(n) + " " + noun
}

// grouped gives a count with its thousands set apart.
func grouped(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// abridged lists the first few names, and counts the rest.
func abridged(names []string) string {
	const most = 6
	if len(names) > most {
		return strings.Join(names[:most-1], ", ") + " and " + grouped(len(names)-most+1) + " more"
	}
	return strings.Join(names, ", ")
}

// writeJSON writes a report for scripts. JSON has no NaN, so v must hold none.
func writeJSON(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}
