package project

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/pclc/pclc/runtime/step"
)

// starts is a range of the numbered points from which Newton's method can start.
type starts struct{ from, to int }

// Start 0 is the prediction. A couple more get most rows off a saddle or into
// the laws' domain, so the rest are tried only where those fail.
var fromPrediction, fewStarts, moreStarts = starts{0, 1}, starts{1, 3}, starts{3, 9}

// fewOutputs is the most for which further starts often find what the first few all missed.
const fewOutputs = 16

// blindRadii is how many sigmas from the prediction each opposite pair of starts lies, for a row with no minimum yet.
var blindRadii = [...]float64{2, 1, 5, 15}

// lanes is the contents of a block in which each row takes a lane for each start.
type lanes struct {
	queue
	offsets, points []float64
}

// restart looks from other starts for the nearest minima of the doubtful rows.
func (w *worker) restart() {
	w.retry(&w.doubtful, fewStarts, func(p pending) *queue {
		if p.finds == fewStarts.to && w.nOut > fewOutputs { // every start led to the same distance
			return nil
		}
		return &w.stragglers
	})
	w.retry(&w.stragglers, moreStarts, func(p pending) *queue {
		// A minimum that most starts missed is a sign of many.
		if 2*p.finds > moreStarts.to && p.distance < w.wild {
			return nil
		}
		return &w.hard
	})
}

// retry empties q by running Newton's method from the given starts. A row that
// is still in doubt goes to the queue that next returns, or if that is nil, keeps its best minimum.
func (w *worker) retry(q *queue, s starts, next func(pending) *queue) {
	m, b, l := w.methods[byNewton](), w.block(byNewton), &w.lanes
	each := s.to - s.from
	for first := 0; first < len(q.rows); first += b.Cap() / each {
		rows := q.rows[first:min(first+b.Cap()/each, len(q.rows))]
		inputs, predicted, count := q.inputs[first*w.nIn:], q.predicted[first*w.nOut:], each*len(rows)
		if s == fromPrediction {
			m.begin(b, count, inputs, predicted)
		} else {
			w.displace(rows, inputs, predicted, s)
		}
		m.iterate(b)
		m.measure().Run(b)
		l.points = slices.Grow(l.points[:0], count*w.nOut)[:count*w.nOut]
		b.Store(m.Point, w.nOut, l.points, w.nOut)
		for k, p := range rows {
			certain := false
			for lane := k * each; lane < (k+1)*each; lane++ {
				if verdict := b.At(m.Verdict, lane); verdict != step.Unsettled {
					certain = w.offer(&p, w.outputsOf(l.points, lane), b.At(m.Distance, lane), verdict == step.Nearest, certain)
				}
			}
			if !certain && next(p) != nil {
				next(p).add(p, w.inputsOf(inputs, k), w.outputsOf(predicted, k))
			} else if w.settled[byNewton]++; w.distance != nil {
				w.distance[p.row] = p.distance
			}
		}
	}
	q.clear()
}

// offer keeps a minimum if it is the row's nearest so far. It returns whether
// the row's best shows no sign of a nearer one, given whether it did before.
func (w *worker) offer(p *pending, point []float64, distance float64, nearest, certain bool) bool {
	switch tie := 1e-7 * (1 + distance); {
	case p.finds == 0 || distance < p.distance-tie:
		copy(w.outputsOf(w.outputs, p.row), point)
		p.finds, p.distance = 1, distance
		return nearest
	case distance <= p.distance+tie:
		p.finds++
		return certain || nearest
	}
	return certain
}

// displace fills the Newton block with a lane for each of the rows' starts.
func (w *worker) displace(rows []pending, inputs, predicted []float64, s starts) {
	m, b, l := w.methods[byNewton](), w.block(byNewton), &w.lanes
	l.clear()
	l.offsets, l.points = l.offsets[:0], l.points[:0]
	for k, p := range rows {
		for start := s.from; start < s.to; start++ {
			l.add(p, w.inputsOf(inputs, k), w.outputsOf(predicted, k))
			// Any nearer minimum lies in the ball that the best one spans. Without one, look ever further.
			pair, sign, mirror := (start-1)/2, float64(start%2*2-1), 0.0
			radius := blindRadii[pair]
			if p.finds > 0 {
				if radius = p.distance; start == 1 {
					mirror = 1
				}
			}
			for _, d := range w.outputsOf(w.directions(), pair) {
				l.offsets = append(l.offsets, sign*radius*d)
			}
			l.offsets, l.points = append(l.offsets, mirror), append(l.points, w.outputsOf(w.outputs, p.row)...)
		}
	}
	count := len(l.rows)
	b.SetRows(count)
	b.Load(m.Point, w.nOut, l.points, w.nOut)
	b.Load(m.Offsets, w.nOut+1, l.offsets, w.nOut+1)
	m.begin(b, count, l.inputs, l.predicted)
	m.displace().Run(b)
}

// randomDirections returns a unit vector for each opposite pair of starts.
func randomDirections(c *step.Config) []float64 {
	random, inLaws := rand.New(rand.NewPCG(1, 2)), c.InLaws()
	directions := make([]float64, len(inLaws)*len(blindRadii))
	for d := range slices.Chunk(directions, len(inLaws)) {
		for i, inLaw := range inLaws[:c.Program.Predicted()] {
			if inLaw {
				d[i] = random.NormFloat64()
			}
		}
		floats.Scale(1/floats.Norm(d, 2), d)
	}
	return directions
}
