package number

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"strconv"
)

// room is the most that Append writes to, counting bytes that it then leaves out.
const room = 48

// Append appends the shortest decimal that reads back as v. Magnitudes from
// 1e-4 up to 1e16 are written without an exponent.
func Append(dst []byte, v float64) []byte {
	raw := math.Float64bits(v)
	biased := int(raw >> 52 & 0x7ff)
	if uint(biased-1) >= 0x7fe {
		return strconv.AppendFloat(dst, v, 'g', -1, 64)
	}
	if cap(dst)-len(dst) < room {
		dst = slices.Grow(dst, room)
	}
	start := len(dst)
	dst = dst[:start+room]
	dst[start] = '-'
	start += int(raw >> 63)
	out := (*[room - 1]byte)(dst[start:])

	d, exponent := shortest(raw&(1<<52-1), biased)
	upper := d / 1e8
	first := upper / 1e8
	a, b := spread(upper-first*1e8), spread(d-upper*1e8)
	n := 17 - bits.LeadingZeros64(b)>>3 // the digits before the trailing zeros
	if b == 0 {
		n = 9 - bits.LeadingZeros64(a)>>3
	}
	a, b = a|zeros, b|zeros
	put := binary.LittleEndian.PutUint64

	switch {
	case exponent < -4 || exponent >= 16:
		out[0], out[1] = byte(first)+'0', '.'
		put(out[2:], a)
		put(out[10:], b)
		n += int(bit(n > 1))
		out[n], out[n+1] = 'e', '+'+2*byte(bit(exponent < 0))
		e := uint(max(exponent, -exponent))
		if e >= 100 {
			out[n+2] = byte(e/100) + '0'
			n, e = n+1, e%100
		}
		out[n+2], out[n+3] = byte(e/10)+'0', byte(e%10)+'0'
		n += 4
	case exponent < 0:
		put(out[:], zeros)
		out[1] = '.'
		out[1-exponent] = byte(first) + '0'
		put(out[2-exponent:], a)
		put(out[10-exponent:], b)
		n += 1 - exponent
	default:
		out[0] = byte(first) + '0'
		put(out[1:], a)
		if exponent < 8 {
			put(out[2+exponent:], a>>(8*exponent))
			put(out[10:], b)
		} else {
			put(out[9:], b)
			put(out[2+exponent:], b>>(8*(exponent-8)))
		}
		out[1+exponent] = '.'
		n = max(n, exponent+1) + int(bit(n > exponent+1))
	}
	return dst[:start+n]
}

// shortest returns the decimal with the fewest digits that rounds to a normal
// float64, as 17 digits padded with zeros and the exponent of the first. The
// method is Giulietti's, in "The Schubfach way to render doubles" (2020).
func shortest(fraction uint64, biased int) (digits uint64, exponent int) {
	c, q := fraction|1<<52, biased-1075
	narrow := bit(fraction == 0 && biased > 1) // the float below is closer than the one above
	k := (q*1262611 - int(narrow)*524031) >> 22
	shift := uint(q+log2Pow10(-k)+1) & 7
	p := powers[-k-leastPower]

	// In quarters of 10^k: the value, and the ends of the interval that rounds to it.
	value := p.times(4 * c << shift)
	lower := p.times((4*c-2+narrow)<<shift) + c&1
	upper := p.times((4*c+2)<<shift) - c&1

	s := value >> 2
	nearerAbove := bit(value&3+s&1 > 2)
	digits = s + (bit(lower > 4*s) | nearerAbove&bit(4*s+4 <= upper))
	round := upper / 40 * 10 // the interval holds at most one multiple of ten
	digits ^= (digits ^ round) & -bit(lower <= 4*round)
	short := bit(digits < 1e16)
	return digits + 9*digits&-short, k + 16 - int(short)
}

// times returns the top word of p*x, made odd if that is not exact.
func (p power) times(x uint64) uint64 {
	carried, _ := bits.Mul64(p.low, x)
	high, low := bits.Mul64(p.high, x)
	low, carry := bits.Add64(low, carried, 0)
	return (high + carry) | bit(low > 1)
}

// spread returns the eight digits of n, one to a byte, with the first in the lowest.
func spread(n uint64) uint64 {
	x := n<<32 + n*109951163>>40*(1<<64-(10000<<32-1))
	x = x<<16 - x*10486>>20&0x7f0000007f*(100<<16-1)
	return x<<8 - x*103>>10&0x000f000f000f000f*(10<<8-1)
}
