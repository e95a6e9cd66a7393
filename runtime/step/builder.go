package step

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/pclc/pclc/runtime/program"
)

// builder holds what every method knows of a row before it iterates.
type builder struct {
	graph
	*Config
	layout Layout
	vars   []variable
	// kept is the truth, for each of Laws, that the row keeps it.
	kept []ref
	// switches holds the numbers of those that the laws use.
	switches []int
	// smooth says of each of the program's switches that it makes no corner.
	smooth []bool
	// poles says of each of the program's nodes that it can be boundless.
	poles []bool
	// precision is the inverse of the correlation matrix, or nil without one.
	precision *mat.SymDense
	// widest is the largest eigenvalue of the correlation matrix.
	widest float64
}

// variable is an output. The solver moves its coordinate: the value itself or,
// if log is set, the logarithm of the value's ratio to start. Either way a
// variable that does not move keeps its bits.
type variable struct {
	log, unknown, inLaw bool
	start, sigma        ref
	lower, upper        ref // on the value, or none
	origin, low, high   ref // start, lower and upper as coordinates
}

func newBuilder(c *Config) *builder {
	p := c.Program
	b := &builder{graph: graph{program.NewGraph()}, Config: c, widest: 1, smooth: p.SmoothSwitches(), poles: c.findPoles()}
	l := &b.layout
	l.Inputs, l.Predicted = b.reserve(len(p.Inputs)), b.reserve(len(p.Outputs))
	b.kept = make([]ref, len(c.Laws))
	for j := range b.kept {
		b.kept[j] = one
	}
	if c.Open {
		names := p.LawNames()
		l.Mask, l.Params, l.Sigmas = b.reserve(len(names)), b.reserve(len(p.Params)), b.reserve(p.Predicted())
		keeps := map[string]ref{}
		for k, name := range names {
			keeps[name] = b.less(zero, b.abs(b.slot(l.Mask+k)))
		}
		for j, law := range c.Laws {
			b.kept[j] = keeps[p.Laws[law].Name]
		}
	}
	l.Point, l.Live, l.Verdict, l.Distance = b.reserve(len(p.Outputs)), b.reserve(1), b.reserve(1), b.reserve(1)
	c.leaves(func(n program.Node) {
		if n.Op == program.Side {
			b.switches = append(b.switches, int(n.A))
		}
	})
	b.declare()
	return b
}

// reserve returns the first of n new slots.
func (b *builder) reserve(n int) int {
	b.layout.Slots += n
	return b.layout.Slots - n
}

// at returns a copier of the program's expressions, with the outputs at values.
func (b *builder) at(values []ref) *program.Copier {
	return b.Program.CopyInto(b.Graph, func(op program.Op, n int) ref {
		switch {
		case op == program.Output:
			return values[n]
		case op == program.Input:
			return b.slot(b.layout.Inputs + n)
		case b.Open:
			return b.slot(b.layout.Params + n)
		}
		return b.Const(b.Params[n])
	})
}

func (b *builder) declare() {
	outputs := b.Program.Outputs
	predicted := make([]ref, len(outputs))
	for i, out := range outputs {
		predicted[i] = b.slot(b.layout.Predicted + i)
		if floor := cmp.Or(out.Floor, entry(b.Metric.Floor, i)); floor > 0 && b.Logarithmic(i) && !out.Unknown {
			predicted[i] = b.clamp(predicted[i], b.Const(floor), none)
		}
	}
	source := b.at(predicted)
	for i, inLaw := range b.InLaws() {
		out := &outputs[i]
		v := variable{
			log: b.Logarithmic(i), unknown: out.Unknown, inLaw: inLaw, start: predicted[i], sigma: zero,
			lower: source.Copy(out.Lower), upper: source.Copy(out.Upper),
		}
		if v.unknown {
			given := b.all(b.finite(v.start), b.less(zero, b.abs(v.start)))
			v.start = b.Select(given, v.start, max(zero, source.Copy(out.Guess)))
		} else {
			v.sigma = b.sigma(i, v, source)
		}
		v.origin, v.low, v.high = v.start, v.lower, v.upper
		if v.log {
			if v.lower != none {
				if limit, ok := b.Constant(v.lower); ok && limit <= 0 {
					v.lower = none
				}
			}
			v.origin, v.low, v.high = zero, b.logRatio(v.lower, v.start), b.logRatio(v.upper, v.start)
		}
		b.vars = append(b.vars, v)
	}
}

func (b *builder) sigma(i int, v variable, source *program.Copier) ref {
	sigma := one // of an output that nothing moves
	switch {
	case b.overrides(i):
		size := b.abs(v.start)
		if v.log {
			size = one
		}
		sigma = b.Add(b.Const(entry(b.Metric.Sigma, i)), b.scale(entry(b.Metric.Relative, i), size))
	case b.HasSigma(i):
		sigma = source.Copy(b.Program.Outputs[i].Sigma)
	case v.inLaw:
		sigma = b.Const(math.NaN())
	}
	if b.Open {
		given := b.slot(b.layout.Sigmas + i)
		return b.Select(b.Apply(program.Equal, given, zero), sigma, given)
	}
	return sigma
}

func (b *builder) logRatio(bound, start ref) ref {
	if bound == none {
		return none
	}
	return b.Apply(program.Log, b.Div(b.clamp(bound, zero, none), start))
}

// moves reports whether the iteration can change v.
func (b *builder) moves(v variable) bool { return v.inLaw || b.precision != nil && !v.unknown }

// value returns the output at coordinate u, which must be within its limits.
func (b *builder) value(v variable, u ref) ref {
	if !v.log {
		return u
	}
	value := b.Mul(v.start, b.Apply(program.Exp, u))
	// Rounding must neither cross a bound nor stop short of one.
	if v.lower != none {
		value = b.Select(b.atMost(u, v.low), v.lower, value)
	}
	if v.upper != none {
		value = b.Select(b.atMost(v.high, u), v.upper, value)
	}
	return b.clamp(value, v.lower, v.upper)
}

// usable is the truth that the row states a problem: nothing is missing, and its bounds and sigmas make sense.
func (b *builder) usable() ref {
	var numbers []ref
	for k, needed := range b.NeededInputs() {
		if needed {
			numbers = append(numbers, b.slot(b.layout.Inputs+k))
		}
	}
	truths := []ref{b.finite(b.Const(b.widest))}
	for i, v := range b.vars {
		if v.unknown && !v.inLaw {
			continue
		}
		if !v.unknown {
			numbers = append(numbers, b.slot(b.layout.Predicted+i))
		}
		truths = append(truths, b.atMost(zero, v.sigma), b.finite(v.sigma), b.ordered(program.LessEq, v.lower, v.upper))
		for _, bound := range []ref{v.lower, v.upper} {
			truths = append(truths, b.ordered(program.LessEq, bound, bound))
		}
		if v.log {
			truths = append(truths, b.less(zero, v.start), b.ordered(program.Less, zero, v.upper))
		}
	}
	return b.all(b.all(truths...), b.finite(b.Sum(numbers...)))
}

// begin returns what every method's Start assigns.
func (b *builder) begin() []Assign {
	assigns := []Assign{{b.layout.Live, b.when(b.usable(), one)}, {b.layout.Verdict, zero}}
	for i, v := range b.vars {
		switch {
		case b.moves(v):
		case v.unknown:
			assigns = append(assigns, Assign{b.layout.Point + i, b.Const(math.NaN())})
		default:
			assigns = append(assigns, Assign{b.layout.Point + i, b.clamp(v.start, v.lower, v.upper)})
		}
	}
	return assigns
}
