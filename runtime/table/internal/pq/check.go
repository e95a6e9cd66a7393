package pq

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// The library allocates whatever a file claims to need, and running out of
// memory cannot be recovered from. So the claims are checked first.

const (
	maxFooterSize = 128 << 20
	maxPageSize   = 256 << 20
	maxPageValues = 1 << 25
	maxNesting    = 16
)

var errDamaged = errors.New("it is damaged or cut short")

// checkFooter makes sure that each list and string in the footer is as long as it says.
func checkFooter(file *io.SectionReader) error {
	var tail [8]byte
	if _, err := file.ReadAt(tail[:], file.Size()-8); err != nil || string(tail[4:]) != "PAR1" {
		return errDamaged
	}
	size := int64(binary.LittleEndian.Uint32(tail[:]))
	if size > min(maxFooterSize, file.Size()-12) {
		return errDamaged
	}
	footer := func() io.Reader { return io.NewSectionReader(file, file.Size()-8-size, size) }
	var schema struct {
		Elements []format.SchemaElement `thrift:"2,required"`
	}
	if _, err := decode(footer, &schema); err != nil {
		return err
	}
	children := 0
	for _, element := range schema.Elements {
		if children += int(element.NumChildren.V); element.NumChildren.V < 0 || children >= len(schema.Elements) {
			return errDamaged
		}
	}
	return nil
}

// checkPages makes sure that a column chunk's pages are of a size that can be held.
func checkPages(file *io.SectionReader, chunk *format.ColumnMetaData) error {
	at := chunk.DataPageOffset
	if chunk.DictionaryPageOffset != 0 {
		at = chunk.DictionaryPageOffset
	}
	if at < 0 || chunk.TotalCompressedSize < 0 || chunk.TotalCompressedSize > file.Size()-at {
		return errDamaged
	}
	for end := at + chunk.TotalCompressedSize; at < end; {
		var h format.PageHeader
		size, err := decode(func() io.Reader { return io.NewSectionReader(file, at, end-at) }, &h)
		if at += size; err != nil || h.CompressedPageSize < 0 || int64(h.CompressedPageSize) > end-at {
			return errDamaged
		}
		v2 := &h.DataPageHeaderV2.V
		values := max(uint32(h.DataPageHeader.V.NumValues), uint32(v2.NumValues), uint32(h.DictionaryPageHeader.V.NumValues))
		if uint32(max(h.UncompressedPageSize, h.CompressedPageSize)) > maxPageSize || h.UncompressedPageSize < 0 || values > maxPageValues {
			return fmt.Errorf("a page is larger than the limit of %d MB or %d values", maxPageSize>>20, maxPageValues)
		}
		if chunk.Codec == format.Snappy && (!v2.IsCompressed.Valid || v2.IsCompressed.V) { // which states a size of its own
			var lead [binary.MaxVarintLen32]byte
			levels := int64(v2.DefinitionLevelsByteLength) + int64(v2.RepetitionLevelsByteLength)
			n, _ := file.ReadAt(lead[:], at+levels) // the library reports a short page
			if size, _ := binary.Uvarint(lead[:n]); levels < int64(h.CompressedPageSize) && size > uint64(h.UncompressedPageSize) {
				return errDamaged
			}
		}
		at += int64(h.CompressedPageSize)
	}
	return nil
}

// decode reads a Thrift structure into v once it is known to be whole, and returns its size.
func decode(open func() io.Reader, v any) (int64, error) {
	const bufferSize = 512
	var protocol thrift.CompactProtocol
	source := &io.LimitedReader{R: open(), N: maxFooterSize}
	buffered := bufio.NewReaderSize(source, bufferSize)
	if skip(protocol.NewReader(buffered), buffered, thrift.STRUCT, 0) != nil {
		return 0, errDamaged
	}
	text := make([]byte, maxFooterSize-source.N-int64(buffered.Buffered()))
	if _, err := io.ReadFull(open(), text); err != nil || thrift.Unmarshal(&protocol, text, v) != nil {
		return 0, errDamaged
	}
	return int64(len(text)), nil
}

// skip reads past one value, and keeps none of it.
func skip(r thrift.Reader, raw *bufio.Reader, t thrift.Type, depth int) (err error) {
	if depth > maxNesting {
		return errDamaged
	}
	switch t {
	case thrift.TRUE, thrift.FALSE, thrift.I8:
		_, err = raw.Discard(1)
	case thrift.I16, thrift.I32, thrift.I64:
		_, err = r.ReadInt64()
	case thrift.DOUBLE:
		_, err = raw.Discard(8)
	case thrift.BINARY:
		var n int
		if n, err = r.ReadLength(); err == nil {
			_, err = raw.Discard(n)
		}
	case thrift.LIST:
		var list thrift.List
		for list, err = r.ReadList(); list.Size > 0 && err == nil; list.Size-- {
			err = skip(r, raw, list.Type, depth+1)
		}
	case thrift.STRUCT:
		for err == nil {
			var field thrift.Field
			if field, err = r.ReadField(); err != nil || field.Type == thrift.STOP {
				break
			} else if field.Type != thrift.TRUE && field.Type != thrift.FALSE { // these have no more than their type
				err = skip(r, raw, field.Type, depth+1)
			}
		}
	default:
		return errDamaged
	}
	return err
}
