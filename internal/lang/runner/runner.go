// Package runner holds the one result type that every test runner reports in.
package runner

import (
	"slices"
	"strings"
	"time"

	"github.com/plumbline-dev/plumbline/internal/proc"
)

// A Status is how far one test got.
type Status int

const (
	Unfinished Status = iota // the process ended first
	Passed
	Failed
	Skipped
)

var statuses = map[string]Status{"passed": Passed, "failed": Failed, "skipped": Skipped}

// A Test is one top-level test's part in a run.
type Test struct {
	Name     string
	Status   Status
	Duration time.Duration

	// The rest is known only from a runner that reports [Event]s.

	File     string // where it is declared, if the runner tells
	Line     int
	Shares   bool              // it uses a fixture that outlives it
	Failures []Failure         // a test that passed has some if it was retried
	Rows     map[string]Status // Go's subtests, by their names below the test's
	Reason   string            // for a skip
	Denied   string            // set if it counts as skipped because its sandbox stopped it; it says why
}

// A Result is what became of one test process.
type Result struct {
	Passed bool // the runner itself would call this run green
	// Cut is set if the process ended early, so that later tests never ran.
	Cut   bool
	End   proc.End
	Usage proc.Usage
	Seen  proc.Seen
	Tests []Test // those that started, in that order
	// Skips names the skipped tests and subtests, if the run was asked for them.
	Skips []string
	// Place identifies where a red run first failed. It is good for telling two
	// failures apart, and for nothing else.
	Place  string
	Output []byte

	// Faults are the failures that belong to no test.
	Faults []Failure
	// Unstarted names the tests that were found, and that a cut run did not get to.
	Unstarted []string
	// Denied is set if the sandbox stopped the run outside any test. It says why the tests that are not here have no result.
	Denied string
}

// Test returns a test by its name, or nil.
func (r Result) Test(name string) *Test {
	for i := range r.Tests {
		if r.Tests[i].Name == name {
			return &r.Tests[i]
		}
	}
	return nil
}

// Denial gives the reasons why the sandbox has left some tests with no result, or "" if it has not.
func (r Result) Denial() string {
	reasons := []string{r.Denied}
	for _, t := range r.Tests {
		reasons = append(reasons, t.Denied)
	}
	slices.Sort(reasons)
	return strings.Join(slices.DeleteFunc(slices.Compact(reasons), func(reason string) bool { return reason == "" }), "; and ")
}

// Culprits names the tests that made the run red: those that failed, or else
// those that were running when it ended. There are none if it went wrong
// before the first test or after the last.
func (r Result) Culprits() []string {
	if r.Passed {
		return nil
	}
	if r.End != proc.Exited {
		if running := r.with(Unfinished); len(running) > 0 {
			return running
		}
	}
	if failed := r.with(Failed); len(failed) > 0 {
		return failed
	}
	return r.with(Unfinished)
}

// Unfinished names the tests that were running when the process ended.
func (r Result) Unfinished() []string { return r.with(Unfinished) }

func (r Result) with(status Status) []string {
	var names []string
	for _, t := range r.Tests {
		if t.Status == status {
			names = append(names, t.Name)
		}
	}
	return names
}
