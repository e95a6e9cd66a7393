package main

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// heading starts a Markdown table.
func heading(title string, columns ...string) {
	fmt.Printf("### %s\n\n", title)
	line(columns...)
	fmt.Println("|---" + strings.Repeat("|--:", len(columns)-1) + "|")
}

func line(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

// figure writes v to about three digits, with commas.
func figure(v float64) string {
	switch {
	case v < 9.95:
		return strconv.FormatFloat(v, 'f', 2-min(0, int(math.Floor(math.Log10(v+1e-3)))+1), 64)
	case v < 99.5:
		return strconv.FormatFloat(v, 'f', 1, 64)
	}
	return count(int(math.Round(v)))
}

func count(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", count(n/1000), n%1000)
}

func duration(seconds float64) string {
	for _, unit := range []string{"s", "ms", "µs"} {
		if seconds >= 1 {
			return figure(seconds) + " " + unit
		}
		seconds *= 1000
	}
	return figure(seconds) + " ns"
}

// times says how many times faster than theirs ours is.
func times(ours, theirs float64) string { return figure(theirs/ours) + "x" }

func percent(share float64) string { return strconv.FormatFloat(100*share, 'f', 1, 64) + "%" }

// lead is a cell with a time, and its lead over another.
func lead(ours, theirs float64) string { return duration(ours) + " (" + times(ours, theirs) + ")" }

// versus is a cell with a peer's time, and our lead over it.
func versus(ours, theirs float64) string { return duration(theirs) + " (" + times(ours, theirs) + ")" }
