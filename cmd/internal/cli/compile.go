package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/compiler/emit/latex"
	"github.com/pclc/pclc/runtime/program"
)

func init() {
	register(command{
		name: "compile", args: "LAW", minArgs: 1, maxArgs: 1,
		summary: "Differentiate the laws, and write them compiled or as source code",
		detail: "A .lawc file holds the laws, their tables and their derivatives. Every command takes it in place of the\n" +
			"law file, with any subset of its laws and any values of its params.\n" +
			"Go and C hold the residuals, the Jacobian and the projection, and need no library. -o NAME.c also writes NAME.h.",
		example: "pclc compile plasma.law -o plasma.lawc\npclc compile plasma.law --emit c -o plasma.c\npclc compile plasma.law --emit latex -o laws.tex",
		setup: func(flags *pflag.FlagSet) runFunc {
			var c compileFlags
			flags.StringVarP(&c.out, "output", "o", "", "write to `FILE` (default: NAME.lawc here for NAME.law; source code to standard output)")
			choiceVar(flags, &c.emit, "emit", "what to write", "lawc", "go", "c", "latex")
			flags.StringVar(&c.metric, "metric", "", "build the metric in `FILE` into Go or C")
			flags.StringVar(&c.pkg, "package", "", "put Go in package `NAME` (default: that of go generate, or else the system's name)")
			return c.run
		},
	})
}

type compileFlags struct{ out, emit, metric, pkg string }

func (c *compileFlags) run(e *env, args []string) error {
	if c.pkg != "" && c.emit != "go" {
		return usagef("--package needs --emit go")
	}
	if c.metric != "" && c.emit != "go" && c.emit != "c" {
		return usagef("--metric needs --emit go or --emit c")
	}
	path := args[0]
	src, err := e.readFile(path)
	if err != nil {
		return err
	}
	prog, err := lawFrom(path, src)
	if err != nil {
		return err
	}
	if c.out == "" && c.emit == "lawc" {
		c.out = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) + compiledExtension
		if path == "-" {
			c.out = prog.Name + compiledExtension
		}
	}
	switch c.emit {
	case "lawc":
		err = e.outputBytes(c.out, prog.Encode())
	case "go", "c":
		err = c.writeSource(e, prog)
	case "latex":
		err = e.outputBytes(c.out, typeset(path, src, prog))
	}
	if err != nil {
		return err
	}
	e.notef("%s: %s\n%s", prog.Name, census(prog), describeLaws(prog))
	if c.out != "" && c.out != "-" {
		e.notef("wrote %s", c.out)
	}
	return nil
}

// typeset shows the laws as written if it can, and else as compiled.
func typeset(path string, src []byte, prog *program.Program) []byte {
	if !program.IsFile(src) {
		if system, err := compiler.Symbolic(displayName(path), src); err == nil {
			return latex.Write(system.Program, system.File)
		}
	}
	return latex.Write(prog, nil)
}

// describeLaws tabulates the laws' sparsity, and counts the operations that they and their derivatives take.
func describeLaws(prog *program.Program) string {
	rows := [][]string{{"law", "members", "unit", "Jacobian", "Hessian"}}
	var values, firsts, seconds []program.Ref
	for start, end := 0, 0; start < len(prog.Laws); start = end {
		law, jacobian, hessian := &prog.Laws[start], len(firsts), len(seconds)
		for ; end < len(prog.Laws) && prog.Laws[end].Name == law.Name; end++ {
			f := &prog.Laws[end].Residual
			values = append(values, f.Value)
			for _, d := range f.Gradient {
				firsts = append(firsts, d.Value)
			}
			for _, d := range f.Hessian {
				seconds = append(seconds, d.Value)
			}
		}
		rows = append(rows, []string{law.Name, fmt.Sprint(end - start), law.Unit, fmt.Sprint(len(firsts) - jacobian), fmt.Sprint(len(seconds) - hessian)})
	}
	var roots []program.Ref
	counted := 0
	more := func(refs []program.Ref) string {
		before := counted
		roots, counted = append(roots, refs...), 0
		for i, needed := range prog.Graph.Reachable(roots...) {
			if needed && prog.Graph.Nodes[i].Op.Arity() > 0 {
				counted++
			}
		}
		return grouped(counted - before)
	}
	return aligned(rows) + fmt.Sprintf("nonzeros: %s of %s in the Jacobian, %s in the Hessians' lower triangles\n"+
		"operations: %s for the residuals, %s more for the Jacobian, %s more for the Hessians",
		grouped(len(firsts)), grouped(len(prog.Laws)*len(prog.Outputs)), grouped(len(seconds)), more(values), more(firsts), more(seconds))
}
