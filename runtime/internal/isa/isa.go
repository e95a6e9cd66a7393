// Package isa says which vector instructions the runtime may use.
package isa

import (
	"os"
	"runtime"

	"golang.org/x/sys/cpu"
)

// Level is a set of instructions. Each includes those before it.
type Level int

// The levels.
const (
	Portable Level = iota // plain Go
	AVX2                  // with FMA, BMI1 and BMI2
	AVX512                // F and DQ
)

// Available is the highest level that the processor has.
var Available = detect()

// Chosen is Available, unless the environment variable PCLC_KERNEL holds it back to portable or avx2.
var Chosen = min(Available, limit())

func detect() Level {
	switch x := &cpu.X86; {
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
