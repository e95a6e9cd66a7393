package chart

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"io"
	"math"
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// Lengths, in points.
const (
	margin, gap             = 10, 16
	titleHeight, lineHeight = 24, 16
	swatchWidth             = 22
)

func style(size vg.Length) text.Style {
	return text.Style{Color: Ink, Font: font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}, Handler: plot.DefaultTextHandler}
}

// plain replaces the characters that neither a font nor XML can hold.
func plain(s string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, s)
}

// fit returns s with its end cut off if it is wider than width.
func fit(s string, sty text.Style, width vg.Length) string {
	const mostRunes = 300
	runes := []rune(plain(s))
	if len(runes) <= mostRunes && sty.Width(string(runes)) <= width {
		return string(runes)
	}
	runes = runes[:min(len(runes), mostRunes)]
	for len(runes) > 0 && sty.Width(string(runes)+"…") > width {
		runes = runes[:len(runes)-1]
	}
	return string(runes) + "…"
}

// Render returns the figure as a file, in the format "svg" or "png".
func (f Figure) Render(format string) ([]byte, error) {
	if len(f.Panels) == 0 {
		return nil, errors.New("the figure has no panels")
	}
	legend, err := f.colour()
	if err != nil {
		return nil, err
	}
	if f.SharedY {
		shareY(f.Panels)
	}
	columns := min(len(f.Panels), cmp.Or(max(f.Columns, 0), int(math.Ceil(math.Sqrt(float64(len(f.Panels)))))))
	rows := (len(f.Panels) + columns - 1) / columns
	cell := vg.Point{X: 280, Y: 210}
	if len(f.Panels) == 1 {
		cell = vg.Point{X: 480, Y: 300}
	}
	cell = vg.Point{X: cmp.Or(vg.Length(f.Width), cell.X), Y: cmp.Or(vg.Length(f.Height), cell.Y)}
	width := vg.Length(columns)*cell.X + 2*margin
	lines := wrap(legend, width-2*margin)
	above, below := vg.Length(margin), margin+lineHeight*vg.Length(len(lines))
	if f.Title != "" {
		above += titleHeight
	}
	height := vg.Length(rows)*cell.Y + above + below
	var canvas interface {
		vg.CanvasSizer
		io.WriterTo
	}
	switch format {
	case "svg":
		canvas = vgsvg.New(width, height)
	case "png":
		const dpi = 144
		canvas = vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(dpi))}
	default:
		return nil, fmt.Errorf("the format is %q; it must be svg or png", format)
	}
	page := draw.New(canvas)
	page.SetColor(color.White)
	page.Fill(page.Path())
	if title := style(13); f.Title != "" {
		title.XAlign, title.YAlign = draw.XCenter, draw.YTop
		page.FillText(title, vg.Point{X: width / 2, Y: height - margin}, fit(f.Title, title, width-2*margin))
	}
	f.drawPanels(draw.Crop(page, margin, -margin, below, -above), rows, columns, cell)
	drawLegend(page, lines)
	var file bytes.Buffer
	if _, err := canvas.WriteTo(&file); err != nil {
		return nil, err
	}
	// Few systems have the font that the text was measured in, but these match its widths.
	if format == "svg" {
		return bytes.ReplaceAll(file.Bytes(), []byte(`style="font-family:Liberation Sans;`), []byte(`style="font-family:Liberation Sans,Arial,Helvetica,sans-serif;`)), nil
	}
	return file.Bytes(), nil
}

// colour gives the figure panels of its own in which every series has a colour,
// and returns the first series of each name.
func (f *Figure) colour() (legend []Series, err error) {
	f.Panels = slices.Clone(f.Panels)
	used := 0
	for p := range f.Panels {
		all := slices.Clone(f.Panels[p].Series)
		for i := range all {
			s := &all[i]
			if err := s.check(); err != nil {
				return nil, err
			}
			at := slices.IndexFunc(legend, func(other Series) bool { return other.Name == s.Name })
			switch {
			case s.Color != nil:
			case at >= 0:
				s.Color = legend[at].Color
			case s.Name == "":
				s.Color = Palette(i + 1)
			default:
				s.Color = Palette(used)
				used++
			}
			if at < 0 && s.Name != "" {
				legend = append(legend, *s)
			}
		}
		f.Panels[p].Series = all
	}
	return legend, nil
}

func (f *Figure) drawPanels(c draw.Canvas, rows, columns int, cell vg.Point) {
	plots := make([][]*plot.Plot, rows)
	for r := range plots {
		plots[r] = make([]*plot.Plot, columns)
	}
	for k := range f.Panels {
		plots[k/columns][k%columns] = f.Panels[k].plot(cell)
	}
	canvases := plot.Align(plots, draw.Tiles{Rows: rows, Cols: columns, PadX: gap, PadY: gap, PadBottom: 6, PadRight: 4}, c)
	for k := range f.Panels {
		q, canvas := plots[k/columns][k%columns], canvases[k/columns][k%columns]
		q.Draw(canvas)
		f.Panels[k].drawLabels(q, canvas)
	}
}

func entryWidth(s Series) vg.Length { return swatchWidth + 5 + style(10).Width(s.Name) + gap }

// wrap breaks the legend into lines.
func wrap(legend []Series, width vg.Length) (lines [][]Series) {
	used := width
	for _, s := range legend {
		s.Name = fit(strings.ReplaceAll(s.Name, "\n", " "), style(10), width-swatchWidth-2*gap)
		if used += entryWidth(s); used > width {
			lines, used = append(lines, nil), entryWidth(s)
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], s)
	}
	return lines
}

func drawLegend(page draw.Canvas, lines [][]Series) {
	label := style(10)
	label.YAlign = draw.YCenter
	for k, line := range lines {
		at := vg.Point{X: page.Center().X + gap/2, Y: margin + lineHeight*(vg.Length(len(lines)-k)-0.5)}
		for _, s := range line {
			at.X -= entryWidth(s) / 2
		}
		for _, s := range line {
			s.drawSwatch(page, at)
			page.FillText(label, vg.Point{X: at.X + swatchWidth + 5, Y: at.Y + 1}, s.Name)
			at.X += entryWidth(s)
		}
	}
}
