package lang

import (
	"math"

	"github.com/pclc/pclc/runtime/program"
)

type constant struct {
	name  string
	value float64
	unit  string
}

// constants are the CODATA 2022 values.
var constants = []constant{
	{"pi", math.Pi, "1"},
	{"π", math.Pi, "1"},
	{"k_B", 1.380649e-23, "J/K"},
	{"q_e", 1.602176634e-19, "C"},
	{"N_A", 6.02214076e23, "1/mol"},
	{"R_gas", 1.380649e-23 * 6.02214076e23, "J/(mol*K)"},
	{"m_e", 9.1093837139e-31, "kg"},
	{"m_p", 1.67262192595e-27, "kg"},
	{"amu", 1.66053906892e-27, "kg"},
	{"eps_0", 8.8541878188e-12, "F/m"},
	{"mu_0", 1.25663706127e-6, "N/A^2"},
	{"c_0", 299792458, "m/s"},
	{"h_planck", 6.62607015e-34, "J*s"},
	{"sigma_SB", 5.670374419184429e-8, "W/(m^2*K^4)"},
	{"G_newton", 6.67430e-11, "m^3/(kg*s^2)"},
	{"g_0", 9.80665, "m/s^2"},
}

func findConstant(name string) *constant {
	for i := range constants {
		if constants[i].name == name {
			return &constants[i]
		}
	}
	return nil
}

// builtin is a function. Those with an op take and give one dimensionless number.
type builtin struct {
	arguments int // 0 for any number
	op        program.Op
}

var builtins = map[string]builtin{
	"exp": {1, program.Exp}, "log": {1, program.Log}, "log10": {1, program.Log},
	"sin": {1, program.Sin}, "cos": {1, program.Cos}, "tan": {1, program.Tan},
	"asin": {1, program.Asin}, "acos": {1, program.Acos}, "atan": {1, program.Atan},
	"sinh": {1, program.Sinh}, "cosh": {1, program.Cosh}, "tanh": {1, program.Tanh},
	"sqrt": {arguments: 1}, "abs": {arguments: 1}, "not": {arguments: 1}, "atan2": {arguments: 2}, "if": {arguments: 3},
	"min": {}, "max": {}, "sum": {}, "prod": {},
}

// otherFunctions says what to write for the functions of other languages and textbooks.
var otherFunctions = map[string]string{
	"ln": "log(x), which is the natural logarithm", "lg": "log10(x)", "log2": "log(x) / log(2)", "pow": "x^y", "power": "x^y",
	"arcsin": "asin(x)", "arccos": "acos(x)", "arctan": "atan(x)", "arctan2": "atan2(y, x)", "fabs": "abs(x)",
	"sign": "if(x < 0, -1, 1)", "mean": "sum(x) / n", "hypot": "sqrt(x^2 + y^2)", "where": "if(condition, a, b)",
	"mod": "if(i == n, 1, i + 1) for an index that wraps round", "cbrt": "x^(1/3)", "cot": "1 / tan(x)", "sec": "1 / cos(x)",
	"dot": "sum(i in 1..n: a[i] * b[i])", "norm": "sqrt(sum(i in 1..n: a[i]^2))", "cross": "each component, as in a[2] * b[3] - a[3] * b[2]",
	"d": finiteDifference, "der": finiteDifference, "diff": finiteDifference,
}

const finiteDifference = "a derivative as a difference, such as (x' - x) / dt for a state x, or (T[i+1] - T[i]) / dx"

// otherNames does the same for constants.
var otherNames = map[string]string{
	"e": "q_e for the elementary charge, or exp(x) for a power of e", "kB": "k_B", "kb": "k_B", "k": "k_B for Boltzmann's constant",
	"R": "R_gas for the gas constant", "g": "g_0 for standard gravity", "G": "G_newton for the constant of gravitation",
	"c": "c_0 for the speed of light", "h": "h_planck for Planck's constant", "hbar": "h_planck / (2 * pi)",
	"sigma": "sigma_SB for the Stefan-Boltzmann constant", "epsilon_0": "eps_0", "NA": "N_A",
	"inf": "no bound at all", "Inf": "no bound at all",
}
