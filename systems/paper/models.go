package paper

import (
	"image/color"

	"github.com/pclc/pclc/runtime/chart"
)

// kind is a way to train.
type kind string

const (
	nn   kind = "NN"
	pinn kind = "PINN"
	best kind = "Best"
)

var kinds = []kind{nn, pinn, best}

// physicsWeight is the paper's λ, for each law in a PINN's loss.
const physicsWeight = 0.005

// stage is what is done to a model's predictions.
type stage int

const (
	raw stage = iota
	projected
	// onModes projects the paper's spring-mass network as the best one is: on the
	// energy of each normal mode, in a metric fitted to its validation errors.
	onModes
)

// variant is one of the things that the studies compare.
type variant struct {
	kind  kind
	stage stage
}

var (
	paperVariants = []variant{{nn, raw}, {nn, projected}, {pinn, raw}, {pinn, projected}}
	allVariants   = append(paperVariants[:4:4], variant{best, raw}, variant{best, projected})
)

func (v variant) String() string {
	return string(v.kind) + [...]string{"", " projected", " projected on modes"}[v.stage]
}

// colours gives a kind one hue in every plot, darker once projected.
var colours = map[variant]color.RGBA{
	{nn, raw}: {0x6c, 0xb8, 0xea, 0xff}, {nn, projected}: {0x0b, 0x55, 0x9f, 0xff}, {nn, onModes}: {0x8e, 0x5b, 0xb5, 0xff},
	{pinn, raw}: {0xf2, 0xb1, 0x3e, 0xff}, {pinn, projected}: {0xc8, 0x4b, 0x00, 0xff},
	{best, raw}: {0x86, 0xd0, 0xa5, 0xff}, {best, projected}: {0x00, 0x78, 0x50, 0xff},
}

// series starts the variant's series in a plot.
func (v variant) series(k chart.Kind, x, y []float64) chart.Series {
	return chart.Series{Name: v.String(), Kind: k, X: x, Y: y, Color: colours[v], Dashed: v.stage == raw}
}
