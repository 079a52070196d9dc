//go:build go1.21

package search

import (
	"math/bits"
	"math/rand"
	"reflect"
	"slices"
)

// The budgets, in inputs. Effort multiplies them.
const (
	inputsToExplore = 1500 // for a place, and up to four times as many again if some of its blocks have not run
	inputsToHunt    = 1500 // in a round for one change, and at most as many again for its sweep
	inputsToImprove = 300  // once it has a poor witness
	mostWarmUps     = 50   // for a place, whatever the effort
)

// usualSteps is the most that an input may take on the real code.
const usualSteps = 20000

// An explorer keeps the inputs that have shown something new of a place.
type explorer struct {
	*generator
	entries  []int
	complete bool              // they show all that the place does
	kept     corpus            // those that have run some block more often than any before them
	near     corpus            // by their way through the changed functions
	examples corpus            // those that enter them as they were first made, mostly of a row of the tests
	closest  corpus            // in a hunt, those that reach the change
	diverted corpus            // in a hunt, those on which it differs, by each block that they enter or it turns
	leads    corpus            // the others to sweep, by each block of the changed functions that they enter
	counts   []uint8           // by block, a bit for each order of magnitude of its runs
	left     int               // inputs
	stopped  bool              // an input that entered the changed functions was about to touch the world outside
	failing  *node             // an ordinary input that entered them, and crashed or did not end
	paths    map[uint64]uint64 // of the inputs that have been tried, by their keys
	repeats  map[uint64]int    // how often each has come up
	// visit is told of each input that the real code takes, and that enters them.
	visit func(input *node, real *result, path uint64)
}

// explore finds inputs that reach the blocks of a place.
func explore(w *world, place *Place) *explorer {
	e := &explorer{generator: newGenerator(w, place), counts: make([]uint8, len(hits))}
	e.visit = func(input *node, real *result, _ uint64) { e.leads.add(input, e.entered(real)...) }
	w.restart()
	w.warm, w.warmUps = w.cold, mostWarmUps
	defer func() { w.warmUps = 0 }()
	for i, group := range place.Entries {
		e.entries = slices.DeleteFunc(slices.Clone(group), func(f int) bool { return !w.canCall(f, 0, maxDepth) })
		e.paths, e.repeats = map[uint64]uint64{}, map[uint64]int{}
		e.complete = i < place.Sufficient && len(e.entries) == len(group)
		if e.spend(inputsToExplore * w.Effort); !e.near.isEmpty() {
			if e.share(place.Blocks) < 100 {
				e.spend(2 * inputsToExplore * w.Effort)
			}
			if e.share(place.Blocks) < 100 {
				e.sweep(2*inputsToExplore*w.Effort, nil)
			}
			break
		}
	}
	return e
}

// fork returns an explorer that goes on from here, and leaves this one as it is.
func (e *explorer) fork() *explorer {
	next, g := *e, *e.generator
	g.Rand = rand.New(rand.NewSource(2))
	next.generator, next.counts, next.kept, next.near = &g, slices.Clone(e.counts), e.kept.clone(), e.near.clone()
	next.examples, next.leads = e.examples.clone(), corpus{}
	next.paths, next.repeats = map[uint64]uint64{}, map[uint64]int{}
	return &next
}

// spend tries so many inputs, or until visit sets left to 0.
func (e *explorer) spend(inputs int) {
	for e.left = inputs; e.left > 0 && len(e.entries) > 0; {
		parents := &e.kept
		isClose := !e.closest.isEmpty() && !e.oneIn(4)
		if !e.examples.isEmpty() && e.oneIn(4) {
			parents = &e.examples
		} else if isClose && !e.diverted.isEmpty() && e.oneIn(2) {
			parents = &e.diverted
		} else if !e.leads.isEmpty() && e.oneIn(4) {
			parents = &e.leads
		} else if isClose {
			parents = &e.closest
		} else if !e.near.isEmpty() && !e.oneIn(8) {
			parents = &e.near
		}
		switch {
		case e.kept.isEmpty() || !isClose && e.oneIn(4):
			if input := e.input(pick(e.generator, e.entries)); e.try(input) != 0 {
				e.examples.add(input, input.key())
			}
		case e.oneIn(20):
			e.bisect(parents.pick(e.generator))
		case e.oneIn(20):
			if calls := e.earlierCalls(parents.pick(e.generator)); calls != nil { // their results have been dropped
				e.try(pick(e.generator, calls))
			}
		case e.oneIn(20) && len(e.entries) > 1:
			e.try(e.withArgumentsOf(parents.pick(e.generator), pick(e.generator, e.entries)))
		default:
			e.try(e.varied(parents.pick(e.generator), e.kept.inputs))
		}
	}
}

