// Libpclc is pclc as a C library, which pclc.h documents. Build it with
//
//	go build -buildmode=c-shared -o libpclc.so ./cmd/libpclc
//
// It is the one part of pclc that needs cgo.
package main

/*
#include <stdint.h>
#include <stdlib.h>
void pclc_keep_error(char *message);
*/
import "C"

import (
	"errors"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"unsafe"
)

func main() {}

// attempt returns what call does or, if that fails or panics, records why and returns failed.
func attempt[T any](failed T, call func() (T, error)) (result T) {
	defer func() {
		if cause := recover(); cause != nil {
			C.pclc_keep_error(C.CString(fmt.Sprint("internal error in pclc: ", cause)))
			result = failed
		}
	}()
	result, err := call()
	if err != nil {
		C.pclc_keep_error(C.CString(err.Error()))
		return failed
	}
	return result
}

// objects holds systems and projectors under numbers that are never reused, so
// that one used after it is closed gives an error.
var (
	objects sync.Map
	lastID  atomic.Uintptr
)

func register(object interface{ release() }) C.uintptr_t {
	id := C.uintptr_t(lastID.Add(1))
	objects.Store(id, object)
	return id
}

// using is attempt for a call that needs a system or a projector.
func using[O, T any](id C.uintptr_t, failed T, call func(*O) (T, error)) T {
	return attempt(failed, func() (T, error) {
		held, _ := objects.Load(id)
		object, ok := held.(*O)
		if !ok {
			return failed, errClosed
		}
		return call(object)
	})
}

var errClosed = errors.New("the system or projector is NULL, closed, or of the wrong kind")

//export goRelease
func goRelease(id C.uintptr_t) {
	if object, ok := objects.LoadAndDelete(id); ok {
		object.(interface{ release() }).release()
	}
}

// texts owns the C strings that an object has handed out.
type texts struct {
	lock sync.Mutex
	kept map[string]*C.char
}

func (t *texts) text(s string) *C.char {
	t.lock.Lock()
	defer t.lock.Unlock()
	if t.kept == nil {
		t.kept = map[string]*C.char{}
	}
	if t.kept[s] == nil {
		t.kept[s] = C.CString(s)
	}
	return t.kept[s]
}

func (t *texts) release() {
	t.lock.Lock()
	defer t.lock.Unlock()
	for _, s := range t.kept {
		C.free(unsafe.Pointer(s))
	}
	t.kept = nil
}

// arrays views a caller's arrays as slices, and remembers the first that is amiss.
type arrays struct {
	rows int
	err  error
}

func (a *arrays) optional(p *C.double, width int) []float64 {
	if a.rows < 0 || a.rows > math.MaxInt/8/max(width, 1) {
		a.err = fmt.Errorf("the number of rows is %d", a.rows)
	}
	if p == nil || a.err != nil {
		return nil
	}
	return unsafe.Slice((*float64)(p), a.rows*width)
}

func (a *arrays) required(name string, p *C.double, width int) []float64 {
	values := a.optional(p, width)
	if a.err == nil && len(values) != a.rows*width {
		a.err = fmt.Errorf("%s is NULL", name)
	}
	return values
}

// handOver returns a copy of file for pclc_free.
func handOver(file []byte, size *C.size_t) (unsafe.Pointer, error) {
	if size == nil {
		return nil, errors.New("size is NULL")
	}
	*size = C.size_t(len(file))
	return C.CBytes(file), nil
}
