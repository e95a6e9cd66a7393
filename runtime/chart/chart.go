// Package chart draws figures as SVG or PNG, on gonum/plot. A figure is plain
// data: a grid of panels of series, with one legend. All text is drawn as it is
// given, and values that an axis cannot show, such as NaN, are left out.
package chart

import (
	"fmt"
	"image/color"
	"path/filepath"
	"strings"
)

// Figure is a grid of panels, with a title above and a legend below.
type Figure struct {
	Title  string
	Panels []Panel
	// Columns is the number of panels in a row; 0 makes the grid about square.
	Columns int
	// Width and Height are those of one panel, in points; 0 means a default.
	Width, Height float64
	// SharedY gives every panel's Y axis the range that holds them all.
	SharedY bool
}

// Panel is one pair of axes.
type Panel struct {
	Title string
	X, Y  Axis
	// Categories names the positions 0, 1, ... of the X axis, for bars and violins.
	Categories []string
	Series     []Series
	// Diagonal draws the line y = x, and gives both axes one range.
	Diagonal bool
}

// Axis describes an axis. If Min and Max are equal, it fits the data.
type Axis struct {
	Label    string
	Log      bool
	Min, Max float64
}

// Kind is a way to draw a series.
type Kind int

// The kinds. Bars and violins of one category stand side by side.
const (
	Line Kind = iota
	Points
	LinePoints
	Bars
	Violins
)

// Series is one set of values.
type Series struct {
	// Name is its entry in the legend, which series of one name share. It may be empty.
	Name string
	Kind Kind
	// X may be nil, for 0, 1, ... A gap in Y breaks a line.
	X, Y []float64
	// Low and High, if they are not nil, are a band about a line, or whiskers on bars and points.
	Low, High []float64
	// Samples has the values of each category, for violins.
	Samples [][]float64
	// Color, if it is nil, is the next of the palette, and the same for every series of this name.
	Color color.Color
	// Dashed breaks a line into dashes, and makes each point a ring, which shows around a dot in the same place.
	Dashed bool
}

// Ink is the colour of text and of reference curves.
var Ink color.Color = color.NRGBA{0x22, 0x22, 0x22, 0xff}

// Palette returns the ith of Okabe and Ito's colours, which people with any
// common kind of colour blindness can tell apart. They repeat after eight.
func Palette(i int) color.Color {
	rgb := [...]uint32{0xe69f00, 0x0072b2, 0x009e73, 0xd55e00, 0xcc79a7, 0x56b4e9, 0x999999, 0xf0e442}[i&7]
	return color.NRGBA{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), 0xff}
}

// FormatOf returns "svg" or "png", as a file's name says.
func FormatOf(path string) (string, error) {
	if ext := strings.ToLower(filepath.Ext(path)); ext == ".svg" || ext == ".png" {
		return ext[1:], nil
	}
	return "", fmt.Errorf("the name of a plot must end in .svg or .png, and %s does not", path)
}

func (s *Series) x(i int) float64 {
	if s.X == nil {
		return float64(i)
	}
	return s.X[i]
}

func (s *Series) check() error {
	for _, values := range [][]float64{s.X, s.Low, s.High} {
		if values != nil && len(values) != len(s.Y) {
			return fmt.Errorf("series %q has %d values of Y, but %d of X, Low or High", s.Name, len(s.Y), len(values))
		}
	}
	if (s.Low == nil) != (s.High == nil) {
		return fmt.Errorf("series %q has only one of Low and High", s.Name)
	}
	return nil
}
