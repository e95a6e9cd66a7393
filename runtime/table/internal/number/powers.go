// Package number converts between float64 and decimal text. Its results are
// strconv's, which it calls for the rare hard case, but it handles many digits
// at a time, with AVX2 where there is that, and seldom branches on the data.
package number

import (
	"encoding/binary"
	"math"
	"math/big"
	"strconv"
)

const leastPower, greatestPower = -326, 326

// power is the leading 128 bits of a power of ten, rounded up.
type power struct{ high, low uint64 }

var powers [greatestPower - leastPower + 1]power

// scales holds, for each exponent of a float64, the gap to its neighbour times
// the power of ten that brings this between 0.1 and 1, as the sum of two parts.
// It is zero for subnormals and infinities.
var scales [2048][2]float64

// suffixes holds the text of each decimal exponent, such as e-05, with its length in the top byte.
var suffixes [len(powers)]uint64

func init() {
	one, ten := big.NewInt(1), big.NewInt(10)
	var top big.Int
	set := func(exponent int, n *big.Int, exact bool) {
		shift := uint(n.BitLen() - 128)
		if top.Rsh(n, shift); !exact || n.TrailingZeroBits() < shift {
			top.Add(&top, one)
		}
		var b [16]byte
		top.FillBytes(b[:])
		powers[exponent-leastPower] = power{binary.BigEndian.Uint64(b[:]), binary.BigEndian.Uint64(b[8:])}
	}
	up, down := new(big.Int).Lsh(one, 128), new(big.Int).Lsh(one, 128-4*leastPower)
	for e := 0; e <= greatestPower; e++ {
		set(-e, down, false)
		set(e, up, true)
		up.Mul(up, ten)
		down.Quo(down, ten)
	}
	for biased := 1; biased < len(scales)-1; biased++ {
		q := biased - 1075
		e := -log10Pow2(q) - 1
		p, unit := powers[e-leastPower], math.Ldexp(1, log2Pow10(e)+q-63)
		scales[biased] = [2]float64{float64(p.high&^0x7ff) * unit, (float64(p.high&0x7ff) + float64(p.low)*0x1p-64) * unit}
	}
	for i := range suffixes {
		var word [8]byte
		text := append(word[:0], 'e', '+')
		e := i + leastPower
		if e < 0 {
			text[1], e = '-', -e
		}
		if e < 10 {
			text = append(text, '0')
		}
		word[7] = byte(len(strconv.AppendInt(text, int64(e), 10)))
		suffixes[i] = binary.LittleEndian.Uint64(word[:])
	}
}

// log2Pow10 returns the floor of the binary logarithm of 10^e.
func log2Pow10(e int) int { return e * 1741647 >> 19 }

// log10Pow2 returns the floor of the decimal logarithm of 2^e.
func log10Pow2(e int) int { return e * 1262611 >> 22 }

// zeros is eight '0' characters.
const zeros = 0x3030303030303030

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
