// Package project moves predictions to the nearest point that obeys the laws.
//
// Each row goes to the first of three solvers that can settle it: Gauss-Newton
// steps and then Newton steps, both across many rows at once, and last a
// safeguarded solver for one row. Each checks its own answer, so a row is [OK]
// on the same terms whichever settled it. A row's result never depends on other
// rows or on the number of threads.
package project

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/mat"

	"github.com/pclc/pclc/runtime/kernel"
	"github.com/pclc/pclc/runtime/metric"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/step"
)

// Options chooses among what a program allows. The zero value means all laws,
// the law file's params and sigmas, and all cores.
type Options struct {
	// Laws names the laws and sets to obey; nil means all. Without names those to leave out.
	Laws, Without []string
	// Params changes the values of params, in their declared units.
	Params map[string]float64
	// Metric overrides the law file's sigmas.
	Metric *metric.Metric
	// Threads is the most goroutines that one call uses; 0 means one for each core.
	Threads int
	// Backend chooses the instruction set.
	Backend kernel.Backend
}

// Projector is a program bound to a choice of laws, params and metric. It is
// safe for concurrent use.
type Projector struct {
	config  step.Config
	threads int
	backend kernel.Backend
	// The methods are nil where they do not apply. Most problems never need the
	// second or the statement, so those are built on first use.
	methods    [2]func() *method
	statement  func() *statement
	directions func() []float64
	// wild is the distance past which a few starts cannot cover the ground.
	wild    float64
	workers sync.Pool
	counts  [numRoutes]atomic.Int64
}

// New binds a program. It never guesses a metric: every output that a law or a
// bound can move needs a sigma, from the law file or from the options.
// [metric.NewSpread] estimates one from the predictions themselves.
func New(prog *program.Program, o Options) (*Projector, error) {
	if o.Threads < 0 {
		return nil, fmt.Errorf("the number of threads is %d; it cannot be negative", o.Threads)
	}
	p := &Projector{config: step.Config{Program: prog}, threads: cmp.Or(o.Threads, runtime.GOMAXPROCS(0)), backend: o.Backend}
	c := &p.config
	var err error
	if c.Laws, err = prog.ChooseLaws(o.Laws, o.Without); err != nil {
		return nil, err
	}
	if c.Params, err = prog.ParamValues(o.Params); err != nil {
		return nil, err
	}
	if o.Metric != nil {
		if c.Metric, err = checkedCopy(prog, o.Metric); err != nil {
			return nil, err
		}
	}
	for i, inLaw := range c.InLaws()[:prog.Predicted()] {
		v := &prog.Outputs[i]
		if !c.HasSigma(i) && (inLaw || v.Lower != program.None || v.Upper != program.None || c.Metric.Correlation != nil) {
			return nil, fmt.Errorf("output %s has no sigma: give it one in the law file, as in +- 2%%, or pass a metric", v.Name)
		}
	}
	if p.wild = math.Inf(1); len(prog.Outputs) <= fewOutputs && slices.Contains(c.Quadratic(), false) {
		p.wild = 6 + 2*math.Sqrt(float64(len(c.Laws)))
	}
	for k, build := range []func(*step.Config) *step.Method{step.Cheap, step.Newton} {
		p.methods[k] = sync.OnceValue(func() *method { return compile(build(c), len(prog.Outputs), o.Backend) })
	}
	p.statement = sync.OnceValue(func() *statement { return newStatement(c) })
	p.directions = sync.OnceValue(func() []float64 { return randomDirections(c) })
	if p.methods[byCheap]() == nil {
		p.methods[byNewton]()
	}
	return p, nil
}

// checkedCopy returns a metric that its caller can no longer change.
func checkedCopy(prog *program.Program, given *metric.Metric) (metric.Metric, error) {
	m, n := *given, prog.Predicted()
	if len(m.Log) != 0 && len(m.Log) != n {
		return m, fmt.Errorf("the metric's Log has %d entries, but %s has %d predicted outputs", len(m.Log), prog.Name, n)
	}
	m.Log = append([]bool(nil), m.Log...)
	for _, field := range []struct {
		name   string
		values *[]float64
	}{{"Sigma", &m.Sigma}, {"Relative", &m.Relative}, {"Floor", &m.Floor}} {
		values := append([]float64(nil), *field.values...)
		if *field.values = values; values != nil && len(values) != n {
			return m, fmt.Errorf("the metric's %s has %d entries, but %s has %d predicted outputs", field.name, len(values), prog.Name, n)
		}
		for i, v := range values {
			if !(v >= 0) || math.IsInf(v, 0) {
				return m, fmt.Errorf("the metric's %s for %s is %v; it must be finite and not negative", field.name, prog.Outputs[i].Name, v)
			}
		}
	}
	if m.Correlation = append([]float64(nil), m.Correlation...); m.Correlation == nil {
		return m, nil
	}
	if len(m.Correlation) != n*n {
		return m, fmt.Errorf("the metric's Correlation has %d entries, but %d predicted outputs need %d", len(m.Correlation), n, n*n)
	}
	full := mat.NewDense(n, n, m.Correlation)
	var chol mat.Cholesky
	if !mat.EqualApprox(full, full.T(), 1e-12) || !chol.Factorize(mat.NewSymDense(n, m.Correlation)) || !(chol.Cond() < 1e14) {
		return m, errors.New("the metric's Correlation must be symmetric and positive definite")
	}
	return m, nil
}

// Program returns the program that the projector was made from.
func (p *Projector) Program() *program.Program { return p.config.Program }

// Stats counts rows by the solver that settled them.
type Stats struct {
	// Cheap and Newton rows stayed on the fast path.
	Cheap, Newton, Careful, Failed int64
}

// route is how a row ended.
type route int

const (
	byCheap route = iota
	byNewton
	byCareful
	byFailure
	numRoutes
)

// Stats counts the rows of all calls that have returned.
func (p *Projector) Stats() Stats {
	return Stats{p.counts[byCheap].Load(), p.counts[byNewton].Load(), p.counts[byCareful].Load(), p.counts[byFailure].Load()}
}
