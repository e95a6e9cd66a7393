package project

import (
	"fmt"
	"strings"
)

// Status is how one row ended. The zero Status is ok.
type Status int32

// Cause is a status without its detail.
type Cause int

const (
	// OK means that bounds hold exactly, laws hold to rounding, and the point is
	// within 1e-7 sigma of a local minimum of distance.
	OK Cause = iota
	// Missing means that a needed value is NaN or infinite, or has no logarithm.
	Missing
	// Infeasible means that the solver came to rest at a point that breaks a law.
	Infeasible
	// NotConverged means that the solver gave up.
	NotConverged
)

// String returns the words that start the description of a status with this cause.
func (c Cause) String() string {
	return [...]string{"ok", "missing", "infeasible", "not converged"}[c&3]
}

func failure(c Cause, index int) Status { return Status(index<<2 | int(c)) }

// MissingInput returns the status of a row that lacks input i.
func MissingInput(i int) Status { return failure(Missing, i) }

// Cause returns why the row failed, or OK.
func (s Status) Cause() Cause { return Cause(s & 3) }

// Index returns what a failure is about. For Missing it counts through the
// inputs, the outputs, and then the outputs' sigmas. For the others it counts
// through the program's laws, and then the outputs' bounds.
func (s Status) Index() int { return int(s >> 2) }

// Describe returns a status as tables show it, such as "infeasible: mass".
func (p *Projector) Describe(s Status) string {
	prog, i := p.Program(), s.Index()
	inputs, outputs, laws := len(prog.Inputs), len(prog.Outputs), len(prog.Laws)
	var subject string
	switch missing := s.Cause() == Missing; {
	case s.Cause() == OK || i < 0:
	case missing && i < inputs:
		subject = ": " + prog.Inputs[i].Name
	case missing && i < inputs+outputs:
		subject = ": " + prog.Outputs[i-inputs].Name
	case missing && i < inputs+2*outputs:
		subject = ": sigma of " + prog.Outputs[i-inputs-outputs].Name
	case !missing && i < laws:
		subject = ": " + prog.Laws[i].Label
	case !missing && i < laws+outputs:
		subject = ": bounds of " + prog.Outputs[i-laws].Name
	}
	return s.Cause().String() + subject
}

// Conflict is a set of laws that depend on one another and disagree.
type Conflict struct {
	Laws []string
	// Loosen is the law that would end the conflict if it had the tolerance Within, in the SI unit Unit.
	Loosen string
	Within float64
	Unit   string
	// Slight says that rounding in the inputs could explain the disagreement.
	Slight bool
}

// String says what is wrong and how to mend it.
func (c Conflict) String() string {
	if !c.Slight {
		return fmt.Sprintf("the laws %s disagree by far more than rounding", strings.Join(c.Laws, ", "))
	}
	tolerance := fmt.Sprintf("%.2g", c.Within)
	if c.Unit != "" && c.Unit != "1" {
		tolerance += " [" + c.Unit + "]"
	}
	return fmt.Sprintf("the laws %s depend on one another and disagree; if that is only rounding in the inputs, add `within %s` to law %s",
		strings.Join(c.Laws, ", "), tolerance, c.Loosen)
}
