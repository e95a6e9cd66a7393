package project_test

import (
	"fmt"
	"log"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/project"
)

const splitter = `
system splitter
input feed [kg/s]
output top, bottom [kg/s] >= 0 +- 0.1
param share = 0.25 [1]
law mass: top + bottom = feed
law valve: top = share * feed
`

func Example() {
	prog, err := compiler.Compile("splitter.law", []byte(splitter))
	if err != nil {
		log.Fatal(err)
	}
	p, err := project.New(prog, project.Options{Laws: []string{"mass"}})
	if err != nil {
		log.Fatal(err)
	}
	inputs := []float64{1, 1, -1}
	outputs := []float64{0.3, 0.5, -0.2, 1.1, 0.3, 0.5}
	status := make([]project.Status, 3)
	if err := p.Project(inputs, outputs, status); err != nil {
		log.Fatal(err)
	}
	for row, s := range status {
		fmt.Printf("%.3f %s\n", outputs[2*row:2*row+2], p.Describe(s))
	}
	// Output:
	// [0.400 0.600] ok
	// [0.000 1.000] ok
	// [NaN NaN] infeasible: mass
}

func ExampleProjector_ProjectDistance() {
	prog, err := compiler.Compile("splitter.law", []byte(splitter))
	if err != nil {
		log.Fatal(err)
	}
	p, err := project.New(prog, project.Options{Params: map[string]float64{"share": 0.6}})
	if err != nil {
		log.Fatal(err)
	}
	outputs, distance := []float64{0.3, 0.8}, []float64{0}
	if err := p.ProjectDistance([]float64{1}, outputs, make([]project.Status, 1), distance); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.3f moved %.1f sigmas\n", outputs, distance[0])
	// Output: [0.600 0.400] moved 5.0 sigmas
}
