package table_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/table"
)

var gas = table.Want{
	Inputs:  []program.Variable{{Name: "P", Unit: "Pa"}},
	Outputs: []program.Variable{{Name: "T", Unit: "K"}},
}

func ExampleFile_Read() {
	data, err := table.New("runs.csv", strings.NewReader("run;T;P [kPa]\nA;300,5;2\nB;NA;4\n")).Read(gas)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(data.Inputs, data.Outputs)
	fmt.Println(data.Complete())
	// Output:
	// [2000 4000] [300.5 NaN]
	// runs.csv:3: column T is empty, NaN or infinite
}

func ExampleFile_Stream() {
	file := table.New("runs.csv", strings.NewReader("run,P,T [degC]\nA,1.50,20\nB,2e3,80\n"))
	err := file.Stream(os.Stdout, table.Job{
		Want:  gas,
		Extra: []table.Column{{Name: "note", Text: true}},
		Process: func(b *table.Block) error {
			for row, kelvin := range b.Outputs {
				if kelvin > 323.15 {
					b.Outputs[row], b.Texts[0][row] = 323.15, "capped"
				}
			}
			return nil
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// run,P,T [degC],note
	// A,1.50,20,
	// B,2e3,50,capped
}
