package runner

import (
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/plumbline-dev/plumbline/internal/proc"
)

var (
	green = proc.Result{}
	red   = proc.Result{ExitCode: 1, Stdout: []byte("last words\n")}
	hung  = proc.Result{End: proc.OutOfCPU, ExitCode: -1, Usage: proc.Usage{Wall: 2600 * time.Millisecond}}
)

// events reads a list such as "start A, passed A, done". A start may name a phase.
func events(list string) (all []Event) {
	for item := range strings.SplitSeq(list, ", ") {
		words := append(strings.Fields(item), "", "", "")
		e := Event{Event: words[0], Test: words[1], Failure: Failure{Phase: Phase(words[2])}}
		if _, ends := statuses[e.Event]; ends {
			e.Event, e.Status = "end", e.Event
		} else if e.Event == "fail" {
			e.Failure = Failure{Phase: Body, Kind: Check, Message: "wrong"}
		}
		all = append(all, e)
	}
	return all
}

func describe(r Result) string {
	var parts []string
	failures := func(list []Failure) (text string) {
		for _, f := range list {
			text += " (" + strings.TrimSpace(string(f.Phase)+" "+string(f.Kind)) + ": " + f.Message + ")"
		}
		return text
	}
	if r.Passed {
		parts = append(parts, "green")
	}
	if r.EndedEarly {
		parts = append(parts, "cut")
	}
	for _, t := range r.Tests {
		parts = append(parts, t.Name+" "+[]string{"unfinished", "passed", "failed", "skipped"}[t.Status]+failures(t.Failures))
	}
	for _, name := range r.Unstarted {
		parts = append(parts, name+" unstarted")
	}
	if len(r.Faults) > 0 {
		parts = append(parts, "fault"+failures(r.Faults))
	}
	return strings.Join(parts, ", ")
}

func TestAProcessIsComparedWithItsEvents(t *testing.T) {
	const exited = "the process ended with exit code 1\nlast words"
	for _, c := range []struct {
		process      proc.Result
		events, want string
	}{
		{green, "plan A, plan B, start A, passed A, done", "green, A passed"},
		{green, "start A, start B, skipped A, passed B, done", "green, A skipped, B passed"},
		{green, "start A, fail A, start A, passed A, done", "green, A passed (body check: wrong)"},
		{green, "start, passed, done", "green"},
		{red, "start A, fail A, failed A, done", "A failed (body check: wrong)"},
		{red, "start A, failed A, done", "A failed (body check: it failed with no message)"},
		{red, "fail, done", "fault (body check: wrong)"},
		{red, "fail", "cut, fault (body check: wrong)"},

		{red, "plan A, plan B, start A setup, start A body, fail A",
			"cut, A failed (body check: wrong) (body crash: " + exited + "), B unstarted"},
		{red, "start A setup, done", "cut, A failed (setup crash: " + exited + ")"},
		{hung, "start A, passed A, start B teardown",
			"cut, A passed, B failed (teardown hang: it had not finished after 3s, and was stopped)"},
		{hung, "start A, start B", "cut, A unfinished, B unfinished"},
		{red, "plan A", "cut, A unstarted, fault (setup crash: " + exited + ")"},

		{red, "done", "fault (teardown crash: no test failed, but the run did: " + exited + ")"},
		{red, "start A, passed A, done", "A passed, fault (teardown crash: no test failed, but the run did: " + exited + ")"},
		{green, "start A, passed A", "cut, A passed, fault (teardown crash: no test failed, but the run did: the process " +
			"ended with exit code 0)"},
		{green, "start A, fail A, failed A", "cut, A failed (body check: wrong)"},
		{green, "start A, fail A, failed A, done",
			"A failed (body check: wrong), fault (teardown crash: a test failed, but the runner's exit code is 0, " +
				"so a failure " +
				"would go unnoticed)"},
	} {
		if got := describe(Collect(c.process, events(c.events), nil)); got != c.want {
			t.Errorf("%s, with exit code %d:\ngot  %s\nwant %s", c.events, c.process.ExitCode, got, c.want)
		}
	}
}

