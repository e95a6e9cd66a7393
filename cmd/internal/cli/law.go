package cli

import (
	"fmt"
	"path/filepath"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/program"
)

const compiledExtension = ".lawc"

// loadLaw reads a law file, which may be text or compiled.
func (e *env) loadLaw(path string) (*program.Program, error) {
	data, err := e.readFile(path)
	if err != nil {
		return nil, err
	}
	return lawFrom(path, data)
}

// lawFrom is loadLaw for contents that are already read.
func lawFrom(path string, data []byte) (*program.Program, error) {
	if !program.IsFile(data) && filepath.Ext(path) != compiledExtension {
		return compiler.Compile(displayName(path), data)
	}
	prog, err := program.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", displayName(path), err)
	}
	return prog, nil
}
