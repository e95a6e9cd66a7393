// Package springmass is two masses on two springs: the laws that predictions of
// their motion must obey, and a simulator that gives true data.
//
// A state is a row of four values, x1, v1, x2 and v2, in metres and seconds.
package springmass

import (
	_ "embed"
	"math"
	"math/rand/v2"
)

// Law is the text of springmass.law.
//
//go:embed springmass.law
var Law string

const (
	// Width is the number of values in a state.
	Width = 4
	// TimeStep is the time from a state to the next, in seconds.
	TimeStep = 0.05
	// MaxEnergy bounds the energy of sampled states, in joules.
	MaxEnergy = 5
)

// The defaults of the law file's params.
const (
	m1, m2 = 1.0, 1.0
	k1, k2 = 5.0, 2.0
	l1, l2 = 0.5, 0.5
)

// Energy returns the total energy of a state, in joules.
func Energy(state []float64) float64 {
	x1, v1, x2, v2 := state[0], state[1], state[2], state[3]
	s1, s2 := x1-l1, x2-x1-l2
	return (m1*v1*v1 + m2*v2*v2 + k1*s1*s1 + k2*s2*s2) / 2
}

// Sample returns n states drawn uniformly from those with less than [MaxEnergy].
func Sample(n int, seed uint64) []float64 {
	rng := rand.New(rand.NewPCG(seed, 0x737072696e67))
	// within draws a stretch or a speed at which one spring or mass alone stays under the limit.
	within := func(stiffness float64) float64 {
		return (2*rng.Float64() - 1) * math.Sqrt(2*MaxEnergy/stiffness)
	}
	states := make([]float64, 0, n*Width)
	for len(states) < n*Width {
		x1 := l1 + within(k1)
		state := [Width]float64{x1, within(m1), x1 + l2 + within(k2), within(m2)}
		if Energy(state[:]) < MaxEnergy {
			states = append(states, state[:]...)
		}
	}
	return states
}
