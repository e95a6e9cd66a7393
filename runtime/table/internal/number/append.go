package number

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
)

// Room is the most that writing a number touches, counting bytes that it then leaves out.
const Room = 48

// Append appends the shortest decimal that reads back as v. Magnitudes from
// 1e-4 up to 1e16 are written without an exponent.
func Append(dst []byte, v float64) []byte {
	dst = slices.Grow(dst, Room)
	var d Decimal
	d.set(v)
	return dst[:len(dst)+d.Put((*[Room]byte)(dst[len(dst):][:Room]), v)]
}

// Put writes v, whose decimal d is, as Append does, and returns its length.
func (d *Decimal) Put(room *[Room]byte, v float64) int {
	last, exponent := byte(d.tail&15), int(d.tail>>4)
	if last == unsettled {
		return putSlowly(room, v)
	}
	room[0] = '-'
	sign := math.Float64bits(v) >> 63
	out := (*[Room - 1]byte)(room[sign:])
	a, b := d.digits[0], d.digits[1]
	n := 16 - bits.LeadingZeros64(b)>>3 // the digits before the trailing zeros
	if b == 0 {
		n = 8 - bits.LeadingZeros64(a)>>3
	}
	n = max(n, 17*int(bit(last != 0)))
	a, b, last = a|zeros, b|zeros, last|'0'

	switch {
	case uint(exponent) < 16:
		put(out[1:], a)
		put(out[9:], b)
		out[17] = last
		// The digits before the point then move down by one.
		word, at := a, 0
		if exponent >= 8 {
			put(out[:], a)
			word, at = b, 8
		}
		moved := ^uint64(0) >> (56 - 8*exponent&63)
		put(out[at:], word&moved|word<<8&^moved)
		out[exponent+1] = '.'
		n = max(n, exponent+1) + int(bit(n > exponent+1))
	case uint(exponent+4) < 4:
		put(out[:], zeros)
		out[1] = '.'
		at := (1 - exponent) & 7
		put(out[at:], a)
		put(out[at+8:], b)
		out[at+16] = last
		n += at
	default:
		put(out[1:], a)
		put(out[9:], b)
		out[0], out[1], out[17] = byte(a), '.', last
		n += int(bit(n > 1))
		suffix := suffixes[exponent-leastPower]
		put(out[n&31:], suffix)
		n += int(suffix >> 56)
	}
	return n + int(sign)
}

func put(out []byte, word uint64) { binary.LittleEndian.PutUint64(out, word) }

func putSlowly(room *[Room]byte, v float64) int {
	format := byte('e')
	if size := math.Abs(v); size == 0 || size >= 1e-4 && size < 1e16 {
		format = 'f'
	}
	return len(strconv.AppendFloat(room[:0], v, format, -1, 64))
}
