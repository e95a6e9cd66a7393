package kernel

// transpose moves width slots of four rows, from row first on, in each of so many tiles.
//
//go:noescape
func transpose(to, from *side, first, tiles, width int)

// prefetch asks for a range of addresses to be brought into the cache. Any range is safe.
func prefetch(from, to uintptr)
