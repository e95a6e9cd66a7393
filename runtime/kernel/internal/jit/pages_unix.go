//go:build unix

package jit

import "golang.org/x/sys/unix"

// install copies code to new pages, which stop being writable as they become executable.
func install(code []byte) ([]byte, error) {
	pages, err := unix.Mmap(-1, 0, len(code), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		return nil, err
	}
	copy(pages, code)
	if err := unix.Mprotect(pages, unix.PROT_READ|unix.PROT_EXEC); err != nil {
		release(pages)
		return nil, err
	}
	return pages, nil
}

func release(pages []byte) { _ = unix.Munmap(pages) } // at worst, the pages stay
