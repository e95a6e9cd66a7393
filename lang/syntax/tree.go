// Package syntax reads the text of a law file into a tree, reports errors in
// it, and writes it back in the standard layout.
package syntax

// File is a parsed law file.
type File struct {
	*Source
	Statements []*Statement
}

// Word is a name, a quoted text without its quotes, or a unit without its brackets.
type Word struct {
	Span
	Text string
}

// Statement is one statement. Its keyword says which fields are set.
type Statement struct {
	Span
	Keyword string
	// Targets are the names that it declares: several for a variable, else one.
	Targets []Target
	// Broken says that it has a syntax error; only the targets' names are then known.
	Broken bool

	// Unit and Tail belong to input, output, state and unknown.
	Unit *Word
	Tail []Attribute
	// Value is what follows the = of const, param, let, fn and index, or for a
	// law, the Compare of its sides.
	Value *Expr
	// Words are the parameters of a fn, the members of a set, or a table's file and key column.
	Words []Word
	// Within is a law's tolerance, or nil.
	Within *Expr
}

// Target is a declared name, with its axes if it is an array.
type Target struct {
	Word
	Axes []Binder
}

// Binder ranges over a set, as in "k in 1..n where k != 3". Name may be empty and Where nil.
type Binder struct {
	Name          Word
	Domain, Where *Expr
}

// Attribute is one item of a declaration's tail.
type Attribute struct {
	// Word is one of >=, <=, +-, log, as and guess.
	Word
	// Value is a Text after "as", and may be nil after "log".
	Value *Expr
}

// Kind is the form of an [Expr].
type Kind uint8

// The forms of expression, and the fields that each uses.
const (
	Number    Kind = iota // Number
	Text                  // Word, which was in quotes
	Name                  // Word
	Quantity              // Args[0] in the unit Word
	Percent               // Args[0] %
	Prime                 // Args[0]'
	Column                // Args[0].Word
	Subscript             // Args[0][Args[1:]]
	Call                  // Word(Args)
	Reduce                // Word(Binders: Args[0])
	List                  // {Args}
	Subset                // {Binders[0]}
	Group                 // (Args[0])
	Negate                // -Args[0]
	Power                 // Args[0]^Args[1]
	Product               // Args, of which those marked Inverse divide
	Sum                   // Args, of which those marked Inverse are subtracted
	Range                 // Args[0]..Args[1]
	Compare               // Args[0] Word Args[1], with one of == != < <= > >= in
	And                   // Args
	Or                    // Args
)

// Expr is an expression.
type Expr struct {
	Span
	Kind    Kind
	Inverse bool
	Number  float64
	// Word holds the text of a Text or Name, and the name, unit or operator of other kinds.
	Word    Word
	Args    []*Expr
	Binders []Binder
}
