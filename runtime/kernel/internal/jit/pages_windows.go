package jit

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

// install copies code to new pages, which stop being writable as they become executable.
func install(code []byte) ([]byte, error) {
	size := uintptr(len(code))
	address, err := windows.VirtualAlloc(0, size, windows.MEM_COMMIT|windows.MEM_RESERVE, windows.PAGE_READWRITE)
	if err != nil {
		return nil, err
	}
	pages := unsafe.Slice((*byte)(unsafe.Add(nil, address)), size)
	copy(pages, code)
	if err := windows.VirtualProtect(address, size, windows.PAGE_EXECUTE_READ, new(uint32)); err != nil {
		release(pages)
		return nil, err
	}
	return pages, nil
}

func release(pages []byte) {
	_ = windows.VirtualFree(uintptr(unsafe.Pointer(&pages[0])), 0, windows.MEM_RELEASE) // at worst, the pages stay
}
