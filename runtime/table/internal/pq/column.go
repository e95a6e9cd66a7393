package pq

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
	"uuid"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/x448/float16"

	"github.com/pclc/pclc/runtime/table/internal/number"
)

// Column is a name and a type.
type Column struct {
	Name string
	// Repeated says that a cell holds a list.
	Repeated bool
	// Nullable says that a cell may be null.
	Nullable bool

	typ     parquet.Type
	logical format.LogicalTypeValue // or nil
}

func newColumn(leaf *parquet.Column) Column {
	c := Column{Name: strings.Join(leaf.Path(), "."), Repeated: leaf.MaxRepetitionLevel() > 0, Nullable: leaf.MaxDefinitionLevel() > 0, typ: leaf.Type()}
	if logical := c.typ.LogicalType(); logical != nil {
		c.logical = logical.Value
	}
	if c.Repeated {
		c.Name = leaf.Path()[0]
	}
	return c
}

// Floats returns a column of float64.
func Floats() Column { return Column{typ: parquet.DoubleType} }

// Integers returns a column of int64.
func Integers() Column { return Column{typ: parquet.Int64Type} }

// Texts returns a column of strings.
func Texts() Column { return Column{typ: parquet.String().Type()} }

// IsFloat reports whether the column holds floating-point numbers.
func (c *Column) IsFloat() bool {
	_, half := c.logical.(*format.Float16Type)
	return half || c.typ.Kind() == parquet.Float || c.typ.Kind() == parquet.Double
}

// IsInteger reports whether the column holds whole numbers.
func (c *Column) IsInteger() bool {
	_, sized := c.logical.(*format.IntType)
	return sized || c.logical == nil && (c.typ.Kind() == parquet.Int32 || c.typ.Kind() == parquet.Int64)
}

// IsNumber reports whether the column holds numbers of any type.
func (c *Column) IsNumber() bool {
	_, decimal := c.logical.(*format.DecimalType)
	return decimal || c.IsFloat() || c.IsInteger()
}

// Number returns a value of a column of numbers. Null is NaN.
func (c *Column) Number(v *Value) float64 {
	if v.Kind() == parquet.Double || c.IsFloat() {
		return float(v)
	}
	var buffer [32]byte
	if x, err := strconv.ParseFloat(string(c.AppendText(buffer[:0], v)), 64); err == nil {
		return x
	}
	return math.NaN()
}

func float(v *Value) float64 {
	switch v.Kind() {
	case parquet.Double:
		return v.Double()
	case parquet.Float:
		return float64(v.Float())
	case parquet.FixedLenByteArray:
		return float64(float16.Frombits(binary.LittleEndian.Uint16(v.ByteArray())).Float32())
	}
	return math.NaN()
}

// AppendText appends a value as text. Null and NaN are empty.
func (c *Column) AppendText(text []byte, v *Value) []byte {
	if v.IsNull() || c.IsFloat() && math.IsNaN(float(v)) {
		return text
	}
	if c.IsFloat() {
		return number.Append(text, float(v))
	}
	whole := v.Int64()
	if v.Kind() == parquet.Int32 {
		whole = int64(v.Int32())
	}
	switch t := c.logical.(type) {
	case *format.DateType:
		return number.AppendTime(text, whole, 24*time.Hour)
	case *format.TimestampType:
		if text = number.AppendTime(text, whole, t.Unit.Value.Duration()); t.IsAdjustedToUTC {
			text = append(text, 'Z')
		}
		return text
	case *format.TimeType:
		return time.Time{}.Add(time.Duration(whole)*t.Unit.Value.Duration()).AppendFormat(text, "15:04:05.999999999")
	case *format.UUIDType:
		return append(text, uuid.UUID(v.ByteArray()).String()...)
	case *format.DecimalType:
		return appendDecimal(text, v, whole, int(t.Scale))
	case *format.IntType:
		if !t.IsSigned && v.Kind() == parquet.Int32 {
			whole = int64(v.Uint32())
		} else if !t.IsSigned {
			return strconv.AppendUint(text, v.Uint64(), 10)
		}
	}
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(text, v.Boolean())
	case parquet.Int32, parquet.Int64:
		return strconv.AppendInt(text, whole, 10)
	case parquet.Int96: // Spark's timestamps: nanoseconds, and a Julian day
		const epoch = 2440588
		t := v.Int96()
		return time.Unix((int64(t[2])-epoch)*24*3600, t.Int64()).UTC().AppendFormat(text, time.RFC3339Nano)
	}
	if raw := v.ByteArray(); !utf8.Valid(raw) || c.logical == nil && bytes.ContainsRune(raw, 0) {
		return hex.AppendEncode(text, v.ByteArray())
	}
	return append(text, v.ByteArray()...)
}

func appendDecimal(text []byte, v *Value, whole int64, scale int) []byte {
	const mostDigits, mostBytes = 100, 64
	n := big.NewInt(whole)
	if v.Kind() == parquet.ByteArray || v.Kind() == parquet.FixedLenByteArray {
		raw := v.ByteArray()
		if len(raw) > mostBytes {
			return hex.AppendEncode(append(text, "0x"...), raw)
		}
		if n.SetBytes(raw); len(raw) > 0 && raw[0] >= 0x80 {
			n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(raw))))
		}
	}
	if scale < 0 || scale > mostDigits {
		return strconv.AppendInt(append(n.Append(text, 10), 'e'), int64(-scale), 10)
	}
	power := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return append(text, new(big.Rat).SetFrac(n, power).FloatString(scale)...)
}

// AppendRaw appends a value in the form that [Writer.SetRaw] takes, which loses nothing.
func AppendRaw(raw []byte, v *Value) []byte {
	if v.IsNull() {
		return raw
	}
	return v.AppendBytes(append(raw, 1))
}
