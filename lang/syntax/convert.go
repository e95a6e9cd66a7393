package syntax

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/alecthomas/participle/v2/lexer"
)

// convert turns the parser's tree, which has a node for each level of precedence, into a Statement.
func (s *scanner) convert(t *statement) *Statement {
	named := func(name lexer.Token) []Target { return []Target{{Word: wordOf(name)}} }
	switch {
	case t.Declaration != nil:
		return s.declaration(t.Declaration)
	case t.Law != nil:
		return &Statement{
			Targets: []Target{s.target(t.Law.Target)}, Within: s.sum(t.Law.Within),
			Value: compare(s.sum(t.Law.Left), t.Law.Relation, s.sum(t.Law.Right)),
		}
	case t.Definition != nil:
		return &Statement{Targets: []Target{s.target(t.Definition.Target)}, Value: s.clause(t.Definition.Value)}
	case t.Function != nil:
		if len(t.Function.Parameters) > MaxArguments {
			s.fail(spanOf(t.Function.Name), fmt.Sprintf("a fn may have at most %d arguments", MaxArguments), "an array can be one argument")
		}
		return &Statement{Targets: named(t.Function.Name), Words: words(t.Function.Parameters), Value: s.clause(t.Function.Value)}
	case t.Index != nil:
		return &Statement{Targets: named(t.Index.Name), Value: s.clause(t.Index.Value)}
	case t.Table != nil:
		st := &Statement{Targets: named(t.Table.Name), Words: []Word{wordOf(t.Table.File)}}
		if t.Table.Key != nil {
			st.Words = append(st.Words, wordOf(*t.Table.Key))
		}
		return st
	case t.Set != nil:
		return &Statement{Targets: named(t.Set.Name), Words: words(t.Set.Members)}
	}
	return &Statement{Targets: named(t.System.Token)}
}

func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func words(list []*word) []Word { return each(list, func(w *word) Word { return wordOf(w.Token) }) }

func (s *scanner) declaration(d *declaration) *Statement {
	st := &Statement{Targets: each(d.Targets, s.target)}
	if d.Unit != nil {
		st.Unit = new(wordOf(*d.Unit))
	}
	st.Tail = each(d.Tail, func(t *tail) Attribute {
		a := Attribute{Word: wordOf(t.Tokens[0]), Value: s.sum(t.Value)}
		if t.Floor != nil {
			a.Value = s.sum(t.Floor)
		} else if t.Alias != nil {
			a.Value = &Expr{Span: spanOf(*t.Alias), Kind: Text, Word: wordOf(*t.Alias)}
		}
		return a
	})
	return st
}

func (s *scanner) target(t *target) Target {
	return Target{Word: wordOf(t.Name), Axes: each(t.Axes, func(a *axis) Binder {
		if a.Binder != nil {
			return s.binder(a.Binder)
		}
		return Binder{Domain: s.clause(a.Domain)}
	})}
}

func (s *scanner) binder(b *binder) Binder {
	return Binder{Name: wordOf(b.Name), Domain: s.clause(b.Domain), Where: s.clause(b.Where)}
}

func node(kind Kind, args ...*Expr) *Expr {
	return &Expr{Span: args[0].To(args[len(args)-1].Span), Kind: kind, Args: args}
}

// join is node for an operator that needs no node when it has one operand.
func join(kind Kind, args []*Expr) *Expr {
	if len(args) == 1 {
		return args[0]
	}
	return node(kind, args...)
}

func compare(left *Expr, operator lexer.Token, right *Expr) *Expr {
	e := node(Compare, left, right)
	if e.Word = wordOf(operator); e.Word.Text == "=" {
		e.Word.Text = "=="
	}
	return e
}

// clause applies precedence: .. binds tightest, then comparisons, which chain, then and, then or.
func (s *scanner) clause(c *clause) *Expr {
	if c == nil {
		return nil
	}
	operands, operators := []*Expr{s.sum(c.First)}, []lexer.Token(nil)
	for _, l := range c.Rest {
		switch last := &operands[len(operands)-1]; {
		case l.Operator.Value != "..":
			operands, operators = append(operands, s.sum(l.Operand)), append(operators, l.Operator)
		case (*last).Kind == Range:
			s.fail(spanOf(l.Operator), "a range has two ends, as in 1..n")
		default:
			*last = node(Range, *last, s.sum(l.Operand))
		}
	}
	if len(operators) == 0 {
		return operands[0]
	}
	var anyOf, allOf []*Expr
	compared := false
	for i, op := range append(operators, lexer.Token{Value: "or"}) {
		if op.Value != "and" && op.Value != "or" {
			allOf, compared = append(allOf, compare(operands[i], op, operands[i+1])), true
			continue
		}
		if !compared {
			allOf = append(allOf, operands[i])
		}
		if compared = false; op.Value == "or" {
			anyOf, allOf = append(anyOf, join(And, allOf)), nil
		}
	}
	return join(Or, anyOf)
}

