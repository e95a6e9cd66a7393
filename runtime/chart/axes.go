package chart

import (
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// shows reports whether v has a place on the axis.
func (a *Axis) shows(v float64) bool {
	const largest = 1e300 // leaves room to pad a range
	return math.Abs(v) <= largest && (!a.Log || v >= 1/largest)
}

// extent is a range of values. It is empty if lo > hi.
type extent struct{ lo, hi float64 }

func (e *extent) include(a *Axis, values ...float64) {
	for _, v := range values {
		if a.shows(v) {
			e.lo, e.hi = min(e.lo, v), max(e.hi, v)
		}
	}
}

// padded returns the range that the axis covers, given that of the data.
func (e extent) padded(a *Axis) extent {
	switch {
	case a.Min < a.Max && a.shows(a.Min) && a.shows(a.Max):
		return extent{a.Min, a.Max}
	case e.lo > e.hi:
		return extent{1, 10}
	case a.Log:
		pad := math.Exp(max(0.04*(math.Log(e.hi)-math.Log(e.lo)), 0.05))
		return extent{max(e.lo/pad, 1e-305), min(e.hi*pad, 1e305)}
	}
	// A range that is only rounding is drawn as the constant that it is.
	pad, size := 0.04*(e.hi-e.lo), max(-e.lo, e.hi)
	if size < 1e-290 {
		pad = 1
	} else if pad < 1e-11*size {
		pad = 0.05 * size
	}
	return extent{e.lo - pad, e.hi + pad}
}

// extents returns the ranges of the panel's axes.
func (p *Panel) extents() (x, y extent) {
	x = extent{math.Inf(1), math.Inf(-1)}
	y = x
	slots, bars := len(p.Categories), false
	for _, s := range p.Series {
		for i, v := range s.Y {
			if p.X.shows(s.x(i)) && p.Y.shows(v) {
				x.include(&p.X, s.x(i))
				y.include(&p.Y, v)
			}
		}
		y.include(&p.Y, slices.Concat(s.Low, s.High, slices.Concat(s.Samples...))...)
		if bars = bars || s.Kind == Bars; s.sideBySide() {
			slots = max(slots, len(s.Y), len(s.Samples))
		}
	}
	if p.Diagonal {
		x.include(&p.X, y.lo, y.hi)
		y.include(&p.Y, x.lo, x.hi)
	}
	grounded := bars && !p.Y.Log && y.lo >= 0 && p.Y.Min == p.Y.Max
	if bars && y.lo <= y.hi {
		y.include(&p.Y, 0, y.lo/3) // so that the shortest bar shows on a logarithmic axis
	}
	if x, y = x.padded(&p.X), y.padded(&p.Y); grounded {
		y.lo = 0
	}
	if slots > 0 {
		x = extent{-0.6, float64(slots) - 0.4}
	}
	return x, y
}

func shareY(panels []Panel) {
	lo, hi := math.Inf(1), math.Inf(-1)
	for _, p := range panels {
		_, y := p.extents()
		lo, hi = min(lo, y.lo), max(hi, y.hi)
	}
	for i := range panels {
		panels[i].Y.Min, panels[i].Y.Max = lo, hi
	}
}

// plot returns the panel as gonum draws it, in a cell of the given size.
func (p *Panel) plot(cell vg.Point) *plot.Plot {
	q := plot.New()
	q.Title.TextStyle.Font, q.Title.Padding = style(11).Font, 5
	q.Title.Text = blank(p.Title)
	x, y := p.extents()
	p.X.Log = p.X.Log && x.lo > 0
	p.X.apply(&q.X, x, cell.X, 60)
	p.Y.apply(&q.Y, y, cell.Y, 36)
	grid := plotter.NewGrid()
	grid.Horizontal = draw.LineStyle{Color: color.Gray{0xe4}, Width: 0.5}
	if grid.Vertical = grid.Horizontal; p.Categories != nil {
		grid.Vertical.Color = nil
		nameCategories(&q.X, p.Categories, cell)
	}
	q.Add(grid, marks{p})
	return q
}

// blank returns empty lines that take the room of s. gonum centres a title on the
// whole cell, and lets a long label squeeze the axes, so [Panel.drawLabels] writes them.
func blank(s string) string {
	if s == "" {
		return ""
	}
	return " " + strings.Repeat("\n ", strings.Count(s, "\n"))
}

// drawLabels writes the title and the axes' labels in cell c, centred on the axes.
func (p *Panel) drawLabels(q *plot.Plot, c draw.Canvas) {
	axes := q.DataCanvas(c)
	centre, size := axes.Center(), c.Size()
	write := func(s string, sty text.Style, at vg.Point, align text.YAlignment, room vg.Length) {
		sty.XAlign, sty.YAlign = draw.XCenter, align
		c.FillText(sty, at, fit(s, sty, room))
	}
	across := func(s string, sty text.Style, y vg.Length, align text.YAlignment) {
		x := max(c.Min.X+size.X/2, min(centre.X, c.Max.X-sty.Width(plain(s))/2))
		write(s, sty, vg.Point{X: x, Y: y}, align, size.X)
	}
	across(p.Title, style(11), axes.Max.Y+6, draw.YBottom)
	across(p.X.Label, style(10), c.Min.Y+2, draw.YBottom)
	upright := style(10)
	upright.Rotation = math.Pi / 2
	y := max(c.Min.Y+size.Y/2, min(centre.Y, c.Max.Y-upright.Width(plain(p.Y.Label))/2))
	write(p.Y.Label, upright, vg.Point{X: c.Min.X, Y: y}, draw.YTop, size.Y)
}

// apply sets up an axis of about the given length, with labels about spacing apart.
func (a *Axis) apply(to *plot.Axis, e extent, length, spacing vg.Length) {
	to.Min, to.Max, to.Padding = e.lo, e.hi, 0
	to.Label.TextStyle.Font, to.Label.Padding = style(10).Font, 4
	to.Label.Text = blank(a.Label)
	to.Tick.Label.Font, to.Tick.Label.Color, to.Tick.Length = style(9).Font, Ink, 4
	to.Color, to.Tick.Color = color.Gray{0x70}, color.Gray{0x70}
	room := max(2, float64((length-50)/spacing))
	if to.Tick.Marker = linearTicks(e, room); a.Log {
		to.Scale = plot.LogScale{}
		if e.hi > 5*e.lo {
			to.Tick.Marker = logTicks(e, room+2)
		}
	}
}

// label writes v to the given number of digits, without the zeros that pad an exponent.
func label(v float64, digits int, exponent bool) string {
	text := strconv.FormatFloat(v, 'e', digits-1, 64)
	if rounded, _ := strconv.ParseFloat(text, 64); !exponent || v == 0 || v == 1 {
		return strconv.FormatFloat(rounded+0, 'f', -1, 64)
	}
	mantissa, power, _ := strings.Cut(text, "e")
	if strings.Contains(mantissa, ".") {
		mantissa = strings.TrimRight(strings.TrimRight(mantissa, "0"), ".")
	}
	n, _ := strconv.Atoi(power)
	return mantissa + "e" + strconv.Itoa(n)
}

// linearTicks returns about count ticks, at multiples of 1, 2 or 5.
func linearTicks(e extent, count float64) plot.ConstantTicks {
	size := max(-e.lo, e.hi)
	if e.hi-e.lo < 1e-3*size {
		count = max(2, count/1.5) // the labels will be long
	}
	rough := (e.hi - e.lo) / count
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	switch ratio := rough / step; {
	case ratio > 7:
		step *= 10
	case ratio > 3.2:
		step *= 5
	case ratio > 1.4:
		step *= 2
	}
	var ticks plot.ConstantTicks
	digits := max(1, int(math.Log10(size/step))+2)
	for first, k := math.Ceil(e.lo/step), 0.0; (first+k)*step <= e.hi && k < 4*count; k++ {
		v := (first + k) * step
		ticks = append(ticks, plot.Tick{Value: v, Label: label(v, digits, size >= 1e5 || size < 1e-3)})
	}
	return ticks
}

// logTicks returns up to about count labelled ticks, at powers of ten or, if
// there are few of those, also at their doubles and halves.
func logTicks(e extent, count float64) plot.ConstantTicks {
	lo, hi := math.Log10(e.lo), math.Log10(e.hi)
	every, multiples := int(math.Ceil((hi-lo)/count)), []float64{1}
	if 3*(hi-lo) <= count || hi-lo < 1.5 {
		multiples = []float64{1, 2, 5}
	}
	var ticks plot.ConstantTicks
	for power := int(math.Floor(lo)); power <= int(math.Ceil(hi)); power++ {
		for _, m := range multiples {
			if v := m * math.Pow10(power); power%every == 0 && v >= e.lo && v <= e.hi {
				ticks = append(ticks, plot.Tick{Value: v, Label: label(v, 1, e.hi >= 1e5 || e.lo < 5e-4)})
			}
		}
	}
	return ticks
}

// nameCategories labels an axis with names, slanted or upright if they would
// otherwise touch, and with only some of them if even that is not enough.
func nameCategories(axis *plot.Axis, names []string, cell vg.Point) {
	const axisWidth, slantedWidth, uprightWidth = 70, 15, 9
	room := max(cell.X-axisWidth, uprightWidth) / vg.Length(axis.Max-axis.Min)
	slant := slices.ContainsFunc(names, func(name string) bool { return axis.Tick.Label.Width(plain(name)) > room-4 })
	var ticks plot.ConstantTicks
	for i := 0; i < len(names); i += int(math.Ceil(float64(uprightWidth / room))) {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: fit(names[i], axis.Tick.Label, max(room, cell.Y/2))})
	}
	axis.Tick.Marker = ticks
	if label := &axis.Tick.Label; slant && room < slantedWidth {
		label.Rotation, label.XAlign, label.YAlign = math.Pi/2, draw.XRight, draw.YCenter
	} else if slant {
		label.Rotation, label.XAlign, label.YAlign = math.Pi/4, draw.XRight, draw.YTop
	}
}
