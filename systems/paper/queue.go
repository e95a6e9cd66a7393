package paper

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/pclc/pclc/runtime/wholefile"
)

// queue runs trials, and keeps the result of each in a file.
type queue struct {
	dir     string
	waiting []func(context.Context) error
	resumed int
}

// fingerprint tells apart trials of one name that had different data or settings.
func fingerprint(values ...any) string {
	return fmt.Sprintf("%.6x", sha256.Sum256(fmt.Append(nil, values...)))
}

// enqueue returns the place where a trial's result will be once q has run. The
// name must say everything on which the result depends.
func enqueue[T any](q *queue, name string, trial func(context.Context) (T, error)) *T {
	result, path := new(T), filepath.Join(q.dir, name+".gob")
	if saved, err := os.ReadFile(path); err == nil && gob.NewDecoder(bytes.NewReader(saved)).Decode(result) == nil {
		q.resumed++
		return result
	}
	q.waiting = append(q.waiting, func(ctx context.Context) (err error) {
		if *result, err = trial(ctx); err != nil {
			return fmt.Errorf("trial %s: %w", name, err)
		}
		return wholefile.Write(path, func(w io.Writer) error { return gob.NewEncoder(w).Encode(result) })
	})
	return result
}

func (q *queue) run(ctx context.Context, threads int, progress func(done, total int)) error {
	if err := os.MkdirAll(q.dir, 0o777); err != nil {
		return err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(threads, runtime.GOMAXPROCS(0)))
	var mu sync.Mutex
	done := 0
	// Trials of like cost are neighbours. In a mixed order, the share that is done foretells the time left.
	for _, i := range rand.New(rand.NewPCG(0, 0)).Perm(len(q.waiting)) {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := q.waiting[i](ctx); err != nil || progress == nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			done++
			progress(done, len(q.waiting))
			return nil
		})
	}
	return group.Wait()
}
