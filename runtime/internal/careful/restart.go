package careful

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
)

// The most fresh starts for a row that has a minimum, and for one that has none yet.
const (
	nearerStarts = 8
	rescueStarts = 16
	// maxRepeats ends the second early, when that many starts have led to the same dead end.
	maxRepeats = 6
	// nearerWork cuts down the first for a large system, where chance finds little.
	nearerWork = 200_000
)

// search is what a row's descents have found.
type search struct {
	// local is the best from the present start.
	best, local record
	failure     failure
	// random is seeded afresh for each row.
	random rand.PCG
	start  []float64
	// prediction keeps the origin while another stands in for it.
	prediction []float64
	// If suspected, suspect is a place that looks as if a nearer point is close to it.
	suspect   []float64
	suspected bool
	// several says that a minimum was bettered.
	several bool
	// doubted says that local is on a corner from which not all ways on could be tried to their end.
	doubted bool
	// disproof is a lawful point that is beside the best one, and nearer.
	disproof []float64
	// touched has room to list the switches.
	touched []int
}

func newSearch(y *system) search {
	return search{best: newRecord(y), local: newRecord(y), start: vector(y.n), prediction: vector(y.n), suspect: vector(y.n), disproof: vector(y.n), touched: make([]int, y.m)}
}

func (s *Solver) forget() {
	s.best.found, s.local.found, s.bold, s.warm, s.several = false, false, false, false, false
	s.failure = failure{outcome: NotConverged, off: math.Inf(1)}
	if s.laws > 0 {
		s.failure.law = s.constraints[0].law
	}
	s.random.Seed(1, 2)
}

// explore looks for minima until the best shows no sign of a nearer one, or the starts run out.
func (s *Solver) explore(hint []float64) {
	s.forget()
	if hint != nil {
		s.place(s.x, hint)
		s.settle(stiff)
		// Newton's method may have leapt a whole period of a sine to get there.
		s.best.evident = s.best.evident && s.quadratic
	} else {
		s.comeToRest()
	}
	if !s.finished() {
		s.place(s.x, s.origin)
		s.settle(soft)
		s.best.evident = s.best.found && (s.best.evident || hint != nil && !s.several && s.evidentlyNearest())
	}
	for k := 0; k < rescueStarts && (s.costless || s.failure.repeats < maxRepeats) && !s.best.found && !s.finished(); k++ {
		s.bold = k%4 == 0 && (s.predicted < s.n || s.failure.outcome == NotConverged)
		if s.place(s.x, s.origin); k > 0 || !s.bold {
			s.letGo()
			s.scatter(k)
		}
		s.startAfresh(k%2 == 1)
	}
	s.bold = false
	for k := 0; k < min(nearerStarts, nearerWork/s.kkt.work) && s.best.found && !s.finished(); k++ {
		// Any nearer point lies in the ball that the best one spans around the prediction.
		switch s.heading(k); {
		case s.suspected:
			s.approachSuspect()
			s.suspected = false
		case k < 5:
			s.venture(s.origin, [2]float64{1, 0.4}[k/3])
		default:
			s.venture(s.best.p, 0.3)
		}
		s.startAfresh(k%3 == 2)
	}
}

// startAfresh settles from s.x. The prediction's pull can drag every start into the
// same dead end, so a lawful start first goes to the lawful point nearest itself.
func (s *Solver) startAfresh(lawful bool) {
	if !lawful || s.costless {
		s.settle(firm)
		return
	}
	copy(s.prediction, s.origin)
	copy(s.origin[:s.predicted], s.x.p)
	s.place(s.x, s.x.p)
	s.holdPiece()
	found := s.best.found
	s.best.found = false // distances are from another point for now
	s.descend(firm)
	s.best.found = found
	copy(s.origin, s.prediction)
	s.place(s.x, s.x.p)
	s.settle(taut)
}

func (s *Solver) finished() bool {
	return s.budget <= 0 || s.failure.proved || s.best.found && (s.best.cost == 0 || s.best.evident)
}

// uniform returns a number between -1 and 1.
func (s *Solver) uniform() float64 { return float64(int64(s.random.Uint64())) / (1 << 63) }

