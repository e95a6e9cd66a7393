package cli

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pclc/pclc/runtime/project"
)

const (
	// mostCauses limits the lines of a summary.
	mostCauses = 10
	// mostExplained limits the rows that are searched for laws that disagree, since each costs a solve or more.
	mostExplained = 8
)

// tally counts rows by their status, for the summary that ends a command.
type tally struct {
	projector    *project.Projector // nil if rows were not projected
	rows, failed int
	failures     map[string]*failure
	// notes say what lies behind failures: the first of each kind.
	notes, kinds []string
	explained    int

	measured              int
	distanceSum, furthest float64
	furthestAt            string
}

// failure counts the rows with one status. Place is where the first is.
type failure struct {
	status, place string
	rows          int
}

func newTally(p *project.Projector) *tally {
	return &tally{projector: p, failures: map[string]*failure{}}
}

// add counts a row, given its inputs and its outputs before projection. Place may be empty.
func (t *tally) add(status project.Status, inputs, predicted []float64, place string) {
	if status == 0 {
		t.rows++
	} else if f := t.fail(t.projector.Describe(status), status, inputs, predicted); f.rows == 1 {
		f.place = place
	}
}

// moved records the distance of a lawful row, and reports whether it is the largest yet.
func (t *tally) moved(distance float64) bool {
	t.measured++
	t.distanceSum += distance
	further := distance > t.furthest
	t.furthest = max(t.furthest, distance)
	return further
}

func (t *tally) fail(text string, status project.Status, inputs, predicted []float64) *failure {
	t.rows++
	t.failed++
	f := t.failures[text]
	if f == nil {
		f = &failure{status: text}
		t.failures[text] = f
	}
	f.rows++
	switch i := status.Index() - len(inputs); {
	case status.Cause() == project.OK:
	case status.Cause() == project.Missing:
		if i >= 0 && i < len(predicted) && predicted[i] <= 0 && !notFinite(predicted[i]) && !slices.Contains(t.kinds, "log") {
			t.note("log", fmt.Sprintf("%s is measured in its logarithm, and a prediction of %s has none; "+
				"declare a floor to raise it to, as in `log 1e-10`", t.projector.Program().Outputs[i].Name, figure(predicted[i])))
		}
	case f.rows <= 3 && t.explained < mostExplained:
		t.explained++
		if conflict, ok := t.projector.Explain(inputs, predicted); ok {
			t.note(strings.Join(conflict.Laws, ","), conflict.String())
		}
	}
	return f
}

func (t *tally) note(kind, text string) {
	if !slices.Contains(t.kinds, kind) {
		t.kinds, t.notes = append(t.kinds, kind), append(t.notes, text)
	}
}

// report writes the summary, and returns errRowsFailed if any row failed.
func (t *tally) report(e *env) error {
	line := count(t.rows, "row")
	switch {
	case t.failed > 0:
		line += fmt.Sprintf(": %s ok, %s failed", grouped(t.rows-t.failed), grouped(t.failed))
	case t.rows > 0:
		line += ": all ok"
	}
	if t.furthest > 0 {
		line += fmt.Sprintf(". Distance moved, in sigmas: mean %s, largest %s (%s)", figure(t.distanceSum/float64(t.measured)), figure(t.furthest), t.furthestAt)
	}
	e.notef("%s.", line)
	failures := slices.SortedFunc(maps.Values(t.failures), func(a, b *failure) int {
		return cmp.Or(b.rows-a.rows, strings.Compare(a.status, b.status))
	})
	for _, f := range failures[:min(len(failures), mostCauses)] {
		place := ""
		if f.place != "" {
			place = " (first at " + f.place + ")"
		}
		e.notef("  %*s %s%s", len(grouped(failures[0].rows)), grouped(f.rows), f.status, place)
	}
	if len(failures) > mostCauses {
		e.notef("  and %s", count(len(failures)-mostCauses, "more cause"))
	}
	for _, note := range t.notes {
		e.notef("%s", note)
	}
	if t.failed > 0 {
		return errRowsFailed
	}
	return nil
}
