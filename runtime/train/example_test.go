package train_test

import (
	"context"
	"fmt"
	"log"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/project"
	"github.com/pclc/pclc/runtime/train"
)

func ExampleTrain() {
	prog, err := compiler.Compile("split.law", []byte(`system split
input feed [kg]
output top, bottom [kg] >= 0
law mass: top + bottom = feed
`))
	if err != nil {
		log.Fatal(err)
	}
	data := train.Data{Rows: 20}
	for feed := 1.0; feed <= 20; feed++ {
		data.Inputs = append(data.Inputs, feed)
		data.Outputs = append(data.Outputs, 0.3*feed, 0.7*feed)
	}
	result, err := train.Train(context.Background(), prog, data, train.Options{})
	if err != nil {
		log.Fatal(err)
	}
	predictor, err := result.Surrogate.Bind(project.Options{})
	if err != nil {
		log.Fatal(err)
	}
	outputs, status := make([]float64, 2), make([]project.Status, 1)
	if err := predictor.Predict([]float64{2.5}, outputs, status); err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %.3f %s\n", result.Surrogate.Training.Family, outputs, predictor.Describe(status[0]))
	// Output: linear: [0.750 1.750] ok
}
