package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pclc/pclc/lang/spell"
	"github.com/spf13/pflag"
)

// groups gives the order in which help lists the commands. Any that it does not name come last.
var groups = []struct {
	title string
	names []string
}{
	{"Start here", []string{"demo"}},
	{"Laws", []string{"check", "fmt", "compile"}},
	{"Predictions from your own model", []string{"project", "calibrate", "import"}},
	{"Models", []string{"train", "predict", "rollout", "eval", "ablate"}},
	{"The paper's systems", []string{"simulate", "reproduce"}},
}

func init() {
	register(command{
		name: "help", args: "[COMMAND]", maxArgs: 1,
		summary: "List the commands, or describe one",
		example: "pclc help project",
		setup:   func(*pflag.FlagSet) runFunc { return runHelp },
	})
}

func runHelp(e *env, args []string) error {
	if len(args) == 0 {
		e.printf("%s\n", overview())
		return nil
	}
	c, err := findCommand(args[0])
	if err != nil {
		return usageError{err}
	}
	e.printf("%s", c.help())
	return nil
}

func findCommand(name string) (*command, error) {
	switch name {
	case "-h", "--help":
		name = "help"
	case "--version":
		name = "version"
	}
	if c, ok := commands[name]; ok {
		return c, nil
	}
	return nil, fmt.Errorf("unknown command %q%s", name, didYouMean(name, slices.Sorted(maps.Keys(commands))))
}

func overview() string {
	var text strings.Builder
	text.WriteString("pclc makes a model's predictions obey physical laws.\n\nUsage: pclc COMMAND [ARGUMENTS] [FLAGS]\n")
	left := maps.Clone(commands)
	list := func(title string, names []string) {
		title = "\n" + title + ":\n"
		for _, name := range names {
			if c, ok := left[name]; ok {
				fmt.Fprintf(&text, "%s  %-10s %s\n", title, name, c.summary)
				title = ""
				delete(left, name)
			}
		}
	}
	for _, g := range groups {
		list(g.title, g.names)
	}
	list("Other", slices.Sorted(maps.Keys(left)))
	text.WriteString("\nRun 'pclc help COMMAND' for its flags and an example. A file named - is standard input.\n" +
		"Exit status: 0 done, 1 bad input, 2 bad usage, 3 some rows failed.")
	return text.String()
}

func (c *command) usage() string {
	text, lead := "", "Usage:"
	for form := range strings.SplitSeq(c.args, "\n") {
		text += strings.TrimRight(fmt.Sprintf("%6s pclc %s %s", lead, c.name, form), " ") + "\n"
		lead = "or:"
	}
	return text
}

func (c *command) help() string {
	text := c.summary + ".\n\n" + c.usage()
	if c.detail != "" {
		text += "\n" + strings.TrimSpace(c.detail) + "\n"
	}
	if flags, _ := c.flags(new(env)); flags.HasAvailableFlags() {
		text += "\nFlags:\n" + flags.FlagUsagesWrapped(100)
	}
	return text + "\nExample:\n  " + strings.ReplaceAll(strings.TrimSpace(c.example), "\n", "\n  ") + "\n"
}

func flagError(flags *pflag.FlagSet, err error) error {
	var unknown *pflag.NotExistError
	if !errors.As(err, &unknown) {
		return usageError{err}
	}
	var names []string
	flags.VisitAll(func(f *pflag.Flag) { names = append(names, "--"+f.Name) })
	name := unknown.GetSpecifiedName()
	if letters := unknown.GetSpecifiedShortnames(); letters != "" {
		name = letters
	}
	return usagef("%v%s", err, didYouMean("--"+name, names))
}

// didYouMean returns a hint to add to a message about a word that is not among known, or "".
func didYouMean(word string, known []string) string {
	if near, ok := spell.Nearest(word, known); ok {
		return "; did you mean " + near + "?"
	}
	return ""
}