func TestARunnersOwnAccountOfTheEndIsPreferred(t *testing.T) {
	r := Collect(hung, events("start A body"), &Failure{Kind: Crash, Message: "panic"})
	if got := describe(r); got != "cut, A failed (body crash: panic)" || r.End != hung.End || r.Usage != hung.Usage {
		t.Errorf("got %s in %+v", got, r)
	}
	if r := Collect(red, nil, nil); string(r.Output) != "last words\n" {
		t.Errorf("output: %q", r.Output)
	}
}

func TestALogKeepsAllThatIsSaidOfATest(t *testing.T) {
	r := Collect(red, ParseEvents([]byte(`{"event":"start","test":"A","file":"a.py","line":3,"shares":true}
{"event":"start","test":"A"}
{"event":"end","test":"A","row":"x","status":"skipped","message":"not of the failure"}
{"event":"fail","test":"A","file":"b.py","message":"first"}
{"event":"end","test":"A","row":"y","status":"failed","message":"not of the failure"}
{"event":"fail","test":"A"}
{"event":"fail","test":"A","status":"failed"}
{"event":"end","test":"A","row":"z","status":"passed","message":"not of the failure"}
{"event":"end","test":"A","status":"failed","seconds":1.5,"message":"one\ntwo\nthree"}
{"event":"fail","test":"B"}
{"event":"end","test":"B","status":"failed","message":"afterwards"}
{"event":"done"}
{"event":"start","test":"cut sho`)), nil)
	want := []Test{
		{
			Name: "A", Status: Failed, Duration: 1500 * time.Millisecond, File: "a.py", Line: 3, SharesFixture: true,
			Reason:   "one\ntwo\nthree",
			Failures: []Failure{{Message: "first"}, {}, {Message: "two\nthree"}},
			Subtests: map[string]Status{"x": Skipped, "y": Failed, "z": Passed},
		},
		{Name: "B", Status: Failed, Reason: "afterwards", Failures: []Failure{{Message: "afterwards"}}},
	}
	if !reflect.DeepEqual(r.Tests, want) {
		t.Errorf("got  %+v\nwant %+v", r.Tests, want)
	}
	if r.Test("B") != &r.Tests[1] || r.Test("C") != nil {
		t.Error("tests are not found by their names")
	}
	if n := len(ParseEvents([]byte("{}\n{\"even"))); n != 1 {
		t.Errorf("%d events in a line and a half", n)
	}
}

func TestAStoppedProcessHangs(t *testing.T) {
	for end, want := range map[proc.End]string{
		proc.OutOfMemory: "it was stopped at the cap on memory", proc.Blocked: "it is blocked, and was stopped",
	} {
		if f := Ending(proc.Result{End: end}); f.Kind != Hang || f.Message != want {
			t.Errorf("got %+v, want %s", f, want)
		}
	}
}

func TestWhoIsToBlameDependsOnHowTheRunEnded(t *testing.T) {
	passed, failed, running := Test{Name: "passed", Status: Passed}, Test{Name: "failed", Status: Failed},
		Test{Name: "running"}
	for _, c := range []struct {
		Result
		want []string
	}{
		{Result{Passed: true, Tests: []Test{failed}}, nil},
		{Result{Tests: []Test{passed}}, nil},
		{Result{Tests: []Test{passed, running}}, []string{"running"}},
		{Result{Tests: []Test{failed, running}}, []string{"failed"}},
		{Result{End: proc.Blocked, Tests: []Test{failed, running}}, []string{"running"}},
		{Result{End: proc.Blocked, Tests: []Test{failed, passed}}, []string{"failed"}},
	} {
		if got := c.Culprits(); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %q", c.Result, got)
		}
	}
}
