// Package parallel runs numbered jobs on a few goroutines.
package parallel

import (
	"cmp"
	"sync"
	"sync/atomic"
)

// Do runs jobs 0 to n-1, at most threads at a time. Once one has failed no more
// are started, and the error is that of the lowest job that failed.
func Do(threads, n int, job func(i int) error) error {
	var next atomic.Int64
	errs := make([]error, n)
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			if errs[i] = job(i); errs[i] != nil {
				next.Store(int64(n))
			}
		}
	}
	var others sync.WaitGroup
	for range min(threads, n) - 1 {
		others.Go(work)
	}
	work()
	others.Wait()
	return cmp.Or(errs...)
}

// Each is Do for jobs that cannot fail.
func Each(threads, n int, job func(i int)) {
	_ = Do(threads, n, func(i int) error { job(i); return nil })
}
