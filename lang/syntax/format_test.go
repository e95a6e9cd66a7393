package syntax

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const untidy = `

  # A title.  
system   demo
input  a,b[m]# near
output T [ 1 .. n-1 ] [K]≥0 ± 2 %+.5   # far


fn f( x , y )=x**2−3×10⁻³[m²]*-y
law  step [i in 2..n - 1 where i=3]:T [i + 1]'==sum (j in 1..i:f(a,b))+ # why
# a line between
  if(a≤b,1.,1.0D3)
const w={
1,2, # first
3
}[kg]
# The end.`

const tidy = `# A title.
system demo
input a, b [m]                          # near
output T[1..n-1] [K] >= 0 +- 2% + 0.5   # far

fn f(x, y) = x^2 - 3 * 10^-3 [m²] * -y
law step[i in 2..n-1 where i == 3]: T[i+1]' = sum(j in 1..i: f(a, b)) +   # why
    # a line between
    if(a <= b, 1, 1.0e3)
const w = {
    1, 2,   # first
    3
} [kg]
# The end.
`

func TestFormat(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(untidy)
	if err != nil {
		t.Fatal(err)
	}
	for name, src := range map[string]string{
		"untidy": untidy, "tidy": tidy, "UTF-16": wide, "no-break spaces": strings.Replace(untidy, "input  a", "input\u00a0a", 1),
		"Windows": "\ufeff" + strings.ReplaceAll(untidy, "\n", "\r\n"), "old Mac": strings.ReplaceAll(untidy, "\n", "\r"),
	} {
		if got, err := Format("f.law", []byte(src)); err != nil || string(got) != tidy {
			t.Errorf("%s: error %v, text:\n%s", name, err, got)
		}
	}
}

// outline prints a tree without its positions.
func outline(out *strings.Builder, e *Expr) {
	if e == nil {
		return
	}
	fmt.Fprint(out, "(", e.Kind, e.Inverse, e.Number)
	if e.Kind != Number {
		out.WriteString(e.Word.Text)
	}
	outlineBinders(out, e.Binders)
	for _, arg := range e.Args {
		outline(out, arg)
	}
	out.WriteString(")")
}

func outlineBinders(out *strings.Builder, binders []Binder) {
	for _, b := range binders {
		out.WriteString(b.Name.Text + ":")
		outline(out, b.Domain)
		outline(out, b.Where)
	}
}

func outlineFile(src []byte) string {
	file, _ := Parse("f.law", src)
	var out strings.Builder
	for _, st := range file.Statements {
		fmt.Fprintln(&out, st.Keyword, st.Broken, len(st.Words), st.Unit != nil)
		for _, t := range st.Targets {
			out.WriteString(t.Text)
			outlineBinders(&out, t.Axes)
		}
		for _, a := range st.Tail {
			out.WriteString(a.Text)
			outline(&out, a.Value)
		}
		outline(&out, st.Value)
		outline(&out, st.Within)
	}
	return out.String()
}

// FuzzFormat checks that formatting keeps a file's meaning and comments, and is done in one pass.
func FuzzFormat(f *testing.F) {
	f.Add([]byte(untidy))
	f.Add([]byte("table t = \"a#.csv\" by k\nindex s = {i in 1..3 where not(i in t)}\nset a = b,\n c\nunknown x [1] log guess -t.a[1]\n  as \"x\"\nlaw a: x\n >= 1 within 2%"))
	f.Fuzz(func(t *testing.T, src []byte) {
		once, err := Format("f.law", src)
		if err != nil {
			return
		}
		if twice, err := Format("f.law", once); err != nil || string(twice) != string(once) {
			t.Fatalf("%q became %q, and then %q with error %v", src, once, twice, err)
		}
		if outlineFile(src) != outlineFile(once) || strings.Count(Decode(src), "#") != strings.Count(string(once), "#") {
			t.Fatalf("%q means something else as %q", src, once)
		}
	})
}
