// Package wholefile writes files that appear whole or not at all.
//
// The bytes go to a hidden file beside the target, which takes the target's
// place only once all are written. An error, a full disk or the end of the
// process leaves the old file as it was, and the old file can be read meanwhile.
package wholefile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// drafts holds the names of the hidden files that are being written, and of temporary folders.
var drafts = struct {
	sync.Mutex
	names map[string]bool
}{names: map[string]bool{}}

// Write makes the file at path hold what fill writes, unless there is an error.
// A file that exists keeps its permissions, and a symbolic link stays a link.
// Devices and pipes cannot be replaced, and are written directly.
func Write(path string, fill func(io.Writer) error) error {
	target, direct := resolve(path)
	old, err := os.Stat(target)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return failure(path, err)
	}
	if old != nil {
		// Opening also refuses a read-only file, which renaming would not.
		file, err := os.OpenFile(target, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return failure(path, err)
		}
		if direct || !old.Mode().IsRegular() {
			return fillAndClose(path, file, fill)
		}
		_ = file.Close() // nothing was written
	}
	draft, err := createDraft(target, old)
	if err != nil {
		return failure(path, err)
	}
	defer forget(draft.Name())
	if err := fillAndClose(path, draft, fill); err != nil {
		return err
	}
	drafts.Lock()
	defer drafts.Unlock()
	return failure(path, os.Rename(draft.Name(), target))
}

// WriteBytes is Write for data that is already in memory.
func WriteBytes(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// TempFolder makes a private temporary folder, which lasts until remove or [Abandon] is called.
func TempFolder() (path string, remove func(), err error) {
	drafts.Lock()
	defer drafts.Unlock()
	if path, err = os.MkdirTemp("", "pclc-"); err != nil {
		return "", nil, err
	}
	drafts.names[path] = true
	return path, func() { forget(path) }, nil
}

// Abandon removes every unfinished file, and blocks all Writes for good. It is
// for a program that is about to exit, as on Ctrl-C.
func Abandon() {
	drafts.Lock()
	for name := range drafts.names {
		_ = os.RemoveAll(name) // there is nobody left to tell
	}
}

// resolve follows symbolic links, even to a file that does not exist yet. It
// reports as direct the names of open descriptors, such as /dev/stdout.
func resolve(path string) (target string, direct bool) {
	const mostLinks = 64
	for range mostLinks {
		if strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/") {
			return path, true
		}
		link, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(link) {
			folder, _ := filepath.Split(path)
			link = folder + link // not Join, which would drop a ".." after a linked folder
		}
		path = link
	}
	return path, false
}

func createDraft(target string, old fs.FileInfo) (*os.File, error) {
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	folder, _ := filepath.Split(target)
	name := folder + ".pclc-" + rand.Text()[:10] + ".part"
	drafts.Lock()
	defer drafts.Unlock()
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, err
	}
	drafts.names[name] = true
	if old != nil {
		_ = file.Chmod(mode) // undoes the umask, on file systems that have modes
	}
	return file, nil
}

func forget(name string) {
	drafts.Lock()
	defer drafts.Unlock()
	_ = os.RemoveAll(name) // already gone if it was renamed
	delete(drafts.names, name)
}

func fillAndClose(path string, file *os.File, fill func(io.Writer) error) error {
	w := &writer{path: path, file: file}
	err := fill(w)
	closeErr := failure(path, file.Close())
	switch {
	case w.err != nil:
		return w.err
	case err != nil:
		return err
	}
	return closeErr
}

// writer remembers its first error, so that a fill that drops one cannot commit a partial file.
type writer struct {
	path string
	file *os.File
	err  error
}

func (w *writer) Write(p []byte) (n int, err error) {
	if w.err == nil {
		n, err = w.file.Write(p)
		w.err = failure(w.path, err)
	}
	return n, w.err
}

// failure words an error by the name that the user gave, not the draft's.
func failure(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
