package cli

import (
	"strings"

	"github.com/spf13/pflag"

	"github.com/pclc/pclc/runtime/program"
)

func init() {
	register(command{
		name: "check", args: "LAW [DATA]", minArgs: 1, maxArgs: 2, readsTables: true,
		summary: "Check a law file's names and units, and its laws against true data",
		detail: `Every independent error is reported, each with its place and what to do about it.
With DATA, a table of true inputs and outputs, it gives each law's error there, and names laws
that repeat or contradict one another. A law that the data break systematically, as when a
column is in the wrong unit, is an error.`,
		example: "pclc check plasma.law\npclc check plasma.law data.csv",
		setup: func(flags *pflag.FlagSet) runFunc {
			asJSON, choice := addJSONFlag(flags), addProjectFlags(flags)
			return func(e *env, args []string) error {
				if *asJSON && len(args) == 1 {
					return usagef("--json is for the report on DATA")
				}
				prog, err := e.loadLaw(args[0])
				if err == nil {
					err = choice.check(prog)
				}
				if err != nil {
					return err
				}
				if !*asJSON {
					e.printf("%s: ok: %s\n", displayName(args[0]), census(prog))
				}
				if len(args) == 1 {
					return nil
				}
				return e.checkData(prog, args[1], choice, *asJSON)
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