// offset returns the value that is d from the value p of output i, reflected off its bounds.
func (s *Solver) offset(i int, p, d float64) float64 {
	if s.log[i] {
		return p * math.Exp(clamp(d, -30, 30))
	}
	v, width := p+d, s.upper[i]-s.lower[i]
	switch {
	case v < s.lower[i] && width > 0:
		return s.lower[i] + smaller((s.lower[i]-v)/4, width*math.Abs(s.uniform()))
	case v > s.upper[i] && width > 0:
		return s.upper[i] - smaller((v-s.upper[i])/4, width*math.Abs(s.uniform()))
	}
	return v
}

// scatter moves s.x at random to the kth start of a row that has no lawful point
// yet, further as k grows. It draws again while the laws are undefined.
func (s *Solver) scatter(k int) {
	for draw := range 40 {
		wide := math.Pow(2, float64(k)/2+float64(draw)/4)
		for i, p := range s.origin {
			switch u := s.uniform(); {
			case !s.inLaw[i]:
				s.start[i] = p
			case k == 1 && draw == 0 && i < s.predicted && !s.log[i]:
				s.start[i] = math.Abs(p) + s.sigma[i] // most quantities are positive
			case s.log[i] && i >= s.predicted:
				s.start[i] = s.offset(i, p, u*float64(1+k))
			case i >= s.predicted && p == 0:
				s.start[i] = s.offset(i, p, u*wide)
			case i >= s.predicted && k%2 == 0:
				s.start[i] = s.offset(i, p, p*(math.Pow(2*wide, u)-1))
			case i >= s.predicted || k%4 == 3 && !s.log[i]:
				s.start[i] = s.offset(i, p, u*(2*math.Abs(p)+wide*s.sigma[i]))
			case draw%2 == 1 && !s.log[i]:
				// Most domains are the positive numbers, or those between 0 and 1.
				s.start[i] = (math.Abs(p) + s.sigma[i]) * math.Pow(wide, -math.Abs(u))
			default:
				s.start[i] = s.offset(i, p, 2*u*wide*s.sigma[i])
			}
		}
		if s.place(s.x, s.start); s.evaluate(s.x) {
			return
		}
	}
}

// heading sets s.start to the kth direction in which to look for a nearer point:
// away from the best, and then in opposite pairs, first along the axes if they are few.
func (s *Solver) heading(k int) {
	for i, z := range s.best.z {
		switch axis := (k - 1) / 2; {
		case !s.inLaw[i] || s.pinned(i):
			s.start[i] = 0
		case k == 0:
			s.start[i] = -z
		case k%2 == 0:
			s.start[i] = -s.start[i]
		case s.n > 3 || axis >= s.n:
			s.start[i] = s.uniform()
		case i == axis:
			s.start[i] = 1
		default:
			s.start[i] = 0
		}
	}
}

// venture moves s.x from centre along the heading, by a share of the best point's distance.
func (s *Solver) venture(centre []float64, share float64) {
	radius := share * math.Sqrt(2*s.best.cost) / larger(floats.Norm(s.start[:s.predicted], 2), 1e-300)
	for i, d := range s.start {
		switch p := s.best.p[i]; {
		case i < s.predicted:
			s.path[i] = s.offset(i, centre[i], radius*d*s.sigma[i])
		case s.log[i]:
			s.path[i] = s.offset(i, p, 2*d)
		default:
			s.path[i] = s.offset(i, p, 2*d*larger(math.Abs(p), math.Abs(s.origin[i])))
		}
	}
	s.place(s.x, s.path)
}

// outdone reports whether the descent is closing in on the best point so far, or on a worse one.
func (s *Solver) outdone() bool {
	if !s.best.found || s.m > s.laws || s.shift > flat {
		return false
	}
	distance, apart, ahead := math.Sqrt(2*s.best.cost), 0.0, s.x.cost
	for i, z := range s.x.z[:s.predicted] {
		apart = larger(apart, math.Abs(z+s.move[i]-s.best.z[i]))
		ahead += s.x.pull[i] * s.move[i]
	}
	near := larger(s.stride, s.before) / distance
	return near < 0.1 && apart < 0.02*distance || near < 0.003 && ahead > 1.05*s.best.cost
}
