package project_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/pclc/pclc/runtime/project"
)

// randomSurface returns a nest of abs, min and max of a and b, as text and as a
// function. Its numbers are round, so that corners often coincide.
func randomSurface(random *rand.Rand, depth int) (string, func(a, b float64) float64) {
	if depth == 0 {
		round := func() float64 { return math.Round(2*random.NormFloat64()) / 2 }
		p, q, r, w := round(), round()+0.25, round(), 0.3*float64(random.IntN(3)/2)
		return fmt.Sprintf("(%v * a + %v * b + %v + %v * a^2)", p, q, r, w), func(a, b float64) float64 { return p*a + q*b + r + w*a*a }
	}
	first, f := randomSurface(random, depth-1)
	second, g := randomSurface(random, random.IntN(depth))
	switch random.IntN(4) {
	case 0:
		return "(" + second + " + abs(" + first + "))", func(a, b float64) float64 { return g(a, b) + math.Abs(f(a, b)) }
	case 1:
		return "(" + second + " - abs(" + first + "))", func(a, b float64) float64 { return g(a, b) - math.Abs(f(a, b)) }
	case 2:
		return "max(" + first + ", " + second + ")", func(a, b float64) float64 { return max(f(a, b), g(a, b)) }
	}
	return "min(" + first + ", " + second + ")", func(a, b float64) float64 { return min(f(a, b), g(a, b)) }
}

// Derivatives cannot judge a corner, so each answer is compared with a ring of lawful points around it.
func TestAnswersOnCornersAreMinima(t *testing.T) {
	for seed := range *systems {
		random := rand.New(rand.NewPCG(uint64(seed), 3))
		text, height := randomSurface(random, 1+random.IntN(3))
		p := bind(t, "output a, b, c [1] +- 1; law l: c = "+text, project.Options{})
		referee := newReferee(p.Program(), nil)
		for r := range 20 {
			from := []float64{2 * random.NormFloat64(), 2 * random.NormFloat64(), 3 * random.NormFloat64()}
			if r%4 == 0 {
				from = []float64{math.Round(from[0]), math.Round(from[1]), math.Round(from[2])}
			}
			got, distance := projected(t, p, nil, from)
			if err := referee.lawful(nil, from, got); err != nil {
				t.Fatalf("c = %s, from %v: %v", text, from, err)
			}
			for degrees := range 360 {
				sin, cos := math.Sincos(float64(degrees) * math.Pi / 180)
				a, b := got[0]+1e-5*cos, got[1]+1e-5*sin
				if math.Hypot(math.Hypot(a-from[0], b-from[1]), height(a, b)-from[2]) < distance[0]-1e-10 {
					t.Fatalf("c = %s, from %v: (%v, %v) is nearer than %v", text, from, a, b, got)
				}
			}
		}
	}
}

// At a tiny prediction these slopes are so steep that, over a sigma, they dwarf any error.
func TestPolesExcuseNoError(t *testing.T) {
	for text, height := range map[string]func(a, b float64) float64{
		"sqrt(a)":              func(a, _ float64) float64 { return math.Sqrt(a) },
		"log(a)":               func(a, _ float64) float64 { return math.Log(a) },
		"1 / a":                func(a, _ float64) float64 { return 1 / a },
		"a^0.3":                func(a, _ float64) float64 { return math.Pow(a, 0.3) },
		"sqrt(a) + abs(b)":     func(a, b float64) float64 { return math.Sqrt(a) + math.Abs(b) },
		"max(sqrt(a), abs(b))": func(a, b float64) float64 { return max(math.Sqrt(a), math.Abs(b)) },
	} {
		p := bind(t, "output a, b, c [1] +- 1; law l: c = "+text, project.Options{})
		for _, from := range []row{{1e-30, 1, 2}, {1e-30, -1, -2}, {0, 0, 1}} {
			if got, _ := projected(t, p, nil, from); !(math.Abs(got[2]-height(got[0], got[1])) < 1e-7) {
				t.Errorf("c = %s, from %v: got %v", text, from, got)
			}
		}
	}
}
