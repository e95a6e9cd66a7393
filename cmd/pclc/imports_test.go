package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// importRules say what a package must not depend on, even through others. Tests are free of them.
var importRules = []struct{ rule, packages, forbidden string }{
	{"the runtime works without the law's text", `^runtime/`, `^(lang$|lang/syntax|compiler)|/participle`},
	{"units and spelling are leaves", `^lang/(units|spell)$`, `^(lang$|lang/syntax|compiler|runtime/)`},
	{"the language knows nothing of the compiler", `^lang`, `^compiler`},
	{"only commands know particular systems", `^(lang|compiler|runtime)`, `^systems`},
	{"nothing imports a command", `^(lang|compiler|runtime|systems)`, `^cmd`},
	{"projecting and predicting link neither training nor plotting",
		`^(lang|compiler|runtime/(project|program|metric|table|model))`, `^gorgonia\.org/|^gonum\.org/v1/plot`},
}

func TestImportRules(t *testing.T) {
	// Walking the tree tells go test that a cached result depends on it.
	must(t, fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != "." && strings.HasPrefix(filepath.Base(path), ".") {
			return fs.SkipDir
		}
		return err
	}))
	list := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...")
	list.Dir, list.Stderr = root, os.Stderr
	text, err := list.Output()
	must(t, err)
	packages := strings.ReplaceAll(string(text), "github.com/pclc/pclc/", "")
	for _, r := range importRules {
		applies, forbidden, checked := regexp.MustCompile(r.packages), regexp.MustCompile(r.forbidden), 0
		for line := range strings.Lines(packages) {
			paths := strings.Fields(line)
			if !applies.MatchString(paths[0]) {
				continue
			}
			checked++
			for _, path := range paths[1:] {
				if forbidden.MatchString(path) {
					t.Errorf("%s depends on %s, but %s", paths[0], path, r.rule)
					break
				}
			}
		}
		if checked == 0 {
			t.Errorf("no package is held to the rule that %s", r.rule)
		}
	}
}
