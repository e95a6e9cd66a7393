package careful

import (
	"errors"
	"math"
)

var errNoDerivative = errors.New("the point is not an isolated minimum of distance, so it has no derivative")

// Derivative gives the derivatives of a row's answer, point, by the predictions
// and by their sigmas, with the bounds and laws that bind held so. Both are
// row-major, with a row for each output and a column for each predicted output.
func (s *Solver) Derivative(r Row, point, byPrediction, bySigma []float64) error {
	s.pose(r)
	s.forget()
	s.place(s.x, point)
	s.holdPiece()
	// A descent from the answer stays there, and leaves the optimality conditions factored.
	if s.descend(stiff) != arrived || s.shift > 0 {
		return errNoDerivative
	}
	if s.releaseIdle() && !s.factor(0) {
		return errNoDerivative
	}
	correlated, force, response := s.correlated, s.rhs, s.target
	for k := range s.predicted {
		sigma, perUnit := s.sigma[k], 1/s.unit[k]
		if s.log[k] {
			perUnit /= s.origin[k]
		}
		clear(force)
		switch {
		case sigma == 0:
			s.dragPinned(k, force, response)
		case correlated:
			clear(s.path)
			s.path[k] = 1
			s.multiply(force, s.metric, s.path)
			s.respond(force, response)
		case s.held[k] != free:
			clear(response)
		case !s.inLaw[k]:
			clear(response)
			response[k] = 1
		default:
			force[k] = 1
			s.respond(force, response)
		}
		if sigma != 0 && !(largest(response[:s.predicted]) < 1/flat/10) {
			return errNoDerivative
		}
		// A sigma scales both the output's move and the pull on it.
		perSigma := 0.0
		if sigma != 0 {
			perSigma = s.x.z[k] / sigma
		}
		if !correlated {
			perSigma *= 2
		}
		for i, stretch := range s.stretch {
			v := response[i] * stretch
			byPrediction[i*s.predicted+k], bySigma[i*s.predicted+k] = v*perUnit, v*perSigma
		}
		if correlated && sigma != 0 {
			clear(force)
			force[k] = s.x.pull[k] / sigma
			s.respond(force, response)
			for i, stretch := range s.stretch {
				bySigma[i*s.predicted+k] += response[i] * stretch
			}
		}
	}
	return nil
}

// respond solves for the move that a force causes, and then takes out what the constraints' softness let through.
func (s *Solver) respond(force, response []float64) {
	copy(response, force)
	s.solve(response)
	if s.softness*largest(response[s.n:]) < 1e-8*largest(response[:s.n]) {
		return
	}
	fix := s.scratch
	clear(fix[:s.n])
	for j := range s.m {
		fix[s.n+j] = -s.softness * response[s.n+j]
	}
	s.solve(fix)
	for i := range s.n {
		response[i] += fix[i]
	}
}

// dragPinned solves for the move when pinned output k follows its prediction by one unit.
func (s *Solver) dragPinned(k int, force, response []float64) {
	if math.Abs(s.x.p[k]-s.origin[k]) > 0 { // a bound holds it
		clear(response)
		return
	}
	clear(s.path)
	s.path[k] = -1
	s.multiply(force, s.hessian, s.path)
	s.multiply(s.correction, s.metric, s.path)
	for i, v := range s.correction {
		force[i] -= v
	}
	for j := range s.m {
		force[s.n+j] = s.along(j, s.path)
	}
	s.respond(force, response)
	response[k] = 1
}
