package kernel

import (
	"github.com/pclc/pclc/runtime/internal/isa"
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
	backends := [...]Backend{isa.Portable: Portable, isa.AVX2: AVX2, isa.AVX512: AVX512}
	if b == Auto {
		b = backends[isa.Chosen]
	}
	if b = min(b, backends[isa.Available]); b == Portable || !jit.Allowed() {
		return Portable
	}
	return b
}
