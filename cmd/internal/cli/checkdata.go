package cli

import (
	"fmt"

	"github.com/pclc/pclc/runtime/audit"
	"github.com/pclc/pclc/runtime/program"
	"github.com/pclc/pclc/runtime/table"
)

func auditOf(prog *program.Program, data *table.Data, f *projectFlags) (*audit.Report, error) {
	report, err := audit.Check(prog, data.Inputs, data.Outputs, audit.Options{Laws: f.laws, Without: f.without, Params: f.params})
	return report, inFile(data.Name, err)
}

func inFile(name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", name, err)
}

// auditData refuses true data that break a law systematically, and warns of laws that disagree.
func (e *env) auditData(prog *program.Program, data *table.Data, f *projectFlags) error {
	report, err := auditOf(prog, data, f)
	if err != nil {
		return err
	}
	for _, d := range report.Dependencies {
		if d.Disagreement > 0 {
			e.notef("%s: %s", data.Name, d)
		}
	}
	return inFile(data.Name, report.Err())
}

// checkData reports how the true data at path stand with the laws.
func (e *env) checkData(prog *program.Program, path string, f *projectFlags, asJSON bool) error {
	data, err := e.readTable(path, predictedColumns(prog))
	if err != nil {
		return err
	}
	report, err := auditOf(prog, data, f)
	if err != nil {
		return err
	}
	if asJSON {
		if err := writeJSON(e.stdout, auditJSON(report, data)); err != nil {
			return err
		}
	} else {
		e.printf("\n%s", auditText(report, data))
	}
	if err := report.Err(); err != nil {
		return inFile(data.Name, err)
	}
	for _, d := range report.Dependencies {
		if d.Contradicts() {
			return fmt.Errorf("%s: %s", data.Name, d)
		}
	}
	return nil
}

func auditText(r *audit.Report, data *table.Data) string {
	rows := [][]string{{"law", "RMSE", "relative", "worst", "at", ""}}
	var notes string
	for _, law := range r.Laws {
		row := []string{withUnit(law.Name, law.Unit), figure(law.RMSE), figure(law.Relative), figure(law.Worst), data.Place(law.WorstRow), ""}
		if law.Broken {
			row[5] = "broken"
		}
		if rows = append(rows, row); law.Undefined > 0 {
			notes += fmt.Sprintf("law %s has no value in %s\n", law.Name, count(law.Undefined, "case"))
		}
	}
	for _, d := range r.Dependencies {
		notes += d.String() + "\n"
	}
	if r.Rows < data.Rows {
		notes += fmt.Sprintf("Skipped for lack of a value: %s.\n", count(data.Rows-r.Rows, "row"))
	}
	if len(r.Breaks) == 0 {
		notes += fmt.Sprintf("No law is broken systematically in %s.\n", count(r.Rows, "row"))
	}
	if notes != "" {
		notes = "\n" + notes
	}
	return aligned(rows) + notes
}

func auditJSON(r *audit.Report, data *table.Data) any {
	laws, breaks, dependencies := []any{}, []any{}, []any{}
	for _, law := range r.Laws {
		laws = append(laws, map[string]any{
			"name": law.Name, "unit": law.Unit, "rmse": jsonNumber(law.RMSE), "relative": jsonNumber(law.Relative),
			"worst": law.Worst, "worst_at": data.Place(law.WorstRow), "undefined": law.Undefined, "broken": law.Broken,
		})
	}
	for _, b := range r.Breaks {
		breaks = append(breaks, map[string]any{"law": b.Label, "output": b.Output, "factor": jsonNumber(b.Factor), "message": b.String()})
	}
	for _, d := range r.Dependencies {
		dependencies = append(dependencies, map[string]any{"law": d.Law, "on": d.On, "disagreement": jsonNumber(d.Disagreement), "contradicts": d.Contradicts()})
	}
	return map[string]any{"rows": r.Rows, "laws": laws, "breaks": breaks, "dependencies": dependencies}
}
