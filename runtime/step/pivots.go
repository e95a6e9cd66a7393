package step

// factorise chooses what stands for each pivot, and counts their signs.
func (b *newton) factorise() bool {
	return b.kkt.factorise(func(k int, pivot ref) ref {
		if k < len(b.Laws) {
			return b.invertLaw(k, pivot)
		}
		i := b.outputOf[k]
		var used ref
		if k == b.rowsOf[i][0] {
			// A pivot too small to divide by is lowered, which can make a minimum look
			// like a saddle and a step look longer, but never the reverse.
			const tiny, safe = 1e-5, 0.1
			lowered := b.Select(b.less(b.Const(tiny), b.abs(pivot)), pivot, b.Const(-tiny))
			used = b.Select(b.bold, lowered, b.largest(b.Const(safe), b.abs(pivot)))
			b.unaltered = append(b.unaltered, b.any(b.bold, b.less(b.Const(safe), pivot), b.not(b.free[i])))
		} else {
			tiny := b.Const(1e-10)
			sound := b.less(tiny, b.Select(b.bold, b.abs(pivot), pivot))
			used = b.Select(sound, pivot, b.largest(tiny, b.abs(pivot)))
			b.unaltered = append(b.unaltered, b.any(sound, b.not(b.free[i])))
		}
		b.negative = append(b.negative, b.when(b.all(b.free[i], b.less(used, zero)), one))
		return b.when(b.free[i], b.Div(one, used))
	})
}

// invertLaw gives a law whose pivot vanished one as if no bound held and no
// other law repeated it, so that its multiplier grows until one of those lets go.
func (b *newton) invertLaw(j int, pivot ref) ref {
	gradient, active := b.point.laws[j].gradient, b.activities[j].active
	whole := b.steepness(j)
	free := b.squaredNorm(gradient, func(i int) ref { return b.when(b.free[i], b.square(b.scales[i])) })
	strong := b.less(b.scale(dependent, free), b.abs(pivot))
	b.positive = append(b.positive, b.when(b.all(active, strong, b.less(zero, pivot)), one))
	return b.when(b.all(active, b.less(zero, whole)), b.Div(one, b.Select(strong, pivot, b.Neg(whole))))
}
