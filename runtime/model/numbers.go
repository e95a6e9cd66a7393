package model

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/x448/float16"

	"github.com/pclc/pclc/runtime/internal/envelope"
)

// writer writes the parts of a model file, and keeps the first error.
type writer struct {
	envelope.Writer
	half bool
	err  error
}

// reader reads them. After a fault, what it returns must not be used.
type reader struct {
	*envelope.Reader
	half  bool
	depth int
}

func (r *reader) check(err error) {
	if err != nil {
		r.Fail("%w", err)
	}
}

// weightSize returns the bytes in a weight that takes full bytes at full precision.
func weightSize(half bool, full int) int {
	if half {
		return 2
	}
	return full
}

// numbers writes values in size bytes each: 2, 4 or 8.
func (w *writer) numbers(values []float64, size int) {
	packed := make([]byte, 0, len(values)*size)
	for _, v := range values {
		switch size {
		case 2:
			h := float16.Fromfloat32(float32(v))
			if !h.IsFinite() {
				w.err = cmp.Or(w.err, fmt.Errorf("a weight of %g is too large for f16; keep the weights as f32", v))
			}
			packed = binary.LittleEndian.AppendUint16(packed, h.Bits())
		case 4:
			packed = binary.LittleEndian.AppendUint32(packed, math.Float32bits(float32(v)))
		default:
			packed = binary.LittleEndian.AppendUint64(packed, math.Float64bits(v))
		}
	}
	w.Bytes(packed)
}

// numbers reads n finite values of size bytes each.
func (r *reader) numbers(n, size int) []float64 {
	packed := r.Bytes()
	if len(packed)%size != 0 || len(packed)/size != n {
		r.Fail("it has %d bytes where %d numbers should be", len(packed), n)
		return nil
	}
	values := make([]float64, n)
	for i := range values {
		switch b := packed[i*size:]; size {
		case 2:
			values[i] = float64(float16.Frombits(binary.LittleEndian.Uint16(b)).Float32())
		case 4:
			values[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(b)))
		default:
			values[i] = math.Float64frombits(binary.LittleEndian.Uint64(b))
		}
	}
	if slices.ContainsFunc(values, notFinite) {
		r.Fail("a weight is not finite")
	}
	return values
}

func (w *writer) ints(values []int) {
	w.Int(len(values))
	for _, v := range values {
		w.Int(v)
	}
}

// below reads a whole number from 0 to limit-1.
func (r *reader) below(limit int) int {
	v := r.Int()
	if v < 0 || v >= limit {
		r.Fail("%d stands where a number below %d should", v, limit)
		return 0
	}
	return v
}

// ints reads a list of at most most numbers, each below limit.
func (r *reader) ints(most, limit int) (values []int) {
	n := r.Count(1)
	if n == 0 || n > most {
		r.Fail("it has a list of %d where 1 to %d are allowed", n, most)
		return nil
	}
	for range n {
		values = append(values, r.below(limit))
	}
	return values
}

func convertAll[To, From float32 | float64](values []From) []To {
	converted := make([]To, len(values))
	for i, v := range values {
		converted[i] = To(v)
	}
	return converted
}
