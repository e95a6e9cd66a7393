// Package cli holds the commands of pclc. Each has a file of its own, which
// registers it; the other files hold what they share.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// Exit statuses.
const (
	exitDone = iota
	exitBadInput
	exitBadUsage
	exitRowsFailed
)

// command is one of pclc's commands.
type command struct {
	name string
	// args names the arguments, as in "LAW [DATA]", with a line for each form.
	args             string
	minArgs, maxArgs int // maxArgs is -1 for any number
	// summary is a line for the list of commands; detail adds to it in the command's help.
	summary, detail string
	// example is one or more command lines.
	example string
	// readsTables adds the flags that say how tables are read.
	readsTables bool
	// setup declares the flags, and returns what runs once they are parsed.
	setup func(flags *pflag.FlagSet) runFunc
}

type runFunc = func(e *env, args []string) error

var commands = map[string]*command{}

func register(c command) { commands[c.name] = &c }

// env is what a command reads from and writes to. Results go to stdout;
// summaries, progress and errors go to stderr.
type env struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	// decimal and sheet are the values of those flags.
	decimal, sheet string
}

// printf writes a result. Main reports any error in writing it.
func (e *env) printf(format string, args ...any) { _, _ = fmt.Fprintf(e.stdout, format, args...) }

// notef writes a line of a summary.
func (e *env) notef(format string, args ...any) { _, _ = fmt.Fprintf(e.stderr, format+"\n", args...) }

// errRowsFailed ends a command that wrote its results and its summary, but some of whose rows failed.
var errRowsFailed = errors.New("some rows failed")

// usageError is a fault in the command line, as opposed to one in a file.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Main runs the command that args name, and returns the exit status.
func Main(args []string) int {
	defer cleanUpOnSignal()()
	stdout := &watchedWriter{w: os.Stdout}
	e := &env{stdin: os.Stdin, stdout: stdout, stderr: os.Stderr}
	if len(args) == 0 {
		e.notef("%s", overview())
		return exitBadUsage
	}
	c, err := findCommand(args[0])
	if err != nil {
		e.notef("pclc: %v\nRun 'pclc help' for the commands.", err)
		return exitBadUsage
	}
	err = c.run(e, args[1:])
	if stdout.err != nil {
		err = fmt.Errorf("cannot write the result: %w", stdout.err)
	}
	switch {
	case err == nil || closedPipe(err):
		return exitDone
	case errors.Is(err, errRowsFailed):
		return exitRowsFailed
	case errors.As(err, new(usageError)):
		e.notef("pclc %s: %v\n%sRun 'pclc %[1]s --help' for more.", c.name, err, c.usage())
		return exitBadUsage
	}
	e.notef("%s", strings.TrimRight(err.Error(), "\n"))
	return exitBadInput
}

func (c *command) run(e *env, args []string) error {
	flags, run := c.flags(e)
	if err := flags.Parse(args); errors.Is(err, pflag.ErrHelp) {
		e.printf("%s", c.help())
		return nil
	} else if err != nil {
		return flagError(flags, err)
	}
	switch args = flags.Args(); {
	case len(args) < c.minArgs:
		return usagef("too few arguments")
	case c.maxArgs >= 0 && len(args) > c.maxArgs:
		return usagef("unexpected argument %q", args[c.maxArgs])
	}
	if out := flags.Lookup("output"); out != nil {
		if err := c.checkOutput(out.Value.String(), args); err != nil {
			return err
		}
	}
	return run(e, args)
}

// checkOutput refuses a result that would replace a file of another kind, from which it is made.
func (c *command) checkOutput(path string, args []string) error {
	kinds := strings.Fields(strings.NewReplacer("[", "", "]", "").Replace(c.args))
	for i, arg := range args[:min(len(args), len(kinds))] {
		if slices.Contains([]string{"LAW", "MODEL", "DATA", "PREDICTED", "TRUE", "FILE.onnx"}, kinds[i]) && sameFile(arg, path) {
			return usagef("-o names %s itself, which would be lost", arg)
		}
	}
	return nil
}

func (c *command) flags(e *env) (*pflag.FlagSet, runFunc) {
	flags := pflag.NewFlagSet(c.name, pflag.ContinueOnError)
	flags.SortFlags = false
	flags.SetOutput(io.Discard)
	flags.Usage = func() {}
	run := c.setup(flags)
	if c.readsTables {
		choiceVar(flags, &e.decimal, "decimal", "the decimal mark, for a table that leaves it in doubt", "auto", "point", "comma")
		flags.StringVar(&e.sheet, "sheet", "", "the `NAME` of the sheet to read, if several in a workbook have the columns")
	}
	return flags, run
}

// watchedWriter remembers its first error.
type watchedWriter struct {
	w   io.Writer
	err error
}

func (w *watchedWriter) Write(p []byte) (n int, err error) {
	if w.err == nil {
		n, w.err = w.w.Write(p)
	}
	return n, w.err
}
