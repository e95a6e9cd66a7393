//go:build amd64 || arm64

package jit

// enter calls code. It returns 0 if that finished, and otherwise the place at which it paused.
//
//go:noescape
func enter(code *byte, tiles *[MaxTiles]*float64, scratch *float64, constants *uint64) int
