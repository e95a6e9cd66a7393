package main

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// fence matches a fenced block: its language, the name after that if any, and its text.
var fence = regexp.MustCompile("(?ms)^```(\\w*) *(\\S*)\n(.*?)^```$")

// eachPage runs check on the README and on each page of the manual.
func eachPage(t *testing.T, check func(t *testing.T, path, text string)) {
	pages, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	top, _ := filepath.Glob(filepath.Join(root, "*.md"))
	if len(pages) == 0 {
		t.Fatal("the manual has no pages")
	}
	for _, path := range append(top, pages...) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(path)
			must(t, err)
			check(t, path, strings.ReplaceAll(string(text), "\r\n", "\n"))
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// TestDocs runs each page's examples in order, in a folder of its own that starts with a copy of systems.
//
//   - A block with a name after its language, as in "law mixer.law", is written to that file.
//   - Any other law block must compile.
//   - In a console block, each "$ command" must print the lines under it, in which "..." matches anything.
//     It must also succeed, unless the page shows what it prints. "echo $?" gives the last command's status.
func TestDocs(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the examples need a POSIX shell")
	}
	eachPage(t, func(t *testing.T, path, text string) {
		s := &shell{t: t, dir: t.TempDir()}
		must(t, os.CopyFS(filepath.Join(s.dir, "systems"), os.DirFS(filepath.Join(root, "systems"))))
		for _, at := range fence.FindAllStringSubmatchIndex(text, -1) {
			language, name, body := text[at[2]:at[3]], text[at[4]:at[5]], text[at[6]:at[7]]
			s.place = fmt.Sprintf("%s:%d", filepath.Base(path), 1+strings.Count(text[:at[0]], "\n"))
			switch {
			case name != "":
				s.write(name, body)
			case language == "law":
				s.write("example.law", body)
				s.run("pclc check example.law", "")
			case language == "console":
				s.replay(body)
			}
		}
	})
}

// shell runs the examples of one page.
type shell struct {
	t          *testing.T
	dir, place string
	status     int
}

func (s *shell) write(name, text string) {
	path := filepath.Join(s.dir, name)
	must(s.t, os.MkdirAll(filepath.Dir(path), fs.ModePerm))
	must(s.t, os.WriteFile(path, []byte(text), 0o600))
}

func (s *shell) replay(transcript string) {
	steps := strings.Split("\n"+strings.ReplaceAll(transcript, "\\\n", " "), "\n$ ")
	if len(steps) == 1 || strings.TrimSpace(steps[0]) != "" {
		s.t.Fatalf("%s: a console block must start with a $ command", s.place)
	}
	for _, step := range steps[1:] {
		command, want, _ := strings.Cut(step, "\n")
		s.run(command, want)
	}
}

func (s *shell) run(command, want string) {
	cmd := exec.CommandContext(s.t.Context(), "sh", "-c", fmt.Sprintf("(exit %d); %s", s.status, command))
	cmd.Dir = s.dir
	got, err := cmd.CombinedOutput()
	s.status, err = exitStatus(err)
	must(s.t, err)
	if shown := strings.Trim(want, ". \n") != ""; shown && !matches(want, string(got)) || !shown && s.status != 0 {
		s.t.Errorf("%s: $ %s\nended with status %d, and printed\n%s\nbut the page has\n%s", s.place, command, s.status, got, want)
	}
}

// matches compares two outputs, but for the spaces that align their columns.
func matches(want, got string) bool {
	tidy := func(text string) string {
		lines := strings.Split(strings.TrimSpace(text), "\n")
		for i, line := range lines {
			lines[i] = strings.Join(strings.Fields(line), " ")
		}
		return strings.Join(lines, "\n") + "\n"
	}
	pattern := regexp.MustCompile(`(?m)^\\\.\\\.\\\.\n`).ReplaceAllString(regexp.QuoteMeta(tidy(want)), `(.*\n)?`)
	return regexp.MustCompile(`(?s)^` + strings.ReplaceAll(pattern, `\.\.\.`, `.*`) + `$`).MatchString(tidy(got))
}

func TestDocsLinksLeadSomewhere(t *testing.T) {
	link, code := regexp.MustCompile(`\]\(([^)#:]+)(#[^)]*)?\)`), regexp.MustCompile("`[^`\n]*`")
	eachPage(t, func(t *testing.T, path, text string) {
		for _, found := range link.FindAllStringSubmatch(code.ReplaceAllString(fence.ReplaceAllString(text, ""), ""), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), found[1])); err != nil {
				t.Errorf("a link leads to %s, which does not exist", found[1])
			}
		}
	})
}

func TestEachCommandHasAnExampleAndIsInTheManual(t *testing.T) {
	help := func(args ...string) string {
		text, err := exec.CommandContext(t.Context(), "pclc", append(args, "--help")...).Output()
		must(t, err)
		return string(text)
	}
	page, err := os.ReadFile(filepath.Join(root, "docs", "commands.md"))
	must(t, err)
	listed := regexp.MustCompile(`(?m)^  (\w+) `).FindAllStringSubmatch(help(), -1)
	if len(listed) == 0 {
		t.Fatal("help lists no commands")
	}
	for _, found := range listed {
		_, example, _ := strings.Cut(help(found[1]), "\nExample:\n")
		if call := "pclc " + found[1]; !strings.Contains(example, call) || !strings.Contains(string(page), "`"+call) {
			t.Errorf("%s lacks an example in its help, or a line in docs/commands.md", call)
		}
	}
}
