package project

import (
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/internal/careful"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/step"
)

// statement turns one row into the problem that it poses.
type statement struct {
	graph         *program.Graph
	roots         []program.Ref
	needed, inLaw []bool
	// movesSigma says of each output whether some sigma depends on its prediction.
	movesSigma []bool
	setup      careful.Setup
}

func newStatement(c *step.Config) *statement {
	s := &statement{needed: c.NeededInputs(), inLaw: c.InLaws()}
	s.graph, s.roots = step.Statement(c)
	inputs, n := len(c.Program.Inputs), len(c.Program.Outputs)
	s.movesSigma = make([]bool, n)
	for r, used := range s.graph.Reachable(s.roots[n : 2*n]...) {
		if leaf := s.graph.Nodes[r]; used && leaf.Op == program.Input && int(leaf.A) >= inputs {
			s.movesSigma[int(leaf.A)-inputs] = true
		}
	}
	s.setup = careful.Setup{Program: c.Program, Laws: c.Laws, Params: c.Params, Correlation: c.Metric.Correlation}
	for i := range c.Program.Outputs {
		s.setup.Log = append(s.setup.Log, c.Logarithmic(i))
	}
	return s
}

// rowSolver is a worker's means of handling one row at a time.
type rowSolver struct {
	*statement
	evaluator  *program.Evaluator
	solver     *careful.Solver
	row, point []float64
}

func (w *worker) rowSolver() *rowSolver {
	if w.oneRow == nil {
		s := w.statement()
		w.oneRow = &rowSolver{statement: s, evaluator: s.graph.NewEvaluator(s.roots...), solver: careful.New(s.setup), point: make([]float64, w.nOut)}
	}
	return w.oneRow
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// pose returns the row's problem, which the next call overwrites, or why it has none.
func (s *rowSolver) pose(inputs, predicted []float64) (careful.Row, Status) {
	prog, n := s.setup.Program, len(predicted)
	s.row = append(append(s.row[:0], inputs...), predicted...)
	for k, v := range s.row[:len(inputs)+prog.Predicted()] {
		if !finite(v) && (k >= len(inputs) || s.needed[k]) {
			return careful.Row{}, failure(Missing, k)
		}
	}
	v := s.evaluator.Eval(s.row, nil)
	r := careful.Row{Inputs: inputs, Predicted: v[:n], Sigma: v[n : 2*n], Lower: v[2*n : 3*n], Upper: v[3*n:]}
	for i, log := range s.setup.Log {
		switch {
		case prog.Outputs[i].Unknown && !s.inLaw[i]:
		case !prog.Outputs[i].Unknown && (!finite(r.Predicted[i]) || log && r.Predicted[i] <= 0):
			return r, failure(Missing, len(inputs)+i)
		case !finite(r.Sigma[i]) || r.Sigma[i] < 0:
			return r, failure(Missing, len(inputs)+n+i)
		case !(r.Lower[i] <= r.Upper[i]) || r.Lower[i] > math.MaxFloat64 || r.Upper[i] < -math.MaxFloat64 || log && r.Upper[i] <= 0:
			return r, failure(Infeasible, len(prog.Laws)+i)
		}
	}
	return r, 0
}

// solveRow finishes a row with the safeguarded solver.
func (w *worker) solveRow(p pending, inputs, predicted []float64) {
	row, by := p.row, byNewton
	s, outputs := w.rowSolver(), w.outputsOf(w.outputs, row)
	problem, status := s.pose(inputs, predicted)
	distance := math.NaN()
	if status == 0 {
		if p.finds > 0 {
			problem.Hint = outputs
		}
		result := s.solver.Solve(problem, s.point)
		switch {
		case result.Outcome == careful.Solved && (p.finds == 0 || result.Distance < p.distance*(1+1e-7)+1e-7):
			by, distance = byCareful, result.Distance
			for i, v := range w.Program().Outputs {
				if outputs[i] = s.point[i]; v.Unknown && !s.inLaw[i] {
					outputs[i] = math.NaN()
				}
			}
		case p.finds > 0 && !result.Disproved:
			distance = p.distance
		case result.Outcome == careful.Infeasible:
			status = failure(Infeasible, result.Law)
		default:
			status = failure(NotConverged, result.Law)
		}
	}
	if w.status[row] = status; status != 0 {
		by = byFailure
		for i := range outputs {
			outputs[i] = math.NaN()
		}
	}
	if w.settled[by]++; w.distance != nil {
		w.distance[row] = distance
	}
}

// Explain looks at one row that failed for laws that depend on one another and
// disagree. predicted is the row's outputs before projection.
func (p *Projector) Explain(inputs, predicted []float64) (Conflict, bool) {
	if p.checkLengths(1, inputs, predicted) != nil {
		return Conflict{}, false
	}
	w := p.worker()
	defer w.end()
	problem, status := w.rowSolver().pose(inputs, predicted)
	if status != 0 {
		return Conflict{}, false
	}
	found, ok := w.rowSolver().solver.Explain(problem)
	if !ok {
		return Conflict{}, false
	}
	laws := p.Program().Laws
	c := Conflict{Loosen: laws[found.Loosen].Name, Within: found.Within, Unit: laws[found.Loosen].Unit, Slight: found.Slight}
	for _, j := range slices.Sorted(slices.Values(found.Laws)) {
		c.Laws = append(c.Laws, laws[j].Label)
	}
	return c, true
}
