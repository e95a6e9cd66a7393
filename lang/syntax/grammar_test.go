package syntax

import (
	"os"
	"strings"
	"testing"
)

func TestGrammarFileIsTheParsers(t *testing.T) {
	const path, endOfPreface = "../../grammar.ebnf", "*)\n\n"
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	preface, rules, _ := strings.Cut(Decode(file), endOfPreface)
	want := parser().String() + "\n"
	if os.Getenv("UPDATE_GRAMMAR") != "" {
		if err := os.WriteFile(path, []byte(preface+endOfPreface+want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if rules != want {
		t.Errorf("grammar.ebnf differs from the parser, whose rules are:\n%s", want)
	}
}
