package cli

import (
	"fmt"

	"github.com/spf13/pflag"

	"github.com/pclc/pclc/runtime/model"
)

func addLawFlag(flags *pflag.FlagSet) *string {
	return flags.String("law", "", "pair the model with the laws in `FILE`, in place of its own")
}

// loadModel reads a model file, and pairs it with the laws at lawPath unless that is "".
func (e *env) loadModel(path, lawPath string) (*model.Surrogate, error) {
	data, err := e.readFile(path)
	if err != nil {
		return nil, err
	}
	if !model.IsFile(data) {
		return nil, fmt.Errorf("%s: not a model file; pclc train and pclc import write those", displayName(path))
	}
	s, err := model.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", displayName(path), err)
	}
	if lawPath == "" {
		return s, nil
	}
	prog, err := e.loadLaw(lawPath)
	if err != nil {
		return nil, err
	}
	if s, err = s.WithLaws(prog); err != nil {
		return nil, fmt.Errorf("%s does not suit %s: %w", displayName(lawPath), displayName(path), err)
	}
	return s, nil
}

// rawWithRoom returns a model's predictions for rows of inputs, each with room for the unknowns.
func rawWithRoom(s *model.Surrogate, inputs []float64) ([]float64, error) {
	predicted := make([]float64, len(inputs)/len(s.Program.Inputs)*s.Program.Predicted())
	err := s.Raw(inputs, predicted, nil)
	return withRoomForUnknowns(s.Program, predicted), err
}
