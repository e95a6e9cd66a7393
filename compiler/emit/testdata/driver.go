// Reads a job from standard input, and prints what the emitted code makes of each row.
// The test puts the system's prefix in the place of Prefix.
package main

import (
	"bufio"
	"fmt"
	"os"
)

var in = bufio.NewReader(os.Stdin)

func scan(n int) []float64 {
	values := make([]float64, n)
	for k := range values {
		if _, err := fmt.Fscan(in, &values[k]); err != nil {
			panic(err)
		}
	}
	return values
}

func main() {
	rows, distance := int(scan(1)[0]), 0.0
	o := PrefixOptions{Laws: new([PrefixLaws]bool), Distance: &distance}
	for k, keep := range scan(PrefixLaws) {
		o.Laws[k] = keep != 0
	}
	o.AcceptLocal = scan(1)[0] != 0
	o.Params, o.Sigmas = (*[PrefixParams]float64)(scan(PrefixParams)), (*[PrefixPredicted]float64)(scan(PrefixPredicted))
	allInputs := scan(rows * PrefixInputs)
	for row := range rows {
		inputs, outputs := (*[PrefixInputs]float64)(allInputs[row*PrefixInputs:]), (*[PrefixOutputs]float64)(scan(PrefixOutputs))
		var residuals [PrefixEquations]float64
		var entries [PrefixNonzeros]float64
		PrefixResiduals(inputs, outputs, o.Params, &residuals)
		PrefixJacobian(inputs, outputs, o.Params, &entries)
		line := []any{int(PrefixProject(inputs, outputs, o, outputs))}
		for _, v := range append(append([]float64{distance}, outputs[:]...), residuals[:]...) {
			line = append(line, v)
		}
		for k, place := range PrefixPattern {
			line = append(line, place.Equation, place.Output, entries[k])
		}
		fmt.Println(line...)
	}
}
