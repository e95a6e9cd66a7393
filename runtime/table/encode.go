package table

import (
	"math"
	"slices"

	"github.com/pclc/pclc/lang/units"
	"github.com/pclc/pclc/runtime/table/internal/number"
)

// encode appends a processed block's rows.
func (r *result) encode(out []byte, e encoding, b *Block) []byte {
	// Decimals are found for many rows at once, but few enough to stay in the nearest cache.
	const decimalsAtOnce = 256
	outs := len(r.want.Outputs)
	rows := (decimalsAtOnce/(4*max(outs, 1)) + 1) * 4
	b.text, b.decimals = slices.Grow(b.text, shortCell), resize(b.decimals, rows*outs)
	for row := range b.Rows {
		if row%rows == 0 && e != packed {
			number.Decimals(b.decimals, b.Outputs[row*outs:min(row+rows, b.Rows)*outs])
		}
		start := len(out)
		out = r.encodeOwn(out, e, b, row, b.decimals[row%rows*outs:][:outs])
		for i := range r.job.Extra {
			if r.job.Extra[i].Text {
				out = appendText(out, e, b.Texts[i][row])
			} else {
				out = e.appendNumber(out, b.Numbers[i][row]/r.scales[i])
			}
		}
		out = e.endRow(out, start)
	}
	return out
}

// shortCell is the size up to which a cell is copied as one move.
const shortCell = 32

// encodeOwn appends a row's cells, and then the outputs that have none.
func (r *result) encodeOwn(out []byte, e encoding, b *Block, row int, decimals []number.Decimal) []byte {
	in, outs := len(r.want.Inputs), len(decimals)
	written, outputs := b.written[row*(in+outs):][:in+outs], b.Outputs[row*outs:][:outs]
	cells := b.cells[row*len(r.slots):][:len(r.slots)]
	for c, slot := range r.slots {
		cell := cells[c]
		if slot < 0 {
			out = appendText(out, e, b.text[cell.Start:cell.End])
			continue
		}
		v := written[slot]
		switch i, size := slot-in, int(cell.End-cell.Start); {
		case i >= 0 && (outputs[i] != v || size == 0) && (len(r.converted) == 0 || r.found[slot].toDeclared == units.Identity):
			out = e.appendDecimal(out, outputs[i], &decimals[i])
		case size == 0 || e == packed:
			out = e.appendNumber(out, v)
		case math.IsNaN(v) || size > shortCell:
			out = appendText(out, e, b.text[cell.Start:cell.End])
		default:
			out = slices.Grow(out, shortCell+1)
			room := out[len(out) : len(out)+shortCell+1]
			text := [shortCell]byte(b.text[cell.Start : cell.Start+shortCell])
			*(*[shortCell]byte)(room), room[size] = text, byte(e)
			out = out[:len(out)+size+1]
		}
	}
	for _, slot := range r.appended {
		out = e.appendDecimal(out, outputs[slot-in], &decimals[slot-in])
	}
	return out
}

// appendDecimal is appendNumber for a value whose decimal has been found.
func (e encoding) appendDecimal(out []byte, v float64, d *number.Decimal) []byte {
	if e == packed || math.IsNaN(v) || cap(out)-len(out) < number.Room {
		return e.appendNumber(out, v)
	}
	room := (*[number.Room]byte)(out[len(out) : len(out)+number.Room])
	size := d.Put(room, v)
	room[size] = byte(e)
	return out[:len(out)+size+1]
}
