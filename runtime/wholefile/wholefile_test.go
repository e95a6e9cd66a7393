package wholefile_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/pclc/pclc/runtime/wholefile"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func holds(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("the file holds %q (%v), want %q", got, err, want)
	}
}

func TestTheOldFileStaysUntilTheNewIsWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out")
	must(t, wholefile.WriteBytes(path, []byte("old")))
	for _, c := range []struct {
		err  error
		want string
	}{{io.ErrUnexpectedEOF, "old"}, {nil, "new"}} {
		err := wholefile.Write(path, func(w io.Writer) error {
			_, err := io.WriteString(w, "new")
			holds(t, path, "old")
			return errors.Join(err, c.err)
		})
		if !errors.Is(err, c.err) {
			t.Errorf("got %v, want %v", err, c.err)
		}
		holds(t, path, c.want)
		if left, _ := os.ReadDir(filepath.Dir(path)); len(left) != 1 {
			t.Errorf("the folder holds %v", left)
		}
	}
}

func TestLinksAndPermissionsAreKept(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs POSIX links and modes")
	}
	folder := t.TempDir()
	target, link := filepath.Join(folder, "target"), filepath.Join(folder, "link")
	must(t, os.WriteFile(target, nil, 0o600))
	must(t, os.Symlink("target", link))
	must(t, wholefile.WriteBytes(link, []byte("new")))
	holds(t, target, "new")
	info, err := os.Stat(target)
	must(t, err)
	if info.Mode().Perm() != 0o600 {
		t.Errorf("a private file became %v", info.Mode())
	}
}