func (s *scanner) sum(t *sum) *Expr {
	if t == nil {
		return nil
	}
	return chain(Sum, s.product, t.First, t.Operators, t.Rest)
}

func (s *scanner) product(t *product) *Expr {
	e := chain(Product, s.factor, t.First, t.Operators, t.Rest)
	if len(t.Rest) == 0 {
		return e
	}
	factors := e.Args[:1]
	for _, f := range e.Args[1:] {
		switch before := factors[len(factors)-1]; {
		case f.Inverse && f.Kind == Number && before.Kind == Power && isNumeral(before.Args[1]) && strings.TrimLeft(s.Quote(before.Args[1].Span), "-−") == "1":
			s.fail(before.To(f.Span), "a fraction in an exponent needs brackets", "write it as in x^(1/2)")
		case !f.Inverse && isNumeral(before) && s.isSunkenPower(before, f):
			s.fail(before.To(f.Span), "this looks like a power of ten whose exponent is no longer raised", "write it as in 6.02e23 or 1.5e-3; for a plain product, write * with spaces around each operator")
		case f.Inverse || !isNumeral(before) || !isPowerOfTen(f):
			factors = append(factors, f)
		case before.Inverse && !strings.Contains(s.Text[before.End:f.Start], "*"):
			s.fail(before.To(f.Span), "it is unclear whether this power of ten divides or multiplies", "write the number as in 1.38e-23, or use brackets")
		case f.Kind == Quantity && !before.Inverse: // the unit of 1.2 * 10^3 [degC] is the whole number's
			f.Start, f.Args[0] = before.Start, node(Product, before, f.Args[0])
			factors[len(factors)-1] = f
		default:
			factors = append(factors, f)
		}
	}
	return join(Product, factors)
}

var sunkenPower = regexp.MustCompile(`^(?:\s*[×·⋅]\s*10[1-9]\d?(?:[^.\deE]|$)|\s*[×·⋅*]\s*10[-−–]\d)`)

// isSunkenPower reports whether a factor is like the 1023 or 10−3 that copying 6.02×10²³ or 1.5×10⁻³ from a PDF gives.
func (s *scanner) isSunkenPower(before, f *Expr) bool {
	return strings.HasPrefix(s.Text[f.Start:], "10") && sunkenPower.MatchString(s.Text[before.End:min(len(s.Text), f.Start+8)])
}

func isNumeral(e *Expr) bool { return e.Kind == Number || e.Kind == Negate && e.Args[0].Kind == Number }

// isPowerOfTen allows a unit after it.
func isPowerOfTen(e *Expr) bool {
	if e.Kind == Quantity {
		e = e.Args[0]
	}
	return e.Kind == Power && e.Args[0].Kind == Number && e.Args[0].Number == 10 && isNumeral(e.Args[1])
}

func chain[T any](kind Kind, convert func(T) *Expr, first T, operators []string, rest []T) *Expr {
	if len(rest) == 0 {
		return convert(first)
	}
	args := append(make([]*Expr, 0, 1+len(rest)), convert(first))
	for i, t := range rest {
		args = append(args, convert(t))
		args[i+1].Inverse = operators[i] == "-" || operators[i] == "/"
	}
	return node(kind, args...)
}

