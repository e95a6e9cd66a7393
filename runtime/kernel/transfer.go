package kernel

// square is the number of rows, and of slots, that transpose moves at a time.
const square = 4

// side is one end of a transfer: its values, and the distances in them between
// rows, between slots and between tiles. One of the first two is 1.
type side struct {
	values          []float64
	row, slot, tile int
}

// Load fills width slots of each row, from slot on. Row r's values start at src[r*stride].
func (b *Block) Load(slot, width int, src []float64, stride int) {
	if b.checkTransfer(slot, width, src, stride) {
		b.transfer(&side{b.data[slot*b.lanes:], 1, b.lanes, b.slots * b.lanes}, &side{src, stride, 1, stride * b.lanes}, width)
		b.ahead.expect(src, b.rows*stride, b.tiles())
	}
}

// Store is the reverse of Load.
func (b *Block) Store(slot, width int, dst []float64, stride int) {
	if b.checkTransfer(slot, width, dst, stride) {
		b.transfer(&side{dst, stride, 1, stride * b.lanes}, &side{b.data[slot*b.lanes:], 1, b.lanes, b.slots * b.lanes}, width)
	}
}

// checkTransfer makes the checks that transpose does not, and reports whether there is anything to move.
func (b *Block) checkTransfer(slot, width int, values []float64, stride int) bool {
	if b.rows == 0 || width == 0 {
		return false
	}
	if min(slot, width, stride) < 0 || slot+width > b.slots || (b.rows-1)*stride+width > len(values) {
		panic("kernel: a transfer reaches outside the block or the slice")
	}
	return true
}

func (b *Block) transfer(to, from *side, width int) {
	row := 0
	if whole := b.rows >> b.shift; whole > 0 && b.backend >= AVX2 {
		for first := 0; first < b.lanes; first += square {
			transpose(to, from, first, whole, width)
		}
		row = whole << b.shift
	}
	for ; row < b.rows; row++ {
		tile, lane := row>>b.shift, row&(b.lanes-1)
		copyRow(to.values[tile*to.tile+lane*to.row:], to.slot, from.values[tile*from.tile+lane*from.row:], from.slot, width)
	}
}

func copyRow(dst []float64, dstStep int, src []float64, srcStep, width int) {
	for d, s := 0, 0; width > 0; d, s, width = d+dstStep, s+srcStep, width-1 {
		dst[d] = src[s]
	}
}
