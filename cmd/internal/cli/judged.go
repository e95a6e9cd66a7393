package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/project"
	"github.com/pclc/pclc/runtime/study"
	"github.com/pclc/pclc/runtime/table"
)

// studyFlags holds the flags of the commands that judge a model.
type studyFlags struct {
	*projectFlags
	law, metric, plot *string
	json              *bool
}

func addStudyFlags(flags *pflag.FlagSet, plotted string) *studyFlags {
	return &studyFlags{
		json: addJSONFlag(flags), plot: addPlotFlag(flags, plotted), law: addLawFlag(flags),
		metric:       flags.String("metric", "", "weigh the outputs by the `FILE` that calibrate wrote"),
		projectFlags: addProjectFlags(flags),
	}
}

func addJSONFlag(flags *pflag.FlagSet) *bool {
	return flags.Bool("json", false, "write the report as JSON")
}

// surrogate loads a model, with the laws and the metric that the flags choose.
func (f *studyFlags) surrogate(e *env, path string) (*model.Surrogate, error) {
	s, err := e.loadModel(path, *f.law)
	if err == nil && *f.metric != "" {
		s.Metric, err = e.readMetric(*f.metric, s.Program)
	}
	if err != nil {
		return nil, err
	}
	return s, f.check(s.Program)
}

// load reads MODEL DATA, or LAW PREDICTED TRUE. It also returns the table in which rows have their places.
func (f *studyFlags) load(e *env, args []string) (study.Data, *table.Data, error) {
	if len(args) == 2 {
		s, err := f.surrogate(e, args[0])
		if err != nil {
			return study.Data{}, nil, fmt.Errorf("%w%s", err, lawHint(args[0]))
		}
		truth, err := e.readTable(args[1], predictedColumns(s.Program))
		if err != nil {
			return study.Data{}, nil, err
		}
		d, err := study.Predict(s, truth.Inputs, truth.Outputs)
		if err == nil && d.Metric == nil {
			d.Metric = e.spreadMetric(s.Program, withRoomForUnknowns(s.Program, d.Predicted))
		}
		return d, truth, err
	}
	if *f.law != "" {
		return study.Data{}, nil, usagef("--law is for a MODEL; here the laws are the first argument")
	}
	prog, err := e.loadLaw(args[0])
	if err == nil {
		err = f.check(prog)
	}
	if err != nil {
		return study.Data{}, nil, err
	}
	predicted, truth, err := e.readBeside(prog, args[1], args[2])
	if err != nil {
		return study.Data{}, nil, err
	}
	d := study.Data{Program: prog, Inputs: truth.Inputs, Predicted: predicted.Outputs, Truth: truth.Outputs}
	if *f.metric == "" {
		d.Metric = e.spreadMetric(prog, withRoomForUnknowns(prog, d.Predicted))
	} else {
		d.Metric, err = e.readMetric(*f.metric, prog)
	}
	return d, predicted, err
}

// lawHint is for a law file that was given in place of a model.
func lawHint(path string) string {
	if ext := filepath.Ext(path); ext == ".law" || ext == compiledExtension {
		return "\nWith a law file, give two tables: LAW PREDICTED TRUE."
	}
	return ""
}

func predictedColumns(prog *program.Program) table.Want {
	return table.Want{Inputs: prog.Inputs, Outputs: prog.Outputs[:prog.Predicted()]}
}

func withRoomForUnknowns(prog *program.Program, predicted []float64) []float64 {
	n, width := prog.Predicted(), len(prog.Outputs)
	wide := make([]float64, len(predicted)/n*width)
	for i := range len(predicted) / n {
		copy(wide[i*width:], predicted[i*n:][:n])
	}
	return wide
}

