package paper

// plan holds the sizes of a run. A reduced run has the paper's data, networks
// and training, but fewer trials.
type plan struct {
	reduced bool
	// epochs, if not 0, cuts every training short, for a run that only tries the machinery.
	epochs int

	// states is the number of spring-mass rows, and starts that of test trajectories.
	states, starts int
	// springNetworks is how many times each spring-mass model is trained, from different seeds.
	springNetworks int
	lambdas        []float64

	// plasmaRows is the size of the simulated data set, and testRows that of its test set.
	plasmaRows, testRows int
	// ensemble is the number of networks whose mean is the plasma model of Fig. 4.
	ensemble      int
	widths, sizes []int
	// The draws are the number of trials at each width and size.
	widthDraws, sizeDraws, bestDraws int
}

var fullPlan = plan{
	states: 100_000, starts: 100, springNetworks: 10,
	lambdas:    []float64{0, 0.005, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.99, 1},
	plasmaRows: 1000, testRows: 1000, ensemble: 30,
	widths:     []int{1, 2, 3, 4, 6, 8, 12, 18, 26, 38, 55, 80, 120, 180, 300, 450, 680, 1000},
	sizes:      []int{20, 50, 100, 200, 400, 600, 800, 1000, 1500, 2000, 2500},
	widthDraws: 5, sizeDraws: 20, bestDraws: 3,
}

var reducedPlan = plan{
	reduced: true,
	states:  100_000, starts: 100, springNetworks: 3,
	lambdas:    []float64{0, 0.005, 0.5, 0.9, 1},
	plasmaRows: 1000, testRows: 1000, ensemble: 10,
	widths:     []int{1, 4, 8, 26, 80, 300},
	sizes:      []int{20, 50, 200, 600, 2500},
	widthDraws: 2, sizeDraws: 4, bestDraws: 1,
}
