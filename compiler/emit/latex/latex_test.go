package latex_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pclc/pclc/compiler"
	"github.com/pclc/pclc/compiler/emit/latex"
)

const laws = `
index sp = {H2, "\input{x}%$"}
param m = 2 [g]
const L = 3 [cm]
state v [km/h]
output θ, rho_0, _odd [1]
output Y[sp] [1]
let E = m * v^2 / 2
law energy: E' = E within 1e-9 [kg*m^2/s^2]
law bent: abs(θ) * L >= -L * (rho_0 - 1)^2 / sqrt(_odd)
law total: sum(k in sp where k != H2: Y[k]) * θ = 1
law each[k in sp]: Y[k] <= exp(θ)
`

func typeset(t *testing.T) (written, compiled string) {
	system, err := compiler.Symbolic("test.law", []byte(laws))
	if err != nil {
		t.Fatal(err)
	}
	prog, err := compiler.Compile("test.law", []byte(laws))
	if err != nil {
		t.Fatal(err)
	}
	return string(latex.Write(system.Program, system.File)), string(latex.Write(prog, nil))
}

func TestLawsAndJacobian(t *testing.T) {
	written, compiled := typeset(t)
	for _, want := range []string{
		`E' &= E\quad\text{within } 10^{-9}\;\text{kg}\,\text{m}{}^{2}\text{/s}{}^{2} \tag{\text{energy}}`,
		`E &= \frac{m\,v^{2}}{2}`,
		`\left|\theta\right|\,L &\geq -\frac{L\,\left(\rho_{0} - 1\right)^{2}}{\sqrt{\text{\_odd}}}`,
		`\left(\sum_{\substack{k \in \mathrm{sp} \\ k \neq H_{2}}} Y_{k}\right)\,\theta &= 1`,
		`Y_{k} &\leq \exp\left(\theta\right),\quad k \in \mathrm{sp}`,
		`\frac{\partial g_{\text{energy}}}{\partial v'} &= m\,v' \\`,
		`\frac{\partial g_{\text{each[H2]}}}{\partial \theta} &= -\exp\left(\theta\right) \\`,
		`\text{\textbackslash{}input\{x\}\%\$}`,
	} {
		if !strings.Contains(written, want) {
			t.Errorf("no %s in\n%s", want, written)
		}
	}
	// 2 g times (1 km/h)^2 is 0.002 / 3.6^2 J.
	if want := `\frac{\partial g_{\text{energy}}}{\partial v'} &= 7.716049383\times 10^{-5}\,m\,v'`; !strings.Contains(compiled, want) {
		t.Errorf("no %s in\n%s", want, compiled)
	}
	if strings.Contains(written+compiled, `\input`) {
		t.Error("an element's name became a command")
	}
}

func TestPdflatexAcceptsIt(t *testing.T) {
	if _, err := exec.LookPath("pdflatex"); err != nil {
		t.Skip("pdflatex is not installed")
	}
	written, compiled := typeset(t)
	folder := t.TempDir()
	document := `\documentclass{article}\usepackage{amsmath}\begin{document}` + written + compiled + `\end{document}`
	if err := os.WriteFile(filepath.Join(folder, "laws.tex"), []byte(document), 0o644); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("pdflatex", "-interaction=nonstopmode", "-halt-on-error", "laws.tex")
	cmd.Dir = folder
	if log, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, log)
	}
}