// readBeside reads predictions and the truth for the same rows. One of the tables
// may lack the inputs; truth has them on return.
func (e *env) readBeside(prog *program.Program, predictedPath, truthPath string) (predicted, truth *table.Data, err error) {
	if prog.Predicted() == 0 {
		return nil, nil, fmt.Errorf("%s has no predicted outputs to compare", prog.Name)
	}
	if predictedPath == "-" && truthPath == "-" {
		return nil, nil, usagef("only one table can come from standard input")
	}
	if predicted, err = e.readOutputs(prog, predictedPath, true); err != nil {
		return nil, nil, err
	}
	if truth, err = e.readOutputs(prog, truthPath, len(predicted.Inputs) > 0); err != nil {
		return nil, nil, err
	}
	const sameRows = "the two tables must have the same rows, in the same order"
	if predicted.Rows != truth.Rows {
		return nil, nil, fmt.Errorf("%s has %s and %s has %s: %s", predicted.Name, count(predicted.Rows, "row"), truth.Name, grouped(truth.Rows), sameRows)
	}
	if len(truth.Inputs) == 0 {
		truth.Inputs = predicted.Inputs
	}
	in := len(prog.Inputs)
	sizes := make([]float64, in)
	for at, v := range truth.Inputs {
		if !notFinite(v) {
			sizes[at%in] = max(sizes[at%in], math.Abs(v))
		}
	}
	for at, v := range predicted.Inputs {
		// One of the tables may have been written with few digits.
		if t := truth.Inputs[at]; math.Abs(v-t) > 1e-2*math.Abs(t)+1e-4*sizes[at%in] {
			return nil, nil, fmt.Errorf("%s: %s is %g, but at %s it is %g: %s", predicted.Place(at/in), prog.Inputs[at%in].Name, v, truth.Place(at/in), t, sameRows)
		}
	}
	return predicted, truth, nil
}

// readOutputs reads a table of predicted outputs, with its inputs unless it may lack them and does.
func (e *env) readOutputs(prog *program.Program, path string, mayLackInputs bool) (*table.Data, error) {
	file, err := e.openTable(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if err := file.Spool(); err != nil {
		return nil, err
	}
	want := predictedColumns(prog)
	data, err := file.Read(want)
	if want.Inputs = nil; err != nil && mayLackInputs {
		if alone, errAlone := file.Read(want); errAlone == nil {
			e.notef("The inputs could not be read from %s, so its rows are matched by their order alone.", alone.Name)
			return alone, nil
		}
	}
	return data, err
}

// reportFailures sums up the rows that could not be projected, if there are any.
func (e *env) reportFailures(d study.Data, o project.Options, status []project.Status, places *table.Data) error {
	if !slices.ContainsFunc(status, func(s project.Status) bool { return s != 0 }) {
		return nil
	}
	o.Metric = cmp.Or(o.Metric, d.Metric)
	p, err := project.New(d.Program, o)
	if err != nil {
		return err
	}
	t, in, n := newTally(p), len(d.Program.Inputs), d.Program.Predicted()
	for i, s := range status {
		t.add(s, d.Inputs[i*in:][:in], withRoomForUnknowns(d.Program, d.Predicted[i*n:][:n]), places.Place(i))
	}
	return t.report(e)
}

// jsonNumber is a number that JSON gives as null if it is not finite.
type jsonNumber float64

func (v jsonNumber) MarshalJSON() ([]byte, error) {
	if notFinite(float64(v)) {
		return []byte("null"), nil
	}
	return json.Marshal(float64(v))
}

type jsonPair struct {
	Raw       jsonNumber `json:"raw"`
	Projected jsonNumber `json:"projected"`
}

func pairOf(p study.Pair) jsonPair { return jsonPair{jsonNumber(p.Raw), jsonNumber(p.Projected)} }

// percent gives a change, as in -12.5%.
func percent(change float64) string {
	switch {
	case notFinite(change):
		return "-"
	case math.Abs(change) < 0.0005:
		return "0%"
	case change >= 10:
		return fmt.Sprintf("%.3gx", change+1)
	}
	return fmt.Sprintf("%+.1f%%", 100*change)
}
