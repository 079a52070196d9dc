//go:build go1.21

package search

import (
	"fmt"
	"slices"
	"strings"
)

// What a search must have seen to be thorough.
const (
	enoughInputs  = 200 // distinct ones that reach the change
	enoughRepeats = 10  // or else so many runs for each of them: there are hardly any others
	mostBlocks    = 70  // percent of the function's
	// enoughDiffering is how many of them must have met a difference at the change, if any has.
	enoughDiffering = 30
)

const (
	// repeats is how often both sides of a witness must give the same results. A small map keeps its order in 7 runs of 8.
	repeats = 40
	// endlessSteps is what a run must use up to count as endless.
	endlessSteps = 1 << 20
	// mostRounds bounds a hunt. It goes on after the second only if it may yet become thorough.
	mostRounds = 4
	// maxFollowUps bounds the inputs that get more calls after them, to show a difference in unexported fields.
	maxFollowUps = 12
)

// A hunter looks for a witness to one change.
type hunter struct {
	*explorer
	Change
	answer    Answer
	fallback  Answer          // a witness that would make a poor test
	reaching  []uint64        // the keys of the inputs that reach it
	differing []uint64        // of those on which it gives another value, or leads another way
	ways      map[uint64]bool // all that those have had
	hidden    int             // inputs that have left a difference which no result has shown
	unbounded bool            // some of those inputs have a number or a string, so there are many more
	doubtful  bool            // some difference may have gone unseen
}

// hunt goes on from the inputs that are kept.
func (e *explorer) hunt(c Change) Answer {
	h := &hunter{explorer: e.fork(), Change: c, ways: map[uint64]bool{}}
	if c.Swapped && Swaps[c.ID] == nil {
		return Answer{ID: c.ID}
	}
	h.resume()
	h.favour(c.Literals)
	start := append(slices.Clone(e.leads.inputs), e.near.inputs...)
	h.visit, h.left = h.tryChange, 1+len(start)
	for _, input := range start {
		if h.answer.Call == "" {
			h.try(input)
		}
	}
	if h.answer.Call == "" && h.fallback.Call != "" {
		h.spend(inputsToImprove)
	}
	isOpen := func() bool { return h.answer.Call == "" && h.fallback.Call == "" && len(h.reaching) > 0 }
	isThorough := false
	for round := 0; round < mostRounds && isOpen() && !isThorough && (round < 2 || h.seesAll()); round++ {
		known := len(h.ways)
		if h.spend(inputsToHunt * h.Effort); isOpen() {
			h.sweep(inputsToHunt*h.Effort, c.Literals)
		}
		isThorough = round > 0 && len(h.ways) == known && h.seesAll() && h.hasEnoughInputs()
	}
	if h.answer.Call == "" {
		h.answer = h.fallback
	}
	if h.answer.ID = c.ID; h.answer.Call == "" && isThorough {
		h.answer.Tried = len(h.reaching)
	}
	return h.answer
}

// seesAll reports whether all of the change's statement has run, and no difference can have gone unseen.
func (h *hunter) seesAll() bool {
	h.rewind(true) // a later call might show what the change has left in a cache
	return h.complete && !h.touched && !h.stopped && !h.doubtful && h.hidden == 0 && h.share(h.Blocks) == 100
}

// hasEnoughInputs is false also if the change can differ, and too few inputs have shown what comes of that.
func (h *hunter) hasEnoughInputs() bool {
	share := min(h.share(h.place.Blocks), h.share(h.place.VariantBlocks))
	if h.MustDiffer && len(h.differing) == 0 {
		return false
	} else if len(h.differing) < enoughDiffering && h.runsOf(h.differing) < enoughRepeats*len(h.differing) {
		return false
	} else if runs := h.runsOf(h.reaching); share == 100 && !h.unbounded && runs >= enoughRepeats*len(h.reaching) {
		return runs >= enoughInputs
	}
	return len(h.reaching) >= enoughInputs && (share == 100 || share >= mostBlocks && h.Slot > 0)
}

func (h *hunter) runsOf(keys []uint64) (runs int) {
	for _, key := range keys {
		runs += h.repeats[key]
	}
	return runs
}

