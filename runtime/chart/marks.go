package chart

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// marks is the [plot.Plotter] of a panel's series.
type marks struct{ *Panel }

// pen draws in a panel's data area.
type pen struct {
	draw.Canvas
	panel *Panel
	x, y  func(float64) vg.Length
}

func (s *Series) sideBySide() bool { return s.Kind == Bars || s.Kind == Violins }

// Plot implements [plot.Plotter].
func (m marks) Plot(c draw.Canvas, p *plot.Plot) {
	pen := pen{Canvas: c, panel: m.Panel}
	pen.x, pen.y = p.Transforms(&c)
	if m.Diagonal && m.Y.shows(p.X.Min) {
		c.StrokeLines(draw.LineStyle{Color: color.Gray{0x90}, Width: 0.7}, c.ClipLinesXY([]vg.Point{pen.at(p.X.Min, p.X.Min), pen.at(p.X.Max, p.X.Max)})...)
	}
	group := 0.0
	for _, s := range m.Series {
		if s.sideBySide() {
			group++
		}
	}
	width := 0.8 / group
	offset := (width - 0.8) / 2
	for _, s := range m.Series {
		switch s.Kind {
		case Bars:
			pen.bars(&s, offset, width)
		case Violins:
			for i, sample := range s.Samples {
				pen.violin(sample, s.Color, float64(i)+offset, width)
			}
		case Points:
			pen.points(&s)
		default:
			pen.line(&s)
		}
		if s.sideBySide() {
			offset += width
		}
	}
}

func (p *pen) at(x, y float64) vg.Point { return vg.Point{X: p.x(x), Y: p.y(y)} }

// height is the place of y, or the nearer edge if it is off the axis.
func (p *pen) height(y float64) vg.Length {
	if p.panel.Y.Log && y <= 0 {
		return p.Min.Y
	}
	return min(max(p.y(y), p.Min.Y), p.Max.Y)
}

func faded(c color.Color, opacity float64) color.Color {
	n := color.NRGBAModel.Convert(c).(color.NRGBA)
	n.A = uint8(float64(n.A) * opacity)
	return n
}

func (s *Series) lineStyle() draw.LineStyle {
	line := draw.LineStyle{Color: s.Color, Width: 1.4}
	if s.Dashed {
		line.Dashes = []vg.Length{4, 3}
	}
	return line
}

func (s *Series) hasRange(i int) bool {
	return s.Low != nil && !math.IsNaN(s.Low[i]) && !math.IsNaN(s.High[i])
}

func (p *pen) shows(s *Series, i int) bool { return p.panel.X.shows(s.x(i)) && p.panel.Y.shows(s.Y[i]) }

func (p *pen) line(s *Series) {
	var run, upper, lower []vg.Point
	for i := 0; i <= len(s.Y); i++ {
		if i < len(s.Y) && p.shows(s, i) {
			at := p.at(s.x(i), s.Y[i])
			if run = append(run, at); s.hasRange(i) {
				upper, lower = append(upper, vg.Point{X: at.X, Y: p.height(s.High[i])}), append(lower, vg.Point{X: at.X, Y: p.height(s.Low[i])})
			}
			continue
		}
		if slices.Reverse(lower); len(lower) > 1 {
			p.FillPolygon(faded(s.Color, 0.2), p.ClipPolygonX(append(upper, lower...)))
		}
		if len(run) > 1 {
			p.StrokeLines(s.lineStyle(), p.ClipLinesXY(run)...)
		}
		if s.Kind == LinePoints || len(run) == 1 {
			for _, at := range run {
				s.drawPoint(p.Canvas, at, 2.4)
			}
		}
		run, upper, lower = nil, nil, nil
	}
}

func dot(c color.Color, radius vg.Length) draw.GlyphStyle {
	return draw.GlyphStyle{Color: c, Radius: radius, Shape: draw.CircleGlyph{}}
}

func (s *Series) drawPoint(c draw.Canvas, at vg.Point, radius vg.Length) {
	if !s.Dashed {
		c.DrawGlyph(dot(s.Color, radius), at)
	} else if c.Contains(at) {
		var ring vg.Path
		radius += 0.5
		ring.Move(vg.Point{X: at.X + radius, Y: at.Y})
		ring.Arc(at, radius, 0, 2*math.Pi)
		ring.Close()
		c.SetLineStyle(draw.LineStyle{Color: s.Color, Width: 1})
		c.Stroke(ring)
	}
}

