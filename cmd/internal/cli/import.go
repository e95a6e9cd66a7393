package cli

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/pclc/pclc/runtime/calibrate"
	"github.com/pclc/pclc/runtime/metric"
	"github.com/pclc/pclc/runtime/model"
	"github.com/pclc/pclc/runtime/model/onnx"
	"github.com/pclc/pclc/runtime/model/pair"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/study"
)

func init() {
	register(command{
		name: "import", args: "LAW FILE.onnx [DATA] -o MODEL", minArgs: 2, maxArgs: 3, readsTables: true,
		summary: "Pair a model from PyTorch or scikit-learn with laws",
		detail: `The model's columns are taken to be the inputs and outputs in declared order and units, unless
its tensors are named as the variables, or --inputs and --outputs say otherwise. DATA holds true
rows, best ones that the model was not trained on: they expose a wrong order, and give the metric
of projection. The model file needs neither the ONNX file nor its side files.`,
		example: "pclc import plasma.law net.onnx held_out.csv -o plasma.model\npclc import plasma.law forest.onnx -o plasma.model --inputs 'I [mA],P [Torr],R'",
		setup: func(flags *pflag.FlagSet) runFunc {
			im := &importing{params: &projectFlags{params: map[string]float64{}}}
			flags.StringVarP(&im.out, "output", "o", "", "write the model to `FILE`")
			flags.StringSliceVar(&im.pairing.Inputs, "inputs", nil, "the variable of each input column, as `names` with any [unit]")
			flags.StringSliceVar(&im.pairing.Outputs, "outputs", nil, "the variable of each output column, as `names` with any [unit]; _ for none")
			flags.BoolVar(&im.pairing.Delta, "delta", false, "the model predicts the change of each state, not its next value")
			flags.Func("set", "give the params of the data, which become the model's: `name=value` (may be repeated)", im.params.setParams)
			addThreadsFlag(flags, &im.params.threads)
			im.asJSON = addJSONFlag(flags)
			return im.run
		},
	})
}

// importing is one run of import.
type importing struct {
	out     string
	pairing pair.Pairing
	params  *projectFlags
	asJSON  *bool

	source    *onnx.Model
	surrogate model.Surrogate
	// fit is nil without data.
	fit *calibrate.Result
}

func (im *importing) run(e *env, args []string) error {
	if im.out == "" || im.out == "-" {
		return usagef("name a file for the model, with -o")
	}
	prog, err := e.loadLaw(args[0])
	if err != nil {
		return err
	}
	if prog, err = prog.WithParams(im.params.params); err != nil {
		return err
	}
	if im.source, err = onnx.Read(args[1]); errors.Is(err, onnx.ErrUnsupported) {
		return fmt.Errorf("%w\n  predict to a table with the model's own library, then run: pclc project %s TABLE", err, args[0])
	} else if err != nil {
		return readError(args[1], err)
	}
	if err := im.pair(prog); err != nil {
		return inFile(args[1], err)
	}
	if len(args) > 2 {
		if err := im.calibrate(e, args[2]); err != nil {
			return err
		}
	}
	file, err := im.surrogate.Encode(model.Float32)
	if err == nil {
		err = e.outputBytes(im.out, file)
	}
	if err != nil {
		return err
	}
	return im.report(e)
}

// pair completes the pairing, and makes the surrogate.
func (im *importing) pair(prog *program.Program) (err error) {
	declared, p := pair.Declared(prog), &im.pairing
	if p.Inputs, err = columnNames(p.Inputs, declared.Inputs, im.source.Inputs, "input"); err != nil {
		return err
	}
	if p.Outputs, err = columnNames(p.Outputs, declared.Outputs, im.source.Outputs, "output"); err != nil {
		return err
	}
	im.surrogate = model.Surrogate{Program: prog, Training: model.Training{Family: "onnx", Description: "model imported from ONNX"}}
	im.surrogate.Model, err = p.Apply(prog, im.source)
	return err
}

// columnNames returns the variables of the tensors' columns: those given, or else
// the tensors' own names if these are variables, or else those declared.
func columnNames(given, declared []string, tensors []onnx.Tensor, kind string) ([]string, error) {
	columns := columnLabels(tensors)
	switch {
	case len(given) == len(columns):
		return given, nil
	case given != nil:
		return nil, fmt.Errorf("the model has %s, but --%ss names %d", count(len(columns), kind+" column"), kind, len(given))
	case !slices.ContainsFunc(columns, func(name string) bool { return !slices.Contains(declared, name) }):
		return columns, nil
	case len(declared) != len(columns):
		return nil, fmt.Errorf("the model has %s, but the laws have %d (%s); say which is which with --%ss",
			count(len(columns), kind+" column"), len(declared), abridged(declared), kind)
	}
	return declared, nil
}