func (s *scanner) factor(f *factor) *Expr {
	end := len(f.Tokens)
	if f.Exponent != nil {
		end -= 1 + len(f.Exponent.Tokens)
	}
	for _, suffix := range f.Suffixes {
		end -= len(suffix.Tokens)
	}
	e := s.atom(f, f.Tokens[len(f.Signs):end])
	for _, suffix := range f.Suffixes[:min(len(f.Suffixes), MaxNesting)] {
		e = s.suffix(e, suffix)
	}
	if len(f.Suffixes) > MaxNesting {
		s.fail(e.Span, "too many brackets or primes follow this value")
	}
	if f.Exponent != nil {
		if e.Kind == Quantity && e.Args[0].Kind == Number && e.Args[0].Number != 1 {
			number := e.Args[0].Word.Text
			s.fail(e.Span, "it is unclear whether the power is of the unit alone, or of the number too",
				fmt.Sprintf("put the power inside the brackets, as in %s [m^2], or write (%[1]s [%s])^...", number, e.Word.Text))
		}
		e = power(e, s.factor(f.Exponent))
	}
	if minuses := len(slices.DeleteFunc(f.Signs, func(sign string) bool { return sign != "-" })); minuses%2 == 1 {
		e = negate(e, f.Tokens[0].Pos.Offset)
	}
	return e
}

// power gives the unit in 10^-3 [m] to the whole power.
func power(base, exponent *Expr) *Expr {
	if base.Kind != Number || exponent.Kind != Quantity {
		return node(Power, base, exponent)
	}
	exponent.Start, exponent.Args[0] = base.Start, node(Power, base, exponent.Args[0])
	return exponent
}

// negate keeps the sign of -5 [degC] with the number, where it means five below zero.
func negate(e *Expr, start int) *Expr {
	if e.Kind == Quantity {
		e.Start, e.Args[0] = start, negate(e.Args[0], start)
		return e
	}
	return &Expr{Span: Span{start, e.End}, Kind: Negate, Args: []*Expr{e}}
}

func (s *scanner) atom(f *factor, tokens []lexer.Token) *Expr {
	e := &Expr{Span: spanOf(tokens[0]).To(spanOf(tokens[len(tokens)-1])), Word: wordOf(tokens[0])}
	switch {
	case f.Group != nil:
		e.Kind, e.Args = Group, []*Expr{s.clause(f.Group)}
	case f.Reduce != nil:
		e.Kind, e.Binders, e.Args = Reduce, each(f.Reduce.Binders, s.binder), []*Expr{s.sum(f.Reduce.Body)}
	case f.List != nil && f.List.Subset != nil:
		e.Kind, e.Binders = Subset, []Binder{s.binder(f.List.Subset)}
	case f.List != nil:
		e.Kind, e.Args = List, each(f.List.Items, s.clause)
	case tokens[0].Type == nameToken:
		e.Kind = Name
	case tokens[0].Type == stringToken:
		e.Kind = Text
	case tokens[0].Type == numberToken:
		var err error
		if e.Number, err = strconv.ParseFloat(e.Word.Text, 64); err != nil {
			s.fail(e.Span, "this number is too large: the limit is about 1.8e308")
		} else if digits, _, _ := strings.Cut(e.Word.Text, "e"); e.Number == 0 && strings.Trim(digits, "0.") != "" {
			s.fail(e.Span, "this number is too small: the limit is about 5e-324")
		}
	default: // {}
		e.Kind = List
	}
	return e
}

func (s *scanner) suffix(operand *Expr, t *suffix) *Expr {
	first, last := t.Tokens[0], t.Tokens[len(t.Tokens)-1]
	e := &Expr{Span: operand.To(spanOf(last)), Word: wordOf(last), Args: []*Expr{operand}}
	switch first.Value {
	case "[":
		e.Kind, e.Args = Subscript, append(e.Args, each(t.Subscripts, s.sum)...)
	case "(":
		if operand.Kind == Prime && operand.Args[0].Kind == Name { // f'(x) is f(x)'
			e.Kind, e.Args[0] = Prime, s.suffix(operand.Args[0], t)
			break
		}
		if operand.Kind == Number && slices.ContainsFunc(functions, func(name string) bool {
			return strings.HasSuffix(strings.TrimRight(s.Text[:operand.Start], "^-"), name)
		}) {
			s.fail(spanOf(first), "a function's power goes after its brackets", "write it as in sin(x)^2, and an inverse as in asin(x)")
		} else if operand.Kind != Name {
			s.fail(spanOf(first), "an operator is missing before (", "for a product, write * before the bracket")
		}
		e.Kind, e.Word, e.Args = Call, operand.Word, each(t.Arguments, s.clause)
	case ".":
		e.Kind = Column
	case "%":
		e.Kind = Percent
	case "'":
		e.Kind = Prime
	default:
		e.Kind = Quantity
	}
	return e
}
