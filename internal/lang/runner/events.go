package runner

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/proc/sandbox"
)

// An Event is a line of JSON that Plumbline's hook inside a runner appends to a
// file. Nothing that a test prints can pass for one, and those written before a
// crash are kept.
type Event struct {
	// Event is one of:
	//
	//	file   in a listing: the runner takes tests from this file
	//	plan   the test was found
	//	start  it has entered a phase, of which the first is its start; or one of its subtests has started
	//	fail   it has a failure; or, without a test, the run has a fault
	//	end    it, or one of its subtests, has a status
	//	done   the run is over
	//	broken the hook has failed in its own code; see [HookError]
	//
	// A test that is retried has a start for each attempt, and its last end counts.
	Event string `json:"event"`
	Test  string `json:"test"`
	Line  int    `json:"line"`
	Failure
	Status  string  `json:"status"`
	Seconds float64 `json:"seconds"`
	ID      string  `json:"id"`     // the runner's own for the test, if it has one
	Shares  bool    `json:"shares"` // it uses a fixture that other tests use too
	// MustFail, at the end of a test, is [Test.MustFail].
	MustFail bool `json:"must_fail"`
	// Position, in a plan, tells the test from the others by its place in its file, and not by its title. See [Aliases].
	Position string `json:"position"`
	// InSource is set for a file whose tests lie inside other content.
	InSource bool `json:"inSource"`
}

// ParseEvents reads a log, less any line that is cut short.
func ParseEvents(log []byte) (events []Event) {
	for line := range bytes.Lines(log) {
		var e Event
		if json.Unmarshal(line, &e) == nil {
			events = append(events, e)
		}
	}
	return events
}

// Positions returns the names of the tests that some events plan, by position.
func Positions(events []Event) map[string]string {
	names := map[string]string{}
	for _, e := range events {
		if e.Event == "plan" && e.Position != "" {
			names[e.Position] = e.Test
		}
	}
	return names
}

// Collect turns a process and its events into a result, which has a fault if the two disagree.
//
// If the run ended early with one test running, that test has failed of it.
// Ending may say more about how; it can be nil.
func Collect(p proc.Result, events []Event, ending *Failure) Result {
	r := NewResult(p)
	r.EndedEarly = true // until the event "done"
	r.Positions = Positions(events)
	index, phases := map[string]int{}, map[string]Phase{}
	for _, e := range events {
		at, known := index[e.Test]
		switch {
		case e.Event == "done":
			r.EndedEarly = false
		case e.Event == "file":
			r.Files = append(r.Files, TestFile{e.File, e.InSource})
		case e.Event == "plan":
			r.Unstarted = append(r.Unstarted, e.Test)
		case e.Event == "fail" && e.Test == "":
			r.Faults = append(r.Faults, e.Failure)
		case e.Test != "":
			if !known {
				at, index[e.Test] = len(r.Tests), len(r.Tests)
				r.Tests = append(r.Tests, Test{Name: e.Test})
			}
			r.Tests[at].apply(e)
			if e.Event == "start" && e.Subtest == "" {
				phases[e.Test] = e.Phase
			}
		}
	}
	running := r.Unfinished()
	r.EndedEarly = r.EndedEarly || len(running) > 0
	r.Unstarted = slices.DeleteFunc(r.Unstarted, func(name string) bool {
		_, started := index[name]
		return started || !r.EndedEarly
	})
	if ending == nil {
		ending = new(Ending(p))
	}
	red := len(r.Faults) > 0 || len(r.with(Failed)) > 0
	switch {
	case len(running) == 1:
		t := r.Test(running[0])
		ending.Phase = phases[t.Name]
		t.Status, t.Failures = Failed, append(t.Failures, *ending)
	case len(running) > 1: // only running each alone can show which it was
	case p.End == proc.Denied && len(r.Unstarted) == 0: // the tests that it lacks may not have been found yet
		r.Faults = append(r.Faults, *ending)
	case r.EndedEarly && !red && len(r.Tests) == 0:
		ending.Phase = Setup
		r.Faults = append(r.Faults, *ending)
	case !red && (r.EndedEarly || !p.OK()):
		ending.Phase, ending.Message = Teardown, "no test failed, but the run did: "+ending.Message
		r.Faults = append(r.Faults, *ending)
	case red && p.OK() && !r.EndedEarly:
		const message = "a test failed, but the runner's exit code is 0, so a failure would go unnoticed"
		r.Faults = append(r.Faults, Failure{Phase: Teardown, Kind: Crash, Message: message})
	}
	r.Passed = p.OK() && !r.EndedEarly && !red
	return r
}

// silent stands for the failure of a test that has reported none.
var silent = Failure{Phase: Body, Kind: Check, Message: "it failed with no message"}

// apply adds what an event says of the test.
func (t *Test) apply(e Event) {
	// A Go test can fail first, and say why afterwards.
	last := len(t.Failures) - 1
	if e.Event == "end" && e.Status == "failed" && last >= 0 && t.Failures[last].Message == "" {
		lines := strings.Split(e.Message, "\n")
		t.Failures[last].Message = strings.Join(lines[max(0, len(lines)-2):], "\n")
	}
	switch {
	case e.Subtest != "" && (e.Event == "start" || e.Event == "end"):
		if t.Subtests == nil {
			t.Subtests = map[string]Status{}
		}
		t.Subtests[e.Subtest] = statuses[e.Status]
	case e.Event == "start" && e.File != "":
		t.File, t.Line, t.SharesFixture = e.File, e.Line, e.Shares
	case e.Event == "fail":
		e.File = ""
		t.Failures = append(t.Failures, e.Failure)
	case e.Event == "end":
		t.Status, t.Reason, t.MustFail = statuses[e.Status], e.Message, e.MustFail
		t.Duration = time.Duration(e.Seconds * float64(time.Second))
		if t.Status == Failed && len(t.Failures) == 0 {
			t.Failures = []Failure{silent}
		}
	}
}

// Ending describes how a process ended, where its runner has not said. It has no phase.
func Ending(p proc.Result) Failure {
	switch p.End {
	case proc.Exited:
		message := fmt.Sprintf("the process ended with exit code %d\n%s", p.ExitCode, Tail(p.Stdout))
		return Failure{Kind: Crash, Message: strings.TrimSpace(message)}
	case proc.OutOfMemory:
		return Failure{Kind: Hang, Message: "it was stopped at the cap on memory"}
	case proc.Denied:
		message := "it tried to " + sandbox.Describe(p.Seen.Forbidden) + ", and was stopped"
		return Failure{Kind: Denied, Message: message, Tried: p.Seen.Forbidden}
	case proc.Blocked:
		return Failure{Kind: Hang, Message: "it is blocked, and was stopped"}
	}
	message := fmt.Sprintf("it had not finished after %s, and was stopped", p.Usage.Wall.Round(time.Second))
	return Failure{Kind: Hang, Message: message}
}
