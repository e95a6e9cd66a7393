package project_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/pclc/pclc/runtime/kernel"
	"github.com/pclc/pclc/runtime/metric"
	"github.com/pclc/pclc/runtime/project"
)

var systems = flag.Int("systems", 40, "the number of random systems in each property test")

// The terms of random laws, in two outputs. Each is defined everywhere.
var shapes = []struct {
	text  string
	value func(a, b float64) float64
}{
	{"A", func(a, _ float64) float64 { return a }},
	{"A", func(a, _ float64) float64 { return a }},
	{"A * B", func(a, b float64) float64 { return a * b }},
	{"A^2", func(a, _ float64) float64 { return a * a }},
	{"sin(A)", func(a, _ float64) float64 { return math.Sin(a) }},
	{"exp(A / 3)", func(a, _ float64) float64 { return math.Exp(a / 3) }},
	{"A / (2 + B^2)", func(a, b float64) float64 { return a / (2 + b*b) }},
	{"sqrt(1 + A^2 + B^2)", func(a, b float64) float64 { return math.Sqrt(1 + a*a + b*b) }},
}

type term struct {
	factor      float64
	shape, a, b int
}

// randomSystem is a law file and a table. Each row's inputs are the laws' values
// at a point within the bounds, so every row has an answer.
type randomSystem struct {
	// tails has each output's bounds, with TOP for the upper one.
	tails             []string
	sigmas            []float64
	log               []bool
	laws              [][]term
	relations         []string
	correlation       []float64
	inputs, predicted []float64
}

const randomRows = 70

func newRandomSystem(seed int) *randomSystem {
	random := rand.New(rand.NewPCG(uint64(seed), 7))
	s, n := &randomSystem{}, 2+random.IntN(7)
	for range n {
		s.tails = append(s.tails, []string{"", "", ">= 0", ">= 0 <= TOP"}[random.IntN(4)])
		s.sigmas, s.log = append(s.sigmas, 0.2*math.Pow(10, -2*random.Float64())), append(s.log, random.IntN(6) == 0)
	}
	for j, own := range random.Perm(n)[:1+random.IntN(n-1)] {
		terms := []term{{1, 0, own, own}}
		for range 1 + random.IntN(3) {
			terms = append(terms, term{random.NormFloat64(), random.IntN(len(shapes)), random.IntN(n), random.IntN(n)})
		}
		if j > 0 && random.IntN(8) == 0 {
			terms = s.laws[j-1]
		}
		s.laws = append(s.laws, terms)
		s.relations = append(s.relations, []string{"= C", "= C", "= C", "<= C", ">= C", "= C within 0.01"}[random.IntN(6)])
	}
	if random.IntN(4) == 0 {
		s.correlation = randomCorrelation(random, n)
	}
	for range randomRows {
		s.addRow(random)
	}
	return s
}

func randomCorrelation(random *rand.Rand, n int) []float64 {
	factors := mat.NewDense(n, 2*n, nil)
	factors.Apply(func(_, _ int, _ float64) float64 { return random.NormFloat64() }, factors)
	var covariance, correlation mat.Dense
	covariance.Mul(factors, factors.T())
	correlation.Apply(func(i, k int, v float64) float64 {
		return v / math.Sqrt(covariance.At(i, i)*covariance.At(k, k))
	}, &covariance)
	return correlation.RawMatrix().Data
}

func (s *randomSystem) addRow(random *rand.Rand) {
	truth, size := make([]float64, len(s.sigmas)), 5*random.Float64()
	for i, sigma := range s.sigmas {
		truth[i] = 0.01 + 1.98*random.Float64()
		if miss := size * sigma * random.NormFloat64(); s.log[i] {
			s.predicted = append(s.predicted, truth[i]*math.Exp(miss))
		} else {
			s.predicted = append(s.predicted, truth[i]+miss)
		}
	}
	for _, terms := range s.laws {
		sum := 0.0
		for _, t := range terms {
			sum += t.factor * shapes[t.shape].value(truth[t.a], truth[t.b])
		}
		s.inputs = append(s.inputs, sum)
	}
}

// source writes the law file with the outputs in a unit of which perMetre make a metre.
func (s *randomSystem) source(unit string, perMetre float64) string {
	var b strings.Builder
	fmt.Fprintf(&b, "system random\ninput c[1..%d] [1]\n", len(s.laws))
	for i, tail := range s.tails {
		sigma := fmt.Sprint("+- ", s.sigmas[i]*perMetre)
		if s.log[i] {
			sigma = fmt.Sprint("log +- ", 100*s.sigmas[i], "%")
		}
		fmt.Fprintf(&b, "output p%d [%s] %s %s\n", i, unit, strings.ReplaceAll(tail, "TOP", fmt.Sprint(2*perMetre)), sigma)
		fmt.Fprintf(&b, "let x%d = p%d / 1 [m]\n", i, i)
	}
	for j, terms := range s.laws {
		var sum []string
		for _, t := range terms {
			names := strings.NewReplacer("A", fmt.Sprint("x", t.a), "B", fmt.Sprint("x", t.b))
			sum = append(sum, fmt.Sprintf("%v * %s", t.factor, names.Replace(shapes[t.shape].text)))
		}
		fmt.Fprintf(&b, "law l%d: %s %s\n", j, strings.Join(sum, " + "), strings.ReplaceAll(s.relations[j], "C", fmt.Sprintf("c[%d]", j+1)))
	}
	return b.String()
}

