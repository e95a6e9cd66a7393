package onnx

import (
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/internal/simd"
	"github.com/pclc/pclc/runtime/model/onnx/internal/plan"
	"github.com/pclc/pclc/runtime/model/onnx/internal/wire"
)

// searches has the operators of nearest neighbours, Gaussian processes and weighted medians.
var searches = map[string]operator{"TopK": (*node).topK, "ArgMin": (*node).extreme, "ArgMax": (*node).extreme, "Scan": (*node).scan}

// lookUp returns the elements of x that indices choose. An index that depends on
// the row gives NaN where it is out of range.
func (n *node) lookUp(x, indices tensor, c choices) tensor {
	if !indices.Varies() || len(c.first) == 0 {
		return tensor{x.Pick(c.resolve(indices)), c.shape, x.whole}
	}
	n.checkIndexable(c.size)
	table, operands, count := x.Numbers, indices.Vector, indices.Len()
	if x.Varies() {
		operands = n.Join(operands, x.Vector)
	}
	return tensor{n.Rowwise(len(c.first), operands, func(dst, src []float64) {
		from := table
		if len(src) > count {
			from = src[count:]
		}
		for i, k := range c.which {
			at := src[k]
			if at < 0 {
				at += float64(c.size)
			}
			if dst[i] = math.NaN(); at >= 0 && at < float64(c.size) {
				dst[i] = from[c.first[i]+c.stride*int(at)]
			}
		}
	}), c.shape, x.whole}
}

// checkIndexable refuses more places than a float32 can tell apart.
func (n *node) checkIndexable(size int) {
	if size > 1<<24 {
		unsupported("a search among %d values", size)
	}
}

// least returns the places of the k least elements along an axis, in order, and the first of equals first.
func (n *node) least(x tensor, axis, k int) tensor {
	last := len(x.shape) - 1
	if k < 1 || k > x.shape[axis] {
		fail("it cannot pick %d of %d", k, x.shape[axis])
	}
	n.checkIndexable(x.shape[axis])
	n.spend(x.Len() * (k / 64)) // for the time that insertion may take
	places := n.eachRow(n.swap(x, axis, last), k, func(row plan.Vector) plan.Vector { return n.Rowwise(k, row, leastPlaces) })
	return n.swap(places, axis, last).asWhole(true)
}

func leastPlaces(dst, src []float64) {
	kept, worst := dst[:0], math.Inf(1)
	for i, v := range src {
		if math.IsNaN(v) {
			for j := range dst {
				dst[j] = v
			}
			return
		}
		if len(kept) < len(dst) || v < worst {
			kept = dst[:min(len(kept)+1, len(dst))]
			at := len(kept) - 1
			for ; at > 0 && src[int(kept[at-1])] > v; at-- {
				kept[at] = kept[at-1]
			}
			kept[at] = float64(i)
			worst = src[int(kept[len(kept)-1])]
		}
	}
}

func (n *node) topK() tensor {
	x, k := n.filled(0, 1), n.integer("k", 0)
	if n.has(1) {
		k = toInt(n.single(1))
	}
	axis, keys := n.axis(x, -1), x
	if n.integer("largest", 1) != 0 {
		keys = n.neg(x)
	}
	places := n.least(keys, axis, k)
	n.extra = []tensor{places}
	return n.lookUp(x, places, n.elementRows(x, places, axis))
}

func (n *node) extreme() tensor {
	if n.integer("select_last_index", 0) != 0 {
		unsupported("select_last_index")
	}
	x := n.filled(0, 1)
	if n.Operator == "ArgMax" {
		x = n.neg(x)
	}
	axis := n.axis(x, 0)
	return n.keepDims(n.least(x, axis, 1), []int{axis})
}

// distances returns the squared distance from each row of input 0 to each of input 1.
func (n *node) distances() tensor {
	x, points := n.filled(0, 2), n.fixed(1)
	if len(x.shape) != 2 || len(points.shape) != 2 || points.last() != x.last() {
		fail("the shapes %v and %v do not fit together", x.shape, points.shape)
	}
	w := weights(n.swap(points, 0, 1))
	return n.eachRow(x, w.Out, func(row plan.Vector) plan.Vector { return n.Distances(row, w) })
}

func (n *node) cdist() tensor {
	if n.text("metric", "") == "euclidean" {
		return n.apply(simd.Sqrt, n.distances())
	}
	n.require("metric", "sqeuclidean")
	return n.distances()
}

// scan translates the one loop that scikit-learn's exporter writes: squared distances to a list of points.
func (n *node) scan() tensor {
	body := n.Attributes["body"]
	if body == nil || body.Graph == nil || len(n.Attributes) != 2 || n.integer("num_scan_inputs", 0) != 1 || !findsDistances(body.Graph) {
		unsupported("a loop other than over Euclidean distances")
	}
	n.extra = []tensor{n.swap(n.distances(), 0, 1)}
	return n.input(0)
}

// findsDistances reports whether g passes on its first input, with the sum of squares along axis 1 of that less its second.
func findsDistances(g *wire.Graph) bool {
	if len(g.Inputs) != 2 || len(g.Outputs) != 2 {
		return false
	}
	roles := map[string]string{g.Inputs[0].Name: "rows", g.Inputs[1].Name: "point"}
	for _, c := range g.Initializers {
		if slices.Equal(c.Numbers, []float64{1}) {
			roles[c.Name] = "axis"
		}
	}
	for _, inner := range g.Nodes {
		n := &node{Node: inner}
		if len(n.Inputs) == 0 || len(n.Inputs) > 2 || len(n.Outputs) != 1 {
			return false
		}
		first, last, role := roles[n.Inputs[0]], roles[n.Inputs[len(n.Inputs)-1]], ""
		switch {
		case n.Operator == "Identity":
			role = first
		case n.Operator == "Sub" && first == "rows" && last == "point":
			role = "difference"
		case n.Operator == "ReduceSumSquare" && first == "difference" && n.integer("keepdims", 1) == 0 &&
			(last == "axis" || slices.Equal(n.numbers("axes"), []float64{1})):
			role = "distance"
		}
		roles[n.Outputs[0]] = role
	}
	return roles[g.Outputs[0].Name] == "rows" && roles[g.Outputs[1].Name] == "distance"
}
