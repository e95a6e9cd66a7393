package step

import (
	"fmt"

	"github.com/pclc/pclc/runtime/program"
)

// group is outputs with the same column of the Jacobian, such as the terms of a
// sum. They share one entry of t, and the linear algebra sees them as one.
type group struct {
	outputs []int
	// The column's entries are at places[k] in the gradient of law laws[k].
	laws, places []int
}

func (b *cheap) findGroups() bool {
	values := make([]ref, len(b.vars))
	for i := range values {
		values[i] = b.slot(b.layout.Point + i)
	}
	columns, keys := make([]group, len(b.vars)), make([][]byte, len(b.vars))
	for j, l := range b.evaluate(values).laws {
		for place, d := range l.gradient {
			c := &columns[d.Output]
			c.laws, c.places = append(c.laws, j), append(c.places, place)
			keys[d.Output] = fmt.Append(keys[d.Output], j, " ", d.Value, " ")
		}
	}
	known, work, entries := map[string]int{}, 0, 0
	b.groupOf = make([]int, len(b.vars))
	for i, column := range columns {
		k, ok := known[string(keys[i])]
		if len(column.laws) == 0 {
			b.groupOf[i] = -1
			continue
		}
		if !ok || b.precision != nil {
			k, known[string(keys[i])] = len(b.groups), len(b.groups)
			b.groups, work, entries = append(b.groups, column), work+len(column.laws)*len(column.laws)/2, entries+len(column.laws)
		}
		if b.precision != nil {
			work += len(b.vars) * len(column.laws)
		}
		b.groups[k].outputs, b.groupOf[i] = append(b.groups[k].outputs, i), k
	}
	b.costly = b.precision == nil && work > 5*entries
	return work <= workLimit(len(b.vars))
}

func (b *cheap) covariance(i, k int) ref {
	return b.scale(b.Metric.Correlation[i*b.Program.Predicted()+k], b.Mul(b.vars[i].sigma, b.vars[k].sigma))
}

// shift returns entry i of S t.
func (b *cheap) shift(i int, pull []ref) ref {
	switch {
	case b.precision != nil && !b.vars[i].unknown:
		terms := make([]product, len(pull))
		for k, g := range b.groups {
			terms[k] = product{b.covariance(i, g.outputs[0]), pull[k]}
		}
		return b.dot(zero, terms)
	case b.groupOf[i] < 0:
		return zero
	}
	return b.Mul(b.square(b.vars[i].sigma), pull[b.groupOf[i]])
}

// gram returns J S J', and the terms of J (f - p), over the free outputs.
func (b *cheap) gram(laws []law, pull, free []ref) (*matrix, [][]product) {
	m, back := newMatrix(b.graph, len(laws)), make([][]product, len(laws))
	for k, g := range b.groups {
		entry := func(n int) ref { return laws[g.laws[n]].gradient[g.places[n]].Value }
		if b.precision != nil {
			shift := b.shift(g.outputs[0], pull)
			for n, j := range g.laws {
				back[j] = append(back[j], product{entry(n), shift})
				for other := j; other < len(laws); other++ {
					m.add(j, other, entry(n), b.covary(g.outputs[0], laws[other].gradient))
				}
			}
			continue
		}
		variances := make([]ref, len(g.outputs))
		for n, i := range g.outputs {
			variances[n] = b.when(free[i], b.square(b.vars[i].sigma))
		}
		variance := b.Sum(variances...)
		for n, j := range g.laws {
			weighted := b.Mul(entry(n), variance)
			back[j] = append(back[j], product{weighted, pull[k]})
			for other := range n + 1 {
				m.add(j, g.laws[other], weighted, entry(other))
			}
		}
	}
	return m, back
}

// covary returns entry i of S times the gradient.
func (b *cheap) covary(i int, gradient []program.Partial) ref {
	terms := make([]product, len(gradient))
	for k, d := range gradient {
		terms[k] = product{b.covariance(i, d.Output), d.Value}
	}
	return b.dot(zero, terms)
}
