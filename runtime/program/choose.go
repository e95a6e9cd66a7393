package program

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// LawNames returns the names by which laws are chosen, in declared order.
func (p *Program) LawNames() []string {
	var names []string
	for i := range p.Laws {
		names = append(names, p.Laws[i].Name)
	}
	return slices.Compact(names)
}

// ChooseLaws returns the numbers of the laws named in with, less those named in
// without. Either may name sets. A nil with means every law.
func (p *Program) ChooseLaws(with, without []string) ([]int, error) {
	kept, err := p.expandSets(with)
	if err != nil {
		return nil, err
	}
	dropped, err := p.expandSets(without)
	if err != nil {
		return nil, err
	}
	chosen := []int{}
	for i := range p.Laws {
		if name := p.Laws[i].Name; (with == nil || kept[name]) && !dropped[name] {
			chosen = append(chosen, i)
		}
	}
	return chosen, nil
}

func (p *Program) expandSets(names []string) (map[string]bool, error) {
	known := p.LawNames()
	members := map[string][]string{}
	for _, name := range known {
		members[name] = []string{name}
	}
	for _, set := range p.Sets {
		known = append(known, set.Name)
		members[set.Name] = set.Laws
	}
	laws := map[string]bool{}
	for _, name := range names {
		if _, ok := members[name]; !ok {
			return nil, fmt.Errorf("%s has no law or set named %q; it has %s", p.Name, name, listNames(known))
		}
		for _, law := range members[name] {
			laws[law] = true
		}
	}
	return laws, nil
}

// ParamValues returns the value of each param: the one in changed, or else its default.
func (p *Program) ParamValues(changed map[string]float64) ([]float64, error) {
	names, values := make([]string, len(p.Params)), make([]float64, len(p.Params))
	for i, param := range p.Params {
		names[i], values[i] = param.Name, param.Value
	}
	for _, name := range slices.Sorted(maps.Keys(changed)) {
		i, v := slices.Index(names, name), changed[name]
		if i < 0 {
			return nil, fmt.Errorf("%s has no param named %q; it has %s", p.Name, name, listNames(names))
		}
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil, fmt.Errorf("param %s must be finite, not %v", name, v)
		}
		values[i] = v
	}
	return values, nil
}

func listNames(names []string) string {
	const most = 20
	switch {
	case len(names) == 0:
		return "none"
	case len(names) > most:
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
