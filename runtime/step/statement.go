package step

import (
	"math"

	"github.com/pclc/pclc/runtime/program"
)

// Statement returns expressions for the problem that one row poses. Their Input
// leaves are the inputs and then the outputs. There are four for each output, in
// this order: all starting values, all sigmas, all lower and all upper bounds.
func Statement(c *Config) (*program.Graph, []program.Ref) {
	b := newBuilder(c)
	n := len(b.vars)
	roots := make([]ref, 4*n)
	bound := func(r ref, sign int) ref {
		if r == none {
			return b.Const(math.Inf(sign))
		}
		return r
	}
	for i, v := range b.vars {
		roots[i], roots[n+i], roots[2*n+i], roots[3*n+i] = v.start, v.sigma, bound(v.lower, -1), bound(v.upper, 1)
	}
	return b.Graph, roots
}
