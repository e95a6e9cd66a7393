package gauss

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/pclc/pclc/runtime/internal/gp"
)

// simplify returns a tuned plain kernel with no more freedom than the rows bear out, and its loss. Of many
// inputs, either a few matter, or the rows may be too few to learn a length for each.
func (l *likelihood) simplify(ctx context.Context, how style, k gp.Kernel, loss float64) (gp.Kernel, float64) {
	lean, loss := l.prune(ctx, how, k, loss)
	if how.tied = true; len(k.Inputs) > mostWarped {
		kept := float64(len(lean.Inputs))
		byChance := kept * (2.5 + math.Log(float64(len(k.Inputs))/kept)) / l.evidence(how)
		if tied, other := l.tune(ctx, how, plainKernel(k.Inputs), plainTrials, func() {}); other < loss+byChance {
			return tied, other
		}
	}
	return lean, loss
}

// isTied reports whether a tuned kernel has one length for all its many inputs.
func isTied(k *gp.Kernel) bool {
	rates := k.Split(k.Params).Rate
	return len(rates) > mostWarped && slices.Max(rates)-slices.Min(rates) < 1e-9
}

// freedom returns the number of a tuned kernel's parameters that were learnt.
func freedom(k *gp.Kernel) int {
	if isTied(k) {
		return (&gp.Kernel{}).Size() + 1
	}
	return k.Size()
}

// prune returns a tuned plain kernel without the inputs that do not earn their
// place, and its loss. Given many idle inputs, a kernel would fit the noise with them.
func (l *likelihood) prune(ctx context.Context, how style, k gp.Kernel, loss float64) (gp.Kernel, float64) {
	// An input gains half a nat by chance for each of its parameters, and more if it is the pick of many.
	price := (1.5 + math.Log(float64(len(k.Inputs)))) / l.evidence(how)
	cost := func(k gp.Kernel, loss float64) float64 { return loss + price*float64(len(k.Inputs)) }
	best, least := k, loss
	for {
		leaner := withoutLongest(k)
		if len(leaner.Inputs) == len(k.Inputs) {
			return best, least
		}
		if k, loss = l.tune(ctx, how, leaner, plainTrials, func() {}); !(cost(k, loss) < cost(best, least)+hopeless) {
			return best, least
		}
		if cost(k, loss) < cost(best, least) {
			best, least = k, loss
		}
	}
}

// hopeless is a rise in the loss which shows that an input that matters has gone.
const hopeless = 0.1

// withoutLongest drops from a plain kernel the inputs that matter least: those
// beyond the widest gap between lengths, among the longer half, if they are well above the shortest.
func withoutLongest(k gp.Kernel) gp.Kernel {
	p := k.Split(k.Params)
	rates := slices.SortedFunc(slices.Values(p.Rate), func(a, b float64) int { return cmp.Compare(b, a) })
	cut, widest := math.Inf(-1), -1.0
	for i := (len(rates) + 1) / 2; i < len(rates) && (i <= 3*len(rates)/4 || widest < 0); i++ {
		if gap := rates[i-1] - rates[i]; gap > widest && rates[i] < rates[0]-math.Log(4) {
			cut, widest = rates[i], gap
		}
	}
	lean := gp.Kernel{Params: slices.Concat(p.Noise, p.Rough)}
	for i, input := range k.Inputs {
		if p.Rate[i] > cut {
			lean.Inputs = append(lean.Inputs, input)
		}
	}
	for _, part := range [][]float64{p.Rate, p.Bend, p.NoiseSlope} {
		for i, v := range part {
			if p.Rate[i] > cut {
				lean.Params = append(lean.Params, v)
			}
		}
	}
	// The idle inputs may have stood in for noise.
	lean.Params[0] = max(lean.Params[0], min(2*cut-2, -4))
	return lean
}
