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
	// variable PCLC_KERNEL names: portable or avx2.
	Auto Backend = iota
	// Portable is an interpreter in plain Go.
	Portable
	// NEON is arm64 machine code for two rows at a time.
	NEON
	// AVX2 is machine code for four rows at a time. It also needs FMA.
	AVX2
	// AVX512 is machine code for eight rows at a time.
	AVX512
)

// String returns the backend's name, as PCLC_KERNEL has it.
func (b Backend) String() string {
	return [...]string{"auto", "portable", "neon", "avx2", "avx512"}[b]
}

// level relies on the backends being in the order of the levels.
func (b Backend) level() isa.Level { return isa.Level(b - Portable) }

// Resolve returns the backend that runs when b is asked for: b itself if the
// machine has it, and otherwise the next slower one that it has.
func (b Backend) Resolve() Backend {
	level := isa.Chosen
	if b != Auto {
		level = isa.AtMost(b.level())
	}
	if level == isa.Portable || !jit.Allowed() {
		return Portable
	}
	return Portable + Backend(level)
}
