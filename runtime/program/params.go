package program

import "slices"

// WithParams returns a copy of the program in which the named params have other defaults.
func (p *Program) WithParams(changes map[string]float64) (*Program, error) {
	values, err := p.ParamValues(changes)
	if err != nil {
		return nil, err
	}
	changed := *p
	changed.Params = slices.Clone(p.Params)
	for i, v := range values {
		changed.Params[i].Value = v
	}
	return &changed, nil
}
