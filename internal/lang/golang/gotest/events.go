package gotest

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

var (
	crashHead  = regexp.MustCompile(`(?m)(?:panic|fatal error): .*$`)
	stackFrame = regexp.MustCompile(`(?m)^(?:created by )?(\S+?)(?:\([^()]*\)| in goroutine \d+)?\n\t(.+):(\d+)(?: .*)?$`)
	buildError = regexp.MustCompile(`(?m)^(\S.*?\.go):(\d+)(?::\d+)?: (.*(?:\n\t.*)*)`)
	mockCheck  = regexp.MustCompile(`gomock\.\(\*Controller\)\.[fF]inish|mock\.\(\*Mock\)\.AssertExpectations`)
)

// Collect reads the run of a binary that was built with the hooks.
func Collect(p proc.Result, events []runner.Event) runner.Result {
	var kept []runner.Event
	ending := cmp.Or(Crash(p), new(runner.Ending(p)))
	ending.Subtest = lastRunning(events)
	failed := map[[2]string]bool{} // with -cpu, a test runs several times
	for i, e := range events {
		if name := [2]string{e.Test, e.Subtest}; e.Event == "end" && failed[name] {
			e.Status = "failed"
		} else if e.Event == "end" {
			failed[name] = e.Status == "failed"
		}
		switch {
		case e.Event == "fail":
			// Package testing fails a test that panics. The panic itself is read from the output.
			e.Failure = classify(e.Failure)
			if e.Kind == runner.Crash {
				kept, ending.Subtest = withoutBystanders(kept, e.Test), e.Subtest
				continue
			}
			// Fatal fails once, but some helpers call Errorf and then FailNow.
			before := events[max(0, i-1)]
			if e.Message == "" && i > 0 && before.Event == "fail" && before.Test == e.Test && before.Subtest == e.Subtest {
				continue
			}
		case events[i].Status == "failed" && strings.HasPrefix(e.Test, "Example"):
			// An example does not call Fail.
			f := runner.Failure{Phase: runner.Body, Kind: runner.Check, Message: outputOfFailure(p.Stdout, e.Test)}
			kept = append(kept, runner.Event{Event: "fail", Test: e.Test, Failure: f})
		}
		kept = append(kept, e)
	}
	return runner.Collect(p, kept, ending)
}

// lastRunning returns the innermost subtest that started and did not end, or "" unless there is just one.
func lastRunning(events []runner.Event) (innermost string) {
	running := map[[2]string]bool{}
	for _, e := range events {
		if e.Subtest != "" && e.Event != "fail" {
			running[[2]string{e.Test, e.Subtest}] = e.Event == "start"
		}
	}
	for key, isRunning := range running {
		switch name := key[1]; {
		case !isRunning || runner.IsBelow(innermost, name):
		case innermost == "" || runner.IsBelow(name, innermost):
			innermost = name
		default:
			return ""
		}
	}
	return innermost
}

// withoutBystanders leaves out the tests that ran beside one that panicked, so that they count as not started.
func withoutBystanders(events []runner.Event, culprit string) []runner.Event {
	ended := map[string]bool{"": true, culprit: true}
	for _, e := range events {
		ended[e.Test] = ended[e.Test] || e.Event == "end" && e.Subtest == ""
	}
	return slices.DeleteFunc(events, func(e runner.Event) bool { return e.Event != "plan" && !ended[e.Test] })
}

// classify works out the phase and kind of a failure from its stack.
func classify(f runner.Failure) runner.Failure {
	f.Phase, f.Kind, f.Detached = runner.Body, runner.Check, isDetached(f.Stack)
	outsideTesting := func(frame runner.Frame) bool { return !strings.HasPrefix(frame.Function, "testing.") }
	for i, frame := range f.Stack {
		switch {
		case mockCheck.MatchString(frame.Function): // it runs in a clean-up, but is a check of the test's own
			return f
		case frame.Function == "testing.(*common).runCleanup":
			f.Phase = runner.Teardown
		case frame.Function == "runtime.gopanic" || frame.Function == "runtime.Goexit":
			if f.Message == "" && !slices.ContainsFunc(f.Stack[:i], outsideTesting) {
				f.Kind = runner.Crash
			}
			f.Stack = f.Stack[:i] // the rest is what a deferred call came after
			return f
		}
	}
	return f
}

// isDetached reports whether a stack is that of a goroutine which package testing did not start.
func isDetached(stack []runner.Frame) bool {
	return !slices.ContainsFunc(stack, func(frame runner.Frame) bool {
		return strings.HasPrefix(frame.Function, "testing.") && !strings.HasPrefix(frame.Function, "testing.(*common).")
	})
}

// Crash reads the last panic or fatal error in a process's output, or returns nil.
func Crash(p proc.Result) *runner.Failure {
	output := string(p.Stdout)
	heads := crashHead.FindAllStringIndex(output, -1)
	if p.End != proc.Exited || p.ExitCode != 2 || len(heads) == 0 {
		return nil
	}
	head := heads[len(heads)-1]
	message, _, _ := strings.Cut(output[head[0]:head[1]], " [recovered")
	f := &runner.Failure{Kind: runner.Crash, Message: message}
	goroutines := strings.Split(output[head[1]:], "\ngoroutine ")[1:]
	if strings.Contains(message, "all goroutines are asleep") { // the first is only waiting for the tests
		goroutines = slices.DeleteFunc(goroutines, func(text string) bool { return !strings.Contains(text, "_test.go:") })
	}
	for _, text := range goroutines[:min(1, len(goroutines))] {
		for _, match := range stackFrame.FindAllStringSubmatch(text, -1) {
			line, _ := strconv.Atoi(match[3])
			f.Stack = append(f.Stack, runner.Frame{Function: match[1], File: match[2], Line: line})
			if match[1] == "panic" {
				f.Stack = nil // what comes above is deferred calls
			}
		}
	}
	f.Detached = isDetached(f.Stack)
	return f
}

// BuildFaults reads what a go command that ran in dir printed.
func BuildFaults(output, dir string) (faults []runner.Failure) {
	for _, match := range buildError.FindAllStringSubmatch(output, -1) {
		line, _ := strconv.Atoi(match[2])
		if !filepath.IsAbs(match[1]) {
			match[1] = filepath.Join(dir, match[1])
		}
		at := []runner.Frame{{File: match[1], Line: line}}
		faults = append(faults, runner.Failure{Phase: runner.Build, Kind: runner.Missing, Message: match[3], Stack: at})
	}
	if len(faults) == 0 {
		return []runner.Failure{{Phase: runner.Build, Kind: runner.Crash, Message: runner.Tail([]byte(output))}}
	}
	return faults
}
