package main

import (
	"math"
	"time"
)

// fastest returns the least time that run takes, in seconds, over at least 0.4 s
// and five tries, or two if they are long. prepare runs before each try, off the clock.
func fastest(prepare, run func()) float64 {
	best, spent := math.Inf(1), 0.0
	for tries := 0; spent < 0.4 || tries < 2 || tries < 5 && spent < 5; tries++ {
		if prepare != nil {
			prepare()
		}
		start := time.Now()
		run()
		took := time.Since(start).Seconds()
		best, spent = min(best, took), spent+took
	}
	return best
}
