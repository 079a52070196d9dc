//go:build go1.21

package search

import (
	"math"
	"unicode"
)

// isOrdinary reports whether an input is a call like those of the tests: of an exported function that they call, with
// small numbers, plain text, and values that the package makes itself.
func (w *world) isOrdinary(input *node) bool {
	const mostValues, largest, longest = 12, 100, 40
	values := input.values(nil)
	for _, n := range values {
		isOdd := n.form == zeroForm || n.form == structForm || n.form == funcForm || len(n.value.Text) > longest
		for _, r := range string(n.value.Text) {
			isOdd = isOdd || !unicode.IsPrint(r) || r == unicode.ReplacementChar
		}
		isUntested := n.form == callForm && w.Funcs[n.f].Calls == 0
		if isOdd || isUntested || n.isNumber() && math.Abs(n.value.Float) > largest {
			return false
		}
	}
	for i, part := range input.parts { // the type says too little of what may stand for an interface
		if part.typ != w.signature(input.f).In(i) {
			return false
		}
	}
	return len(values) <= mostValues && w.Funcs[input.f].Public && w.Funcs[input.f].Calls > 0
}

// crash returns the simplest form of the ordinary input that the real code has failed on, and how it fails; or "".
func (e *explorer) crash() (call, how string) {
	if e.failing == nil || e.place.Changes[0].Swapped { // a variable is no place for a crash
		return "", ""
	}
	ending := e.run(e.real, e.failing, usualSteps).ending
	input := e.shrink(e.failing, func(smaller *node) bool {
		return e.isOrdinary(smaller) && e.run(e.real, smaller, usualSteps).ending == ending
	})
	if r := e.run(e.real, input, endlessSteps); r.ending == crashed || r.ending == exhausted {
		return e.source(input, difference{}), describe(r)
	}
	return "", ""
}
