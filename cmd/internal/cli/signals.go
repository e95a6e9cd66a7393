package cli

import (
	"errors"
	"os"
	"os/signal"
	"syscall"

	"github.com/pclc/pclc/runtime/wholefile"
)

// closedPipe reports whether the reader of the results has left, as head does.
func closedPipe(err error) bool {
	const windowsBrokenPipe, windowsPipeClosing = syscall.Errno(109), syscall.Errno(232)
	return errors.Is(err, syscall.EPIPE) ||
		os.PathSeparator == '\\' && (errors.Is(err, windowsBrokenPipe) || errors.Is(err, windowsPipeClosing))
}

// cleanUpOnSignal makes Ctrl-C and kill remove unfinished files, and makes a
// closed pipe an error like any other. It returns a function that undoes this.
func cleanUpOnSignal() (stop func()) {
	signal.Ignore(syscall.SIGPIPE)
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	go func() {
		s := <-signals
		wholefile.Abandon()
		const bySignal = 128 // as shells report it
		os.Exit(bySignal + int(s.(syscall.Signal)))
	}()
	return func() { signal.Stop(signals) }
}
