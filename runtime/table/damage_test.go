package table_test

import (
	"math/rand/v2"
	"runtime/metrics"
	"testing"

	"github.com/pclc/pclc/runtime/table"
)

// A damaged length must not be believed: running out of memory is no error that can be returned.
func TestDamagedFilesTakeLittleMemory(t *testing.T) {
	allocated := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	rng := rand.New(rand.NewPCG(5, 6))
	for _, name := range []string{"kinds.parquet", "same_pandas.parquet", "same_polars.parquet", "same_numbered.parquet", "same_records.npy"} {
		whole := file(t, name)
		for range 400 {
			damaged := []byte(whole)
			at := rng.IntN(len(damaged))
			copy(damaged[at:], []string{"\xff\xff\xff\xff\x07", "\xfc\xff\xff\xff\x7f", "\xfe\xff\xff\x7f", "\x7f", string(rune(rng.IntN(256)))}[rng.IntN(5)])
			before := allocated()
			_, _ = tryStream(string(damaged), table.Job{Threads: 1}) // most are refused, and the rest have other values
			if used := allocated() - before; used > 400<<20 {
				t.Errorf("%s with %q at %d took %d MB", name, damaged[at:min(at+5, len(damaged))], at, used>>20)
			}
		}
	}
}
