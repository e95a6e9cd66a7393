// Package envelope is the wrapper shared by pclc's binary files, and the plain
// encoding of what goes inside it.
//
// A file is 8 bytes of magic, a 4-byte version, an 8-byte payload length, the
// payload, and a CRC-32 of all that precedes it. Numbers are little-endian.
// This layout is the same in every version of every format.
package envelope

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
)

const (
	magicSize  = 8
	headerSize = magicSize + 4 + 8
	sumSize    = 4
)

// Format is one kind of file.
type Format struct {
	// Magic is the 8 bytes that start the file.
	Magic string
	// Name says in messages what the file is, such as "model file".
	Name string
	// Version is the one written, and the newest read. The first is 1.
	Version uint32
}

// Seal returns a file that holds payload.
func (f Format) Seal(payload []byte) []byte {
	file := make([]byte, magicSize, headerSize+len(payload)+sumSize)
	copy(file, f.Magic)
	file = binary.LittleEndian.AppendUint32(file, f.Version)
	file = binary.LittleEndian.AppendUint64(file, uint64(len(payload)))
	file = append(file, payload...)
	return binary.LittleEndian.AppendUint32(file, crc32.ChecksumIEEE(file))
}

// Matches reports whether file starts as this format does.
func (f Format) Matches(file []byte) bool { return bytes.HasPrefix(file, []byte(f.Magic)) }

// Open checks file and returns its payload, which shares its memory, and its
// version. It allocates nothing.
func (f Format) Open(file []byte) (payload []byte, version uint32, err error) {
	if !f.Matches(file) {
		return nil, 0, fmt.Errorf("not a %s", f.Name)
	}
	if len(file) < headerSize+sumSize {
		return nil, 0, fmt.Errorf("the %s is truncated: it has only %d bytes", f.Name, len(file))
	}
	version = binary.LittleEndian.Uint32(file[magicSize:])
	stated := binary.LittleEndian.Uint64(file[magicSize+4:])
	end := len(file) - sumSize
	switch held := uint64(end - headerSize); {
	case version > f.Version:
		return nil, 0, fmt.Errorf("the %s has format version %d, which is newer than this pclc reads (%d); upgrade pclc", f.Name, version, f.Version)
	case held < stated:
		return nil, 0, fmt.Errorf("the %s is truncated: its last %d bytes are missing", f.Name, stated-held)
	case held > stated:
		return nil, 0, fmt.Errorf("the %s is damaged: it is %d bytes longer than it says", f.Name, held-stated)
	case version == 0 || crc32.ChecksumIEEE(file[:end]) != binary.LittleEndian.Uint32(file[end:]):
		return nil, 0, fmt.Errorf("the %s is damaged: its checksum does not match", f.Name)
	}
	return file[headerSize:end:end], version, nil
}
