package table_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/unicode"

	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/table"
)

var want = table.Want{
	Inputs:  []program.Variable{{Name: "P", Unit: "Pa", Alias: "pressure"}},
	Outputs: []program.Variable{{Name: "T", Unit: "K"}, {Name: "x", Unit: "1"}},
}

const clean = "P,T,x\n1500,300.5,0.25\n2000,,-0.125\n3,1024,0.5\n"

func utf16(order unicode.Endianness, text string) string {
	encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

// Each of these holds the values of clean.
var forms = map[string]string{
	"clean":                      clean,
	"no last newline":            strings.TrimSpace(clean),
	"CRLF":                       strings.ReplaceAll(clean, "\n", "\r\n"),
	"CR":                         strings.ReplaceAll(clean, "\n", "\r"),
	"byte-order mark":            "\ufeff" + clean,
	"UTF-16LE":                   utf16(unicode.LittleEndian, strings.NewReplacer(",", "\t", "\n", "\r\n").Replace(clean)),
	"UTF-16BE":                   utf16(unicode.BigEndian, clean),
	"semicolons":                 strings.ReplaceAll(clean, ",", ";"),
	"tabs":                       strings.ReplaceAll(clean, ",", "\t"),
	"tabs and a gap":             "P\tT\tx\tn\n1500\t300.5\t0.25\t1\n2000\t\t-0.125\t2\n3\t1024\t0.5\t3\n",
	"Excel's sep line":           "sep=;\n" + strings.ReplaceAll(clean, ",", ";"),
	"decimal commas":             strings.NewReplacer(",", ";", ".", ",").Replace(clean),
	"quoted commas":              "P,T,x\n1500,\"300,5\",\"0,25\"\n2000,,\"-0,125\"\n3,1024,\"0,5\"\n",
	"thousands":                  "P,T,x\n\"1,500.0\",300.5,0.25\n\"2,000.0\",,-0.125\n3,\"1,024.0\",0.5\n",
	"all quoted":                 "\"P\",\"T\",\"x\"\n\"1500\",\"300.5\",\"0.25\"\n\"2000\",\"\",\"-0.125\"\n\"3\",\"1024\",\"0.5\"\n",
	"quoted notes":               "note,P,T,x\n\"a, \"\"b\"\"\n1,2,3,4\",1500,300.5,0.25\n5\" pipe,2000,,-0.125\n#3,3,1024,0.5\n",
	"spaces":                     "   P      T       x\n1500  300.5    0.25\n2000    NaN  -0.125 \n   3   1024     0.5\n",
	"no header":                  "1500 300.5 0.25\n2000 nan -0.125\n3 1024 0.5\n",
	"no header, commas":          clean[6:],
	"titles":                     "Runs of P, T and x\nMay 2024,,\n\n" + clean,
	"comments":                   "# P is set by hand\n" + strings.Replace(clean, "3,", "# then, 1, 2\n3,", 1) + "# end\n",
	"fenced":                     "```csv\n" + clean + "```\n",
	"Markdown":                   "| P | T | x |\n|---|--:|---|\n| 1500 | 300.5 | 0.25 |\n| 2000 | | -0.125 |\n| 3 | 1024 | 0.5 |\n",
	"ruled":                      "====\nP T x\n---- --- ---\n1500 300.5 0.25\n2000 - -0.125\n3 1024 0.5\n----\n",
	"count of rows":              "3\n" + clean[6:],
	"unit after a slash":         "P / kPa,T / K,x\n1.5,300.5,0.25\n2,,-0.125\n0.003,1024,0.5\n",
	"savetxt":                    "# P T x\n1.5e+03,3.005e+02,2.5e-01\n2e+03,nan,-1.25e-01\n3e+00,1.024e+03,5e-01\n",
	"COMSOL":                     "% Model: a.mph\n% Nodes: 3\n% P (Pa)   T (K) @ t=1   x (1)\n1500  300.5  0.25\n2000  NaN  -0.125\n3  1024  0.5\n",
	"blank rows":                 "\n" + strings.ReplaceAll(clean, "\n", "\n,,\n\n"),
	"trailing columns":           strings.ReplaceAll(clean, "\n", ",,,\n"),
	"pandas index":               ",P,T,x\n0,1500,300.5,0.25\n1,2000,,-0.125\n2,3,1024,0.5\n",
	"R row names":                "\"P\" \"T\" \"x\"\n\"1\" 1500 300.5 0.25\n\"2\" 2000 NA -0.125\n\"3\" 3 1024 0.5\n",
	"case and padding":           " p , t , X " + strings.ReplaceAll(clean[5:], ",", " , "),
	"exact match wins":           "p,P,T,x\n9,1500,300.5,0.25\n9,2000,,-0.125\n9,3,1024,0.5\n",
	"order and alias":            "x,T,pressure\n0.25,300.5,1500\n-0.125,#N/A,2000\n0.5,1024,3\n",
	"#N/A first":                 "T,P,x\n300.5,1500,0.25\n#N/A,2000,-0.125\n1024,3,0.5\n",
	"units in header":            "P [kPa],T (K),x [%]\n1.5,300.5,25\n2,,-12.5\n0.003,1024,50\n",
	"row of units":               "P,T,x\nkPa,[K],-\n1.5,300.5,0.25\n2,,-0.125\n0.003,1024,0.5\n",
	"Fortran":                    " P T x\n 1.5D+03 0.3005D+03 2.5d-1\n 2.0D+03 NaN -1.25D-01\n 3. 1.024E+003 .5\n",
	"typographic minus":          strings.ReplaceAll(clean, "-", "−"),
	"percents":                   "P,T,x\n1500,300.5,25%\n2000,,-12.5 %\n3,1024,50%\n",
	"units above":                "kPa,K,%\nP,T,x\n1.5,300.5,25\n2,,-12.5\n0.003,1024,50\n",
	"numbers above":              "0,1,2\n" + clean,
	"tabs, an index and a space": "\tP\tx\tT\tlab note\n0\t1500\t0.25\t300.5\ta\n1\t2000\t-0.125\tNA\tb\n2\t3\t0.5\t1024\tc\n",
	"tabs, a gap and a label":    "T\tid\tP\tx\n300.5\t#1\t1500\t0.25\n\t#2\t2000\t-0.125\n1024\t#3\t3\t0.5\n",
	"tabs that only align":       "P\t\tT\tx\n1500\t300.5\t0.25\n\t# a gap\n2000\tNaN\t-0.125\n3\t\t1024\t0.5\n",
	"groups above":               "A,K,C\n" + clean,
	"MATLAB table":               " P     T    x\n____  ___  ___\n\n1500 300.5 0.25\n2000 NaN -0.125\n3 1024 0.5\n",
	"Fortran overflow":           "1500 300.5 0.25\n2000 ****** -0.125\n3 1024 0.5\n",
	"#WERT! first":               "T;P;x\n300,5;1500;0,25\n#WERT!;2000;-0,125\n1024;3;0,5\n",
	"joined, with marks":         "\ufeff" + strings.Replace(clean, "3,", "\ufeffP,T,x\n3,", 1),
	"joined, with units":         "P,T,x\nkPa,K,-\n1.5,300.5,0.25\nP,T,x\nkPa,K,-\n2,,-0.125\n0.003,1024,0.5\n",
	"joined savetxt":             "# P T x\n1500 300.5 0.25\n# P T x\n2000 nan -0.125\n# x rose as P and T fell\n3 1024 0.5\n",
	"header again":               strings.Replace(clean, "3,", "P,T,x\n3,", 1),
}

// same takes NaN and the infinities alike as missing.
func same(a, b []float64) bool {
	return slices.EqualFunc(a, b, func(x, y float64) bool { return x == y || math.IsNaN(x-x) && math.IsNaN(y-y) })
}

func file(t testing.TB, name string) string {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func open(content string) *table.File { return table.New("t.csv", strings.NewReader(content)) }

func read(content string) (*table.Data, error) {
	f := open(content)
	defer f.Close()
	return f.Read(want)
}

func checkClean(t *testing.T, data *table.Data, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	if !same(data.Inputs, []float64{1500, 2000, 3}) || !same(data.Outputs, []float64{300.5, 0.25, math.NaN(), -0.125, 1024, 0.5}) {
		t.Errorf("got %v and %v", data.Inputs, data.Outputs)
	}
}

func TestEachFormReadsAsTheCleanFile(t *testing.T) {
	check := func(name, content string) {
		t.Run(name, func(t *testing.T) {
			f := table.New(name, iotest.OneByteReader(strings.NewReader(content)))
			defer f.Close()
			data, err := f.Read(want)
			checkClean(t, data, err)
			for _, format := range []table.Format{table.CSV, table.TSV, table.NPY, table.Parquet} {
				data, err = read(stream(t, content, table.Job{Format: format}))
				checkClean(t, data, err)
			}
		})
	}
	for name, content := range forms {
		check(name, content)
	}
	paths, _ := filepath.Glob("testdata/same_*")
	if len(paths) == 0 {
		t.Fatal("no binary tables")
	}
	for _, path := range paths {
		check(path, file(t, filepath.Base(path)))
	}
}

func TestBadTablesNameThePlaceAndTheCause(t *testing.T) {
	plain, book := file(t, "same_plain.npy"), file(t, "same_pandas.xlsx")
	for _, c := range [][2]string{
		{"", "t.csv: the table is empty"},
		{"P,Temp,x\n1,2,3\n", `t.csv:1: no column for T (is it "Temp"?)`},
		{"presure,T,x\n1,2,3\n", `no column for P or "pressure" (is it "presure"?)`},
		{"P,T,T,x\n1,2,2,3\n", "t.csv:1: columns 2 and 3"},
		{"P [kg],T,x\n1,2,3\n", "P is declared in Pa, to which kg cannot be converted"},
		{"P,T,x\nkg,K,1\n1,2,3\n", `t.csv:2: column "P"`},
		{"P;T;x\n1,234;2;3\n", "t.csv:2: column P has 1,234, which is ambiguous"},
		{"P,T,x\n1.5,2,3\n\"1,234\",2,3\n", "t.csv:3: column P has 1,234, which is ambiguous"},
		{"P;T;x\n1,5;2,5;3\n1.234;2;3\n", "t.csv:3: column P has 1.234, which is ambiguous"},
		{"P;T;x\n950;2;3\n1.200;2;3\n", "t.csv:3: column P has 1.200, which is ambiguous"},
		{"P,T,x\n1,234,2,3\n", "t.csv:2: the rows have 4 cells"},
		{"P,T,x\n1,2,3\n\n1,234,2,3\n", "t.csv:4: the row has 4 cells, not 3"},
		{"P,T,x\n1,2,3\n1,hot,3\n", `t.csv:3: column T has "hot", which is not a number`},
		{"run,P,T,x\na,1,2,3\nb,4,5,6\nTotal,5,7,9\n", "t.csv:4: this row holds the sums"},
		{"run,P,T,x\na,1,2,3\nb,4,5,6\nMean:,2.5,3.5,4.5\n", "t.csv:4: this row holds the means"},
		{"P,T,x\n" + strings.Repeat("1,2,3\n", 10) + "10,20,30\n", "t.csv:12: this row holds the sums"},
		{clean + "T,P,x\n1,2,3\n", "t.csv:5: a second header"},
		{clean + "P [kPa],T,x\n1,2,3\n", "t.csv:5: a second header"},
		{"# P T x\n1 2 3\n# T P x\n4 5 6\n", "t.csv:3: a second header"},
		{"P,T,x,a,b\n1,2,3,A,B\nP,T,x,b,a\n4,5,6,B,A\n", "t.csv:3: a second header"},
		{"P,T,x\nkPa,K,%\n1,2,3\nP,T,x\nPa,K,%\n4,5,6\n", "t.csv:5: a row of units"},
		{"1,2,3\n4,5,6\nP,T,x\n7,8,9\n", "t.csv:1: this is a row, but the header is below it"},
		{"1.5 2 3\n# P T x\n7 8 9\n", "t.csv:1: this is a row, but the header is below it"},
		{"P,T,x (2)\n1,2,3\n", "2 is no unit"},
		{"P,T,x\n1,2%,3\n", `column T has "2%"`},
		{"   1.0e+03 *\n\n 1.5000 0.3005 0.0003\n", "t.csv:1: this is MATLAB's display"},
		{"# T_gas P_in share\n1 2 3\n", `no column for P or "pressure" (is it "P_in"?)`},
		{"1.0E+00-2.0E+00-3.0E+00\n1.0E+00 2.0E+00 3.0E+00\n", "t.csv:1: column P has"},
		{"P,T [\xb0C],x\n1,2,3\n", "not in UTF-8"},
		{"P T x note\n1 2 3 two words\n", "t.csv:2: the rows have 5 cells, but the header on line 1 has 4"},
		{"1 2 3 4\n", "t.csv:1: a table with no header must have 3 columns, in the order P, T, x; this one has 4"},
		{"0,1,2\n1.5,2.5,3.5\n", "the column numbers that pandas writes"},
		{"\x1f\x8b\x08", "gzip"},
		{"P\x00,\x00T\x00", "not a table"},
		{clean + strings.Repeat("1", 17<<20), "t.csv:5: a line is longer than the limit of 16 MB"},
		{"P,T,x" + strings.Repeat(",a", 100_000) + "\n1,2,3\n", "limit of 100000 columns"},
		{strings.Repeat("1 ", 100_001), "limit of 100000 columns"},
		{strings.Repeat("a title\n", 300) + clean, "200 is the limit"},
		{plain[:len(plain)-1], "it has 2 of its 3 rows"},
		{strings.Replace(plain, "(3, 3), }          ", "(3, 99999999999), }", 1), "limit of 100000 columns"},
		{file(t, "objects.npy"), "astype(float)"},
		{file(t, "cube.npy"), "shape [2 1 3]"},
		{file(t, "kinds.parquet")[:900], "cut short"},
		{book[:len(book)/2], "cut short"},
		{file(t, "two_sheets.xlsx"), "the sheets runs, again all have the columns"},
	} {
		if _, err := read(c[0]); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.40q: got %v, want %q", c[0], err, c[1])
		}
	}
}

func TestAFirstRowWithGapsIsNoTitle(t *testing.T) {
	for text, first := range map[string]float64{
		"7,,\n1,2,3\n": 7, "7 *** ***\n1 2 3\n": 7,
		"id,P,T,x\na,-,-,-\nb,1,2,3\n": math.NaN(), "id,P,T,x\n#1,NA,NA,NA\n#2,1,2,3\n": math.NaN(),
	} {
		if data, err := read(text); err != nil || !same(data.Inputs, []float64{first, 1}) {
			t.Errorf("%q: got %v, %v", text, data, err)
		}
	}
}

func TestOptionsSettleDoubts(t *testing.T) {
	for mark, values := range map[byte]string{'.': "[1234] [5.678 1]", ',': "[1.234] [5678 1]"} {
		f := open("P;T;x\n1,234;5.678;1\n")
		f.Decimal = mark
		if data, err := f.Read(want); err != nil || fmt.Sprint(data.Inputs, data.Outputs) != values {
			t.Errorf("with %c: got %v, %v; want %s", mark, data, err, values)
		}
	}
	f := open(file(t, "two_sheets.xlsx"))
	defer f.Close()
	f.Sheet = "again"
	data, err := f.Read(want)
	checkClean(t, data, err)
	if place := data.Place(1); place != "t.csv[again]:6" {
		t.Errorf("the second row is at %s", place)
	}
}

func TestADecimalCommaLeavesStoredNumbersAlone(t *testing.T) {
	for _, name := range []string{"marks.xlsx", "marks.parquet"} {
		f := open(file(t, name))
		defer f.Close()
		f.Decimal = ','
		if data, err := f.Read(want); err != nil || fmt.Sprint(data.Inputs, data.Outputs) != "[1.234] [1234 1.234]" {
			t.Errorf("%s: got %v, %v", name, data, err)
		}
	}
}
