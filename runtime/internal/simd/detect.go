package simd

import (
	"os"
	"runtime"

	"golang.org/x/sys/cpu"
)

var (
	// accelerated says whether the assembly is used.
	accelerated = runtime.GOARCH == "amd64" && cpu.X86.HasAVX2 && cpu.X86.HasFMA && os.Getenv("PCLC_KERNEL") != "portable"
	// wide lets the assembly, which reads it, use AVX-512. That changes no bit of any result.
	wide = accelerated && cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && os.Getenv("PCLC_KERNEL") != "avx2"
)
