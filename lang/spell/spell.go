// Package spell finds the name that a user most likely meant.
package spell

import "strings"

// longest bounds the work spent on one pair of words.
const longest = 64

// Nearest returns the candidate that word is most likely a misspelling of, and
// whether any is close enough to be worth suggesting. Case counts for less than
// any other difference, and the first of equally near candidates wins.
func Nearest(word string, candidates []string) (string, bool) {
	folded := []rune(strings.ToLower(word))
	if len(folded) > longest {
		return "", false
	}
	best, least := "", (len(folded)+1)/3+1
	if len(folded) <= 2 {
		least = 1
	}
	for _, candidate := range candidates {
		other := []rune(strings.ToLower(candidate))
		if candidate == word || len(other)-len(folded) >= least || len(folded)-len(other) >= least {
			continue
		}
		if d := distance(folded, other); d < least {
			best, least = candidate, d
		}
	}
	return best, best != ""
}

// distance counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
func distance(a, b []rune) int {
	n := len(b) + 1
	rows := make([]int, 3*n)
	older, old, row := rows[:n], rows[n:2*n], rows[2*n:]
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, old, row = old, row, older
		row[0] = i + 1
		for j := range b {
			replace := old[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, old[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
