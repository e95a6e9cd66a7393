package table_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/pclc/pclc/runtime/table"
)

func TestConstantsInEveryFormAreTheSame(t *testing.T) {
	for name, text := range map[string]string{
		"clean":              "name,W [g/mol],CH2(S)\nH2,2.016,0\nO2,32,1\n",
		"Excel":              "\ufeffname;W (g/mol);CH2(S);;\r\nH2;2,0160;0;;\r\n;;;;\r\n\"O2\";32;1;;\r\n",
		"tabs and a title":   "Species data, second draft\n\nname\tW [g/mol]\tCH2(S)\nH2\t2.016D0\t0\nO2\t32\t1",
		"a row of units":     "name,W,CH2(S)\n,g/mol,-\nH2,2.016,0\n# heavier\nO2,32,1\n",
		"a row of dashes":    "name,W [g/mol],CH2(S)\n,-,-\nH2,2.016,0\nO2,32,1\n",
		"commas and a title": "Species data,,\n,,\nname,W [g/mol],CH2(S)\nH2,2.016,0\nO2,32,1\n",
		"aligned":            "# From the handbook.\nname   W [g/mol]  CH2(S)\nH2     2.016      0\nO2     32         1\n",
		"numpy.savetxt":      "# name,W [g/mol],CH2(S)\nH2,2.016,0\nO2,32,1\n",
	} {
		c, err := table.ReadConstants("t.csv", []byte(text))
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		got := fmt.Sprint(c.Names, c.Units)
		for _, row := range c.Rows {
			got += fmt.Sprint(" ", row[0].Text, " ", row[1].Value, row[2].Value)
		}
		if want := "[name W CH2(S)] [ g/mol ] H2 2.016 0 O2 32 1"; got != want {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}

func TestConstantsThatCannotBeRead(t *testing.T) {
	for text, want := range map[string]string{
		"# nothing\n":                      "t.csv: the table is empty",
		"1,2\n3,4\n":                       "t.csv:1: the table needs a header",
		"a,b\n1,2,3\n4,5\n":                "t.csv:2: the row has 3 cells, not 2",
		"a,b,c\n1,2,3\n4,5":                "t.csv:3: the row has 2 cells, not 3",
		"n,a,b\nx,1,2\ny,3,4\nTotal,4,6\n": "t.csv:4: this row holds the sums",
		"PK\x03\x04\x00\n":                 "must be text",
	} {
		if _, err := table.ReadConstants("t.csv", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
	if c, err := table.ReadConstants("t.csv", []byte("pump,a\n#1,5\n# 2,6\n#3,7\nspare,8\n")); err != nil || len(c.Rows) != 3 {
		t.Errorf("labels and comments were read as %+v, %v", c, err)
	}
	if c, err := table.ReadConstants("t.csv", []byte("a;b\n1,234;2\n")); err != nil || !c.Rows[0][0].Ambiguous || c.Rows[0][0].IsNumber {
		t.Errorf("1,234 was read as %+v, %v", c, err)
	}
}
