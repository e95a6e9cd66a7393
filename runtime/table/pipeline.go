package table

import (
	"errors"
	"io"
	"runtime"
	"sync"
)

const (
	// blockValues is about how many values a block holds, so that it stays in a core's cache.
	blockValues = 16 << 10
	// leastRows keeps a solver's SIMD lanes full, however wide the rows.
	leastRows = 16
	// valuesInFlight bounds memory, however many cores there are.
	valuesInFlight = 1 << 20
)

// pipeline passes the blocks of a table through work, on several cores, and
// then through emit, in order. Each worker fetches its own block, and as a rule
// emits it too, so that the bytes stay in one cache.
type pipeline struct {
	source     source
	layout     *layout
	work, emit func(*Block) error

	workers, mostRows int
	// free holds a token for each block that may be in flight.
	free chan *Block

	fetching sync.Mutex
	fetched  int
	drained  bool

	mu       sync.Mutex
	waiting  map[int]finished
	emitted  int
	emitting bool
	err      error
}

type finished struct {
	block *Block
	err   error
}

// run returns the first error in the table's order. A row is to hold width values besides those read.
func (p *pipeline) run(threads, width int) error {
	if threads <= 0 {
		threads = runtime.GOMAXPROCS(0)
	}
	width += max(len(p.layout.columns), len(p.layout.found), 1)
	p.mostRows = max(leastRows, blockValues/width)
	blocks := max(2, min(3*threads, valuesInFlight/(p.mostRows*width)))
	p.workers = min(threads, blocks)
	p.waiting, p.free = map[int]finished{}, make(chan *Block, blocks)
	for range blocks {
		p.free <- &Block{layout: p.layout}
	}
	var group sync.WaitGroup
	for range p.workers - 1 {
		group.Go(p.serve)
	}
	p.serve()
	group.Wait()
	return p.err
}

func (p *pipeline) serve() {
	for {
		b := <-p.free
		turn, err := p.fetch(b)
		if errors.Is(err, io.EOF) {
			p.free <- b
			return
		}
		if err == nil {
			p.source.decode(b)
			b.convert()
			if err = b.err; err == nil && b.Rows > 0 {
				err = p.work(b)
			}
		}
		p.finish(turn, finished{b, err})
	}
}

func (p *pipeline) fetch(b *Block) (turn int, err error) {
	p.fetching.Lock()
	defer p.fetching.Unlock()
	p.mu.Lock()
	failed := p.err != nil
	p.mu.Unlock()
	if failed || p.drained {
		return 0, io.EOF
	}
	// Blocks start small, so that a short table of costly rows is shared out too.
	rows := min(p.mostRows, 2*leastRows<<min(p.fetched/p.workers, 16))
	err = p.source.fetch(b, rows)
	b.done, b.total = p.source.progress()
	p.drained = err != nil
	p.fetched++
	return p.fetched - 1, err
}

// finish queues a block, and emits all whose turn has come unless another worker is doing so.
func (p *pipeline) finish(turn int, f finished) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.waiting[turn] = f
	for !p.emitting {
		next, ok := p.waiting[p.emitted]
		if !ok {
			return
		}
		delete(p.waiting, p.emitted)
		if p.err == nil && next.err == nil && next.block.Rows > 0 {
			p.emitting = true
			p.mu.Unlock()
			next.err = p.emit(next.block)
			p.mu.Lock()
			p.emitting = false
		}
		if p.err == nil {
			p.err = next.err
		}
		p.emitted++
		p.free <- next.block
	}
}
