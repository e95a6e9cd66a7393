package envelope

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// Writer builds a payload. Its zero value is empty and ready.
type Writer struct{ Payload []byte }

// Int writes a whole number, in fewer bytes the nearer it is to zero.
func (w *Writer) Int(v int) { w.Payload = binary.AppendVarint(w.Payload, int64(v)) }

// Bool writes a truth.
func (w *Writer) Bool(v bool) {
	if v {
		w.Int(1)
	} else {
		w.Int(0)
	}
}

// Float writes the exact bits of v.
func (w *Writer) Float(v float64) {
	w.Payload = binary.LittleEndian.AppendUint64(w.Payload, math.Float64bits(v))
}

// Floats writes a count and then the values.
func (w *Writer) Floats(values []float64) {
	w.Int(len(values))
	for _, v := range values {
		w.Float(v)
	}
}

// Bytes writes a count and then b.
func (w *Writer) Bytes(b []byte) {
	w.Int(len(b))
	w.Payload = append(w.Payload, b...)
}

// Text writes a string.
func (w *Writer) Text(s string) { w.Bytes([]byte(s)) }

// Reader reads what a Writer wrote. After the first fault every read gives
// zero, so a caller may read on and check Close once.
type Reader struct {
	rest []byte
	err  error
}

var errShort = errors.New("it ends too soon")

// NewReader returns a Reader of payload.
func NewReader(payload []byte) *Reader { return &Reader{rest: payload} }

// Fail records a fault in the contents, unless there is one already.
func (r *Reader) Fail(format string, args ...any) {
	if r.err == nil {
		r.rest, r.err = nil, fmt.Errorf(format, args...)
	}
}

// Err returns the first fault so far.
func (r *Reader) Err() error { return r.err }

// Close returns the first fault. Unread bytes are one.
func (r *Reader) Close() error {
	if len(r.rest) > 0 {
		r.Fail("%d bytes are left over", len(r.rest))
	}
	return r.err
}

// Int reads a whole number.
func (r *Reader) Int() int {
	v, n := binary.Varint(r.rest)
	if n <= 0 || int64(int(v)) != v {
		r.Fail("%w", errShort)
		return 0
	}
	r.rest = r.rest[n:]
	return int(v)
}

// Count reads the length of a list whose items take at least itemSize bytes
// each. It refuses one that the payload cannot hold, so the result is safe to allocate.
func (r *Reader) Count(itemSize int) int {
	n := r.Int()
	if n < 0 || n > len(r.rest)/itemSize {
		r.Fail("a list of %d items does not fit in it", n)
		return 0
	}
	return n
}

// Bool reads a truth.
func (r *Reader) Bool() bool { return r.Int() != 0 }

// Float reads a number.
func (r *Reader) Float() float64 {
	if len(r.rest) < 8 {
		r.Fail("%w", errShort)
		return 0
	}
	bits := binary.LittleEndian.Uint64(r.rest)
	r.rest = r.rest[8:]
	return math.Float64frombits(bits)
}

// Floats reads a list of numbers. An empty one is nil.
func (r *Reader) Floats() []float64 {
	n := r.Count(8)
	if n == 0 {
		return nil
	}
	values := make([]float64, n)
	for i := range values {
		values[i] = r.Float()
	}
	return values
}

// Bytes reads a list of bytes, which shares the payload's memory.
func (r *Reader) Bytes() []byte {
	n := r.Count(1)
	b := r.rest[:n:n]
	r.rest = r.rest[n:]
	return b
}

// Text reads a string.
func (r *Reader) Text() string { return string(r.Bytes()) }
