package lang_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/pclc/pclc/lang"
	"github.com/pclc/pclc/lang/syntax"
)

func TestEveryErrorIsReportedOnItsLine(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/errors.txtar")
	if err != nil {
		t.Fatal(err)
	}
	folder, err := txtar.FS(archive)
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		if !strings.HasSuffix(file.Name, ".law") {
			continue
		}
		_, err := lang.Check(file.Name, file.Data, folder, lang.ToRun)
		errs, _ := errors.AsType[syntax.Errors](err)
		said := map[int][]string{}
		for _, d := range errs {
			said[d.Line] = append(said[d.Line], d.Message+"\n"+strings.Join(d.Notes, "\n"))
		}
		for i, line := range strings.Split(string(file.Data), "\n") {
			_, phrases, faulty := strings.Cut(line, "# error:")
			got := said[i+1]
			if faulty != (len(got) == 1) || len(got) > 1 {
				t.Errorf("%s:%d: %s\ngot %q", file.Name, i+1, line, got)
				continue
			}
			for phrase := range strings.SplitSeq(phrases, "|") {
				if faulty && !strings.Contains(got[0], strings.TrimSpace(phrase)) {
					t.Errorf("%s:%d: %q lacks %q", file.Name, i+1, got[0], phrase)
				}
			}
		}
	}
}

func TestLimits(t *testing.T) {
	var doubling strings.Builder
	for i := 1; i < 60; i++ {
		fmt.Fprintf(&doubling, "fn f%d(a) = f%d(a) + f%[2]d(a)\n", i, i-1)
	}
	for want, src := range map[string]string{
		"at most 4 MB":                 strings.Repeat("#", syntax.MaxFileSize+1),
		"nest at most 100 deep":        "let a = " + strings.Repeat("(", 200) + "1" + strings.Repeat(")", 200),
		"powers may nest":              "let a = 1" + strings.Repeat("^1", 200),
		"at most 200000 names":         "let a = 1" + strings.Repeat("+1", syntax.MaxTokens),
		"at most 100 arguments":        "fn f(a" + strings.Repeat(", a", 100) + ") = 1",
		"at most 255 bytes":            "let " + strings.Repeat("a", 300) + " = 1",
		"at most 100000 elements, not": "output y[1..1e9] [1]",
		"y may have at most":           "output y[1..1000, 1..1000] [1]",
		"at most 4 indices":            "output y[1..2, 1..2, 1..2, 1..2, 1..2] [1]",
		"laws are too large":           "fn f0(a) = a\n" + doubling.String() + "law a: f59(x) = 1",
		"nest too deeply":              "let s[i in 1..50000] = if(i == 50000, x, s[i+1]) + 1",
		"stopped after 50 errors":      strings.Repeat("oops\n", 1000),
	} {
		_, err := lang.Check("big.law", []byte("output x [1]\n"+src), nil, lang.ToRun)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want an error with %q, got %.300v", want, err)
		}
	}
}
