package jit

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/pclc/pclc/runtime/internal/isa"
)

// permissions returns those of the page at an address, or "" if there is none.
func permissions(t *testing.T, address uintptr) string {
	t.Helper()
	maps, err := os.ReadFile("/proc/self/maps")
	if err != nil {
		t.Skip(err)
	}
	for line := range strings.Lines(string(maps)) {
		var from, to uintptr
		var flags string
		if _, err := fmt.Sscanf(line, "%x-%x %s", &from, &to, &flags); err == nil && from <= address && address < to {
			return flags
		}
	}
	return ""
}

func TestPagesAreNotWritableAndGoWithTheirRoutine(t *testing.T) {
	r, err := Compile(nil, isa.AVX2, 1)
	if err != nil {
		t.Skip(err)
	}
	address := uintptr(unsafe.Pointer(&r.code[0]))
	if got := permissions(t, address); got != "r-xp" {
		t.Fatalf("the code's page is %q", got)
	}
	runtime.KeepAlive(r)
	for range 1000 {
		if runtime.GC(); permissions(t, address) != "r-xp" {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Error("the page was never freed")
}