// try runs an input on the real code, and returns a sum of the path that it took through the changed functions.
// That is 0 if it has not entered them.
func (e *explorer) try(input *node) uint64 {
	key := input.key()
	e.left--
	if e.repeats[key]++; e.repeats[key] == 1 {
		e.paths[key] = e.tryNew(input)
	}
	return e.paths[key]
}

func (e *explorer) tryNew(input *node) (path uint64) {
	r := e.run(e.real, input, usualSteps)
	if e.warmUp(input) {
		r = e.run(e.real, input, usualSteps)
	}
	enters := slices.ContainsFunc(e.place.Blocks, func(block int) bool { return hits[block] > 0 })
	if e.stopped = e.stopped || enters && r.ending == stopped; r.ending > refused {
		if r.ending == unprepared && e.Intn(4) > 0 { // a constructor's refusal is cheap, and says nothing of the place
			e.left++
		}
		isFirst := r.ending <= exhausted && e.failing == nil
		if enters && isFirst && e.isOrdinary(input) {
			e.failing = input
		}
		return 0
	}
	isNew, whole := false, wayOf(input)
	for block, runs := range hits {
		if runs > 0 && block > 0 {
			bit := uint8(1) << min(bits.Len8(runs), 4)
			isNew = isNew || e.counts[block]&bit == 0
			e.counts[block] |= bit
		}
	}
	for _, block := range e.place.Blocks {
		path = mix(path, uint64(min(hits[block], 2)))
	}
	path = mix(path, r.outcome())
	if _, known := e.kept.byWay[whole]; isNew || known {
		e.kept.add(input, whole)
	}
	if !enters {
		return 0
	} else if isNew {
		e.near.add(input, whole)
	}
	way := mix(path, uint64(input.f))
	e.near.add(input, way)
	e.visit(input, r, way)
	return path
}

// entered returns a way for each block of the changed functions that the last run has entered.
func (e *explorer) entered(r *result) (ways []uint64) {
	outcome := r.outcome()
	for _, block := range e.place.Blocks {
		if hits[block] > 0 {
			ways = append(ways, mix(outcome, uint64(block)))
		}
	}
	return ways
}

// outcome sums up the results that say yes or no, since a comparison that is returned and a last return have no block.
func (r *result) outcome() (sum uint64) {
	for _, v := range r.values {
		if v.Kind() == reflect.Bool || v.Type() == errorType {
			sum = mix(sum, sumOfBool(v.IsZero()))
		}
	}
	return sum
}

// wayOf sums up the blocks that the last run has entered.
func wayOf(input *node) uint64 {
	way := uint64(input.f)
	for block, runs := range hits {
		if runs > 0 && block > 0 {
			way = mix(way, uint64(block))
		}
	}
	return way
}

// bisect moves one of an input's numbers, and if the path then changes, finds the very value at which it does.
// So a limit is met also where the code computes what it compares.
func (e *explorer) bisect(parent *node) {
	var numbers []int
	for i, n := range parent.values(nil) {
		if n.isNumber() {
			numbers = append(numbers, i)
		}
	}
	if len(numbers) == 0 {
		return
	}
	at := pick(e.generator, numbers)
	pathWith := func(value int64) uint64 {
		input := parent.clone()
		e.setNumber(input.values(nil)[at], whole(value))
		return e.try(input)
	}
	from := parent.values(nil)[at].value.Int
	to := pick(e.generator, []int64{0, -from - 1, 2*from + 10, 10*from + 100, e.number().Int})
	if parent.values(nil)[at].typ.Kind() == reflect.Int64 && e.oneIn(2) { // a time, it may be
		to = from + 1<<(10+e.Intn(24))
	}
	path := pathWith(from)
	if pathWith(to) == path {
		return
	}
	for e.left > 0 {
		if middle := from>>1 + to>>1 + from&to&1; middle == from || middle == to {
			return
		} else if pathWith(middle) == path {
			from = middle
		} else {
			to = middle
		}
	}
}

// share returns the part of some blocks that have run, in percent.
func (e *explorer) share(blocks []int) int {
	ran := slices.DeleteFunc(slices.Clone(blocks), func(block int) bool { return e.counts[block] == 0 })
	if len(blocks) == 0 {
		return 100
	}
	return 100 * len(ran) / len(blocks)
}
