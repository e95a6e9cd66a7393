package onnx

import (
	"math"

	"github.com/pclc/pclc/runtime/model/onnx/internal/plan"
)

func (n *node) trees() tensor {
	x := n.rows()
	f := n.forest(x.last())
	sum := n.eachRow(x, f.Outputs, func(row plan.Vector) plan.Vector { return n.Walk(row, f) })
	if n.text("aggregate_function", "") == "AVERAGE" {
		sum = n.div(sum, scalar(float64(len(f.Roots))))
	} else {
		n.require("aggregate_function", "SUM")
	}
	return n.shifted(sum, "base_values")
}

// table returns list attributes that must all have one length.
func (n *node) table(names ...string) [][]float64 {
	columns := make([][]float64, len(names))
	for i, name := range names {
		if columns[i] = n.required(name); len(columns[i]) != len(columns[0]) {
			fail("its %s and %s differ in length", names[0], name)
		}
	}
	return columns
}

// nodeID names a node by its tree and its number in that.
type nodeID struct{ tree, node int32 }

func idOf(tree, node float64) nodeID { return nodeID{int32(toInt(tree)), int32(toInt(node))} }

// forest lays out each tree breadth first, so that a node's children are neighbours.
func (n *node) forest(features int) *plan.Forest {
	t := n.table("nodes_treeids", "nodes_nodeids", "nodes_featureids", "nodes_values", "nodes_truenodeids", "nodes_falsenodeids")
	trees, ids, tested, thresholds, ifTrue, ifFalse := t[0], t[1], t[2], t[3], t[4], t[5]
	modes := n.Attributes["nodes_modes"]
	if modes == nil || len(modes.Strings) != len(ids) {
		fail("it does not have a mode for each node")
	}
	unvisited := make(map[nodeID]int32, len(ids))
	for i, id := range ids {
		unvisited[idOf(trees[i], id)] = int32(i)
	}
	f, leaves := &plan.Forest{Outputs: n.integer("n_targets", 1), Nodes: make([]plan.Node, 0, len(ids))}, map[nodeID]int{}
	var queue []int32 // the place in the file of each of f's nodes
	visit := func(id nodeID) {
		i, ok := unvisited[id]
		if !ok {
			fail("tree %d leads to node %d twice, or has no such node", id.tree, id.node)
		}
		delete(unvisited, id)
		queue = append(queue, i)
	}
	for first, tree := range trees {
		if first > 0 && tree == trees[first-1] {
			continue
		}
		f.Roots = append(f.Roots, int32(len(queue)))
		for visit(idOf(tree, ids[first])); len(f.Nodes) < len(queue); {
			i := queue[len(f.Nodes)]
			if string(modes.Strings[i]) == "LEAF" {
				f.Nodes = append(f.Nodes, plan.Node{Feature: -1, Next: int32(len(leaves))})
				leaves[idOf(trees[i], ids[i])] = len(leaves)
				continue
			}
			threshold, low, high := split(string(modes.Strings[i]), thresholds[i], ifTrue[i], ifFalse[i])
			if !(tested[i] >= 0 && tested[i] < float64(features)) {
				fail("a tree tests feature %g of %d", tested[i], features)
			}
			f.Nodes = append(f.Nodes, plan.Node{Threshold: threshold, Feature: int32(tested[i]), Next: int32(len(queue))})
			visit(idOf(tree, low))
			visit(idOf(tree, high))
		}
	}
	if len(f.Nodes) != len(ids) {
		fail("%d of its nodes are in no tree", len(ids)-len(f.Nodes))
	}
	n.fillLeaves(f, leaves)
	return f
}

// split returns the child for values up to a threshold, and that for those above.
func split(mode string, value, ifTrue, ifFalse float64) (threshold, low, high float64) {
	switch mode {
	case "BRANCH_LEQ":
	case "BRANCH_LT":
		value = math.Nextafter(value, math.Inf(-1))
	case "BRANCH_GT":
		ifTrue, ifFalse = ifFalse, ifTrue
	case "BRANCH_GTE":
		value, ifTrue, ifFalse = math.Nextafter(value, math.Inf(-1)), ifFalse, ifTrue
	default:
		unsupported("the test %q", mode)
	}
	return value, ifTrue, ifFalse
}

func (n *node) fillLeaves(f *plan.Forest, leaves map[nodeID]int) {
	t := n.table("target_treeids", "target_nodeids", "target_ids", "target_weights")
	f.Leaves = make([]float64, n.count([]int{len(leaves), f.Outputs}))
	for i, weight := range t[3] {
		id, target := idOf(t[0][i], t[1][i]), toInt(t[2][i])
		leaf, ok := leaves[id]
		if !ok || target < 0 || target >= f.Outputs {
			fail("node %d of tree %d is not a leaf with a target %d", id.node, id.tree, target)
		}
		f.Leaves[leaf*f.Outputs+target] += weight
	}
}
