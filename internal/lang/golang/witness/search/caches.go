//go:build go1.21

package search

import (
	"slices"
	"sync"
)

// caches holds the variables that a run may fill. They are put back before the next one.
type caches struct {
	lazies List     // pointers to those that are set up once
	memos  snapshot // of the others, as the process started
	cold   snapshot // of the lazy ones, as the process started
	warm   snapshot // of the lazy ones, as each run starts
	// keeps lets runs see what earlier ones have left, as tests do.
	keeps   bool
	touched bool // some run has left something behind
	warmUps int  // left for the place at hand
}

// onceCells has the state of each function that [OnceValue] and its like have made before the search.
var onceCells List

// OnceValues stands in for that of package sync, whose state a snapshot cannot reach.
func OnceValues[A, B any](f func() (A, B)) func() (A, B) {
	if hits != nil {
		return sync.OnceValues(f)
	}
	cell := new(struct {
		get func() (A, B)
		a   A
		b   B
	})
	onceCells = append(onceCells, cell)
	return func() (A, B) {
		if cell.get == nil {
			cell.get = sync.OnceValues(f)
		}
		cell.a, cell.b = cell.get()
		return cell.a, cell.b
	}
}

// OnceValue is like [OnceValues].
func OnceValue[A any](f func() A) func() A {
	get := OnceValues(func() (A, bool) { return f(), true })
	return func() A { a, _ := get(); return a }
}

// OnceFunc is like [OnceValues].
func OnceFunc(f func()) func() {
	get := OnceValue(func() bool { f(); return true })
	return func() { get() }
}

func newCaches(plan *Plan, packages ...*Package) *caches {
	pointers := func(names []string) (all List) {
		for _, p := range packages {
			for i := 0; p != nil && i < len(names); i++ {
				if pointer := p.Variables[names[i]]; pointer != nil {
					all = append(all, pointer)
				}
			}
		}
		return all
	}
	c := &caches{lazies: append(pointers(plan.Lazies), onceCells...), memos: snapshotOf(pointers(plan.Memos))}
	c.cold = snapshotOf(c.lazies)
	c.warm = c.cold
	return c
}

// rewind puts the caches back to how each run starts.
func (c *caches) rewind(exact bool) {
	memos, lazies := c.memos.restore(exact), c.warm.restore(exact)
	c.touched = c.touched || memos || lazies
}

// restart puts them back to how the process started.
func (c *caches) restart() {
	c.rewind(true)
	c.cold.restore(true)
}

// resume puts them back to how each run starts, and forgets what runs have left.
func (c *caches) resume() {
	c.restart()
	c.warm.restore(true)
	c.keeps, c.touched = false, false
}

// warmUp has the real code set up what an input needs once, so that later runs need not. That is only for a place
// with no part in it, and for an input that leaves nothing else behind. It reports whether it has run the input.
func (e *explorer) warmUp(input *node) bool {
	if e.warmUps == 0 || e.place.SetsUp || !e.warm.restore(false) {
		return false
	}
	e.warmUps--
	r := e.run(e.real, input, endlessSteps)
	isRejected := r.ending == unprepared && r.panicked == stop{} && r.steps <= endlessSteps // by a constructor's error
	if !e.memos.restore(true) && (r.ending == returned || isRejected) {
		e.warm = snapshotOf(e.lazies)
	}
	return true
}

// isIndependent reports whether an input shows the same difference in a new process, after itself, and after others.
func (h *hunter) isIndependent(input *node, want difference) bool {
	const mostOthers = 20
	if len(h.memos)+len(h.cold) == 0 {
		return true
	}
	h.keeps = true
	defer h.resume()
	others := slices.Clip(h.kept.inputs[:min(len(h.kept.inputs), mostOthers)])
	for _, earlier := range [][]*node{nil, {input}, others} {
		real := h.after(earlier, input, func(n *node) *result { return h.run(h.real, n, endlessSteps) })
		if real.ending > refused {
			return false
		}
		changed := h.after(earlier, input, func(n *node) *result { return h.runChanged(n, real) })
		if h.compare(real, changed) != want {
			return false
		}
	}
	return true
}

// after runs an input after some others, as a process with only one side would.
func (h *hunter) after(earlier []*node, input *node, run func(*node) *result) *result {
	h.restart()
	for _, other := range earlier {
		if run(other).ending != returned { // it may hold a lock
			h.restart()
		}
	}
	return run(input)
}
