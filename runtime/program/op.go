package program

import "math"

// Op is the operation of a [Node]. Its values are stored in .lawc files, so a
// new one goes at the end.
type Op uint8

// The operations. Side, Less, LessEq, Equal, And, Or and Not give truths, which
// only And, Or, Not and the first operand of Select may use.
const (
	Const  Op = iota // Node.Value
	Input            // input number A, in its declared unit
	Output           // output number A, in its declared unit
	Param            // param number A, in its declared unit
	Side             // whether switch number A is on its positive side
	Neg
	Abs
	Sqrt
	Exp
	Log
	Sin
	Cos
	Tan
	Asin
	Acos
	Atan
	Sinh
	Cosh
	Tanh
	Not
	Add
	Sub
	Mul
	Div
	Min // A if A < B, else B; so a NaN gives B
	Max // A if A > B, else B; so a NaN gives B
	Pow
	Atan2
	Less
	LessEq
	Equal
	And
	Or
	Select // B if A, else C; the other operand cannot affect the result
	numOps
)

var opNames = [numOps]string{
	"const", "input", "output", "param", "side", "neg", "abs", "sqrt", "exp", "log", "sin", "cos", "tan",
	"asin", "acos", "atan", "sinh", "cosh", "tanh", "not", "add", "sub", "mul", "div", "min", "max", "pow",
	"atan2", "less", "lesseq", "equal", "and", "or", "select",
}

// String returns the operation's name; for a function, its name in a law file.
func (op Op) String() string { return opNames[op] }

// Arity returns the number of operands.
func (op Op) Arity() int {
	switch {
	case op <= Side:
		return 0
	case op <= Not:
		return 1
	case op <= Or:
		return 2
	}
	return 3
}

// IsTruth reports whether the operation gives a truth and not a number.
func (op Op) IsTruth() bool { return op == Side || op == Not || op >= Less && op <= Or }

var functions = [numOps]func(float64) float64{
	Abs: math.Abs, Sqrt: math.Sqrt, Exp: math.Exp, Log: math.Log, Sin: math.Sin, Cos: math.Cos, Tan: math.Tan,
	Asin: math.Asin, Acos: math.Acos, Atan: math.Atan, Sinh: math.Sinh, Cosh: math.Cosh, Tanh: math.Tanh,
}

// Apply defines each operation that has operands. A truth is 1 or 0.
func (op Op) Apply(a, b, c float64) float64 {
	switch op {
	case Add:
		return a + b
	case Sub:
		return a - b
	case Mul:
		return a * b
	case Div:
		return a / b
	case Neg:
		return -a
	case Min:
		return pick(a < b, a, b)
	case Max:
		return pick(a > b, a, b)
	case Pow:
		return math.Pow(a, b)
	case Atan2:
		return math.Atan2(a, b)
	case Less:
		return pick(a < b, 1, 0)
	case LessEq:
		return pick(a <= b, 1, 0)
	case Equal:
		return pick(a == b, 1, 0)
	case And:
		return pick(a != 0 && b != 0, 1, 0)
	case Or:
		return pick(a != 0 || b != 0, 1, 0)
	case Not:
		return pick(a == 0, 1, 0)
	case Select:
		return pick(a != 0, b, c)
	default:
		return functions[op](a)
	}
}

func pick(cond bool, a, b float64) float64 {
	if cond {
		return a
	}
	return b
}