func (p *pen) points(s *Series) {
	const crowd = 60
	radius := vg.Length(2.4)
	if len(s.Y) > crowd {
		radius = 1.4
	}
	for i, y := range s.Y {
		if p.shows(s, i) {
			p.whisker(s, i, p.x(s.x(i)), s.Color)
			s.drawPoint(p.Canvas, p.at(s.x(i), y), radius)
		}
	}
}

func (p *pen) whisker(s *Series, i int, x vg.Length, c color.Color) {
	if s.hasRange(i) && p.ContainsX(x) {
		p.StrokeLine2(draw.LineStyle{Color: c, Width: 0.8}, x, p.height(s.Low[i]), x, p.height(s.High[i]))
	}
}

func box(left, bottom, right, top vg.Length) []vg.Point {
	return []vg.Point{{X: left, Y: bottom}, {X: right, Y: bottom}, {X: right, Y: top}, {X: left, Y: top}}
}

func (p *pen) bars(s *Series, offset, width float64) {
	for i, y := range s.Y {
		if centre := float64(i) + offset; p.panel.Y.shows(y) {
			p.FillPolygon(s.Color, box(p.x(centre-0.46*width), p.height(0), p.x(centre+0.46*width), p.height(y)))
			p.whisker(s, i, p.x(centre), Ink)
		}
	}
}

// violin draws a Gaussian kernel estimate of a sample's density, with its quartiles and median.
func (p *pen) violin(sample []float64, c color.Color, centre, width float64) {
	var heights []float64 // on the page, so that a logarithmic axis needs no other treatment
	for _, v := range sample {
		if p.panel.Y.shows(v) {
			heights = append(heights, float64(p.y(v)))
		}
	}
	if len(heights) == 0 {
		return
	}
	slices.Sort(heights)
	quantile := func(q float64) vg.Length { return vg.Length(stat.Quantile(q, stat.Empirical, heights, nil)) }
	// Scott's rule, but never narrower than a point.
	bandwidth := max(1, math.Sqrt(stat.PopVariance(heights, nil))*math.Pow(float64(len(heights)), -0.2))
	const steps = 60
	outline, peak := make([]vg.Point, 2*(steps+1)), vg.Length(0)
	lo, hi := quantile(0)-0.5, quantile(1)+0.5
	for k := range steps + 1 {
		at := &outline[k]
		at.Y = lo + (hi-lo)*vg.Length(k)/steps
		for _, h := range heights {
			z := (float64(at.Y) - h) / bandwidth
			at.X += vg.Length(math.Exp(-z * z / 2))
		}
		peak = max(peak, at.X)
	}
	x := p.x(centre)
	for k, at := range outline[:steps+1] {
		half := at.X / peak * (p.x(centre+0.46*width) - x)
		outline[k], outline[len(outline)-1-k] = vg.Point{X: x + half, Y: at.Y}, vg.Point{X: x - half, Y: at.Y}
	}
	p.FillPolygon(c, p.ClipPolygonY(outline))
	p.StrokeLines(draw.LineStyle{Color: Ink, Width: 1.6}, p.ClipLinesY([]vg.Point{{X: x, Y: quantile(0.25)}, {X: x, Y: quantile(0.75)}})...)
	p.DrawGlyph(dot(color.White, 1.3), vg.Point{X: x, Y: quantile(0.5)})
}

// drawSwatch draws the series' sample for the legend, rightwards from at.
func (s *Series) drawSwatch(c draw.Canvas, at vg.Point) {
	if s.sideBySide() {
		c.FillPolygon(s.Color, box(at.X+6, at.Y-4, at.X+swatchWidth, at.Y+4))
		return
	}
	if s.Kind != Points {
		c.StrokeLine2(s.lineStyle(), at.X, at.Y, at.X+swatchWidth, at.Y)
	}
	if s.Kind != Line {
		s.drawPoint(c, vg.Point{X: at.X + swatchWidth/2, Y: at.Y}, 2.8)
	}
}
