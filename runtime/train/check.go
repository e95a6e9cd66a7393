package train

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/program"
)

// Limits on training.
const (
	// MinRows is the fewest rows that leave some both to fit and to validate.
	MinRows = 10
	// MaxEnsemble is the most members of an ensemble.
	MaxEnsemble = 1000
)

// check refuses data that cannot be trained on. name says which they are.
func (d Data) check(prog *program.Program, name string) error {
	for _, side := range []struct {
		values []float64
		vars   []program.Variable
	}{{d.Inputs, prog.Inputs}, {d.Outputs, prog.Outputs[:prog.Predicted()]}} {
		width := len(side.vars)
		if len(side.values) != d.Rows*width {
			return fmt.Errorf("the %s have %d values where %d rows of %d need %d", name, len(side.values), d.Rows, width, d.Rows*width)
		}
		for at, v := range side.values {
			// Beyond this a variance overflows.
			if !(math.Abs(v) < 1e150) {
				return fmt.Errorf("row %d of the %s has %v for %s; remove the row or fill it in", at/width+1, name, v, side.vars[at%width].Name)
			}
		}
	}
	return nil
}

// Check reports whether the options make sense, whatever the laws and data.
func (o Options) Check() error {
	switch {
	case !slices.Contains([]Recipe{"", Best, Paper}, o.Recipe):
		return fmt.Errorf("unknown recipe %q; the recipes are best and paper", o.Recipe)
	case !slices.Contains([]Family{"", Auto, MLP, GP, Linear}, o.Family):
		return fmt.Errorf("unknown family %q; the families are auto, mlp, gp and linear", o.Family)
	case o.Ensemble < 0 || o.Ensemble > MaxEnsemble:
		return fmt.Errorf("an ensemble has from 1 to %d members, not %d", MaxEnsemble, o.Ensemble)
	case min(o.Threads, o.Epochs, o.Batch) < 0:
		return errors.New("the numbers of threads, of epochs and of rows in a batch cannot be negative")
	case !(o.LearningRate >= 0) || math.IsInf(o.LearningRate, 0):
		return fmt.Errorf("the learning rate must be positive and finite, not %v", o.LearningRate)
	case slices.ContainsFunc(o.Hidden, func(width int) bool { return width < 1 }):
		return fmt.Errorf("every hidden layer needs at least one unit, but the widths are %v", o.Hidden)
	case slices.ContainsFunc(o.PhysicsWeights, func(w float64) bool { return !(w >= 0 && w <= 1) }):
		return fmt.Errorf("physics weights must be from 0 to 1, not %v", o.PhysicsWeights)
	case o.networkOption() != "" && (o.Family == GP || o.Family == Linear):
		return fmt.Errorf("%s for networks, not for a %s model", o.networkOption(), o.Family)
	}
	return nil
}

// networkOption names an option that is set and that only networks have, if there is one.
func (o Options) networkOption() string {
	switch {
	case len(o.Hidden) > 0:
		return "hidden layers are"
	case o.Epochs > 0 || o.NoEarlyStop:
		return "epochs are"
	case o.Batch > 0:
		return "batches are"
	case o.LearningRate > 0:
		return "a learning rate is"
	case len(o.PhysicsWeights) > 0:
		return "physics weights are"
	}
	return ""
}

// withDefaults spells out what zero fields mean.
func (o Options) withDefaults() Options {
	o.Recipe, o.Family = cmp.Or(o.Recipe, Best), cmp.Or(o.Family, Auto)
	o.Ensemble, o.Threads = max(o.Ensemble, 1), cmp.Or(o.Threads, runtime.GOMAXPROCS(0))
	if o.Family == Auto && (o.Recipe == Paper || o.networkOption() != "") {
		o.Family = MLP
	}
	return o
}

func checkScaling(prog *program.Program, s *model.Scaling) error {
	if s != nil && (len(s.Inputs) != len(prog.Inputs) || len(s.Outputs) != prog.Predicted()) {
		return fmt.Errorf("the scaling has %d inputs and %d outputs, but %s has %d and %d", len(s.Inputs), len(s.Outputs), prog.Name, len(prog.Inputs), prog.Predicted())
	}
	return nil
}

// lawWeights returns the weight of each of prog.Laws, or nil if none is given.
// The members of an indexed law share its weight.
func lawWeights(prog *program.Program, given []float64) ([]float64, error) {
	names := prog.LawNames()
	switch {
	case len(given) == 0:
		return nil, nil
	case len(given) == 1:
		given = slices.Repeat(given, len(names))
	case len(given) != len(names):
		return nil, fmt.Errorf("there are %d physics weights; give one, or one for each of %s", len(given), strings.Join(names, ", "))
	}
	members, byName, sum := map[string]float64{}, map[string]float64{}, 0.0
	for _, law := range prog.Laws {
		members[law.Name]++
	}
	for i, name := range names {
		byName[name], sum = given[i]/members[name], sum+given[i]
	}
	if sum > 1+1e-12 {
		return nil, fmt.Errorf("the physics weights of the %d laws add up to %.3g; they must not exceed 1", len(names), sum)
	}
	var weights []float64
	for _, law := range prog.Laws {
		weights = append(weights, byName[law.Name])
	}
	return weights, nil
}
