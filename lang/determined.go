package lang

import (
	"fmt"
	"slices"

	"github.com/pclc/pclc/runtime/program"
)

// checkDetermined requires an equation of its own for each unknown. It finds a
// largest matching of unknowns to equations by augmenting paths (Kuhn's algorithm).
func (c *checker) checkDetermined() {
	prog := c.Program
	first := prog.Predicted()
	if first == len(prog.Outputs) {
		return
	}
	m := matching{equations: c.equationsOfUnknowns(first), owner: make([]int, len(prog.Laws)), seen: make([]int, len(prog.Laws))}
	for u := range m.equations {
		m.round, m.rivals = u+1, m.rivals[:0]
		at := c.Declared[first+u]
		if c.reported[at] || m.assign(u) {
			continue
		}
		if !c.spend(at, len(m.rivals)) {
			return
		}
		slices.Sort(m.rivals)
		why := "it is in no equation"
		if len(m.rivals) > 1 {
			why = fmt.Sprintf("the %d unknowns %s are in only %s", len(m.rivals),
				listOf(len(m.rivals), func(i int) string { return prog.Outputs[first+m.rivals[i]].Name }), plural(len(m.rivals)-1, "equation", "equations"))
		}
		c.fail(at, fmt.Sprintf("the laws do not determine the unknown %s: %s", prog.Outputs[first+u].Name, why),
			"add a law with =, or if a model predicts it, make it an output")
	}
}

// equationsOfUnknowns lists, for each unknown, the equations that it is in.
func (c *checker) equationsOfUnknowns(first int) [][]int {
	equations := make([][]int, len(c.Program.Outputs)-first)
	seen := make([]int, len(c.g.Nodes))
	for j, law := range c.Program.Laws {
		for stack := []program.Ref{law.Residual.Value}; len(stack) > 0 && !law.Inequality && c.spend(c.Places[j], 1); {
			r := stack[len(stack)-1]
			if stack = stack[:len(stack)-1]; seen[r] == j+1 || c.needsOf(r)&needsUnknown == 0 {
				continue
			}
			seen[r] = j + 1
			n := c.g.Nodes[r]
			if n.Op == program.Output {
				equations[int(n.A)-first] = append(equations[int(n.A)-first], j)
			}
			refs, count := n.Operands()
			stack = append(stack, refs[:count]...)
		}
	}
	return equations
}

type matching struct {
	equations [][]int // by unknown
	owner     []int   // by equation: its unknown + 1
	seen      []int   // by equation: the last round that tried it
	round     int
	// rivals are the unknowns that this round has tried to move.
	rivals []int
}

func (m *matching) assign(u int) bool {
	m.rivals = append(m.rivals, u)
	for _, j := range m.equations[u] {
		if m.owner[j] == 0 {
			m.owner[j] = u + 1
			return true
		}
	}
	for _, j := range m.equations[u] {
		if m.seen[j] != m.round {
			if m.seen[j] = m.round; m.assign(m.owner[j] - 1) {
				m.owner[j] = u + 1
				return true
			}
		}
	}
	return false
}
