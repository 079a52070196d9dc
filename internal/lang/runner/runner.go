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

// A Test is the outcome of one top-level test in one run.
type Test struct {
	// Name is the test's identity in its suite, and must be the same in every run. It is made of the file or package,
	// the groups, the title and any parameters; each runner can take its own names apart.
	Name string
	// Status is that of the last attempt, if the runner retries.
	Status   Status
	Duration time.Duration

	// The rest is known only from a runner that reports [Event]s.

	File          string // where it is declared, if the runner says
	Line          int
	SharesFixture bool // it uses a fixture that outlives it
	// Failures are those of all its attempts and subtests, in order. So a test that passed has some if it was retried.
	Failures []Failure
	// Subtests holds the status of each subtest at any depth, by its name below the test's, such as "empty/negative".
	Subtests map[string]Status
	Reason   string // its last message, which for a skipped test says why
	MustFail bool   // it counts as skipped for failing as expected, and would be red if it passed
	Denied   string // set if it counts as skipped because its sandbox stopped it; it says why
}

// Subtest returns the outcome of one of its subtests, with the failures in that and below it.
// It is nil if the subtest did not start, or if the process ended in another one.
func (t Test) Subtest(name string) *Test {
	sub := &Test{Name: t.Name + "/" + name, Status: t.Subtests[name]}
	for _, f := range t.Failures {
		if f.Subtest == name || IsBelow(f.Subtest, name) {
			sub.Status, sub.Failures = Failed, append(sub.Failures, f)
		}
	}
	if sub.Status == Failed && len(sub.Failures) == 0 {
		sub.Failures = []Failure{silent}
	}
	if sub.Status == Unfinished {
		return nil
	}
	return sub
}

// IsBelow reports whether one subtest lies inside another.
func IsBelow(inner, outer string) bool {
	return len(inner) > len(outer) && inner[len(outer)] == '/' && strings.HasPrefix(inner, outer)
}

// A TestFile is one that a runner takes tests from.
type TestFile struct {
	Path     string
	InSource bool // its tests lie inside other content, as doctests do
}

// A Result is the outcome of one test process.
type Result struct {
	Passed bool // the runner itself would call this run green
	// EndedEarly is set if the process ended early, so that later tests never ran.
	EndedEarly bool
	End        proc.End
	ExitCode   int
	Usage      proc.Usage
	Seen       proc.Seen
	Timer      time.Duration // as in [proc.Result]
	Output     []byte

	Files []TestFile // the answer to a listing
	Tests []Test     // those that started, in that order, and each once however many attempts it had
	// Unstarted names the tests that were found, and that a cut run did not get to.
	Unstarted []string
	// Positions has the name of every test that was found, also of those that were not asked for.
	Positions map[string]string
	// Faults are the failures that belong to no test.
	Faults []Failure
	// Denied is set if the sandbox stopped the run outside any test. It says why the missing tests have no result.
	Denied string

	// Observed is what the tests have written to the file of that name.
	Observed []byte

	// The rest is for runs of mutants.

	// Skips names the skipped tests and subtests, if the run was asked for them.
	Skips []string
	// FailureKey identifies where a red run first failed. It is good for comparing two failures, and for nothing else.
	FailureKey string
}

// Observed names the file, in a run's temporary folder, in which probes record values.
const Observed = "plumbline-observed"

// NewResult returns what the process alone says of a run. It has no tests, and is not green.
func NewResult(p proc.Result) Result {
	return Result{End: p.End, ExitCode: p.ExitCode, Usage: p.Usage, Seen: p.Seen, Timer: p.Timer, Output: p.Stdout}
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
	reasons = slices.DeleteFunc(slices.Compact(reasons), func(reason string) bool { return reason == "" })
	return strings.Join(reasons, "; and ")
}

// Culprits names the tests that made the run red: those that failed, or else
// those that were running when it ended. There are none if it went wrong
// before the first test or after the last.
func (r Result) Culprits() []string {
	if r.Passed {
		return nil
	}
	failed, running := r.with(Failed), r.with(Unfinished)
	if len(failed) == 0 || r.End != proc.Exited && len(running) > 0 {
		return running
	}
	return failed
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
