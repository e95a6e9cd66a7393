package springmass_test

import (
	"math"
	"slices"
	"testing"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/systems/springmass"
)

// exact is the closed-form motion. The stiffness matrix [7 -2; -2 2] has the
// squared frequencies (9 ± √41)/2, with the shapes (1, (7-w²)/2).
func exact(s []float64, t float64) []float64 {
	at := []float64{0.5, 0, 1, 0}
	for _, w2 := range []float64{(9 - math.Sqrt(41)) / 2, (9 + math.Sqrt(41)) / 2} {
		w, r := math.Sqrt(w2), (7-w2)/2
		q0, p0 := (s[0]-0.5+r*(s[2]-1))/(1+r*r), (s[1]+r*s[3])/(1+r*r)
		sin, cos := math.Sincos(w * t)
		q, p := q0*cos+p0/w*sin, p0*cos-q0*w*sin
		at[0], at[1], at[2], at[3] = at[0]+q, at[1]+p, at[2]+r*q, at[3]+r*p
	}
	return at
}

func TestTrajectoryFollowsClosedForm(t *testing.T) {
	for start := range slices.Chunk(springmass.Sample(20, 1), springmass.Width) {
		path := springmass.Trajectory(start, 200)
		for step := range 201 {
			for j, want := range exact(start, float64(step)*springmass.TimeStep) {
				if got := path[step*springmass.Width+j]; !(math.Abs(got-want) < 1e-10) {
					t.Fatalf("from %v, step %d, value %d is %v, want %v", start, step, j, got, want)
				}
			}
		}
	}
}

// In a uniform four-dimensional ellipsoid, the share of states under E grows as E².
func TestSampleIsUniformUnderTheEnergyLimit(t *testing.T) {
	const n = 20000
	underHalf := 0.0
	for s := range slices.Chunk(springmass.Sample(n, 2), springmass.Width) {
		e := springmass.Energy(s)
		if e >= springmass.MaxEnergy {
			t.Fatalf("state %v has %v J", s, e)
		}
		if e < springmass.MaxEnergy/2.0 {
			underHalf++
		}
	}
	if share := underHalf / n; math.Abs(share-0.25) > 0.01 {
		t.Errorf("%.3f of the states have under half the energy, want 0.25", share)
	}
	if !slices.Equal(springmass.Sample(5, 3), springmass.Sample(9, 3)[:20]) || slices.Equal(springmass.Sample(5, 3), springmass.Sample(5, 4)) {
		t.Error("the seed alone must decide the states")
	}
}

func TestLawFileDescribesTheSimulator(t *testing.T) {
	prog, err := compiler.Compile("springmass.law", []byte(springmass.Law))
	if err != nil {
		t.Fatal(err)
	}
	var params []float64
	for _, p := range prog.Params {
		params = append(params, p.Value)
	}
	var sides []program.Ref
	for _, law := range prog.Laws {
		sides = append(sides, law.Left, law.Right)
	}
	evaluator := prog.NewEvaluator(params, sides...)
	for s := range slices.Chunk(springmass.Sample(50, 5), springmass.Width) {
		v := evaluator.Eval(s, springmass.Simulate(s))
		for i, law := range prog.Laws {
			if !(math.Abs(v[2*i]-v[2*i+1]) < 1e-12) {
				t.Errorf("%s changes from %v to %v", law.Name, v[2*i+1], v[2*i])
			}
		}
		if total, modes, want := v[1], v[3]+v[5], springmass.Energy(s); math.Abs(total-want) > 1e-12 || math.Abs(modes-want) > 1e-12 {
			t.Errorf("the total energy is %v and the modes hold %v, want %v", total, modes, want)
		}
	}
}
