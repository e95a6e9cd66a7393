// Package program holds a compiled system of laws: its variables, and one
// expression graph with each law's residual and derivatives. It also reads and
// writes that as a .lawc file.
//
// The graph's leaves are in declared units and carry their own conversion to
// SI, so nothing that runs a program needs to know about units.
package program

// Program is a compiled law file. It is not changed once built.
type Program struct {
	Name  string
	Graph *Graph
	// Inputs are in declared order, with arrays spread out.
	Inputs []Variable
	// Outputs are the predicted variables in declared order, then the unknowns.
	Outputs  []Variable
	Params   []Parameter
	Laws     []Law
	Switches []Switch
	Sets     []Set
	// Lets are the named expressions, for reports.
	Lets []Let
}

// Variable is one column of a table.
type Variable struct {
	// Name is the column's name, such as T_2 or x_next.
	Name string
	// Alias is another name for the column, or empty.
	Alias string
	// Unit is the declared unit, as package units parses it.
	Unit string
	// Log says that the variable spans decades. Floor is then the value to which
	// smaller ones are raised, or 0 if the law file states none.
	Log   bool
	Floor float64

	// The other fields apply to outputs alone; for inputs they are None, -1 or false.

	// Lower and Upper are the bounds, in the declared unit, as expressions of
	// inputs and params; or None.
	Lower, Upper Ref
	// Sigma is the expected error, as an expression of inputs, params and the
	// predicted outputs; or None. It is in the declared unit or, if Log is set,
	// in the natural logarithm.
	Sigma Ref
	// State is the number of the input whose next value this is, or -1.
	State int
	// Unknown says that the variable is solved for, at no cost in distance,
	// starting from Guess: an expression of inputs, params and predicted outputs.
	// Guess is None for all other variables.
	Unknown bool
	Guess   Ref
}

// Parameter is a constant that can be changed without compiling again.
type Parameter struct {
	Name, Unit string
	// Value is the default, in the declared unit.
	Value float64
}

// Function is an expression with its nonzero derivatives by the outputs.
type Function struct {
	Value Ref
	// Gradient is sorted by output.
	Gradient []Partial
	// Hessian is the lower triangle (Row >= Col), sorted by row and then column.
	Hessian []SecondPartial
}

// Partial is the derivative by one output.
type Partial struct {
	Output int
	Value  Ref
}

// SecondPartial is the derivative by two outputs.
type SecondPartial struct {
	Row, Col int
	Value    Ref
}

// Law is one scalar equation or inequality.
type Law struct {
	// Name is the name by which it is chosen, which the members of an indexed law
	// share. Label tells them apart, as in steady[3].
	Name, Label string
	// Text is the law as the file has it, without its name.
	Text string
	// Unit is the SI unit of its sides, in familiar form.
	Unit string
	// Left and Right are its sides as written, in SI.
	Left, Right Ref
	// Residual is Left - Right, or Right - Left for a law written with >=.
	Residual Function
	// Inequality says that the law is Residual <= Within, not |Residual| <= Within.
	Inequality bool
	// Within is the tolerance in SI, an expression of inputs and params; usually Zero.
	Within Ref
	// Terms are the summands of both sides, whose size sets the rounding error.
	Terms []Ref
	// Conserved is X if the law has the form X' = X or X = X', and otherwise None.
	Conserved Ref
}

// Switch is a place where a law changes from one smooth piece to another: an
// abs, min, max or if whose choice depends on outputs. The graph selects between
// the pieces by the switch's Side leaf, so that a solver can hold a side fixed.
// The side is true where Gap >= 0, or if Strict, where Gap > 0. A gap uses the
// sides of earlier switches only.
type Switch struct {
	Gap    Function
	Strict bool
}

// Set is a named subset of the laws.
type Set struct {
	Name string
	// Laws holds values of Law.Name.
	Laws []string
}

// Let is a named expression, in SI. An array has one for each element, named as columns are.
type Let struct {
	Name, Unit string
	Value      Ref
}

// Predicted returns the number of outputs that are not unknowns.
func (p *Program) Predicted() int {
	n := len(p.Outputs)
	for n > 0 && p.Outputs[n-1].Unknown {
		n--
	}
	return n
}
