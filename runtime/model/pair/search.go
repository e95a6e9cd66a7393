package pair

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/pclc/pclc/runtime/internal/score"
	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/program"
)

const (
	// Fewer rows than leastRows could favour an order by chance, and more than mostRows add only time.
	leastRows, mostRows = 8, 64
	// mostTrials limits the orders that are tried.
	mostTrials = 6000
	// fewInputs is how many inputs are tried in every order.
	fewInputs = 5
	// Another pairing is better if it brings an output's error down by the factor
	// clearGain, and to under the share useful of that output's own deviation.
	clearGain, useful = 2.5, 0.6
)

// Verdict is what true data say of a pairing.
type Verdict struct {
	// Better is a pairing that fits them far better, or nil.
	Better *Pairing
	// Useless names the outputs that their own mean would predict better.
	Useless []string
}

// Check tries other orders of m's columns, and the other meaning of Delta, on complete rows of true data.
func (p Pairing) Check(prog *program.Program, m model.Model, inputs, truth []float64) (Verdict, error) {
	if _, err := p.Apply(prog, m); err != nil {
		return Verdict{}, err
	}
	n, out := len(inputs)/len(prog.Inputs), prog.Predicted()
	if n < leastRows {
		return Verdict{}, nil
	}
	rows := score.Thin(score.Every(n), mostRows)
	s := &search{prog: prog, model: m, inputs: score.Pick(inputs, len(prog.Inputs), rows), truth: score.Pick(truth, out, rows)}
	for j := range out {
		s.deviations = append(s.deviations, stat.PopStdDev(columnOf(s.truth, out, j), nil))
	}
	given := s.try(p)
	best := s.improve(given)
	var v Verdict
	for j, e := range given.errors {
		if best.errors[j] < useful && e > clearGain*best.errors[j] {
			v.Better = &best.Pairing
		}
	}
	params, _ := prog.ParamValues(nil) // the defaults cannot fail
	scales := score.NewScales(prog, params, inputs, truth)
	for j, e := range given.errors {
		if e > 1 && !scales[j].Flat(e*s.deviations[j]) {
			v.Useless = append(v.Useless, prog.Outputs[j].Name)
		}
	}
	return v, nil
}

type search struct {
	prog                      *program.Program
	model                     model.Model
	inputs, truth, deviations []float64
	trials                    int
}

// trial is a pairing, with each output's RMSE over its deviation.
type trial struct {
	Pairing
	errors []float64
	// cost is the sum of their logarithms, so that no column swamps the others.
	cost float64
}

// try gives an infinite cost to a pairing that cannot be, such as one with units on the wrong variables.
func (s *search) try(p Pairing) trial {
	s.trials++
	t, predicted := trial{Pairing: p, errors: make([]float64, len(s.deviations))}, make([]float64, len(s.truth))
	m, err := p.Apply(s.prog, s.model)
	if err != nil || m.Predict(s.inputs, predicted) != nil {
		t.cost = math.Inf(1)
		return t
	}
	floats.Sub(predicted, s.truth)
	for j, deviation := range s.deviations {
		if deviation > 0 {
			t.errors[j] = floats.Norm(columnOf(predicted, len(t.errors), j), 2) / math.Sqrt(float64(len(predicted)/len(t.errors))) / deviation
			if math.IsNaN(t.errors[j]) {
				t.errors[j] = math.Inf(1)
			}
			t.cost += math.Log(min(max(t.errors[j], 1e-9), 1e30))
		}
	}
	return t
}

// improve changes one thing at a time for as long as that clearly helps.
func (s *search) improve(best trial) trial {
	consider := func(p Pairing) {
		if s.trials < mostTrials {
			if t := s.try(p); t.cost < best.cost-0.2 {
				best = t
			}
		}
	}
	for before := math.Inf(1); best.cost < before; {
		before = best.cost
		consider(Pairing{best.Inputs, best.Outputs, !best.Delta})
		if inputs := best.Inputs; len(inputs) <= fewInputs {
			for _, order := range combin.Permutations(len(inputs), len(inputs)) {
				consider(Pairing{ordered(inputs, order), best.Outputs, best.Delta})
			}
		}
		// Near neighbours come first, as they are the likeliest to be mixed up.
		for gap := 1; gap < max(len(best.Inputs), len(best.Outputs)) && s.trials < mostTrials; gap++ {
			for i := range len(best.Outputs) - gap {
				consider(Pairing{best.Inputs, swapped(best.Outputs, i, i+gap), best.Delta})
			}
			for i := range len(best.Inputs) - gap {
				consider(Pairing{swapped(best.Inputs, i, i+gap), best.Outputs, best.Delta})
			}
		}
	}
	return best
}

func columnOf(rows []float64, width, j int) []float64 {
	var c []float64
	for at := j; at < len(rows); at += width {
		c = append(c, rows[at])
	}
	return c
}

func ordered(names []string, order []int) []string {
	var list []string
	for _, i := range order {
		list = append(list, names[i])
	}
	return list
}

func swapped(names []string, i, j int) []string {
	names = slices.Clone(names)
	names[i], names[j] = names[j], names[i]
	return names
}
