package equivalence

import "slices"

// Numbers up to small are themselves. Huge stands in for the largest int64, and endless for no bound. Since no sum of
// small numbers comes near either, they compare as the real ones would, and nothing here overflows.
const (
	small   = 1 << 33
	huge    = 1 << 48
	endless = 1 << 56
)

// mostPaths is how many paths are followed from one state.
const mostPaths = 96

// A term is an unknown value. To the facts it is a whole number; texts and references are numbered in their order.
type term struct {
	// A term is a name, or else another term applied to one more operand. Equal terms are one object.
	name string
	fn   *term
	arg  value

	low, high int64
	constant  bool
	given     bool // it is a parameter's first value

	distance int64 // from the start of the search with this number
	search   int
}

// A fact says that a - b <= k, or else that a - b != k.
type fact struct {
	a, b    *term
	k       int64
	unequal bool
}

// A path is one way through the questions that the facts leave open.
type path struct {
	facts    []fact
	answers  []bool
	asked    int
	searches int
}

// everyPath calls run once for each way to answer the open questions, and reports whether it always returned true.
func (p *path) everyPath(facts []fact, run func() bool) bool {
	p.answers = p.answers[:0]
	for range mostPaths {
		p.facts, p.asked = slices.Clip(facts), 0
		if !run() {
			return false
		}
		last := len(p.answers) - 1
		for last >= 0 && !p.answers[last] {
			last--
		}
		if last < 0 {
			return true
		}
		p.answers = append(p.answers[:last], false)
	}
	return false
}

func (p *path) answer() bool {
	if p.asked++; p.asked > len(p.answers) {
		p.answers = append(p.answers, true)
	}
	return p.answers[p.asked-1]
}

// most returns a bound on a - b: the shortest way from a to b, along the facts and the bounds of the terms.
func (p *path) most(a, b *term) int64 {
	p.searches++
	a.distance, a.search = 0, p.searches
	toZero := a.high
	to := func(t *term) int64 {
		if t.search == p.searches {
			return min(t.distance, toZero-t.low)
		}
		return toZero - t.low
	}
	for round, shorter := 0, true; shorter && round < 6; round++ { // an early end gives a looser bound
		shorter = false
		for _, f := range p.facts {
			if way := to(f.a) + f.k; !f.unequal && way < to(f.b) {
				f.b.distance, f.b.search, toZero, shorter = way, p.searches, min(toZero, way+f.b.high), true
			}
		}
	}
	return to(b)
}

// span returns the bounds of a - b.
func (p *path) span(a, b value) (low, high int64) {
	shift := a.offset - b.offset
	if a.term == b.term {
		return shift, shift
	}
	low, high = -p.most(b.term, a.term), p.most(a.term, b.term)
	for p.excludes(a.term, b.term, low) {
		low++
		p.facts = append(p.facts, fact{a: b.term, b: a.term, k: -low})
	}
	for p.excludes(a.term, b.term, high) {
		high--
		p.facts = append(p.facts, fact{a: a.term, b: b.term, k: high})
	}
	return low + shift, high + shift
}

func (p *path) excludes(a, b *term, k int64) bool {
	for _, f := range p.facts {
		if f.unequal && (f == fact{a, b, k, true} || f == fact{b, a, -k, true}) {
			return true
		}
	}
	return false
}

func (p *path) surelyEqual(a, b value) bool {
	low, high := p.span(a, b)
	return low == 0 && high == 0
}

func (p *path) surelyAtMost(a, b value) bool {
	_, high := p.span(a, b)
	return high <= 0
}

func (p *path) learnAtMost(a, b value) {
	p.facts = append(p.facts, fact{a: a.term, b: b.term, k: b.offset - a.offset})
}

// atMost tells whether a <= b on this path.
func (p *path) atMost(a, b value) bool {
	if low, high := p.span(a, b); high <= 0 || low > 0 {
		return high <= 0
	}
	if p.answer() {
		p.learnAtMost(a, b)
		return true
	}
	p.learnAtMost(b.plus(1), a)
	return false
}

// equal tells whether a == b on this path.
func (p *path) equal(a, b value) bool {
	low, high := p.span(a, b)
	switch {
	case low > 0 || high < 0 || p.excludes(a.term, b.term, b.offset-a.offset):
		return false
	case low == high:
		return true
	case p.answer():
		p.learnAtMost(a, b)
		p.learnAtMost(b, a)
		return true
	case low == 0:
		p.learnAtMost(b.plus(1), a)
	case high == 0:
		p.learnAtMost(a.plus(1), b)
	default:
		p.facts = append(p.facts, fact{a.term, b.term, b.offset - a.offset, true})
	}
	return false
}
