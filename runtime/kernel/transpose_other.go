//go:build !amd64

package kernel

func transpose(_, _ *side, _, _, _ int) {
	panic("kernel: transpose needs AVX2")
}

func prefetch(_, _ uintptr) {}
