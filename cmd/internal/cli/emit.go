package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/pclc/pclc/compiler/emit"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/step"
)

// writeSource is compile with --emit go or --emit c.
func (c *compileFlags) writeSource(e *env, prog *program.Program) (err error) {
	o, config := emit.Options{Package: cmp.Or(c.pkg, os.Getenv("GOPACKAGE"))}, step.Config{Program: prog}
	if c.metric != "" {
		if o.Metric, err = e.readMetric(c.metric, prog); err != nil {
			return err
		}
		config.Metric = *o.Metric
	}
	var source []byte
	if c.emit == "go" {
		source, err = emit.Go(prog, o)
	} else {
		source, err = c.writeHeader(e, prog, o)
	}
	if err != nil {
		return err
	}
	config.Laws, _ = prog.ChooseLaws(nil, nil) // only a name can be wrong
	for i, inLaw := range config.InLaws()[:prog.Predicted()] {
		if inLaw && !config.HasSigma(i) {
			e.notef("note: %s has no sigma, so every call must pass sigmas; the law file or --metric can build them in", prog.Outputs[i].Name)
			break
		}
	}
	return e.outputBytes(c.out, source)
}

// writeHeader returns the C source. If that is to be NAME.c, it writes NAME.h; otherwise the source holds its own header.
func (c *compileFlags) writeHeader(e *env, prog *program.Program, o emit.Options) ([]byte, error) {
	stem, apart := strings.CutSuffix(c.out, ".c")
	if apart {
		o.Header = filepath.Base(stem + ".h")
	}
	source, header, err := emit.C(prog, o)
	if err != nil || !apart {
		return source, err
	}
	// The user did not name this file, so one of their own must not be lost.
	if old, err := os.ReadFile(stem + ".h"); err == nil && !strings.HasPrefix(string(old), emit.Banner) {
		return nil, usagef("%s.h was not written by pclc; move it, or choose another name with -o", stem)
	}
	if err := e.outputBytes(stem+".h", header); err != nil {
		return nil, err
	}
	e.notef("wrote %s.h", stem)
	return source, nil
}
