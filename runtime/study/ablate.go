package study

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/pclc/pclc/runtime/internal/parallel"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/project"
)

// MostExhaustive is the most laws for which [Ablate] tries every subset.
const MostExhaustive = 6

// Subset is the evaluation under some of the laws. It has no Points and no Status.
type Subset struct {
	Name string
	Laws []string
	*Evaluation
}

// Ablation holds evaluations under subsets of the laws, from none to all. Bounds apply in each.
type Ablation struct {
	Subsets []Subset
}

// Ablate evaluates every subset of the laws that o chooses. With more than
// [MostExhaustive] of them it takes none, each alone, the named sets, each left out, and all.
func Ablate(d Data, o project.Options) (*Ablation, error) {
	j, err := newJudge(d, o)
	if err != nil {
		return nil, err
	}
	chosen, err := d.Program.ChooseLaws(o.Laws, o.Without)
	if err != nil {
		return nil, err
	}
	a := &Ablation{subsets(d.Program, lawNames(d.Program, chosen))}
	err = parallel.Do(o.Threads, len(a.Subsets), func(k int) (err error) {
		s := &a.Subsets[k]
		if s.Evaluation, err = j.evaluate(project.Options{Laws: s.Laws, Params: o.Params, Metric: o.Metric, Threads: 1, Backend: o.Backend}); err == nil {
			s.Points, s.Status = nil, nil
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return a, nil
}

func lawNames(prog *program.Program, laws []int) []string {
	names := []string{}
	for _, k := range laws {
		names = append(names, prog.Laws[k].Name)
	}
	return slices.Compact(names)
}

// subsets lists the subsets to try, smallest first.
func subsets(prog *program.Program, all []string) []Subset {
	var list []Subset
	seen := map[string]bool{}
	add := func(name string, laws []string) {
		if key := strings.Join(laws, " + "); !seen[key] {
			if seen[key] = true; name == "" {
				name = key
			}
			list = append(list, Subset{Name: name, Laws: laws})
		}
	}
	add("no laws", []string{})
	for _, law := range all {
		add("", []string{law})
	}
	add("all laws", all)
	for _, set := range prog.Sets {
		members, _ := prog.ChooseLaws([]string{set.Name}, nil)
		if laws := lawNames(prog, members); !slices.ContainsFunc(laws, func(law string) bool { return !slices.Contains(all, law) }) {
			add("set "+set.Name, laws)
		}
	}
	for k := len(all) - 1; k >= 0 && len(all) > 3; k-- {
		add("all but "+all[k], slices.Delete(slices.Clone(all), k, k+1))
	}
	for mask := uint(1); len(all) <= MostExhaustive && mask < 1<<len(all); mask++ {
		var laws []string
		for rest := mask; rest != 0; rest &= rest - 1 {
			laws = append(laws, all[bits.TrailingZeros(rest)])
		}
		add("", laws)
	}
	slices.SortStableFunc(list, func(a, b Subset) int { return len(a.Laws) - len(b.Laws) })
	return list
}
