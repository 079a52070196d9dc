package junit

import (
	"slices"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

// precedence says which status counts for a test that is listed more than once.
var precedence = map[string]int{"skipped": 1, "passed": 2, "failed": 3}

// Collect turns the events of a command's reports into its result.
// Cases of one name are one test, which has failed if any of them has, unless they are attempts and the last passed.
func Collect(p proc.Result, events []runner.Event) runner.Result {
	events = slices.Clone(events)
	attempts, ends := listsAttempts(p, events), map[string]runner.Event{}
	for i, e := range events {
		if e.Event != "end" {
			continue
		}
		earlier := ends[e.Test]
		isRetry := attempts && earlier.Status == "failed" && e.Status == "passed"
		if precedence[e.Status] <= precedence[earlier.Status] && !isRetry {
			e.Status, e.Message = earlier.Status, earlier.Message
		}
		e.Seconds += earlier.Seconds
		events[i], ends[e.Test] = e, e
	}
	return runner.Collect(p, append(events, runner.Event{Event: "done"}), nil)
}

// listsAttempts reports whether a name that comes again is a retry, as Gradle writes one, and not a namesake.
// That is so if the command passed, or if each test that ends red was tried again.
func listsAttempts(p proc.Result, events []runner.Event) bool {
	redsInARow := map[string]int{}
	for _, e := range events {
		switch {
		case e.Event == "end" && e.Status == "failed":
			redsInARow[e.Test]++
		case e.Event == "end" && e.Status == "passed":
			delete(redsInARow, e.Test)
		}
	}
	allRetried := len(redsInARow) > 0
	for _, reds := range redsInARow {
		allRetried = allRetried && reds > 1
	}
	return p.OK() || allRetried
}
