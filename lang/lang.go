// Package lang checks a law file: it resolves names, checks dimensions, spreads
// out arrays and inlines functions, and reports every independent error.
package lang

import (
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/pclc/pclc/lang/syntax"
	"github.com/pclc/pclc/runtime/program"
)

// Limits on what a law file may expand to.
const (
	// MaxElements is the most elements in one array, set or indexed law.
	MaxElements = 100_000
	// MaxIndices is the most indices of one array or law.
	MaxIndices = 4
	// MaxSteps is the most operations with every sum, index and fn written out.
	MaxSteps = 5_000_000
	// maxDepth is how deep expressions may nest through let and fn.
	maxDepth = 40_000
)

// System is a checked law file.
type System struct {
	// Program is complete but for its switches and its laws' residuals and terms.
	// Its expressions are as the file wrote them.
	Program *program.Program
	File    *syntax.File
	// Places holds the position in File of each of the program's laws, and Declared that of each output.
	Places, Declared []syntax.Span
}

// Mode says what a system is wanted for.
type Mode int

const (
	// ToRun gives the program that package program describes.
	ToRun Mode = iota
	// ToShow gives one to typeset: its variables are in SI and have no tails, and
	// a constant with a name and a unit is a param, so that it keeps its name.
	ToShow
)

// checker holds the state of one call of Check.
type checker struct {
	System
	g      *program.Graph
	tables fs.FS
	mode   Mode
	// naming says that constants now keep their names.
	naming bool
	named  map[string]program.Ref

	symbols map[string]*symbol
	pieces  []*piece // in the file's order
	labels  labels
	units   map[string]*unit
	lastDim unit
	// columns holds the place that claimed each name of a column or param.
	columns map[string]syntax.Span
	// next maps the leaf of a state to that of its next value.
	next     map[program.Ref]program.Ref
	primes   map[program.Ref]program.Ref
	inverses map[inverseKey]inverse
	needs    []need // by node

	// tail is the sum, if any, that is being evaluated as a whole bound or guess, and the unit declared there.
	tail struct {
		sum  *syntax.Expr
		unit *unit
	}

	errs         syntax.Errors
	reported     map[syntax.Span]bool
	missing      map[string]bool // the unknown names reported so far
	calls        []*syntax.Expr  // of the functions being inlined, outermost first
	steps, depth int
	stopped      bool
}

// Check reads a law file, whose tables are in the given folder. Its error is a [syntax.Errors].
func Check(filename string, src []byte, tables fs.FS, mode Mode) (*System, error) {
	file, errs := syntax.Parse(filename, src)
	g := program.NewGraph()
	name := strings.TrimSuffix(filepath.Base(filename), filepath.Ext(filename))
	c := &checker{
		Program: &program.Program{Name: syntax.Printable(name), Graph: g}, File: file,
		g: g, tables: tables, mode: mode, named: map[string]program.Ref{},
		errs: errs, stopped: len(errs) >= syntax.MaxErrors,
		inverses: map[inverseKey]inverse{}, missing: map[string]bool{}, symbols: map[string]*symbol{}, units: map[string]*unit{}, columns: map[string]syntax.Span{},
		next: map[program.Ref]program.Ref{}, primes: map[program.Ref]program.Ref{}, reported: map[syntax.Span]bool{},
	}
	c.declare()
	c.each(c.define, "table", "index")
	c.each(c.addVariables, "input", "output", "state")
	c.each(c.addVariables, "unknown")
	c.each(c.define, "const", "param")
	c.naming = mode == ToShow
	c.each(c.addLets, "let")
	if mode == ToRun {
		c.each(c.addTails, "input", "output", "state", "unknown")
	}
	lawsWhole := c.addLaws()
	c.each(c.checkUnused, "fn")
	c.checkNames()
	if lawsWhole {
		c.checkDetermined()
	}
	if len(c.errs) == 0 && len(c.Program.Outputs) == 0 {
		c.fail(syntax.Span{}, "the file declares no output", "name what the model predicts, as in: output x [m]")
	}
	if err := c.errs.Err(); err != nil {
		return nil, err
	}
	return &c.System, nil
}
