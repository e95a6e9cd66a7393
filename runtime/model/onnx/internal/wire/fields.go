package wire

import (
	"fmt"
	"iter"

	"google.golang.org/protobuf/encoding/protowire"
)

// parser walks protocol buffers. After its first fault every message seems empty.
type parser struct {
	side         SideReader
	parts, depth int
	err          error
}

// field holds a varint in value, and the bytes of anything else in data.
type field struct {
	number protowire.Number
	kind   protowire.Type
	value  uint64
	data   []byte
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *parser) countPart() {
	if p.parts++; p.parts > MaxParts {
		p.fail(fmt.Errorf("it has more than %d nodes, tensors and other parts", MaxParts))
	}
}

func (p *parser) fields(message []byte) iter.Seq[field] {
	return func(yield func(field) bool) {
		for rest := message; len(rest) > 0 && p.err == nil; {
			f, size := consume(rest)
			if size < 0 {
				p.fail(errDamaged)
				return
			}
			if rest = rest[size:]; !yield(f) {
				return
			}
		}
	}
}

// consume returns the first field of b and its size, which is negative if it is broken.
func consume(b []byte) (f field, size int) {
	var tag int
	if f.number, f.kind, tag = protowire.ConsumeTag(b); tag < 0 {
		return f, tag
	}
	switch b, size = b[tag:], -1; f.kind {
	case protowire.VarintType:
		f.value, size = protowire.ConsumeVarint(b)
	case protowire.BytesType:
		f.data, size = protowire.ConsumeBytes(b)
	case protowire.Fixed32Type, protowire.Fixed64Type:
		size = protowire.ConsumeFieldValue(f.number, f.kind, b)
		f.data = b[:max(size, 0)]
	default:
	}
	if size < 0 {
		return f, size
	}
	return f, tag + size
}

// message returns the fields of the message in f.
func (p *parser) message(f field) iter.Seq[field] {
	p.countPart()
	return p.fields(p.bytes(f))
}

// each returns those fields of the message in f that have the given number.
func (p *parser) each(f field, number protowire.Number) iter.Seq[field] {
	return func(yield func(field) bool) {
		for f := range p.message(f) {
			if f.number == number && !yield(f) {
				return
			}
		}
	}
}

func (p *parser) bytes(f field) []byte {
	if f.kind != protowire.BytesType {
		p.fail(errDamaged)
	}
	return f.data
}

func (p *parser) text(f field) string {
	p.countPart()
	return string(p.bytes(f))
}

func (p *parser) whole(f field) int {
	if f.kind != protowire.VarintType {
		p.fail(errDamaged)
	}
	return int(f.value)
}

// appendWholes appends one whole number, or a packed list of them.
func (p *parser) appendWholes(list []float64, f field) []float64 {
	if f.kind == protowire.VarintType {
		return append(list, float64(int64(f.value)))
	}
	for rest := p.bytes(f); len(rest) > 0; {
		v, size := protowire.ConsumeVarint(rest)
		if size < 0 {
			p.fail(errDamaged)
			break
		}
		list, rest = append(list, float64(int64(v))), rest[size:]
	}
	return list
}

// appendFloats appends one number of type t, or a packed list of them.
func (p *parser) appendFloats(list []float64, f field, t Type) []float64 {
	if f.kind == protowire.VarintType || len(f.data)%elements[t].size != 0 {
		p.fail(errDamaged)
		return list
	}
	return t.appendRaw(list, f.data)
}
