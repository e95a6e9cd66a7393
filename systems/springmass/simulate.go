package springmass

// substeps is the number of Runge-Kutta steps in a TimeStep. With 50, a step's
// error is near 1e-13, so 10 s of motion stay within 1e-10 of the exact solution.
const substeps = 50

type state [Width]float64

// Simulate returns each of the states one [TimeStep] later.
func Simulate(states []float64) []float64 {
	next := make([]float64, 0, len(states))
	for ; len(states) >= Width; states = states[Width:] {
		s := state(states)
		for range substeps {
			s = s.rungeKutta(TimeStep / substeps)
		}
		next = append(next, s[:]...)
	}
	return next
}

// Trajectory returns steps+1 states, one [TimeStep] apart, of which the first is start.
func Trajectory(start []float64, steps int) []float64 {
	path := append(make([]float64, 0, (steps+1)*Width), start[:Width]...)
	for range steps {
		path = append(path, Simulate(path[len(path)-Width:])...)
	}
	return path
}

// rungeKutta takes one classical fourth-order step of h seconds.
func (s state) rungeKutta(h float64) state {
	a := s.rate()
	b := s.plus(h/2, a).rate()
	c := s.plus(h/2, b).rate()
	d := s.plus(h, c).rate()
	return s.plus(h/6, a.plus(2, b).plus(2, c).plus(1, d))
}

// rate is Newton's second law.
func (s state) rate() state {
	tension1, tension2 := k1*(s[0]-l1), k2*(s[2]-s[0]-l2)
	return state{s[1], (tension2 - tension1) / m1, s[3], -tension2 / m2}
}

func (s state) plus(h float64, d state) state {
	return state{s[0] + h*d[0], s[1] + h*d[1], s[2] + h*d[2], s[3] + h*d[3]}
}
