//go:build !amd64 && !arm64

package jit

func enter(*byte, *[MaxTiles]*float64, *float64, *uint64) int {
	panic("kernel: machine code needs an amd64 or arm64 processor")
}
