package gauss

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/pclc/pclc/runtime/internal/gp"
)

// Data holds rows of standardised features, row-major and in a random order.
type Data struct {
	Rows int
	X, Y []float64
}

func (d Data) widths() (in, out int) { return len(d.X) / d.Rows, len(d.Y) / d.Rows }

// slice returns the rows from from to to-1, or to the end if there are fewer.
func (d Data) slice(from, to int) Data {
	in, out := d.widths()
	to = min(to, d.Rows)
	return Data{to - from, d.X[from*in : to*in], d.Y[from*out : to*out]}
}

func (d Data) pick(rows []int) Data {
	picked := Data{Rows: len(rows)}
	for _, i := range rows {
		row := d.slice(i, i+1)
		picked.X, picked.Y = append(picked.X, row.X...), append(picked.Y, row.Y...)
	}
	return picked
}

// columns returns some of the outputs.
func (d Data) columns(outputs []int) gp.Matrix {
	_, out := d.widths()
	y := gp.NewMatrix(d.Rows, len(outputs), nil)
	for i := range d.Rows {
		for k, j := range outputs {
			y.Row(i)[k] = d.Y[i*out+j]
		}
	}
	return y
}

// varying lists the columns that are not 0 throughout.
func varying(rows []float64, width int) (columns []int) {
	for j := range width {
		for at := j; at < len(rows); at += width {
			if rows[at] != 0 {
				columns = append(columns, j)
				break
			}
		}
	}
	return columns
}

// blocks divides the rows into equal blocks of at most size rows that lie near
// one another under k, by cutting across the widest coordinate again and again.
func (d Data) blocks(k *gp.Kernel, size int) []Data {
	in, _ := d.widths()
	var placed gp.Points
	k.Map().PlaceAll(&placed, d.X, in)
	points := placed.Points
	var cut func(rows []int, count int) []Data
	cut = func(rows []int, count int) []Data {
		if count == 1 {
			return []Data{d.pick(rows)}
		}
		widest, most, values := 0, math.Inf(-1), make([]float64, len(rows))
		for c := range k.Inputs {
			for i, r := range rows {
				values[i] = points.Row(r)[c]
			}
			if v := stat.Variance(values, nil); v > most {
				widest, most = c, v
			}
		}
		slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(points.Row(a)[widest], points.Row(b)[widest]) })
		middle := len(rows) * (count / 2) / count
		return append(cut(rows[:middle], count/2), cut(rows[middle:], count-count/2)...)
	}
	rows := make([]int, d.Rows)
	for i := range rows {
		rows[i] = i
	}
	return cut(rows, (d.Rows+size-1)/size)
}
