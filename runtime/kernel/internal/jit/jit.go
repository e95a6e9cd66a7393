// Package jit turns tapes into AVX-512, AVX2 or NEON machine code, and runs it.
//
// The code is one straight line in which a vector lane is a row. It touches only
// its tiles, its scratch memory and its constants, at offsets fixed when it is
// written, so no value in a row can steer it. Loops stay in Go, which can thus
// interrupt them.
package jit

import (
	"errors"
	"runtime"
	"sync"
	"unsafe"

	"github.com/pclc/pclc/runtime/internal/isa"
	"github.com/pclc/pclc/runtime/kernel/internal/arm"
	"github.com/pclc/pclc/runtime/kernel/internal/elementary"
	"github.com/pclc/pclc/runtime/kernel/internal/tape"
)

// MaxTiles is the most tiles that one pass of a routine can cover. More make registers run out, and gain nothing.
const MaxTiles = 2

// tileShift is where the Imm of a Load or Store has the number of its tile.
const tileShift = 32

var layouts = [...]*layout{isa.NEON: &neonLayout, isa.AVX2: &avx2Layout, isa.AVX512: &avx512Layout}

// Lanes returns the number of rows in a tile.
func Lanes(level isa.Level) int { return layouts[level].lanes }

// Routine is executable code. Its pages are freed when it is no longer reachable.
type Routine struct {
	code      []byte
	entry     int
	lanes     int
	constants []uint64
	// Tiles is the number of tiles that Run covers.
	Tiles int
	// Scratch is the number of float64s that Run needs for its own use.
	Scratch int
}

// Lower returns the tape of s for the given instructions.
func Lower(s tape.Source, level isa.Level) tape.Tape {
	return tape.Lower(s, elementary.Target(level == isa.AVX512))
}

// Compile returns a routine for so many tiles at once. It fails if the system refuses
// executable memory, or the code is too long for its jumps.
func Compile(t tape.Tape, level isa.Level, tiles int) (*Routine, error) {
	g := generate(interleave(t, tiles), level)
	if level == isa.NEON && len(g.writer.code()) > arm.Reach {
		return nil, errors.ErrUnsupported
	}
	code, err := install(g.writer.code())
	if err != nil {
		return nil, err
	}
	r := &Routine{code: code, entry: g.entry, lanes: g.lanes, constants: g.constants, Tiles: tiles, Scratch: g.cells * g.lanes}
	runtime.AddCleanup(r, release, code)
	return r, nil
}

// Allowed reports whether this process may make executable memory.
var Allowed = sync.OnceValue(func() bool {
	_, err := Compile(nil, isa.AVX2, 1)
	return err == nil
})

// interleave repeats each instruction for each tile, so that the processor has
// other work while it waits for a result.
func interleave(t tape.Tape, tiles int) tape.Tape {
	if tiles == 1 {
		return t
	}
	woven, first := make(tape.Tape, 0, tiles*len(t)), make([]tape.Ref, len(t))
	for i, in := range t {
		first[i] = tape.Ref(len(woven))
		for tile := range tiles {
			for k, r := range t[i].Operands() {
				if in.Args[k] = first[r]; t[r].Op != tape.Const {
					in.Args[k] += tape.Ref(tile)
				}
			}
			if in.Op == tape.Load || in.Op == tape.Store {
				in.Imm = t[i].Imm | uint64(tile)<<tileShift
			}
			if woven = append(woven, in); in.Op == tape.Const {
				break
			}
		}
	}
	return woven
}

// Run applies the routine to the first Tiles of tiles.
func (r *Routine) Run(tiles *[MaxTiles]*float64, scratch []float64) {
	for at := r.entry; ; {
		if at = enter(&r.code[at], tiles, unsafe.SliceData(scratch), unsafe.SliceData(r.constants)); at == 0 {
			break
		}
		for i, angle := range scratch[:r.lanes] {
			scratch[i] = elementary.Wrap(angle)
		}
	}
	runtime.KeepAlive(r)
}
