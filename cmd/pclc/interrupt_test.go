//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// projecting returns a command, not yet started, that projects its standard input in a folder with an out.csv.
func projecting(t *testing.T, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "pclc", append([]string{"project", "a.law", "-"}, args...)...)
	cmd.Dir = t.TempDir()
	must(t, os.WriteFile(filepath.Join(cmd.Dir, "a.law"), []byte("system s\noutput a, b [1] +- 1\nlaw l: a + b = 1\n"), 0o600))
	must(t, os.WriteFile(filepath.Join(cmd.Dir, "out.csv"), []byte("old"), 0o600))
	return cmd
}

// manyRows is far more than a pipe holds.
func manyRows() io.Reader {
	return strings.NewReader("a,b\n" + strings.Repeat("0.123456,0.654321\n", 100_000))
}

func TestASignalLeavesTheOldFile(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		cmd := projecting(t, "-o", "out.csv")
		input, err := cmd.StdinPipe()
		must(t, err)
		must(t, cmd.Start())
		_, err = io.Copy(input, manyRows()) // and the pipe stays open, so the work is under way
		must(t, err)
		must(t, cmd.Process.Signal(signal))
		if cmd.Wait() == nil {
			t.Errorf("%v: the command claimed success", signal)
		}
		if got, _ := os.ReadFile(filepath.Join(cmd.Dir, "out.csv")); string(got) != "old" {
			t.Errorf("%v: out.csv holds %.20q", signal, got)
		}
		if drafts, _ := filepath.Glob(filepath.Join(cmd.Dir, ".*")); (len(drafts) > 0) != (signal == syscall.SIGKILL) {
			t.Errorf("%v: the drafts left are %v", signal, drafts)
		}
	}
}

func TestAClosedPipeEndsQuietly(t *testing.T) {
	var said strings.Builder
	cmd := projecting(t)
	cmd.Stdin, cmd.Stderr = manyRows(), &said
	output, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	must(t, output.Close())
	if err := cmd.Wait(); err != nil || said.Len() > 0 {
		t.Errorf("it ended with %v, and said %q", err, said.String())
	}
}
