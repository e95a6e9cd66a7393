package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// root is the repository's top folder.
const root = "../.."

// TestMain puts this package's own binary on the PATH as pclc.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"pclc": main})
}

// TestScripts runs testdata/script. Besides testscript's own commands, a script
// has $SYSTEMS, the repository's systems folder, and
//
//	exits STATUS PROGRAM ARGS...
//
// which is exec for a program that must end with that status.
func TestScripts(t *testing.T) {
	systems, err := filepath.Abs(filepath.Join(root, "systems"))
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: os.Getenv("UPDATE_SCRIPTS") != "",
		Setup: func(e *testscript.Env) error {
			e.Setenv("SYSTEMS", systems)
			e.Setenv("PCLC_KERNEL", os.Getenv("PCLC_KERNEL"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
	})
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits STATUS PROGRAM ARGS...")
	}
	status, err := exitStatus(ts.Exec(args[1], args[2:]...))
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// exitStatus returns the status with which a program ended, given the error from running it.
func exitStatus(err error) (int, error) {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode(), nil
	} else if err != nil {
		return 0, fmt.Errorf("did not run: %w", err)
	}
	return 0, nil
}
