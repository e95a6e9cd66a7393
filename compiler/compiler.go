// Package compiler turns a law file into a program: it lowers each law to
// smooth pieces, and differentiates them symbolically into sparse gradients and
// Hessians that share their subexpressions.
package compiler

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/pclc/pclc/lang"
	"github.com/pclc/pclc/lang/syntax"
	"github.com/pclc/pclc/runtime/program"
)

// Compile compiles the text of a law file. filename appears in errors, and
// its folder is where the file's tables are. An error is a [syntax.Errors].
func Compile(filename string, src []byte) (*program.Program, error) {
	return CompileFS(filename, src, os.DirFS(filepath.Dir(filename)))
}

// CompileFS is Compile with the tables read from the given folder, such as an embedded one.
func CompileFS(filename string, src []byte, tables fs.FS) (*program.Program, error) {
	system, err := lang.Check(filename, src, tables)
	if err != nil {
		return nil, err
	}
	p := system.Program
	b := &algebra{Graph: p.Graph}
	low, d := newLowering(b), &differentiator{algebra: b, branches: map[program.Ref][]program.Partial{}}
	var errs syntax.Errors
	for i := range p.Laws {
		law, at := &p.Laws[i], system.Places[i]
		law.Left, law.Right = low.lower(law.Left), low.lower(law.Right)
		law.Residual = d.function(low.lower(law.Residual.Value))
		law.Terms = d.terms(law.Left, law.Right)
		for _, s := range low.switches[len(p.Switches):] {
			p.Switches = append(p.Switches, program.Switch{Gap: d.function(s.gap), Strict: s.strict})
		}
		if d.exhausted() {
			return nil, append(errs, system.File.Diagnose(at,
				fmt.Sprintf("the derivatives are too large: at the law %s they pass the limit of %d steps, or %d distinct operations", law.Label, maxWork, program.MaxNodes),
				"a function of a long sum ties every pair of its terms: make the sum an unknown, with a law of its own"))
		}
		if len(law.Residual.Gradient) == 0 && len(errs) < syntax.MaxErrors && (i == 0 || len(errs) == 0 || system.Places[i-1] != at) {
			errs = append(errs, system.File.Diagnose(at, fmt.Sprintf("the law %s does not vary with any output, so projection could do nothing about it", law.Label),
				"its outputs cancel, or appear only in conditions"))
		}
	}
	if err := errs.Err(); err != nil {
		return nil, err
	}
	p.Prune()
	return p, nil
}