// columnLabels names each column by its tensor.
func columnLabels(tensors []onnx.Tensor) (labels []string) {
	for _, t := range tensors {
		name := t.Name
		if !strconv.CanBackquote(name) {
			name = strconv.Quote(name)
		}
		if t.Width == 1 {
			labels = append(labels, name)
			continue
		}
		for i := range t.Width {
			labels = append(labels, fmt.Sprintf("%s[%d]", name, i))
		}
	}
	return labels
}

// calibrate checks the pairing on true data, and fits the metric.
func (im *importing) calibrate(e *env, path string) error {
	s, prog := &im.surrogate, im.surrogate.Program
	data, err := e.readCompleteTable(path, predictedColumns(prog))
	if err != nil {
		return err
	}
	if err := e.auditData(prog, data, im.params); err != nil {
		return err
	}
	verdict, err := im.pairing.Check(prog, im.source, data.Inputs, data.Outputs)
	if err != nil {
		return err
	}
	if verdict.Better != nil {
		return fmt.Errorf("%s: the model's columns are not what they were taken for; it fits these data far better %s", data.Name, advice(im.pairing, *verdict.Better))
	}
	if 2*len(verdict.Useless) > prog.Predicted() {
		return fmt.Errorf("%s: the model predicts %s worse than a constant would; check the order and units of its columns, and that any scaler was exported with it",
			data.Name, abridged(verdict.Useless))
	}
	if len(verdict.Useless) > 0 {
		e.notef("The model predicts %s worse than a constant would; check the order and units of its columns.", abridged(verdict.Useless))
	}
	predicted := make([]float64, len(data.Outputs))
	if err := s.Raw(data.Inputs, predicted, nil); err != nil {
		return err
	}
	if im.fit, err = calibrate.Fit(prog, data.Inputs, predicted, data.Outputs, calibrate.Options{Threads: im.params.threads}); err != nil {
		return inFile(data.Name, err)
	}
	s.Metric, s.Training.Metric = im.fit.Metric, im.fit.Chosen.Name
	return nil
}

// advice words the flags that turn one pairing into another.
func advice(from, to pair.Pairing) string {
	var parts []string
	for i, lists := range [][2][]string{{from.Inputs, to.Inputs}, {from.Outputs, to.Outputs}} {
		if list := strings.Join(lists[1], ","); !slices.Equal(lists[0], lists[1]) {
			if strings.ContainsAny(list, " ['") {
				list = `"` + list + `"`
			}
			parts = append(parts, "with "+[]string{"--inputs ", "--outputs "}[i]+list)
		}
	}
	if to.Delta && !from.Delta {
		parts = append(parts, "with --delta")
	} else if from.Delta && !to.Delta {
		parts = append(parts, "without --delta")
	}
	return strings.Join(parts, " and ")
}

func (im *importing) report(e *env) error {
	type column struct {
		Column   string `json:"column"`
		Variable string `json:"variable"`
	}
	report, rows := map[string]any{"delta": im.pairing.Delta}, [][]string{{"", "column", "variable"}}
	list := func(kind string, tensors []onnx.Tensor, names []string) {
		var columns []column
		for i, label := range columnLabels(tensors) {
			columns, rows = append(columns, column{label, names[i]}), append(rows, []string{kind, label, names[i]})
		}
		report[kind+"s"] = columns
	}
	list("input", im.source.Inputs, im.pairing.Inputs)
	list("output", im.source.Outputs, im.pairing.Outputs)
	text := aligned(rows)
	if im.pairing.Delta {
		text += "The column of a state is its change.\n"
	}
	if r := im.fit; r != nil {
		report["calibration"] = calibrationJSON(im.surrogate.Program, r)
		text += fmt.Sprintf("\nMetric of projection: %s. Cross-validated on %s, the mean scaled error goes from %s to %s (%s).\n",
			r.Chosen.Name, count(r.Rows, "row"), figure(r.Raw), figure(r.Chosen.Error), percent(study.Pair{Raw: r.Raw, Projected: r.Chosen.Error}.Change()))
	} else if metric.NeedsSpread(im.surrogate.Program) {
		e.notef("Without DATA the order is unchecked, and the spread of each table's predictions will stand in for the model's errors.")
	} else {
		e.notef("Without DATA the order is unchecked, and the law file's sigmas will stand in for the model's errors.")
	}
	if e.notef("Wrote %s.", im.out); *im.asJSON {
		return writeJSON(e.stdout, report)
	}
	e.printf("%s", text)
	return nil
}
