package onnx

import (
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/internal/simd"
	"github.com/pclc/pclc/runtime/model/onnx/internal/plan"
)

// learners has the operators of the domain ai.onnx.ml, which scikit-learn's models use.
var learners = map[string]operator{
	"Scaler": unary(func(n *node, x tensor) tensor {
		return n.mul(n.sub(x, list(n.required("offset"))), list(n.required("scale")))
	}),
	"Binarizer":  unary(func(n *node, x tensor) tensor { return n.less(scalar(n.number("threshold", 0)), x).asWhole(false) }),
	"Normalizer": (*node).normalize,
	"Imputer":    (*node).impute,
	// A category that the model has not seen gives zeros, or NaN where the model would refuse it.
	"OneHotEncoder": unary(func(n *node, x tensor) tensor {
		if n.Attributes["cats_strings"] != nil {
			unsupported("a category that is text")
		}
		hot := n.equal(x.as(append(slices.Clone(x.shape), 1)...), list(n.required("cats_int64s"))).asWhole(false)
		if n.integer("zeros", 1) == 0 {
			return n.div(hot, n.reduce(simd.Add, hot, []int{-1}))
		}
		return hot
	}),
	"ArrayFeatureExtractor": func(n *node) tensor {
		x, indices := n.rows(), n.input(1)
		return n.gather(x, indices.as(indices.Len()), len(x.shape)-1)
	},
	"LinearRegressor":       (*node).linear,
	"SVMRegressor":          (*node).supportVectors,
	"TreeEnsembleRegressor": (*node).trees,
}

// required returns a list attribute that must have numbers.
func (n *node) required(name string) []float64 {
	numbers := n.numbers(name)
	if len(numbers) == 0 {
		fail("it has no %s", name)
	}
	return numbers
}

// rows returns the first input, taking a vector as one row.
func (n *node) rows() tensor {
	x := n.filled(0, 1)
	if len(x.shape) == 1 {
		return x.as(1, x.Len())
	}
	return x
}

// columns returns an attribute that lists count vectors of the given length, as the columns of a matrix.
func (n *node) columns(name string, count, length int) tensor {
	numbers := n.required(name)
	if len(numbers) != count*length {
		fail("it has %d %s, not %d by %d", len(numbers), name, count, length)
	}
	return n.swap(list(numbers).as(count, length), 0, 1)
}

// shifted adds to x an attribute that may be absent.
func (n *node) shifted(x tensor, name string) tensor {
	n.require("post_transform", "NONE")
	if shifts := n.numbers(name); len(shifts) > 0 {
		return n.add(x, list(shifts))
	}
	return x
}

func (n *node) normalize() tensor {
	x, along := n.rows(), []int{-1}
	var size tensor
	switch n.text("norm", "MAX") {
	case "L1":
		size = n.reduce(simd.Add, n.abs(x), along)
	case "L2":
		size = n.apply(simd.Sqrt, n.sumSquares(x, along))
	default:
		n.require("norm", "MAX")
		size = n.reduce(simd.Max, x, along)
	}
	return n.div(x, n.add(size, n.not(size)))
}

func (n *node) impute() tensor {
	x, replaced := n.input(0), n.number("replaced_value_float", 0)
	missing := n.equal(x, scalar(replaced))
	if math.IsNaN(replaced) {
		missing = n.isNaN(x)
	}
	return n.where(missing, list(n.required("imputed_value_floats")), x)
}

func (n *node) linear() tensor {
	x := n.rows()
	return n.shifted(n.multiply(x, n.columns("coefficients", n.integer("targets", 1), x.last())), "intercepts")
}

func (n *node) supportVectors() tensor {
	if n.integer("one_class", 0) != 0 {
		unsupported("a one-class machine")
	}
	x, count := n.rows(), n.integer("n_supports", 0)
	if count == 0 {
		return n.shifted(n.multiply(x, n.columns("coefficients", 1, x.last())), "rho")
	}
	vectors, coefficients := n.columns("support_vectors", count, x.last()), n.columns("coefficients", 1, count)
	params := append(n.numbers("kernel_params"), 0, 0, 0)
	gamma, offset, degree := params[0], scalar(params[1]), scalar(params[2])
	var similarity tensor
	switch n.text("kernel_type", "LINEAR") {
	case "RBF":
		w := weights(vectors)
		squares := n.eachRow(x, count, func(row plan.Vector) plan.Vector { return n.Distances(row, w) })
		similarity = n.apply(simd.Exp, n.times(squares, -gamma))
	case "POLY":
		similarity = n.pow(n.add(n.multiply(x, n.times(vectors, gamma)), offset), degree)
	case "SIGMOID":
		similarity = n.apply(simd.Tanh, n.add(n.multiply(x, n.times(vectors, gamma)), offset))
	default:
		n.require("kernel_type", "LINEAR")
		similarity, coefficients = x, n.matMul(vectors, coefficients)
	}
	return n.shifted(n.multiply(similarity, coefficients), "rho")
}
