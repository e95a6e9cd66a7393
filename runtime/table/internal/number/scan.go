package number

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// Padding is how far Scan looks ahead. It is fastest when text is at least this long.
const Padding = 64

var tens = [16]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}

// Scan reads the number at the start of text, such as -1.5e-3, whose decimal
// mark is point. It returns the nearest float64 and the number's length, which
// is 0 if there is none. A number too large for a float64 is infinite.
func Scan(text []byte, point byte) (v float64, n int) {
	if len(text) < Padding {
		var padded [Padding]byte
		copy(padded[:], text)
		return Scan(padded[:], point)
	}
	t := (*[Padding]byte)(text)
	sign := bit(t[0] == '-')
	i := int(sign)

	m, digits := eightDigits(t[i:])
	i += digits
	if digits == 8 {
		more, k := eightDigits(t[i&15:])
		if k == 8 {
			return scanSlowly(text, point)
		}
		m, digits, i = m*tens[k&15]+more, digits+k, i+k
	}
	exponent := 0
	if t[i&31] == point {
		i++
		whole := m
		for k := 8; k == 8 && exponent > -24; {
			var more uint64
			more, k = eightDigits(t[i:])
			if whole == 0 && m == 0 && more != 0 {
				digits = k - bits.TrailingZeros64(binary.LittleEndian.Uint64(t[i:])^zeros)>>3 // leading zeros do not count
			} else {
				digits += k
			}
			m, exponent, i = m*tens[k&15]+more, exponent-k, i+k
		}
	}
	if uint(digits-1) >= 19 || exponent == -24 {
		return scanSlowly(text, point)
	}
	if t[i&63]|0x20 == 'e' {
		negative := bit(t[(i+1)&63] == '-')
		i += 1 + int(negative|bit(t[(i+1)&63] == '+'))
		e := int(t[i&63] - '0')
		if e > 9 {
			return scanSlowly(text, point)
		}
		for i++; t[i&63]-'0' <= 9; i++ {
			if e = 10*e + int(t[i&63]-'0'); i > 56 || e > 999 {
				return scanSlowly(text, point)
			}
		}
		exponent += e * (1 - 2*int(negative))
	}
	if m == 0 {
		return math.Float64frombits(sign << 63), i
	}
	if exponent < leastPower || exponent > greatestPower {
		return scanSlowly(text, point)
	}

	// The product below is short of the true one by less than 1 in high, which
	// settles the rounding unless it is next to a tie. See Lemire, "Number
	// parsing at a gigabyte per second" (2021).
	lead := bits.LeadingZeros64(m)
	high, _ := bits.Mul64(m<<(lead&63), powers[exponent-leastPower].high)
	top := high >> 63
	half := uint64(512) << top
	biased := log2Pow10(exponent) + 63 - lead + int(top) + 1023
	if high&(2*half-1)-(half-1) <= 1 || uint(biased-1) >= 2045 {
		return scanSlowly(text, point)
	}
	significand := (high>>(9+top) + 1) >> 1
	return math.Float64frombits(sign<<63 | (uint64(biased-1)<<52 + significand)), i
}

// eightDigits returns the value and the count of the digits, eight at most, with which text starts.
func eightDigits(text []byte) (uint64, int) {
	x := binary.LittleEndian.Uint64(text) ^ zeros
	n := bits.TrailingZeros64((x+0x7676767676767676|x)&0x8080808080808080) >> 3
	x <<= uint(64 - 8*n)
	x = x * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	x = x * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return x * (10000<<32 + 1) >> 32, n
}

// scanSlowly is Scan for any text.
func scanSlowly(text []byte, point byte) (float64, int) {
	i := 0
	sign := func() {
		if i < len(text) && (text[i] == '+' || text[i] == '-') {
			i++
		}
	}
	digits := func() bool {
		start := i
		for i < len(text) && text[i]-'0' <= 9 {
			i++
		}
		return i > start
	}
	sign()
	found, mark := digits(), -1
	if i < len(text) && text[i] == point {
		mark = i
		i++
		found = digits() || found
	}
	if !found {
		return 0, 0
	}
	if end := i; i < len(text) && text[i]|0x20 == 'e' {
		i++
		if sign(); !digits() {
			i = end
		}
	}
	plain := append(make([]byte, 0, 32), text[:i]...)
	if mark >= 0 {
		plain[mark] = '.'
	}
	v, _ := strconv.ParseFloat(string(plain), 64) // the syntax is right, and out of range gives an infinity
	return v, i
}
