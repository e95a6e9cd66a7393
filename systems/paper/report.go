package paper

import (
	_ "embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"path/filepath"
	"runtime"

	"github.com/pclc/pclc/runtime/chart"
	"github.com/pclc/pclc/runtime/table"
	"github.com/pclc/pclc/runtime/wholefile"
)

// report is the page, with a part for each system.
type report struct {
	Full  bool
	Seed  uint64
	Parts []part
}

type part struct {
	Title, About string
	// Notes say where the data came from, and what was reduced or left out.
	Notes    []string
	Sections []section
}

// section is one study.
type section struct {
	// File names its SVG and CSV files, and Study is the paper's name for it.
	File, Study, Title, About string
	Findings                  []Finding
	figure                    chart.Figure
	numbers                   sheet
	// Image is the rendered figure.
	Image template.URL
}

// sheet is a CSV file, whose rows have labels and then numbers.
type sheet struct {
	labelNames, numberNames []string
	labels                  []string
	numbers                 []float64
}

func (s *sheet) add(labels []string, numbers ...float64) {
	s.labels, s.numbers = append(s.labels, labels...), append(s.numbers, numbers...)
}

func (s *sheet) write(path string) error {
	columns := each(s.labelNames, func(name string) table.Column { return table.Column{Name: name, Text: true} })
	columns = append(columns, each(s.numberNames, func(name string) table.Column { return table.Column{Name: name} })...)
	return wholefile.Write(path, func(w io.Writer) error {
		return table.Write(w, table.CSV, columns, func(t *table.Writer) error { return t.Add(s.numbers, s.labels) })
	})
}

func (r *report) findings() (all []Finding) {
	for _, p := range r.Parts {
		for _, s := range p.Sections {
			for _, f := range s.Findings {
				f.Study = s.Study
				all = append(all, f)
			}
		}
	}
	return all
}

//go:embed report.html
var page string

// write writes the report's files, and returns the path of the page.
func (r *report) write(dir string) (string, error) {
	for _, p := range r.Parts {
		for i := range p.Sections {
			if err := p.Sections[i].write(dir); err != nil {
				return "", err
			}
		}
	}
	findings := sheet{labelNames: []string{"study", "finding", "paper", "paper_recipe", "best", "verdict"}}
	byVerdict := map[string][]Finding{}
	for _, f := range r.findings() {
		findings.add([]string{f.Study, f.What, f.Paper, f.Ours, f.Best, string(f.Verdict)})
		byVerdict[string(f.Verdict)] = append(byVerdict[string(f.Verdict)], f)
	}
	if err := findings.write(filepath.Join(dir, "findings.csv")); err != nil {
		return "", err
	}
	layout, err := template.New("report").Parse(page)
	if err != nil {
		return "", err
	}
	path := filepath.Join(dir, "report.html")
	return path, wholefile.Write(path, func(w io.Writer) error {
		return layout.Execute(w, map[string]any{
			"Report": r, "Agreed": byVerdict[string(Agrees)], "Differed": byVerdict[string(Differs)], "Criteria": criteria,
			"Machine": fmt.Sprintf("%s/%s, %d cores, %s", runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), runtime.Version()),
		})
	})
}

func (s *section) write(dir string) error {
	s.figure.Title = s.Study + ": " + s.Title
	svg, err := s.figure.Render("svg")
	if err != nil {
		return fmt.Errorf("drawing %s: %w", s.Study, err)
	}
	s.Image = template.URL("data:image/svg+xml;base64," + base64.StdEncoding.EncodeToString(svg))
	if err := wholefile.WriteBytes(filepath.Join(dir, s.File+".svg"), svg); err != nil {
		return err
	}
	return s.numbers.write(filepath.Join(dir, s.File+".csv"))
}
