package cli

import (
	"strings"

	"github.com/spf13/pflag"

	"github.com/pclc/pclc/runtime/program"
)

func init() {
	register(command{
		name: "check", args: "LAW", minArgs: 1, maxArgs: 1,
		summary: "Check a law file's names and units",
		detail:  "Every independent error is reported, each with its place and what to do about it.",
		example: "pclc check plasma.law",
		setup: func(*pflag.FlagSet) runFunc {
			return func(e *env, args []string) error {
				prog, err := e.loadLaw(args[0])
				if err != nil {
					return err
				}
				e.printf("%s: ok: %s\n", displayName(args[0]), census(prog))
				return nil
			}
		},
	})
}

// census counts a program's parts, as in "3 inputs, 17 outputs, 3 laws".
func census(prog *program.Program) string {
	parts := []string{count(len(prog.Inputs), "input"), count(prog.Predicted(), "output")}
	if unknowns := len(prog.Outputs) - prog.Predicted(); unknowns > 0 {
		parts = append(parts, count(unknowns, "unknown"))
	}
	if len(prog.Params) > 0 {
		parts = append(parts, count(len(prog.Params), "param"))
	}
	return strings.Join(append(parts, count(len(prog.Laws), "law")), ", ")
}
