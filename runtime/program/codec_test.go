package program_test

import (
	"bytes"
	"math"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/internal/envelope"
	"github.com/pclc/pclc/runtime/program"
)

func readTestFile(t testing.TB, name string) []byte {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func everyField(t testing.TB) *program.Program {
	p, err := compiler.Compile("every_field.law", readTestFile(t, "every_field.law"))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestDecodeGivesBackWhatWasEncoded(t *testing.T) {
	want := everyField(t)
	if got, err := program.Decode(want.Encode()); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

// format1.lawc is every_field.law, as the first version of the format has it.
func TestFormat1StillReads(t *testing.T) {
	p, err := program.Decode(readTestFile(t, "format1.lawc"))
	if err != nil {
		t.Fatal(err)
	}
	third := p.Laws[3].Residual
	got := p.NewEvaluator([]float64{2}, p.Laws[0].Within, p.Laws[2].Residual.Value, third.Value, third.Gradient[0].Value, third.Hessian[0].Value, p.Outputs[1].Upper).
		Eval([]float64{5, 10, 20}, []float64{300, 400, 7})
	for i, want := range []float64{1e-3, 7 - 4e6, 7 - 9.0/2000, -0.06 / 2000, -2e-4 / 2000, 500} {
		if math.Abs(got[i]-want) > 1e-14*math.Abs(want) {
			t.Errorf("value %d is %v, want %v", i, got[i], want)
		}
	}
	if p.Laws[2].Label != "corner[2]" || p.Inputs[0].Alias != "A" || !p.Outputs[2].Unknown || p.Sets[0].Laws[1] != "corner" {
		t.Errorf("wrong details in %+v", p)
	}
}

func TestDecodeRefusesDamage(t *testing.T) {
	file := everyField(t).Encode()
	for i := range file {
		altered := bytes.Clone(file)
		altered[i] ^= 0x10
		if _, err := program.Decode(altered); err == nil {
			t.Errorf("a change to byte %d went unnoticed", i)
		}
		if _, err := program.Decode(file[:i]); err == nil {
			t.Errorf("a file cut to %d bytes was read", i)
		}
	}
	newer := envelope.Format{Magic: string(file[:8]), Version: 2}.Seal(nil)
	if _, err := program.Decode(newer); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Errorf("a newer format gave %v", err)
	}
}

func TestDecodeRefusesAProgramThatBreaksTheRules(t *testing.T) {
	find := func(p *program.Program, op program.Op) program.Ref {
		for i, n := range p.Graph.Nodes {
			if n.Op == op {
				return program.Ref(i)
			}
		}
		t.Fatalf("no %v", op)
		return program.None
	}
	for name, spoil := range map[string]func(*program.Program){
		"no zero":              func(p *program.Program) { p.Graph.Nodes[0].Value = 2 },
		"a cycle":              func(p *program.Program) { r := find(p, program.Mul); p.Graph.Nodes[r].A = r },
		"a missing input":      func(p *program.Program) { p.Graph.Nodes[find(p, program.Input)].A = 3 },
		"a number as a truth":  func(p *program.Program) { p.Graph.Nodes[find(p, program.Select)].A = find(p, program.Input) },
		"a truth as a number":  func(p *program.Program) { p.Laws[0].Left = find(p, program.Side) },
		"a missing node":       func(p *program.Program) { p.Lets[0].Value = program.Ref(len(p.Graph.Nodes)) },
		"no residual":          func(p *program.Program) { p.Laws[0].Residual.Value = program.None },
		"a bound on an output": func(p *program.Program) { p.Outputs[0].Lower = find(p, program.Output) },
		"a moving tolerance":   func(p *program.Program) { p.Laws[0].Within = find(p, program.Output) },
		"a switch on itself":   func(p *program.Program) { p.Switches[0].Gap.Value = find(p, program.Select) },
		"an unsorted gradient": func(p *program.Program) { p.Laws[0].Residual.Gradient[1].Output = 0 },
		"a stray Hessian":      func(p *program.Program) { p.Laws[3].Residual.Hessian[0].Row = 1 },
		"an early unknown":     func(p *program.Program) { p.Outputs[0], p.Outputs[2] = p.Outputs[2], p.Outputs[0] },
		"a missing state":      func(p *program.Program) { p.Outputs[1].State = 7 },
		"a repeated column":    func(p *program.Program) { p.Outputs[1].Alias = "a" },
		"an unknown unit":      func(p *program.Program) { p.Inputs[0].Unit = "cubit" },
		"a line break":         func(p *program.Program) { p.Name = "a\nb" },
		"a missing law":        func(p *program.Program) { p.Sets[0].Laws[0] = "lost" },
		"a NaN param":          func(p *program.Program) { p.Params[0].Value = math.NaN() },
	} {
		p := everyField(t)
		spoil(p)
		if _, err := program.Decode(p.Encode()); err == nil {
			t.Errorf("a program with %s was read", name)
		}
	}
}

// FuzzDecode seals each payload, so that the checksum does not hide what lies behind it.
func FuzzDecode(f *testing.F) {
	file := readTestFile(f, "format1.lawc")
	format := envelope.Format{Magic: string(file[:8]), Version: 1}
	payload, _, err := format.Open(file)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(payload)
	f.Fuzz(func(t *testing.T, payload []byte) {
		p, err := program.Decode(format.Seal(payload))
		if err != nil {
			return
		}
		var roots []program.Ref
		for _, law := range p.Laws {
			roots = append(append(roots, law.Residual.Value, law.Residual.Gradient[0].Value, law.Within), law.Terms...)
		}
		p.NewEvaluator(make([]float64, len(p.Params)), roots...).Eval(make([]float64, len(p.Inputs)), make([]float64, len(p.Outputs)))
		if _, err := program.Decode(p.Encode()); err != nil {
			t.Fatal(err)
		}
	})
}
