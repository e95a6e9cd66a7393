package emit

import (
	"maps"
	"strings"

	"github.com/pclc/pclc/runtime/program"
)

// dialect is how a language writes straight-line code. Its strings are formats.
type dialect struct {
	// calls holds the operations that are not written with an operator.
	calls map[program.Op]string
	// number and truth declare a name with a value; assign sets a place.
	number, truth, assign string
	// state reaches a part of a row's state.
	state string
	// whole makes a constant fit to be an argument or to be assigned.
	whole    string
	inf, nan string
	// vector says that a value is many rows, so some may be live and others not.
	vector bool
}

// library holds the operations that both languages' libraries have, by the same name.
var library = []program.Op{
	program.Sqrt, program.Exp, program.Log, program.Sin, program.Cos, program.Tan, program.Asin, program.Acos,
	program.Atan, program.Sinh, program.Cosh, program.Tanh, program.Pow, program.Atan2,
}

// withLibrary adds the library's functions to calls.
func withLibrary(name func(string) string, calls map[program.Op]string) map[program.Op]string {
	all := map[program.Op]string{}
	for _, op := range library {
		all[op] = name(op.String()) + "(%s" + strings.Repeat(", %s", op.Arity()-1) + ")"
	}
	maps.Copy(all, calls)
	return all
}

func goDialect(private string) *dialect {
	return &dialect{
		calls: withLibrary(func(name string) string { return "math." + strings.ToUpper(name[:1]) + name[1:] }, map[program.Op]string{
			program.Abs: "math.Abs(%s)", program.Min: private + "Min(%s, %s)", program.Max: private + "Max(%s, %s)",
			program.Select: private + "Pick(%s, %s, %s)", program.Not: "!(%s)",
		}),
		number: "%s := %s", truth: "%s := %s", assign: "%s = %s", state: "s.%s", whole: "%s", inf: private + "Inf", nan: private + "NaN",
	}
}

func cDialect() *dialect {
	return &dialect{
		calls: withLibrary(func(name string) string { return name }, map[program.Op]string{
			program.Abs: "fabs(%s)", program.Min: "smaller(%s, %s)", program.Max: "larger(%s, %s)",
			program.Select: "(%s ? %s : %s)", program.Not: "(!(%s))",
		}),
		number: "const double %s = %s;", truth: "const int %s = %s;", assign: "%s = %s;", whole: "%s", inf: "HUGE_VAL", nan: "(double)NAN",
	}
}

func cVectorDialect() *dialect {
	return &dialect{
		calls: withLibrary(func(name string) string { return "v" + name }, map[program.Op]string{
			program.Abs: "vabs(%s)", program.Min: "vmin(%s, %s)", program.Max: "vmax(%s, %s)", program.Select: "pick(%s, %s, %s)",
			program.Not: "NOT(%s)", program.And: "BOTH(%s, %s)", program.Or: "EITHER(%s, %s)",
		}),
		number: "const num %s = %s;", truth: "const truth %s = %s;", assign: "%s = %s;", state: "s->%s", whole: "all(%s)",
		inf: "HUGE_VAL", nan: "(double)NAN", vector: true,
	}
}
