package cli

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

// progress is a bar on standard error. It shows only on a terminal, and only
// once the work has lasted long enough to be waited for. It is safe for concurrent use.
type progress struct {
	mu          sync.Mutex
	terminal    *os.File // nil if there is none
	label       string
	start, next time.Time
	done        int64
	drawn       int // the width of the line on show
}

const redrawEvery = 200 * time.Millisecond

// progress starts a bar. Call its close before printing anything else.
func (e *env) progress(label string) *progress {
	p := &progress{label: label, start: time.Now()}
	p.next = p.start.Add(2 * redrawEvery)
	if file, ok := e.stderr.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		p.terminal = file
	}
	return p
}

// set shows that done of total parts are finished. A total of 0 means that it is not known.
func (p *progress) set(done, total int64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if done < p.done { // another stage has begun
		p.start = now
	}
	if p.done = done; p.terminal == nil || now.Before(p.next) {
		return
	}
	p.next = now.Add(redrawEvery)
	spent := now.Sub(p.start)
	if done <= 0 || total <= 0 {
		p.draw(fmt.Sprintf("%s  %v", p.label, spent.Round(time.Second)))
		return
	}
	const width = 24
	share := min(1, float64(done)/float64(total))
	left := time.Duration(float64(spent) * (1 - share) / share).Round(time.Second)
	p.draw(fmt.Sprintf("%s [%-*s] %3.0f%%  %v left", p.label, width, strings.Repeat("=", int(share*width)), 100*share, left))
}

// describe changes the label.
func (p *progress) describe(label string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.label = label
}

// close wipes the bar.
func (p *progress) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.drawn > 0 {
		p.draw("")
	}
	p.terminal = nil
}

func (p *progress) draw(line string) {
	runes := []rune(line)
	if columns, _, err := term.GetSize(int(p.terminal.Fd())); err == nil && columns > 0 {
		runes = runes[:min(len(runes), columns-1)] // a line that wraps cannot be drawn over
	}
	_, _ = fmt.Fprintf(p.terminal, "\r%-*s\r", p.drawn, string(runes)) // a bar is not worth failing for
	p.drawn = len(runes)
}
