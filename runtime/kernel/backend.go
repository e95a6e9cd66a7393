package kernel

import (
	"os"
	"runtime"
	"sync"

	"golang.org/x/sys/cpu"

	"github.com/pclc/pclc/runtime/kernel/internal/jit"
)

// Backend is a way to run kernels.
type Backend int

// The backends.
const (
	// Auto is the fastest that the machine has, or the one that the environment
	// variable PCLC_KERNEL names: portable, avx2 or avx512.
	Auto Backend = iota
	// Portable is an interpreter in plain Go.
	Portable
	// AVX2 is machine code for four rows at a time. It also needs FMA.
	AVX2
	// AVX512 is machine code for eight rows at a time.
	AVX512
)

// String returns the backend's name, as PCLC_KERNEL has it.
func (b Backend) String() string { return [...]string{"auto", "portable", "avx2", "avx512"}[b] }

// Resolve returns the backend that runs when b is asked for: b itself if the
// machine has it, and otherwise the next slower one that it has.
func (b Backend) Resolve() Backend {
	if b == Auto {
		b = preferred()
	}
	if b == Portable {
		return b
	}
	return min(b, fastest())
}

var preferred = sync.OnceValue(func() Backend {
	for b := Portable; b < AVX512; b++ {
		if os.Getenv("PCLC_KERNEL") == b.String() {
			return b
		}
	}
	return AVX512
})

var fastest = sync.OnceValue(func() Backend {
	switch {
	case runtime.GOARCH != "amd64" || !cpu.X86.HasAVX2 || !cpu.X86.HasFMA || !jit.Allowed():
		return Portable
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ:
		return AVX512
	}
	return AVX2
})
