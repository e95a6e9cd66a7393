package chart_test

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/color"
	"image/png"
	"io"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/pclc/pclc/runtime/chart"
)

// texts parses an SVG file, and returns its character data and the names of its elements.
func texts(t *testing.T, f chart.Figure) (data, elements []string) {
	t.Helper()
	file, err := f.Render("svg")
	if err != nil {
		t.Fatal(err)
	}
	if bytes.Contains(file, []byte("NaN")) || bytes.Contains(file, []byte("Inf")) {
		t.Fatalf("a coordinate is not finite in %+v", f)
	}
	if regexp.MustCompile(`<path d="[^M"]`).Match(file) {
		t.Fatalf("a path has no starting point, so no viewer shows it, in %+v", f)
	}
	for decoder := xml.NewDecoder(bytes.NewReader(file)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return data, elements
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.CharData:
			data = append(data, string(token))
		case xml.StartElement:
			elements = append(elements, token.Name.Local)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	const name = `<script>a&b</script> $x_1$ θ`
	data, elements := texts(t, chart.Figure{Title: name, Panels: []chart.Panel{{
		Title: name, X: chart.Axis{Label: name}, Y: chart.Axis{Label: "bell\a\xff"}, Categories: []string{name},
		Series: []chart.Series{{Name: name, Kind: chart.Bars, Y: []float64{1}}},
	}}})
	if count := strings.Count(strings.Join(data, "\n"), name); count != 5 || slices.Contains(elements, "script") {
		t.Errorf("the name stands as text %d times, among the elements %v", count, elements)
	}
}

func TestTickLabels(t *testing.T) {
	for _, c := range []struct {
		lo, hi float64
		log    bool
		want   string
	}{
		{0, 0.6, false, "0 0.1 0.2 0.3 0.4 0.5 0.6"},
		{-1e22, 2e22, false, "-1e22 -5e21 0 5e21 1e22 1.5e22 2e22"},
		{1e-3, 10, true, "0.001 0.01 0.1 1 10"},
		{1e-16, 1, true, "1e-16 1e-14 1e-12 1e-10 1e-8 1e-6 1e-4 1e-2 1"},
	} {
		data, _ := texts(t, chart.Figure{Panels: []chart.Panel{{Y: chart.Axis{Log: c.log}, Series: []chart.Series{{Y: []float64{c.lo, c.hi}}}}}})
		if got := strings.Join(strings.Fields(strings.Join(data, " ")), " "); !strings.HasSuffix(got, c.want) {
			t.Errorf("got %q, want it to end in %q", got, c.want)
		}
	}
}

func TestSharedAxesHaveTheSameTicks(t *testing.T) {
	panel := func(y ...float64) chart.Panel { return chart.Panel{Series: []chart.Series{{Y: y}}} }
	data, _ := texts(t, chart.Figure{SharedY: true, Panels: []chart.Panel{panel(100, 200), panel(300, 400)}})
	if got := strings.Join(strings.Fields(strings.Join(data, " ")), " "); strings.Count(got, "100 150 200 250 300 350 400") != 2 {
		t.Errorf("the ticks are %s", got)
	}
}

func TestBarAreasFollowValues(t *testing.T) {
	red, blue := color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 0, 255, 255}
	file, err := chart.Figure{Panels: []chart.Panel{{Series: []chart.Series{
		{Kind: chart.Bars, Y: []float64{1}, Color: red}, {Kind: chart.Bars, Y: []float64{3}, Color: blue},
	}}}}.Render("png")
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	area := map[color.Color]float64{}
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			area[color.NRGBAModel.Convert(picture.At(x, y))]++
		}
	}
	if ratio := area[blue] / area[red]; !(math.Abs(ratio-3) < 0.1) {
		t.Errorf("the areas are in the ratio %v", ratio)
	}
}

func TestAnyValuesCanBeDrawn(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	awkward := []float64{0, 1, 1 + 1e-15, -1, 1e-320, 1e-200, 1e299, -1e299, math.MaxFloat64, math.NaN(), math.Inf(1), math.Inf(-1)}
	for range 1000 {
		n := random.IntN(4)
		values := func() []float64 {
			v := make([]float64, n)
			for i := range v {
				v[i] = awkward[random.IntN(len(awkward))]
			}
			return v
		}
		s := chart.Series{Kind: chart.Kind(random.IntN(5)), X: values(), Y: values(), Low: values(), High: values(), Samples: [][]float64{values()}, Dashed: random.IntN(2) == 0}
		texts(t, chart.Figure{Panels: []chart.Panel{{
			X: chart.Axis{Log: random.IntN(2) == 0}, Y: chart.Axis{Log: random.IntN(2) == 0}, Diagonal: random.IntN(4) == 0, Series: []chart.Series{s},
		}}})
	}
}

func TestSeriesOfOneNameShareALegendEntry(t *testing.T) {
	data, _ := texts(t, chart.Figure{Panels: []chart.Panel{{Series: []chart.Series{{Name: "loss", Y: []float64{1, 2}}, {Name: "loss", Y: []float64{2, 3}}}}}})
	if got := strings.Count(strings.Join(data, " "), "loss"); got != 1 {
		t.Errorf("the loss is named %d times", got)
	}
}

func TestOwnColoursLeaveThePaletteToTheRest(t *testing.T) {
	file, err := chart.Figure{Panels: []chart.Panel{{Series: []chart.Series{
		{Name: "true", Y: []float64{1, 2}, Color: chart.Ink}, {Name: "raw", Y: []float64{2, 3}},
	}}}}.Render("svg")
	if err != nil || !bytes.Contains(file, []byte("#E69F00")) {
		t.Errorf("the first series without a colour lacks the palette's first: %v", err)
	}
}

func TestRefusals(t *testing.T) {
	if _, err := (chart.Figure{Panels: []chart.Panel{{Series: []chart.Series{{X: []float64{1}}}}}}).Render("svg"); err == nil {
		t.Error("drew a series whose X and Y differ in length")
	}
	if _, err := chart.FormatOf("plot.jpg"); err == nil {
		t.Error("accepted .jpg")
	}
	if format, err := chart.FormatOf("a.b/PLOT.PNG"); format != "png" || err != nil {
		t.Error(format, err)
	}
}
