// Package careful finds the nearest lawful point for one hard row.
//
// A descent (descend.go) takes Newton steps on an augmented Lagrangian, which
// asks nothing of the laws' rank, to a minimum of one smooth piece of the laws.
// Around it, corners.go moves between pieces and restart.go looks for nearer
// minima. Laws with roots or many corners are first tried in a smoother form
// (lift.go). docs/careful-solver.md tells the whole story.
package careful

import (
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/program"
)

// Setup is what all rows have in common.
type Setup struct {
	Program *program.Program
	// Laws holds numbers in Program.Laws.
	Laws []int
	// Params holds the value of each param.
	Params []float64
	// Log says of each output whether it is measured in its logarithm.
	Log []bool
	// Correlation is the predicted outputs' row-major correlation matrix, which
	// must be positive definite, or nil.
	Correlation []float64
}

// Row is one problem. All but Inputs have a value for each output.
type Row struct {
	Inputs []float64
	// Predicted is where an unknown starts from.
	Predicted []float64
	// Sigma is in the natural logarithm for a logarithmic output. Zero pins a predicted output.
	Sigma []float64
	// Lower and Upper are infinite where there is no bound.
	Lower, Upper []float64
	// Hint is a known local minimum, or nil.
	Hint []float64
}

// Outcome says how a row ended.
type Outcome int

const (
	// Solved means that the bounds hold exactly, the laws hold to rounding, and
	// the point is within 1e-7 sigma of a local minimum of distance.
	Solved Outcome = iota
	// Infeasible means that the search ended where no move brings the laws closer to holding.
	Infeasible
	// NotConverged means that it ran out of steps, or found nowhere that the laws are defined.
	NotConverged
)

// Result is the verdict on a row.
type Result struct {
	Outcome Outcome
	// Law is, for a failed row, the number in Program.Laws of the one furthest off.
	Law int
	// Distance is how far a solved row moved, in sigmas.
	Distance float64
	// Disproved says, of a failed row, that a seeming minimum was none. It may have been the hint.
	Disproved bool
}

// Solver solves rows of one setup. It is not safe for concurrent use. A row's
// result does not depend on the rows before it.
type Solver struct {
	*system
	ties
	problem
	linearisation
	descent
	subproblem
	search
	kkt kkt
	// forms have the first tries at each row.
	forms []*lifted
}

// New returns a solver for the setup.
func New(setup Setup) *Solver {
	s := newSolver(setup)
	if hopeful, ok := liftLaws(setup, true); ok {
		s.forms = append(s.forms, newLifted(setup, hopeful))
		if exact, ok := liftLaws(setup, false); ok && (len(exact.cones) != len(hopeful.cones) || len(exact.lifts) != len(hopeful.lifts)) {
			s.forms = append(s.forms, newLifted(setup, exact))
		}
	}
	return s
}

func newSolver(setup Setup) *Solver {
	y := newSystem(setup)
	return &Solver{
		system: y, ties: newTies(y), problem: newProblem(y), linearisation: newLinearisation(y), descent: newDescent(y),
		subproblem: newSubproblem(y), search: newSearch(y), kkt: newKKT(y),
	}
}

// Solve looks for the lawful point nearest to the row's prediction. If it finds
// one, it writes it to point, which has a place for each output.
func (s *Solver) Solve(r Row, point []float64) Result {
	for disproofs := range 1 + maxDisproofs {
		s.pose(r)
		if !slices.ContainsFunc(s.forms, func(l *lifted) bool { return s.solveLifted(l, r) }) {
			s.explore(r.Hint)
		}
		if !s.best.found {
			return Result{Outcome: s.failure.outcome, Law: s.failure.law, Distance: math.NaN(), Disproved: disproofs > 0}
		}
		if !s.disproved() {
			copy(point, s.best.p)
			return Result{Distance: math.Sqrt(2 * s.best.cost)}
		}
		r.Hint = s.disproof
	}
	return Result{Outcome: NotConverged, Law: s.constraints[0].law, Distance: math.NaN(), Disproved: true}
}

const epsilon = 0x1p-52

func vector(n int) []float64 { return make([]float64, n) }

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// larger, smaller and clamp spare the inner loops the built-in functions' care for NaN and -0.
func larger(a, b float64) float64 {
	if b > a {
		return b
	}
	return a
}

func smaller(a, b float64) float64 {
	if b < a {
		return b
	}
	return a
}

func clamp(v, low, high float64) float64 { return smaller(larger(v, low), high) }

// largest returns the largest magnitude in v.
func largest(v []float64) (most float64) {
	for _, x := range v {
		most = larger(most, math.Abs(x))
	}
	return most
}
