package table

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// readSize is how much text is read at a time.
const readSize = 128 << 10

// records splits text into records, each of which ends with a newline.
type records struct {
	name string
	r    io.Reader
	// text is what has been read and not yet taken. It is the tail of buffer.
	buffer, text []byte
	final        bool
	// returns says that lines end with a carriage return alone.
	returns bool
	// sheet says that the text stands for a sheet of a workbook.
	sheet bool
	// line is the number of the first line of text.
	line int
	// read counts the file's own bytes, out of size, which is 0 if unknown.
	read, size int64
}

func newRecords(name string, r io.Reader, size int64) *records {
	s := &records{name: name, line: 1, size: size}
	s.r = transform.NewReader(counter{r, &s.read}, unicode.BOMOverride(transform.Nop))
	return s
}

type counter struct {
	r io.Reader
	n *int64
}

func (c counter) Read(p []byte) (int, error) {
	n, err := c.r.Read(p)
	*c.n += int64(n)
	return n, err
}

// more reads on. It takes more at a time while nothing is taken, so that long lines cost linear time.
func (s *records) more() error {
	first, kept := s.buffer == nil, len(s.text)
	size := max(readSize, kept)
	s.buffer = slices.Grow(append(s.buffer[:0], s.text...), size+1)
	n := 0
	for n < size && !s.final {
		got, err := s.r.Read(s.buffer[kept+n : kept+size])
		if n, s.final = n+got, err == io.EOF; err != nil && !s.final {
			return readFailure(s.name, err)
		}
	}
	s.text = s.buffer[:kept+n]
	fresh := s.text[kept:]
	if first {
		s.returns = !bytes.Contains(fresh, []byte("\r\n")) && bytes.Count(fresh, []byte{'\r'}) > bytes.Count(fresh, []byte{'\n'})
	}
	for i := 0; s.returns && i < len(fresh); i++ {
		if fresh[i] == '\r' {
			fresh[i] = '\n'
		}
	}
	if s.final && len(s.text) > 0 && s.text[len(s.text)-1] != '\n' {
		s.text = append(s.text, '\n')
	}
	return nil
}

// peek returns the record that starts at an offset in the text not yet taken,
// and its number of lines; or io.EOF. The record lasts until the next call.
func (s *records) peek(d delimiter, offset int) (record []byte, lines int, err error) {
	for {
		text := s.text[offset:]
		size, lines := d.recordSize(text, s.final)
		switch {
		case size > maxLineSize || size == 0 && len(text) > maxLineSize:
			line := s.line + bytes.Count(s.text[:offset], []byte{'\n'})
			return nil, 0, fmt.Errorf("%s:%d: a line is longer than the limit of %d MB", s.name, line, maxLineSize>>20)
		case size > 0:
			return text[:size], lines, nil
		case s.final:
			return nil, 0, io.EOF
		}
		if err := s.more(); err != nil {
			return nil, 0, err
		}
	}
}

// take moves past some bytes, which hold that many lines.
func (s *records) take(size, lines int) { s.text, s.line = s.text[size:], s.line+lines }

func (s *records) progress() (done, total int64) { return max(0, s.read-int64(len(s.text))), s.size }
