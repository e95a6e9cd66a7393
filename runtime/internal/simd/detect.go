package simd

import "github.com/pclc/pclc/runtime/internal/isa"

var (
	// accelerated says whether the assembly is used.
	accelerated = isa.Chosen >= isa.AVX2
	// wide lets the assembly, which reads it, use AVX-512. That changes no bit of any result.
	wide = isa.Chosen >= isa.AVX512
	// neon says whether matrix products use NEON. Nothing else here does.
	neon = isa.Chosen == isa.NEON
)
