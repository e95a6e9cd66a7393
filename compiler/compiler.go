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
	"github.com/pclc/pclc/runtime/program/symbolic"
)

// Compile compiles the text of a law file. filename appears in errors, and
// its folder is where the file's tables are. An error is a [syntax.Errors].
func Compile(filename string, src []byte) (*program.Program, error) {
	return CompileFS(filename, src, os.DirFS(filepath.Dir(filename)))
}

// CompileFS is Compile with the tables read from the given folder, such as an embedded one.
func CompileFS(filename string, src []byte, tables fs.FS) (*program.Program, error) {
	system, err := build(filename, src, tables, lang.ToRun)
	if err != nil {
		return nil, err
	}
	return system.Program, nil
}

// Symbolic compiles a law file for typesetting, as [lang.ToShow] describes. It
// fails if a constant is needed as a number, as in the filter of a sum.
func Symbolic(filename string, src []byte) (*lang.System, error) {
	return build(filename, src, os.DirFS(filepath.Dir(filename)), lang.ToShow)
}

func build(filename string, src []byte, tables fs.FS, mode lang.Mode) (*lang.System, error) {
	system, err := lang.Check(filename, src, tables, mode)
	if err != nil {
		return nil, err
	}
	p := system.Program
	a := &symbolic.Algebra{Graph: p.Graph}
	low := newLowering(a, mode == lang.ToShow)
	if mode == lang.ToShow { // so that they can be recognised in the derivatives
		for i := range p.Lets {
			p.Lets[i].Value = low.lower(p.Lets[i].Value)
		}
	}
	if err := differentiate(system, low).Err(); err != nil {
		return nil, err
	}
	p.Prune()
	if u, found := undetermined(p); found {
		return nil, syntax.Errors{system.File.Diagnose(system.Declared[u],
			fmt.Sprintf("the laws do not determine the unknown %s: its equations repeat one another, or do not vary with it", p.Outputs[u].Name),
			"add an independent law with =, or if a model predicts it, make it an output")}
	}
	return system, nil
}

// differentiate completes the laws of a system, and adds their switches.
func differentiate(system *lang.System, low *lowering) (errs syntax.Errors) {
	p, d := system.Program, symbolic.NewDifferentiator(low.Algebra)
	reported := map[syntax.Span]bool{}
	for i := range p.Laws {
		law, at := &p.Laws[i], system.Places[i]
		law.Left, law.Right = low.lower(law.Left), low.lower(law.Right)
		law.Residual = d.Function(low.lower(law.Residual.Value))
		law.Terms = d.Terms(law.Left, law.Right)
		for _, s := range low.switches[len(p.Switches):] {
			p.Switches = append(p.Switches, program.Switch{Gap: d.Function(s.gap), Strict: s.strict})
		}
		if d.Exhausted() {
			return append(errs, system.File.Diagnose(at,
				fmt.Sprintf("the derivatives are too large: at the law %s they pass the limit of %d steps, or %d distinct operations", law.Label, symbolic.MaxWork, program.MaxNodes),
				"a function of a long sum ties every pair of its terms: make the sum an unknown, with a law of its own"))
		}
		if len(law.Residual.Gradient) == 0 && len(errs) < syntax.MaxErrors && !reported[at] {
			reported[at] = true
			errs = append(errs, system.File.Diagnose(at,
				fmt.Sprintf("the law %s does not vary with any output, so projection could do nothing about it", law.Label),
				"its outputs cancel, or appear only in conditions"))
		}
	}
	return errs
}
