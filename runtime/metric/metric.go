// Package metric says how far a prediction has moved: it defines the expected
// errors by which projection weighs the outputs, estimates them from data, and
// stores them.
package metric

// Metric holds the expected errors of a program's predicted outputs, in their
// order. Any slice may be nil.
//
// Output i is measured in its logarithm if Log[i] is set, and as it is
// otherwise. Its sigma is Sigma[i] + Relative[i]*|prediction|, in the declared
// unit, or Sigma[i] in the natural logarithm. Where both are zero or absent, the
// law file's sigma and its choice of logarithm apply.
type Metric struct {
	Sigma    []float64
	Relative []float64
	Log      []bool
	// Floor is the value to which a smaller prediction of a logarithmic output is
	// first raised. A floor in the law file comes first; 0 means none.
	Floor []float64
	// Correlation is the row-major correlation matrix of the errors, which must
	// be positive definite; nil means that they are independent.
	Correlation []float64
}