// tryChange runs an input with the change, and keeps it close at hand if it has come near to showing that.
func (h *hunter) tryChange(input *node, real *result, path uint64) {
	ways := h.entered(real)
	reaches, differs := h.probe(input)
	if !reaches || h.answer.Call != "" {
		return
	}
	h.reaching = append(h.reaching, input.key())
	h.unbounded = h.unbounded || slices.ContainsFunc(input.values(nil), func(n *node) bool {
		return n.isNumber() || n.value.IsText && n.name == ""
	})
	h.closest.add(input, mix(path, sumOfBool(differs)))
	usual := slices.Clone(hits) // of the probe, which like the mutant runs the switched body
	changed := h.runChanged(input, real)
	for block := 1; block < len(hits); block++ {
		if (hits[block] == 0) != (usual[block] == 0) {
			ways, differs = append(ways, uint64(block)), true
		}
	}
	differs = differs && h.Slot > 0
	for _, way := range ways {
		h.ways[mix(way, sumOfBool(differs))] = true
	}
	if differs {
		h.differing = append(h.differing, input.key())
		h.diverted.add(input, ways...)
	} else {
		h.leads.add(input, ways...)
	}
	for _, block := range h.place.VariantBlocks {
		h.counts[block] |= hits[block]
	}
	switch d := h.compare(real, changed); {
	case d.isSeen():
		h.settle(input)
	case changed.ending == unprepared:
		h.doubtful = true
		h.settleAny(h.earlierCalls(input))
	case d.hidden:
		if h.hidden++; h.hidden <= maxFollowUps*h.Effort {
			h.settleAny(h.followUps(input))
		}
		h.closest.add(input, ^path)
	default:
		h.doubtful = h.doubtful || d.unknown
	}
}

// probe runs an input with a mutant's function recording.
func (h *hunter) probe(input *node) (reaches, differs bool) {
	if h.Slot == 0 {
		return true, true
	}
	h.Reached[h.Site], h.Differed[h.Slot] = false, false
	h.runSwitched(-1, input, 10*usualSteps)
	return h.Reached[h.Site], h.Differed[h.Slot]
}

func (h *hunter) runSwitched(slot int, input *node, steps int64) *result {
	*h.Mutant, h.Switches.Gate[h.Change.Gate] = int32(slot), true
	defer func() { *h.Mutant, h.Switches.Gate[h.Change.Gate] = 0, false }()
	return h.run(h.real, input, steps)
}

func (h *hunter) runChanged(input *node, real *result) *result {
	return h.runChangedFor(input, usualSteps+50*real.steps)
}

func (h *hunter) runChangedFor(input *node, steps int64) *result {
	if h.Swapped {
		Swaps[h.ID]()
		defer Swaps[h.ID]()
		return h.run(h.real, input, steps)
	} else if h.Slot == 0 {
		return h.run(h.variant, input, steps)
	}
	return h.runSwitched(h.Slot, input, steps)
}

// differenceOn runs both sides.
func (h *hunter) differenceOn(input *node) difference {
	real := h.run(h.real, input, usualSteps)
	if real.ending > refused {
		return difference{}
	}
	return h.compare(real, h.runChanged(input, real))
}

// followUps returns an input with each method after it that could show what it has left.
func (h *hunter) followUps(input *node) (longer []*node) {
	for _, subject := range h.subjectsAfter(input) {
		for _, f := range h.methods[pointedTo(subject.typ)] {
			for try := 0; try < min(4, 3*h.signature(f).NumIn()-2); try++ {
				if call := h.callOn(subject, f); call != nil {
					longer = append(longer, call)
				}
			}
		}
	}
	slices.SortStableFunc(longer, func(a, b *node) int { return len(a.parts) - len(b.parts) })
	return longer
}

func (h *hunter) settleAny(inputs []*node) {
	for _, input := range inputs {
		if h.answer.Call == "" && h.differenceOn(input).isSeen() {
			h.settle(input)
		}
	}
}

// settle makes the answer of an input that shows a difference, if it always shows the same.
func (h *hunter) settle(input *node) {
	h.doubtful = true
	wasPoor := h.differenceOn(input).isPoor()
	if wasPoor && h.fallback.Call != "" || !h.isSteady(input) {
		return
	}
	small := h.shrink(input, func(smaller *node) bool {
		d := h.differenceOn(smaller)
		return d.isSeen() && (wasPoor || !d.isPoor())
	})
	if h.isSteady(small) {
		input = small
	}
	d := h.differenceOn(input)
	if d.mutated == endless && h.runChangedFor(input, endlessSteps).ending != exhausted {
		return
	}
	if a := (Answer{Call: h.source(input, d), Got: d.got, Mutated: d.mutated}); d.isPoor() {
		h.fallback, h.left = a, min(h.left, inputsToImprove)
	} else {
		h.answer, h.left = a, 0
	}
}

// isPoor reports whether a test could only show a difference by a panic of the real code, by a hang, or by counting
// what a call returns besides its first result.
func (d difference) isPoor() bool {
	isCount := d.subject > 0 && strings.HasPrefix(d.view, "len(")
	return strings.HasPrefix(d.got, panics) || d.mutated == endless || isCount
}

func (h *hunter) isSteady(input *node) bool {
	first := h.differenceOn(input)
	for i := 0; i < repeats; i++ {
		if h.differenceOn(input) != first {
			return false
		}
	}
	return first.isSeen() && h.isIndependent(input, first)
}

// The results that are no values, as a report has them.
const (
	endless = "never ends"
	panics  = "panics: "
)

// describe says how a run has ended that gave no values.
func describe(r *result) string {
	if r.ending == exhausted {
		return endless
	}
	message, _, _ := strings.Cut(fmt.Sprint(r.panicked), "\n")
	return panics + clipped(strings.TrimPrefix(message, "runtime error: "))
}
