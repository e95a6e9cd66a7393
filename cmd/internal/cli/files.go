package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"github.com/pclc/pclc/runtime/wholefile"
)

// maxFileSize limits the files that are read whole: laws, metrics and models.
const maxFileSize = 512 << 20

// displayName is how messages name the file at path.
func displayName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

// readFile reads a whole file, or standard input for "-".
func (e *env) readFile(path string) ([]byte, error) {
	tooLarge := fmt.Errorf("%s: larger than the limit of %d MB", displayName(path), maxFileSize>>20)
	info, err := os.Stat(path)
	if path != "-" && err == nil && info.Mode().IsRegular() {
		if info.Size() > maxFileSize {
			return nil, tooLarge
		}
		data, err := os.ReadFile(path) // which takes no more memory than the file's size
		return data, readError(path, err)
	}
	r := e.stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, readError(path, err)
		}
		defer func() { _ = file.Close() }()
		r = file
	}
	data, err := io.ReadAll(io.LimitReader(r, maxFileSize+1))
	if len(data) > maxFileSize {
		return nil, tooLarge
	}
	return data, readError(path, err)
}

// readError words an error of the operating system. Other errors pass unchanged.
func readError(path string, err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot read %s: %w", displayName(path), cause.Err)
	}
	return err
}

// output gives fill the place for a result: standard output if path is "" or
// "-", and otherwise a file that appears whole or not at all.
func (e *env) output(path string, fill func(io.Writer) error) error {
	if path == "" || path == "-" {
		return fill(e.stdout)
	}
	return wholefile.Write(path, fill)
}

// outputBytes is output for a result that is already in memory.
func (e *env) outputBytes(path string, data []byte) error {
	return e.output(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

func sameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil || !first.Mode().IsRegular() {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
