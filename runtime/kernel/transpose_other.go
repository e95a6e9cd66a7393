//go:build !amd64

package kernel

func transpose(_, _ *side, _, _, _ int) {
	panic("kernel: machine code needs an amd64 processor")
}

func prefetch(_, _ uintptr) {}
