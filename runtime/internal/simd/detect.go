package simd

import (
	"os"
	"runtime"

	"golang.org/x/sys/cpu"
)

// accelerated says whether the assembly is used.
var accelerated = runtime.GOARCH == "amd64" && cpu.X86.HasAVX2 && cpu.X86.HasFMA && os.Getenv("PCLC_KERNEL") != "portable"
