package number

import "math"

// Decimal is the shortest decimal that reads back as some float64.
type Decimal struct {
	// digits holds the first 16 digits, one to a byte, from the lowest.
	digits [2]uint64
	// tail is 16 times the exponent of the first digit, plus the 17th digit or unsettled.
	tail int64
}

// unsettled marks a value that is left to strconv.
const unsettled = 15

// Decimals sets the decimal of each value.
func Decimals(decimals []Decimal, values []float64) {
	for i := decimalsInBulk(decimals[:len(values)], values); i < len(values); i++ {
		decimals[i].set(values[i])
	}
}

// set follows Giulietti, "The Schubfach way to render doubles" (2020), in
// floating point so that it also runs across SIMD lanes.
//
// A float64 is c·2^q. Scaled by a power of ten so that its neighbours are from
// 0.1 to 1 away, it is a whole number m of 15 or 16 digits, and a fraction f. If
// a whole number is nearer than half way to a neighbour, that is the decimal;
// otherwise one more digit is enough.
func (d *Decimal) set(v float64) {
	const (
		margin = 0x1p-45 // more than the error in f, and in 10f
		// Up to this q, what is within the margin of a tie is one.
		exactUpTo = 50
	)
	raw := math.Float64bits(v)
	biased := raw >> 52 & 0x7ff
	q, scale := int(biased)-1075, &scales[biased]
	c := math.Float64frombits(raw&(1<<52-1) | 1075<<52)

	product := float64(c * scale[0])
	m := math.Floor(product)
	f := product - m + math.FMA(c, scale[1], math.FMA(c, scale[0], -product))
	carry := math.Floor(f)
	m, f = m+carry, f-carry

	beyond, last := min(f, 1-f)-scale[0]/2, math.RoundToEven(10*f)
	tie := min(math.Abs(beyond), 0.5-math.Abs(10*f-last)) < margin
	// Below a power of two, the neighbour is nearer than above.
	if c == 1<<52 || tie && (q < -exactUpTo || q > exactUpTo) {
		d.tail = unsettled
		return
	}
	// Half way to a neighbour reads back as whichever is even.
	shorter := bit(beyond < math.Float64frombits(math.Float64bits(margin)|raw<<63))
	whole, digit := uint64(int64(m))+shorter&bit(f > 0.5), uint64(int64(last))&(shorter-1)
	exponent := log10Pow2(q) + 16
	if whole < 1e15 {
		whole, digit, exponent = 10*whole+digit, 0, exponent-1
	}
	d.digits, d.tail = [2]uint64{spread(whole / 1e8), spread(whole % 1e8)}, int64(exponent)<<4|int64(digit)
}

// spread returns the eight digits of n, one to a byte, with the first in the lowest.
func spread(n uint64) uint64 {
	x := n<<32 + n*109951163>>40*(1<<64-(10000<<32-1))
	x = x<<16 - x*10486>>20&0x7f0000007f*(100<<16-1)
	return x<<8 - x*103>>10&0x000f000f000f000f*(10<<8-1)
}
