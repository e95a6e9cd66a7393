package number

import (
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func checkAppend(t testing.TB, v float64) {
	format := byte('e')
	if size := math.Abs(v); size == 0 || size >= 1e-4 && size < 1e16 {
		format = 'f'
	}
	want := strconv.FormatFloat(v, format, -1, 64)
	if got := string(Append([]byte("x"), v)); got != "x"+want {
		t.Fatalf("Append(%b) = %s, want x%s", v, got, want)
	}
	values, lane := []float64{1.5, 0, -3e100, 7e-9}, math.Float64bits(v)>>1%4
	values[lane] = v
	var decimals [4]Decimal
	var room [Room]byte
	Decimals(decimals[:], values)
	if got := string(room[:decimals[lane].Put(&room, v)]); got != want {
		t.Fatalf("in bulk, %b is %s, want %s", v, got, want)
	}
}

var syntax = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?`)

func checkScan(t testing.TB, text, number string) {
	want, _ := strconv.ParseFloat(number, 64)
	if got, n := Scan([]byte(text), '.'); n != len(number) || math.Float64bits(got) != math.Float64bits(want) {
		t.Fatalf("Scan(%q) = %v, %d; want %v, %d", text, got, n, want, len(number))
	}
	padding := strings.Repeat("7", Padding)
	c := Cursor{Text: []byte(padding + " 5," + text + "\r\n" + padding), At: Padding, Delimiter: ',', Point: '.'}
	values, spans := make([]float64, 2), make([]Span, 2)
	n := c.Cells([]int{1, 0}, values, spans)
	rest := text[len(number):] + "\r\n"
	switch plain := number != "" && (rest[0] == ',' || rest[0] == '\n' || strings.HasPrefix(rest, "\r\n")); {
	case strings.HasPrefix(text, " "):
	case n != 1+int(bit(plain)) || values[1] != 5 || !plain && c.At != Padding+3:
		t.Fatalf("Cells(%q) read %d, %v, to %d", text, n, values, c.At)
	case plain && (math.Float64bits(values[0]) != math.Float64bits(want) || string(c.Text[spans[1].Start:spans[1].End]) != number):
		t.Fatalf("Cells(%q) = %v at %v, want %v", text, values[0], spans[1], want)
	}
}

func TestAgreesWithStrconv(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	check := func(v float64) {
		checkAppend(t, v)
		if !math.IsNaN(v - v) {
			text := strconv.FormatFloat(v, "efg"[rng.IntN(3)], rng.IntN(23)-1, 64)
			checkScan(t, text+",1", text)
		}
	}
	for e := -1074; e <= 1024; e++ {
		for _, v := range []float64{math.Ldexp(1, e), math.Pow10(e / 3)} {
			check(v)
			check(math.Nextafter(v, 0))
			check(-math.Nextafter(v, math.Inf(1)))
		}
	}
	for range 50_000 {
		check(math.Float64frombits(rng.Uint64()))
		check(rng.NormFloat64() * math.Pow10(rng.IntN(30)-10))
		check(float64(rng.Uint64()>>rng.IntN(64)) / math.Pow10(rng.IntN(12)))
		check(math.Ldexp(float64(rng.Uint64()>>(11+rng.IntN(53))), rng.IntN(200)-100))
		junk := make([]byte, rng.IntN(9))
		for i := range junk {
			junk[i] = "0019..eE+--,\rx\t"[rng.IntN(15)]
		}
		checkScan(t, string(junk), syntax.FindString(string(junk)))
		tie := strconv.FormatUint((1<<53|rng.Uint64()>>11|1)<<rng.IntN(10), 10)
		tie = tie[:1] + "." + tie[1:] + "e" + strconv.Itoa(len(tie)-1)
		checkScan(t, tie, tie)
	}
}

func FuzzScan(f *testing.F) {
	for _, seed := range []string{"", "-", ".", "-.e1", "1e", "1e+", "+1.5x", "-0", "1e999", "1e-999", "5e-324", "1.7976931348623159e308",
		"0.000000000000000000000000123", "00000000000000001", "1e0000000000000000000000000000000000000000000000000000000000000001",
		"0.00000000", "18446744073.709551616", "1.2.3", "1\xff2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) { checkScan(t, text, syntax.FindString(text)) })
}

func FuzzAppend(f *testing.F) {
	f.Add(uint64(0x3ff0000000000001))
	f.Fuzz(func(t *testing.T, raw uint64) { checkAppend(t, math.Float64frombits(raw)) })
}

func TestSpellings(t *testing.T) {
	for _, c := range []struct {
		text string
		want float64
		form Form
	}{
		{" 12 ", 12, Whole}, {"1.0D+03", 1000, Point}, {"1.5d-1", 0.15, Point}, {"0.25+100", 0.25e100, Point},
		{"−2.5e−1", -0.25, Point}, {"1,5", 1.5, Comma}, {"0,123", 0.123, Comma}, {"1234,567", 1234.567, Comma},
		{"1,234E+01", 12.34, Comma}, {"1,234.5", 1234.5, Point}, {"1.234,5", 1234.5, Comma}, {"1,234,567", 1234567, Point},
		{"-1.234.567", -1234567, Comma}, {"1\u202f234,567", 1234.567, Comma}, {"1'234", 1234, Whole},
		{"1,234", 1.234, DoubtfulComma}, {"-12.345", -12.345, DoubtfulPoint},
	} {
		if got, form := Parse([]byte(c.text)); got != c.want || form != c.form {
			t.Errorf("Parse(%q) = %v, %v; want %v, %v", c.text, got, form, c.want, c.form)
		}
	}
	for want, texts := range map[Form]string{
		Missing: "|NA|NaN|#N/A|null|-inf|-|***|#DIV/0!|#ИМЯ?",
		Garbled: "abc|1.2.3|1,23,4|1 2|12%|2024-01|2024-100|1.5-2|1e|1d|0x10|1_000|--1|1.5 m|1,234,5|*|#Why?",
	} {
		for text := range strings.SplitSeq(texts, "|") {
			if got, form := Parse([]byte(text)); form != want || !math.IsNaN(got) {
				t.Errorf("Parse(%q) = %v, %v; want NaN, %v", text, got, form, want)
			}
		}
	}
}

func sample() []float64 {
	rng := rand.New(rand.NewPCG(3, 4))
	values := make([]float64, 1<<14)
	for i := range values {
		values[i] = (1 + rng.Float64()) * math.Pow10(i%8*4-2)
	}
	return values
}

func BenchmarkAppend(b *testing.B) {
	values, out := sample(), make([]byte, 0, 64)
	b.Run("ours", func(b *testing.B) {
		for i := range b.N {
			Append(out, values[i&(1<<14-1)])
		}
	})
	b.Run("bulk", func(b *testing.B) {
		var decimals [256]Decimal
		for i := 0; i < b.N; i += len(decimals) {
			some := values[i&(1<<14-1):][:len(decimals)]
			Decimals(decimals[:], some)
			for k, v := range some {
				decimals[k].Put((*[Room]byte)(out[:Room]), v)
			}
		}
	})
	b.Run("strconv", func(b *testing.B) {
		for i := range b.N {
			strconv.AppendFloat(out, values[i&(1<<14-1)], 'g', -1, 64)
		}
	})
}

func BenchmarkScan(b *testing.B) {
	var texts []string
	var padded [][]byte
	for _, v := range sample() {
		text := strconv.FormatFloat(v, 'g', 9, 64)
		texts, padded = append(texts, text), append(padded, []byte(text+strings.Repeat(",", Padding)))
	}
	b.Run("ours", func(b *testing.B) {
		for i := range b.N {
			Scan(padded[i&(1<<14-1)], '.')
		}
	})
	b.Run("bulk", func(b *testing.B) {
		padding := strings.Repeat("\n", Padding)
		c := Cursor{Text: []byte(padding + strings.Join(texts, ",") + padding), Delimiter: ',', Point: '.'}
		slots, spans := make([]int, len(texts)), make([]Span, len(texts))
		for i := 0; i < b.N; i += len(texts) {
			c.At = Padding
			c.Cells(slots, []float64{0}, spans)
		}
	})
	b.Run("strconv", func(b *testing.B) {
		for i := range b.N {
			_, _ = strconv.ParseFloat(texts[i&(1<<14-1)], 64)
		}
	})
}
