//go:build go1.21

package search

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"runtime"
	"runtime/debug"
)

// The user's code calls Step at the start of each block, and Outside before each statement that could see or change
// anything but its arguments. Neither does anything before the search starts.
var (
	hits    []uint8
	fuel    = int64(1) << 62
	outside bool
)

// Swaps has, by the id of a change, the function that gives a variable its other value: the mutant's, or the real one.
var Swaps = map[int]func(){}

// A stop is the panic that ends a run which may not go on.
type stop struct{}

// Step counts a run of a block. One with no number of its own has 0. It returns 0, so that it can stand in a condition.
func Step(block int) int {
	if fuel--; fuel < 0 {
		panic(stop{})
	}
	if block < len(hits) && hits[block] < 255 {
		hits[block]++
	}
	return 0
}

// Outside ends a run. It stays ended, also if the code recovers.
func Outside() {
	if hits != nil {
		outside, fuel = true, -1
		panic(stop{})
	}
}

// Main runs the plan on standard input, and ends the process. Variant is nil for a search of mutants.
func Main(original, variant *Package, switches Switches) {
	var plan Plan
	if err := json.NewDecoder(os.Stdin).Decode(&plan); err != nil {
		fmt.Println(err)
		os.Exit(2)
	}
	log.SetOutput(io.Discard)
	runtime.GOMAXPROCS(1) // so that a pool can be emptied
	debug.SetGCPercent(800)
	Run(&plan, original, variant, switches, func(a Answer) {
		text, _ := json.Marshal(a) // it has only numbers and strings
		fmt.Printf("\n%s%s\n", Marker, text)
	})
	os.Exit(0)
}

// Run answers for each change in turn. It returns early, after an empty answer, if an input has changed one of the
// package's variables, other than a cache: later results could rest on that.
func Run(plan *Plan, original, variant *Package, switches Switches, answer func(Answer)) {
	hits = make([]uint8, plan.Steps+1)
	w := newWorld(plan, original, variant, switches)
	state := w.state()
	answer(Answer{ID: -1})
	for i := range plan.Places {
		explored := explore(w, &plan.Places[i])
		crash, failure := explored.crash()
		for _, c := range plan.Places[i].Changes {
			a := explored.hunt(c)
			if a.Crash, a.Failure = crash, failure; w.state() != state {
				answer(Answer{ID: c.ID})
				return
			}
			answer(a)
		}
	}
}
