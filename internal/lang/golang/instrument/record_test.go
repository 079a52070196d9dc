package instrument_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang/golang/load/loadtest"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
)

// recorded is called with a from -2 to 4. A comment gives an operator and a
// replacement, and what a recording is to say of that mutant:
//
//	same       it never differed, and needs no run
//	run        its value never differed, but it skips a call
//	changed    its value differed
//	assumed    nothing is known
const recorded = `package main

func f(a, b int, xs []int, p *box) (r int, err error) {
	note(size(nil) >= 18)     // «boundary size(nil) > 18: same» «constant 17: same» «negate size(nil) < 18: changed»
	note(size(nil)+a >= 3)    // «boundary size(nil)+a > 3: changed» «arithmetic size(nil)-a: changed»
	note(size(nil) < size(p)) // «boundary size(nil) <= size(p): assumed»
	if odd(2 * a) {           // «condition false: run» «condition true: changed» «constant 3: changed»
		r++
	}
	note(odd(1) && a < 9)               // «condition odd(1): same» «condition a < 9: run» «logical odd(1) || a < 9: same»
	note(p != nil && odd(a))            // «condition odd(a): same» «condition p != nil: changed»
	note(a > 0 && odd(a))               // «condition odd(a): assumed»
	if p.next != nil && p.next.n > 99 { // «condition false: same» «condition p.next.n > 99: changed»
		r++
	}
	one := 1
	note(a * one)                // «arithmetic a / one: same»
	note(one * size(nil))        // «arithmetic one / size(nil): changed»
	note(one & one)              // «bitwise one | one: same»
	one = 1                      // «remove-statement : same»
	one = a                      // «remove-statement : changed»
	note(label(0) == "a")        // «loosen-match strings.HasPrefix(string(label(0)), "a"): same»
	note(label(a) == "a")        // «loosen-match strings.HasPrefix(string(label(a)), "a"): changed»
	note(size(&box{n: r}))       // «field : same»
	note(size(&box{n: size(p)})) // «field : changed»
	switch size(nil) + 7 {
	case 1: // «constant 2: same»
	case 6: // «constant 7: changed»
	}
	if a == 3 {
		p.touch() // «once if firstTime { p.touch() }: same»
	}
	p.touch()  // «once if firstTime { p.touch() }: changed»
	if a > 9 { // «reorder global = 1: same»
		return 5, nil
	}
	global = 1
	if global > 1 { // «reorder global = 2: changed»
		return 6, nil
	}
	global = 2
	if a == 0 {
		return parity(a) // «swallow-error { v1, _ := parity(a); return v1, nil }: same»
	}
	return size(nil), check(a) // «return 0: run» «swallow-error func(error) error { return nil }(check(a)): changed»
}
`

func TestARecordingSeparatesARealDifferenceFromAnAssumedOne(t *testing.T) {
	mutations, plan := mutate(t, loadtest.File(t, recorded, prelude))
	_, trace := compile(t, "1.26", program([]string{"f"}, recorded), plan).run(target.Request{Mutant: target.None,
		Build: target.Recording}, "f")
	got := map[int][]string{}
	for i, m := range mutations {
		state := "assumed"
		switch {
		case !slices.Contains(trace.Reached, int32(i)):
			state = "not reached"
		case !slices.Contains(trace.Differed, int32(i)):
			state = "same"
		case slices.Contains(trace.Changed, int32(i)):
			state = "changed"
		case plan.Switches[i].Sure:
			state = "run"
		}
		first, _, _ := strings.Cut(m.Replacement, "\n")
		got[m.Line] = append(got[m.Line], m.Operator+" "+first+": "+state)
	}
	for i, line := range strings.Split(recorded, "\n") {
		for _, want := range regexp.MustCompile(`«(.*?)»`).FindAllStringSubmatch(line, -1) {
			if !slices.Contains(got[i+1], want[1]) {
				t.Errorf("line %d: want %q among %q", i+1, want[1], got[i+1])
			}
		}
	}
}
