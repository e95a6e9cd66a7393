package simd

import "math"

// LeakyReLU sets dst to src where that is positive, and to slope*src elsewhere. slope is in [0, 1].
func LeakyReLU(dst, src []float32, slope float32) {
	if src = src[:len(dst)]; whole(len(dst)) && accelerated {
		leakyReLU(&dst[0], &src[0], len(dst), slope)
		return
	}
	for i, x := range src {
		dst[i] = max(x, slope*x)
	}
}

// LeakyReLUBack multiplies grad by the derivative of LeakyReLU where it gave y, into dst.
func LeakyReLUBack(dst, grad, y []float32, slope float32) {
	if grad, y = grad[:len(dst)], y[:len(dst)]; whole(len(dst)) && accelerated {
		leakyReLUBack(&dst[0], &grad[0], &y[0], len(dst), slope)
		return
	}
	for i, g := range grad {
		if dst[i] = g; !(y[i] > 0) {
			dst[i] *= slope
		}
	}
}

// TanhBack multiplies grad by the derivative of Tanh where it gave y, into dst.
func TanhBack(dst, grad, y []float32) {
	if grad, y = grad[:len(dst)], y[:len(dst)]; whole(len(dst)) && accelerated {
		tanhBack(&dst[0], &grad[0], &y[0], len(dst))
		return
	}
	for i, g := range grad {
		dst[i] = g * (1 - y[i]*y[i])
	}
}

// Difference sets dst to weight*(a-b), and returns the sum of the squares of a-b.
func Difference(dst, a, b, weight []float32) float32 {
	var sums [Lanes]float32
	if a, b, weight = a[:len(dst)], b[:len(dst)], weight[:len(dst)]; whole(len(dst)) && accelerated {
		difference(&dst[0], &a[0], &b[0], &weight[0], &sums[0], len(dst))
	} else {
		for i := range dst {
			d := a[i] - b[i]
			dst[i] = weight[i] * d
			sums[i%Lanes] += d * d
		}
	}
	return sums[0] + sums[1] + sums[2] + sums[3] + sums[4] + sums[5] + sums[6] + sums[7]
}

// AdamStep holds the coefficients of one step of Adam, with the bias corrections folded in.
type AdamStep struct {
	keepMean, takeMean, keepSquare, takeSquare, rate, epsilon float32
	// tiny is the size under which moments stop decaying. Denormal numbers are a
	// hundred times slower on some processors.
	tiny float32
}

// NewAdamStep returns step number t, from 1, of Kingma and Ba's algorithm.
func NewAdamStep(t int, rate, beta1, beta2, epsilon float64) AdamStep {
	root := math.Sqrt(1 - math.Pow(beta2, float64(t)))
	return AdamStep{
		keepMean: float32(beta1), takeMean: float32(1 - beta1), keepSquare: float32(beta2), takeSquare: float32(1 - beta2),
		rate: float32(rate * root / (1 - math.Pow(beta1, float64(t)))), epsilon: float32(epsilon * root), tiny: 1e-30,
	}
}

// Adam updates the moments mean and square with grad, and takes a step in w.
func Adam(w, grad, mean, square []float32, s *AdamStep) {
	if grad, mean, square = grad[:len(w)], mean[:len(w)], square[:len(w)]; whole(len(w)) && accelerated {
		adam(&w[0], &grad[0], &mean[0], &square[0], len(w), s)
		return
	}
	for i, g := range grad {
		m, v := s.keepMean*mean[i]+s.takeMean*g, max(s.keepSquare*square[i]+s.takeSquare*g*g, s.tiny)
		if m < s.tiny && m > -s.tiny {
			m = 0
		}
		mean[i], square[i] = m, v
		w[i] -= s.rate * (m / (float32(math.Sqrt(float64(v))) + s.epsilon))
	}
}

// Blend sets dst to keep*dst + take*src.
func Blend(dst, src []float32, keep, take float32) {
	if src = src[:len(dst)]; whole(len(dst)) && accelerated {
		blend(&dst[0], &src[0], len(dst), keep, take)
		return
	}
	for i, x := range src {
		dst[i] = keep*dst[i] + take*x
	}
}
