// Package train fits a surrogate to a table of true data: it scales the
// features, trains a network, a Gaussian process or a linear model, and fits the
// metric by which the model's predictions are projected.
package train

import (
	"time"

	"github.com/pclc/pclc/runtime/internal/score"
	"github.com/pclc/pclc/runtime/model"
)

// Recipe is a way to train.
type Recipe string

// The recipes. The zero Recipe is Best.
const (
	// Best aims at the least error, with no tuning by the user.
	Best Recipe = "best"
	// Paper is the recipe of Valente et al., arXiv:2502.15755.
	Paper Recipe = "paper"
)

// Family is a kind of model.
type Family string

// The families. The zero Family is Auto.
const (
	// Auto is a network under the paper's recipe, or if an option that only
	// networks have is set. Otherwise it is the family that validates best.
	Auto   Family = "auto"
	MLP    Family = "mlp"
	GP     Family = "gp"
	Linear Family = "linear"
)

// Options says how to train. The zero Options is the default.
type Options struct {
	Recipe Recipe
	Family Family
	// Seed decides the split, the first weights and the order of batches. The same
	// seed gives the same model at any number of threads.
	Seed uint64
	// Ensemble is the number of members; 0 and 1 mean a single model.
	Ensemble int
	// Validation, if it has rows, is used to stop training, to choose the family
	// and to fit the metric; the model is then fitted to all the other data and to
	// no row of this. Otherwise the recipe sets rows aside itself.
	Validation Data
	// Scaling, if not nil, replaces the recipe's own features.
	Scaling *model.Scaling
	// Params changes the program's params from their defaults.
	Params map[string]float64
	// Threads is the most cores to use; 0 means all.
	Threads int
	// Progress, if not nil, is told the stage of training and the share of it that
	// is done. Calls never overlap.
	Progress func(stage string, done float64)

	// The rest are for networks. Zero means the recipe's choice.

	Hidden       []int
	Epochs       int
	Batch        int
	LearningRate float64
	// NoEarlyStop runs every epoch of the paper's recipe, at one learning rate.
	NoEarlyStop bool
	// PhysicsWeights puts the laws in the loss. It has one weight for all laws, or
	// one for each of Program.LawNames.
	PhysicsWeights []float64
}

// Result is a trained surrogate, and what was learnt on the way.
type Result struct {
	Surrogate *model.Surrogate
	// Members are the models of an ensemble, or the single model.
	Members []Member
	// Candidates are the families that were compared, if there was a choice.
	Candidates []Candidate
	// Validation holds the rows that were set aside to judge the model, and
	// Predicted the predictions for them that were made without them.
	Validation Data
	Predicted  []float64
	// Error is the mean scaled error in validation, before projection.
	Error float64
	// Scaling holds the model's features.
	Scaling *model.Scaling
	Elapsed time.Duration

	scales score.Scales
}

// Member is one trained model.
type Member struct {
	Model model.Model
	// Parameters is the number of weights.
	Parameters int
	// History has a network's losses after each epoch.
	History []Loss
	Elapsed time.Duration
}

// Loss holds mean squared errors in scaled features.
type Loss struct {
	// Training and Validation are the total losses, with their weights.
	Training, Validation float64
	// Data and Physics are the parts of the validation loss, without their weights.
	Data, Physics float64
}

// Candidate is a family with its mean scaled error in validation.
type Candidate struct {
	Family Family  `json:"family"`
	Error  float64 `json:"error"`
	// Rows is the number of rows that it was judged on: fewer if it fell far behind.
	Rows int `json:"rows"`
	// Brief says that it is a network that lost after a short trial, and was not trained in full.
	Brief bool `json:"brief,omitempty"`
}
