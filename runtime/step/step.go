// Package step builds the solver's iterations as straight-line graphs, with the
// linear algebra unrolled over the laws' sparsity and zeros folded away. The
// runtime runs them across rows, and the emitters print them as source code.
//
// A [Method] works on one array of slots for each row. Fill in the slots of
// [Layout] up to Point, then:
//
//	run Start
//	run Blind, BlindSteps times
//	run Step while the Live slot is nonzero, at most MaxSteps times
//	if the Verdict slot is not Unsettled: Point holds the answer; Measure gives its Distance
//
// Step checks its own answer, so a verdict can be trusted however it was reached.
// Try [Cheap] first, and [Newton] on the rows that it leaves unsettled.
package step

import "github.com/pclc/pclc/runtime/program"

// Layout gives the first slot of each part of a row's state.
type Layout struct {
	// Inputs has a slot for each input, and Predicted for each output. An unknown
	// starts from its slot, or from its guess if that is zero or not finite.
	Inputs, Predicted int
	// The next three are empty unless Config.Open is set. Mask has a slot for each
	// of Program.LawNames, nonzero to keep the law; Params has one for each param;
	// Sigmas has one for each predicted output, where 0 asks for the law file's.
	Mask, Params, Sigmas int
	// Point has a slot for each output. An unknown that is in no law becomes NaN.
	Point int
	// Live, Verdict and Distance are one slot each.
	Live, Verdict, Distance int
	// Offsets, which only Newton has, is a slot for each output: how far Displace
	// moves it, in sigmas. If the one slot after those is positive, Displace
	// instead takes the mirror image of Point in the prediction.
	Offsets int
	// Slots is the number of slots, the method's own included.
	Slots int
}

// The values of the Verdict slot.
const (
	// Unsettled rows need another method.
	Unsettled = 0
	// Nearest rows are lawful, at a minimum of distance, and show no sign of a nearer one.
	Nearest = 1
	// Local rows are lawful and at a minimum of distance, but there may be a nearer one.
	Local = 2
)

// Assign puts a value in a slot.
type Assign struct {
	Slot  int
	Value program.Ref
}

// Stage is a graph whose Input leaves are slots. It reads all that it needs
// before it assigns any.
type Stage struct {
	Graph   *program.Graph
	Assigns []Assign
}

// Method is one iteration, from a prediction to a checked answer.
type Method struct {
	Layout
	Start, Blind, Step, Measure Stage
	BlindSteps, MaxSteps        int
	// Displace may follow Newton's Start, to try again from another point. It
	// is empty if that would be no help.
	Displace Stage
}
