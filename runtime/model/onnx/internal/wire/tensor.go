package wire

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/x448/float16"
)

// Type is the type of a tensor's elements.
type Type int

// The types that can be read.
const (
	Float  Type = 1
	Int32  Type = 6
	Int64  Type = 7
	Bool   Type = 9
	Half   Type = 10
	Double Type = 11
)

var elements = map[Type]struct {
	size int
	read func([]byte) float64
}{
	Float:  {4, func(b []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(b))) }},
	Int32:  {4, func(b []byte) float64 { return float64(int32(binary.LittleEndian.Uint32(b))) }},
	Int64:  {8, func(b []byte) float64 { return float64(int64(binary.LittleEndian.Uint64(b))) }},
	Bool:   {1, func(b []byte) float64 { return float64(min(b[0], 1)) }},
	Half:   {2, func(b []byte) float64 { return fromHalf(binary.LittleEndian.Uint16(b)) }},
	Double: {8, func(b []byte) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(b)) }},
}

func fromHalf(bits uint16) float64 { return float64(float16.Frombits(bits).Float32()) }

// Known reports whether the type can be read.
func (t Type) Known() bool { return elements[t].size > 0 }

// Whole reports whether the type holds only whole numbers.
func (t Type) Whole() bool { return t == Int32 || t == Int64 || t == Bool }

func (t Type) appendRaw(list []float64, raw []byte) []float64 {
	e := elements[t]
	list = slices.Grow(list, len(raw)/e.size)
	for ; len(raw) >= e.size; raw = raw[e.size:] {
		list = append(list, e.read(raw))
	}
	return list
}

// Tensor is a constant, which has as many numbers as its shape says. If its type
// is not known, it has neither.
type Tensor struct {
	Name    string
	Type    Type
	Shape   []int
	Numbers []float64
}

// MaxRank limits the number of a tensor's dimensions.
const MaxRank = 16

func (p *parser) tensor(f field) *Tensor {
	t, place, outside := &Tensor{}, map[string]string{}, false
	var sizes []float64
	var raw []byte
	for f := range p.message(f) {
		switch f.number {
		case 1:
			sizes = p.appendWholes(sizes, f)
		case 2:
			t.Type = Type(p.whole(f))
		case 4:
			t.Numbers = p.appendFloats(t.Numbers, f, Float)
		case 5, 7:
			t.Numbers = p.appendWholes(t.Numbers, f)
		case 8:
			t.Name = p.text(f)
		case 9:
			raw = p.bytes(f)
		case 10:
			t.Numbers = p.appendFloats(t.Numbers, f, Double)
		case 13:
			for key := range p.each(f, 1) {
				for value := range p.each(f, 2) {
					place[p.text(key)] = p.text(value)
				}
			}
		case 14:
			outside = p.whole(f) == 1
		}
	}
	if p.err != nil || !t.Type.Known() {
		return &Tensor{Name: t.Name, Type: t.Type}
	}
	if t.Type == Half {
		for i, bits := range t.Numbers {
			t.Numbers[i] = fromHalf(uint16(bits))
		}
	}
	count := 1.0
	for _, size := range sizes {
		if count *= size; size < 0 || max(size, count) > math.MaxInt32 || len(t.Shape) == MaxRank {
			p.fail(fmt.Errorf("tensor %q has an impossible shape", t.Name))
			return t
		}
		t.Shape = append(t.Shape, int(size))
	}
	size := elements[t.Type].size
	if outside {
		raw = p.fetch(t.Name, place, int64(count)*int64(size))
	}
	if len(t.Numbers)*size+len(raw) != int(count)*size {
		p.fail(fmt.Errorf("tensor %q of shape %v has %d numbers, so the file is damaged", t.Name, t.Shape, len(t.Numbers)+len(raw)/size))
		return t
	}
	t.Numbers = t.Type.appendRaw(t.Numbers, raw)
	return t
}

// fetch reads a tensor's bytes from a side file.
func (p *parser) fetch(name string, place map[string]string, length int64) []byte {
	offset, err := strconv.ParseInt(cmp.Or(place["offset"], "0"), 10, 64)
	if stated, ok := place["length"]; err != nil || offset < 0 || ok && stated != strconv.FormatInt(length, 10) {
		p.fail(fmt.Errorf("tensor %q has an offset or length that does not fit its shape", name))
		return nil
	}
	raw, err := p.side(place["location"], offset, length)
	if err != nil {
		p.fail(fmt.Errorf("tensor %q is in the side file %q: %w", name, place["location"], err))
	}
	return raw
}
