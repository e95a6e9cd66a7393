package simd

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestMaternIsAccurateToRounding(t *testing.T) {
	rng, p := rand.New(rand.NewPCG(1, 2)), Polynomial{1, 1, 0.4, 0.1, 0.02, 0.001}
	src := []float64{0, -1e-17, math.Inf(1), math.NaN()}
	for len(src) < 4000 {
		src = append(src, math.Exp(40*rng.Float64()-30))
	}
	dst := make([]float64, len(src))
	Matern(dst, src, &p)
	if dst[0] != 1 || dst[1] != 1 || !(dst[2] < 1e-70) || !math.IsNaN(dst[3]) {
		t.Errorf("at %v: got %v", src[:4], dst[:4])
	}
	for i := 4; i < len(src); i++ {
		s := math.Sqrt(src[i])
		if want := p.At(s) * math.Exp(-s); !(math.Abs(dst[i]-want) <= 1e-15*want) {
			t.Fatalf("at %v: got %v, want %v", src[i], dst[i], want)
		}
	}
}
