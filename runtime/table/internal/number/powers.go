// Package number converts between float64 and decimal text. Its results are
// strconv's, which it calls for the rare hard case, but it handles eight digits
// at a time and seldom branches on the data.
package number

import (
	"encoding/binary"
	"math/big"
)

const leastPower, greatestPower = -326, 326

// power is the leading 128 bits of a power of ten, rounded up.
type power struct{ high, low uint64 }

var powers [greatestPower - leastPower + 1]power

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
}

// log2Pow10 returns the floor of the binary logarithm of 10^e.
func log2Pow10(e int) int { return e * 1741647 >> 19 }

// zeros is eight '0' characters.
const zeros = 0x3030303030303030

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
