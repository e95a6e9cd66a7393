package cli

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/pclc/pclc/lang/syntax"
)

func init() {
	register(command{
		name: "fmt", args: "LAW...", minArgs: 1, maxArgs: -1,
		summary: "Rewrite law files in the standard layout",
		detail: "Each file is rewritten in place, with even spacing and plain symbols for pasted ones. Comments and\n" +
			"line breaks are kept. A file with a syntax error is left as it is. With -, the result goes to standard output.",
		example: "pclc fmt plasma.law\npclc fmt --check *.law",
		setup: func(flags *pflag.FlagSet) runFunc {
			check := flags.Bool("check", false, "change nothing, and fail if a file is not in the standard layout")
			return func(e *env, paths []string) error {
				var errs []error
				for _, path := range paths {
					errs = append(errs, e.formatLaw(path, *check))
				}
				return errors.Join(errs...)
			}
		},
	})
}

func (e *env) formatLaw(path string, check bool) error {
	src, err := e.readFile(path)
	if err != nil {
		return err
	}
	formatted, err := syntax.Format(displayName(path), src)
	switch same := bytes.Equal(src, formatted); {
	case err != nil:
		return err
	case check && !same:
		return fmt.Errorf("%s is not in the standard layout", displayName(path))
	case check, same && path != "-":
		return nil
	}
	return e.outputBytes(path, formatted)
}
