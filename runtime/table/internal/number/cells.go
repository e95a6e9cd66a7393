package number

// Span is a place in a text.
type Span struct{ Start, End uint32 }

// Cursor reads the plain numbers of a delimited line.
type Cursor struct {
	// Text has Padding bytes before its first line and after its last. Each line ends with a newline.
	Text []byte
	// At is where the next cell starts.
	At               int
	Delimiter, Point byte
}

// Cells reads cells for as long as they hold a number, perhaps after spaces, and
// nothing else. Cell i goes to values[slots[i]], and its place to spans[i]. It
// stops after the end of the line or before a negative slot, and returns how many it read.
func (c *Cursor) Cells(slots []int, values []float64, spans []Span) (n int) {
	for n < len(slots) {
		if read := cellsInBulk(c, slots[n:], values, spans[n:len(slots)]); read > 0 {
			n += read
		} else if slots[n] >= 0 && c.cell(&values[slots[n]], &spans[n]) {
			n++
		} else {
			break
		}
		if c.Text[c.At-1] == '\n' {
			break
		}
	}
	return n
}

func (c *Cursor) cell(value *float64, span *Span) bool {
	start := c.At
	for c.Text[start] == ' ' {
		start++
	}
	v, size := Scan(c.Text[start:], c.Point)
	next := start + size
	if c.Text[next] == '\r' && c.Text[next+1] == '\n' {
		next++
	}
	if size == 0 || c.Text[next] != c.Delimiter && c.Text[next] != '\n' {
		return false
	}
	*value, *span, c.At = v, Span{uint32(start), uint32(start + size)}, next+1
	return true
}
