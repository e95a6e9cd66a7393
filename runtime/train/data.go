package train

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// Data holds true rows, row-major and in declared units.
type Data struct {
	// Rows is the number of rows.
	Rows int
	// Inputs has the program's inputs, and Outputs its predicted outputs, without the unknowns.
	Inputs, Outputs []float64
}

// Slice returns rows from to to-1, which share d's memory.
func (d Data) Slice(from, to int) Data {
	if from == to {
		return Data{}
	}
	in, out := len(d.Inputs)/d.Rows, len(d.Outputs)/d.Rows
	return Data{Rows: to - from, Inputs: d.Inputs[from*in : to*in : to*in], Outputs: d.Outputs[from*out : to*out : to*out]}
}

// Pick returns a copy of the given rows, in the given order.
func (d Data) Pick(rows []int) Data {
	picked := Data{Rows: len(rows)}
	for _, i := range rows {
		row := d.Slice(i, i+1)
		picked.Inputs = append(picked.Inputs, row.Inputs...)
		picked.Outputs = append(picked.Outputs, row.Outputs...)
	}
	return picked
}

// join returns the rows of a and then of b.
func join(a, b Data) Data {
	return Data{a.Rows + b.Rows, slices.Concat(a.Inputs, b.Inputs), slices.Concat(a.Outputs, b.Outputs)}
}

// distinct returns a copy of d without the rows that repeat an earlier one.
func (d Data) distinct() Data {
	order := make([]int, d.Rows)
	for i := range order {
		order[i] = i
	}
	compare := func(i, j int) int {
		a, b := d.Slice(i, i+1), d.Slice(j, j+1)
		return cmp.Or(slices.Compare(a.Inputs, b.Inputs), slices.Compare(a.Outputs, b.Outputs))
	}
	slices.SortStableFunc(order, compare)
	order = slices.CompactFunc(order, func(i, j int) bool { return compare(i, j) == 0 })
	slices.Sort(order)
	return d.Pick(order)
}

// Shuffle returns a copy of d with its rows in a random order.
func (d Data) Shuffle(seed uint64) Data {
	return d.Pick(rand.New(rand.NewPCG(seed, 0x73706c6974)).Perm(d.Rows))
}

// Split shuffles the rows and divides them 80/10/10, as the paper does.
func (d Data) Split(seed uint64) (training, validation, test Data) {
	d = d.Shuffle(seed)
	tenth := int(math.Round(float64(d.Rows) / 10))
	end := d.Rows - 2*tenth
	return d.Slice(0, end), d.Slice(end, end+tenth), d.Slice(end+tenth, d.Rows)
}
