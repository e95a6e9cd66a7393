package table_test

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pclc/pclc/runtime/table"
)

func tryStream(content string, job table.Job) (string, error) {
	if job.Outputs == nil {
		job.Want = want
	}
	if job.Process == nil {
		job.Process = func(*table.Block) error { return nil }
	}
	f := open(content)
	defer f.Close()
	var out strings.Builder
	err := f.Stream(&out, job)
	return out.String(), err
}

func stream(t testing.TB, content string, job table.Job) string {
	t.Helper()
	out, err := tryStream(content, job)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestOtherColumnsPassThrough(t *testing.T) {
	const notes = "id,P,T,x,status,note\n007,1.50,2e0,3,old,\"a, \"\"b\"\"\nc\"\n008,4,5,6,, caf\xe9 \n"
	const kinds = "P,T,x,id,code,good,day,at,cost,whole\n" +
		"1,3,5,18446744073709551615,007,true,2024-02-29,2024-02-29T13:05:00Z,-1.50,1\n2,4,6,,,false,,,,+Inf\n"
	const labels = "P,T,x,id,code,phone,v\n1,2,3,1152921504606846977,01.5,+4420,nan\n1,2,3,,2.5,+4421, 2.50\n"
	stored := strings.NewReplacer("nan", "", " 2.50", "2.5").Replace(labels)
	for _, c := range [][2]string{
		{notes, notes},
		{"#,P,T,x\n1,2,3,4\n", "#,P,T,x\n1,2,3,4\n"},
		{"% done,P,T,x\n1,2,3,4\n", "% done,P,T,x\n1,2,3,4\n"},
		{"# id,P,T,x\n1,2,3,4\n", "id,P,T,x\n1,2,3,4\n"},
		{stream(t, labels, table.Job{Format: table.NPY}), stored},
		{stream(t, labels, table.Job{Format: table.Parquet}), stored},
		{file(t, "same_indexed.parquet"), "P,T,x,key,run\n1500,300.5,0.25,00000000-0000-0000-0000-000000000041,5\n2000,,-0.125,,7\n"},
		{stream(t, file(t, "same_sliced.parquet"), table.Job{Format: table.Parquet}), "P,T,x,__index_level_0__\n1500,300.5,0.25,3\n"},
		{file(t, "shown.xlsx"), "P,T,x,at,took,month,stamp,score,share,id,,\n1,2,0.123,13:05:07,30:00:07.5,2024-02-29,2024-02-29,3.5,7%,12345678901234567890,,note\n"},
		{file(t, "kinds.parquet"), kinds},
		{stream(t, file(t, "kinds.parquet"), table.Job{Format: table.Parquet}), kinds},
		{stream(t, file(t, "kinds.parquet"), table.Job{Format: table.NPY}), kinds},
		{file(t, "same_records.npy"), "P,T,x,θ_{1}'s\n1500,300.5,0.25,1\n"},
		{file(t, "same_formatted.xlsx"), ",P [kPa],T [K],x [-],day,at,good\n,1.5,300.5,0.25,2024-02-29,2024-02-29T13:05:00,TRUE\n"},
	} {
		if got := stream(t, c[0], table.Job{}); !strings.HasPrefix(got, c[1]) {
			t.Errorf("got\n%s\nwant\n%s", got, c[1])
		}
	}
	got := stream(t, notes, table.Job{Extra: []table.Column{{Name: "status", Text: true}}})
	if !strings.HasPrefix(got, "id,P,T,x,status,note,pclc_status\n") {
		t.Errorf("a user's column was not kept apart from ours: %s", got)
	}
	if _, err := tryStream(notes, table.Job{Format: table.Parquet}); err == nil || !strings.Contains(err.Error(), "not in UTF-8") {
		t.Errorf("text in another encoding gave %v", err)
	}
	if _, err := tryStream(file(t, "lists.parquet"), table.Job{}); err == nil || !strings.Contains(err.Error(), "column trace holds lists") {
		t.Errorf("a column of lists gave %v", err)
	}
}

func TestTooManyColumnsForParquetAreRefused(t *testing.T) {
	err := table.Write(io.Discard, table.Parquet, make([]table.Column, 70_000), func(*table.Writer) error { return nil })
	if err == nil || !strings.Contains(err.Error(), "limit of 65534 columns") {
		t.Errorf("got %v", err)
	}
}

func TestBoundsHoldInTheTablesUnit(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, unit := range []string{"degC", "degF", "mK"} {
		for range 100 {
			bound := 1000 * rng.Float64()
			data, err := read(stream(t, "P,T ["+unit+"],x\n1,2,3\n", table.Job{
				Process: func(b *table.Block) error { b.Outputs[0] = bound; return nil },
				Bounds:  func(_, lower, _ []float64) { lower[0] = bound },
			}))
			if err != nil || data.Outputs[0] < bound || data.Outputs[0] > bound+1e-11 {
				t.Fatalf("%v K through %s: %v, %v", bound, unit, data, err)
			}
		}
	}
}

func numbered(rows int) string {
	var text strings.Builder
	text.WriteString("P,T,x\n")
	for i := range rows {
		fmt.Fprintf(&text, "%d,0,0\n", i)
	}
	return text.String()
}

func TestRowsKeepTheirOrderAndBits(t *testing.T) {
	const rows = 40_000
	value := func(p float64) float64 { return math.Sin(p) * math.Pow(10, math.Mod(p, 600)-300) }
	for _, format := range []table.Format{table.CSV, table.NPY, table.Parquet} {
		data, err := read(stream(t, numbered(rows), table.Job{Format: format, Threads: 5, Process: func(b *table.Block) error {
			for row, p := range b.Inputs {
				b.Outputs[2*row] = value(p)
			}
			return nil
		}}))
		if err != nil || data.Rows != rows {
			t.Fatalf("format %d: %v", format, err)
		}
		for row, p := range data.Inputs {
			if p != float64(row) || data.Outputs[2*row] != value(p) {
				t.Fatalf("format %d: row %d has %v and %v", format, row, p, data.Outputs[2*row])
			}
		}
	}
}

func TestTheFirstErrorEndsAStream(t *testing.T) {
	stop := errors.New("stop")
	_, err := tryStream(numbered(50_000), table.Job{Threads: 4, Process: func(b *table.Block) error {
		switch last := b.Inputs[b.Rows-1]; {
		case b.Inputs[0] > 9000:
			return io.ErrNoProgress
		case last >= 9000:
			return stop
		}
		return nil
	}})
	if !errors.Is(err, stop) {
		t.Errorf("got %v", err)
	}
}

func TestABadRowCostsNoOther(t *testing.T) {
	var faults []string
	got := stream(t, "P,T,x,note\n1,2,3,a\n4,\"5,6,b\n7,8,9,c,d\n1,2\n4,5,6,e\n", table.Job{Done: func(b *table.Block) {
		for _, fault := range b.Faults {
			faults = append(faults, fault.Place)
		}
	}})
	if !strings.HasPrefix(got, "P,T,x,note\n1,2,3,a\n") || !strings.HasSuffix(got, "\n4,5,6,e\n") || strings.Count(got, "\n") != 6 {
		t.Errorf("got\n%s", got)
	}
	if fmt.Sprint(faults) != "[t.csv:3 t.csv:4]" {
		t.Errorf("faults are at %v", faults)
	}
}

// FuzzRead also checks that whatever can be read is written so as to read back the same.
func FuzzRead(f *testing.F) {
	for _, content := range forms {
		f.Add(content)
	}
	paths, _ := filepath.Glob("testdata/*_*.*")
	for _, path := range append(paths, "kinds.parquet", "lists.parquet") {
		f.Add(file(f, filepath.Base(path)))
	}
	f.Fuzz(func(t *testing.T, content string) {
		data, readErr := read(content)
		out, err := tryStream(content, table.Job{Threads: 1, Extra: []table.Column{{Name: "n"}}, Process: func(b *table.Block) error {
			clear(b.Numbers[0]) // as with a status, no row is left blank
			return nil
		}})
		if readErr != nil || err != nil {
			return
		}
		again, err := read(out)
		if err != nil || !same(again.Inputs, data.Inputs) || !same(again.Outputs, data.Outputs) {
			t.Errorf("read %v, wrote %q, and then read %v, %v", data, out, again, err)
		}
	})
}

func BenchmarkStream(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	text.WriteString("P,T,x\n")
	for range 200_000 {
		fmt.Fprintf(&text, "%.9g,%.9g,%.9g\n", 1e3*rng.Float64(), 1e21*rng.Float64(), rng.Float64())
	}
	b.SetBytes(int64(text.Len()))
	for b.Loop() {
		err := open(text.String()).Stream(io.Discard, table.Job{Want: want, Threads: 1, Process: func(b *table.Block) error {
			for i := range b.Outputs {
				b.Outputs[i] *= math.Pi
			}
			return nil
		}})
		if err != nil {
			b.Fatal(err)
		}
	}
}
