package program

import (
	"fmt"

	"github.com/pclc/pclc/runtime/internal/envelope"
)

// Change the version with any change to coder, and keep a file of the old one in testdata.
var lawc = envelope.Format{Magic: "\x89LAWC\r\n\x1a", Name: "compiled law file", Version: 1}

// IsFile reports whether data starts as a .lawc file does.
func IsFile(data []byte) bool { return lawc.Matches(data) }

// Encode returns the program as a .lawc file. Equal programs give equal bytes.
func (p *Program) Encode() []byte {
	c := coder{w: &envelope.Writer{}}
	c.program(p)
	return lawc.Seal(c.w.Payload)
}

// Decode reads a .lawc file. What it returns meets every rule that the types
// of this package state, so it is safe to run whoever wrote the file.
func Decode(file []byte) (*Program, error) {
	payload, _, err := lawc.Open(file)
	if err != nil {
		return nil, err
	}
	c, p := coder{r: envelope.NewReader(payload)}, &Program{Graph: &Graph{}}
	c.program(p)
	if err = c.r.Close(); err == nil {
		err = p.validate()
	}
	if err != nil {
		return nil, fmt.Errorf("the %s is damaged: %w", lawc.Name, err)
	}
	return p, nil
}

// coder states the format once: it writes each field to w or, if that is nil, reads it from r.
type coder struct {
	w *envelope.Writer
	r *envelope.Reader
}

func field[T any](c coder, v *T, write func(*envelope.Writer, T), read func(*envelope.Reader) T) {
	if c.w != nil {
		write(c.w, *v)
	} else {
		*v = read(c.r)
	}
}

func (c coder) int(v *int)       { field(c, v, (*envelope.Writer).Int, (*envelope.Reader).Int) }
func (c coder) bool(v *bool)     { field(c, v, (*envelope.Writer).Bool, (*envelope.Reader).Bool) }
func (c coder) float(v *float64) { field(c, v, (*envelope.Writer).Float, (*envelope.Reader).Float) }

func (c coder) text(texts ...*string) {
	for _, v := range texts {
		field(c, v, (*envelope.Writer).Text, (*envelope.Reader).Text)
	}
}

func (c coder) ref(refs ...*Ref) {
	for _, v := range refs {
		if c.w != nil {
			c.w.Int(int(*v))
		} else if n := c.r.Int(); n < int(None) || n >= MaxNodes {
			c.r.Fail("node %d is out of range", n)
		} else {
			*v = Ref(n)
		}
	}
}

// list codes a count and then the items, each of which takes at least size bytes.
func list[T any](c coder, items *[]T, size int, each func(*T)) {
	if c.w != nil {
		c.w.Int(len(*items))
	} else if n := c.r.Count(size); n > MaxNodes*4 {
		c.r.Fail("a list of %d items is too long", n)
	} else if n > 0 {
		*items = make([]T, n)
	}
	for i := range *items {
		each(&(*items)[i])
	}
}

func (c coder) program(p *Program) {
	c.text(&p.Name)
	list(c, &p.Graph.Nodes, 2, c.node)
	list(c, &p.Inputs, 18, c.variable)
	list(c, &p.Outputs, 18, c.variable)
	list(c, &p.Params, 10, func(v *Parameter) {
		c.text(&v.Name, &v.Unit)
		c.float(&v.Value)
	})
	previous := &Law{}
	list(c, &p.Laws, 11, func(law *Law) {
		c.law(law, previous)
		previous = law
	})
	list(c, &p.Switches, 4, func(s *Switch) {
		c.function(&s.Gap)
		c.bool(&s.Strict)
	})
	list(c, &p.Sets, 2, func(s *Set) {
		c.text(&s.Name)
		list(c, &s.Laws, 2, func(name *string) { c.text(name) })
	})
	list(c, &p.Lets, 3, func(let *Let) {
		c.text(&let.Name, &let.Unit)
		c.ref(&let.Value)
	})
}

func (c coder) node(n *Node) {
	if c.w != nil {
		c.w.Int(int(n.Op))
	} else if op := c.r.Int(); op < 0 || op >= int(numOps) {
		c.r.Fail("operation %d is unknown", op)
	} else {
		n.Op = Op(op)
	}
	if n.Op == Const {
		c.float(&n.Value)
	} else {
		c.ref([]*Ref{&n.A, &n.B, &n.C}[:max(1, n.Op.Arity())]...)
	}
}

func (c coder) variable(v *Variable) {
	c.text(&v.Name, &v.Alias, &v.Unit)
	c.bool(&v.Log)
	c.float(&v.Floor)
	c.ref(&v.Lower, &v.Upper, &v.Sigma, &v.Guess)
	c.int(&v.State)
	c.bool(&v.Unknown)
}

// law stores the name and text of an indexed law once.
func (c coder) law(law, previous *Law) {
	same := law.Name == previous.Name && law.Text == previous.Text
	if c.bool(&same); !same {
		c.text(&law.Name, &law.Text)
	} else if c.w == nil {
		law.Name, law.Text = previous.Name, previous.Text
	}
	c.text(&law.Label, &law.Unit)
	c.ref(&law.Left, &law.Right, &law.Within, &law.Conserved)
	c.bool(&law.Inequality)
	c.function(&law.Residual)
	list(c, &law.Terms, 1, func(term *Ref) { c.ref(term) })
}

func (c coder) function(f *Function) {
	c.ref(&f.Value)
	list(c, &f.Gradient, 2, func(d *Partial) {
		c.int(&d.Output)
		c.ref(&d.Value)
	})
	list(c, &f.Hessian, 3, func(d *SecondPartial) {
		c.int(&d.Row)
		c.int(&d.Col)
		c.ref(&d.Value)
	})
}
