// Package isa says which vector instructions the runtime may use.
package isa

import (
	"os"
	"runtime"

	"golang.org/x/sys/cpu"
)

// Level is a set of instructions. Each is faster than those before it.
type Level int

// The levels.
const (
	Portable Level = iota // plain Go
	NEON                  // on arm64
	AVX2                  // with FMA, BMI1 and BMI2
	AVX512                // F and DQ
)

// Chosen is the highest level that the processor has, unless the environment
// variable PCLC_KERNEL holds it back to portable or avx2.
var Chosen = AtMost(limit())

var highest = detect()

// AtMost returns the highest level, up to the given one, that the processor has.
func AtMost(level Level) Level {
	if level == NEON && highest != NEON {
		return Portable
	}
	return min(level, highest)
}

func detect() Level {
	switch x := &cpu.X86; {
	case runtime.GOARCH == "arm64" && runtime.GOOS != "windows": // which would need its instruction cache flushed
		return NEON
	case runtime.GOARCH != "amd64" || !x.HasAVX2 || !x.HasFMA || !x.HasBMI1 || !x.HasBMI2:
		return Portable
	case x.HasAVX512F && x.HasAVX512DQ:
		return AVX512
	}
	return AVX2
}

func limit() Level {
	switch os.Getenv("PCLC_KERNEL") {
	case "portable":
		return Portable
	case "avx2":
		return AVX2
	}
	return AVX512
}