func (s *randomSystem) bind(t *testing.T, unit string, perMetre float64, o project.Options) *project.Projector {
	if s.correlation != nil {
		o.Metric = &metric.Metric{Correlation: s.correlation}
	}
	return bind(t, s.source(unit, perMetre), o)
}

func projected(t *testing.T, p *project.Projector, inputs, predicted []float64) (points, distances []float64) {
	t.Helper()
	rows := len(predicted) / len(p.Program().Outputs)
	points, distances, statuses := slices.Clone(predicted), make([]float64, rows), make([]project.Status, rows)
	if err := p.ProjectDistance(inputs, points, statuses, distances); err != nil {
		t.Fatal(err)
	}
	for r, status := range statuses {
		if status != 0 {
			t.Fatalf("row %d has an answer, but got %s", r, p.Describe(status))
		}
	}
	return points, distances
}

// agree checks that two tables of answers are within the given number of sigmas.
func (s *randomSystem) agree(t *testing.T, got, want []float64, sigmas float64) {
	t.Helper()
	for k, n := 0, len(s.sigmas); k < len(want); k++ {
		tolerance := sigmas * s.sigmas[k%n]
		if s.log[k%n] {
			tolerance *= want[k]
		}
		if !(math.Abs(got[k]-want[k]) <= tolerance) {
			t.Fatalf("row %d: got %v, want %v", k/n, got[k-k%n:][:n], want[k-k%n:][:n])
		}
	}
}

// forRandomSystems calls check with each system, its projector on one thread, and that one's answers.
func forRandomSystems(t *testing.T, check func(t *testing.T, s *randomSystem, p *project.Projector, points, distances []float64)) {
	for seed := range *systems {
		s := newRandomSystem(seed)
		if !t.Run(fmt.Sprint(seed), func(t *testing.T) {
			p := s.bind(t, "m", 1, project.Options{Threads: 1})
			points, distances := projected(t, p, s.inputs, s.predicted)
			check(t, s, p, points, distances)
		}) {
			t.Log(s.source("m", 1))
		}
	}
}

func TestAnswersAreLawfulMinima(t *testing.T) {
	forRandomSystems(t, func(t *testing.T, s *randomSystem, p *project.Projector, points, distances []float64) {
		referee, m, n := newReferee(p.Program(), s.correlation), len(s.laws), len(s.sigmas)
		for r, got := range distances {
			want, err := referee.judge(s.inputs[r*m:][:m], s.predicted[r*n:][:n], points[r*n:][:n])
			if err != nil || math.Abs(got-want) > 1e-9*(1+want) {
				t.Fatalf("row %d at a distance of %v, said to be %v: %v", r, want, got, err)
			}
		}
	})
}

func TestRefereeRejectsWrongAnswers(t *testing.T) {
	referee := newReferee(bind(t, "output x [1] <= 3 +- 1; output y [1] +- 1; law l: x^2 / 4 + y^2 = 1; law m: y <= 0.99", project.Options{}).Program(), nil)
	for want, point := range map[string][]float64{
		"out of bounds": {4, 0}, "law l is off": {2, 1e-5}, "saddle": {2, 0},
		"still falls": {2 * math.Sqrt(1-0.99*0.99), 0.99}, "<nil>": {2.0 / 3, math.Sqrt(8) / 3},
	} {
		if _, err := referee.judge(nil, []float64{0.5, 0}, point); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%v: got %v, want %s", point, err, want)
		}
	}
}

func TestProjectingTwiceChangesNothing(t *testing.T) {
	forRandomSystems(t, func(t *testing.T, s *randomSystem, p *project.Projector, points, _ []float64) {
		again, _ := projected(t, p, s.inputs, points)
		s.agree(t, again, points, 0)
	})
}

func TestUnitsChangeNothing(t *testing.T) {
	forRandomSystems(t, func(t *testing.T, s *randomSystem, _ *project.Projector, points, _ []float64) {
		predicted := slices.Clone(s.predicted)
		for k := range predicted {
			predicted[k] *= 1e9
		}
		got, _ := projected(t, s.bind(t, "nm", 1e9, project.Options{}), s.inputs, predicted)
		for k := range got {
			got[k] /= 1e9
		}
		s.agree(t, got, points, 2e-7)
	})
}

func TestOrderAndThreadsChangeNothing(t *testing.T) {
	forRandomSystems(t, func(t *testing.T, s *randomSystem, _ *project.Projector, points, _ []float64) {
		var inputs, predicted, want []float64
		m, n := len(s.laws), len(s.sigmas)
		for _, k := range rand.New(rand.NewPCG(1, 2)).Perm(30 * randomRows) {
			r := k % randomRows
			inputs, predicted, want = append(inputs, s.inputs[r*m:][:m]...), append(predicted, s.predicted[r*n:][:n]...), append(want, points[r*n:][:n]...)
		}
		got, _ := projected(t, s.bind(t, "m", 1, project.Options{Threads: 3}), inputs, predicted)
		s.agree(t, got, want, 0)
	})
}

func TestBackendsAgree(t *testing.T) {
	forRandomSystems(t, func(t *testing.T, s *randomSystem, _ *project.Projector, points, _ []float64) {
		for _, backend := range []kernel.Backend{kernel.Portable, kernel.AVX2} {
			got, _ := projected(t, s.bind(t, "m", 1, project.Options{Backend: backend}), s.inputs, s.predicted)
			s.agree(t, got, points, 2e-7)
		}
	})
}
