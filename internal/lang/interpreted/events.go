package interpreted

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
	"github.com/plumbline-dev/plumbline/internal/repo/workspace"
)

// An entry is a line of a run's log: one of the runner's events, or one of these:
//
//	hit     a probe has seen a mutant's site, with a level
//	hosted  the same, in the runner's own process
//	read    the mutant's file was read as text; it has no level
//	used    a test has used the path in File
//	wrote   it has changed that
//	unfit   the edit cannot be made in this process
type entry struct {
	runner.Event
	Mutant int32
	Level  int
	By     *string // the test or its id, if the order of events does not tell
}

// The levels of a hit.
const (
	reached  = iota + 1
	differed // the mutant may have done something else
	changed  // it surely would have
)

func (e entry) is(events ...string) bool { return slices.Contains(events, e.Event.Event) }

// readLog returns the entries of a worker's last run, and notes the mutants that the runner has loaded for itself.
func (t *Target) readLog(w *workerState) (log []entry, err error) {
	text, err := io.ReadAll(io.NewSectionReader(w.events, 0, math.MaxInt64))
	for line := range bytes.Lines(text) {
		var e entry
		if json.Unmarshal(line, &e) != nil {
			continue // it is empty, or was cut short
		}
		log = append(log, e)
		if e.is("hosted") {
			t.loadedByRunner.Store(int(e.Mutant), true)
		}
	}
	return log, err
}

// outcome reads what became of a run.
func (t *Target) outcome(a attempt, turn Instructions, p proc.Result) (o target.Outcome, err error) {
	log, err := t.readLog(a.worker)
	if err != nil {
		return o, err
	}
	var all, events []runner.Event
	for _, e := range log {
		// Vitest reports the tests that it leaves out.
		unwanted := e.Test != "" && a.set.perFile() && !(a.set.owns(e.Test) && turn.includes(e.Test))
		switch {
		case e.is("unfit"):
			return o, errWrongMode
		case e.is("fail") && a.Mutant != target.None && t.dialect.IsSyntaxError(e.Failure, turn.Edited):
			return o, &target.BuildError{Output: a.worker.Copy.OriginalPaths(e.Message)}
		case !unwanted || e.is("fail"):
			events = append(events, e.Event)
		}
		all = append(all, e.Event)
	}
	if err := runner.HookError(all); err != nil {
		return o, err
	}
	o.Result = runner.Collect(p, events, nil)
	o.Positions = runner.Positions(all)
	o.FailureKey = placeOfFailure(o.Result, a.worker.Copy.Path(t.env.Repo.Root))
	if messages := failureMessages(o.Result); messages != "" {
		o.Output = []byte(messages) // they are a small part of the output, and the one that matters
	}
	if a.Build == target.Recording {
		t.addTraces(&o, log)
		if a.set.paths == nil && a.set.file != "" {
			a.set.paths = pathsIn(log, a.worker.Copy)
		}
		if a.mode == ForkLate { // its process has made that part before it forked
			o.Startup, o.Whole = a.set.startup, o.Whole.Union(a.set.startup)
		}
	}
	if a.set.selected == nil { // this run is made to find the tests
		o.Unstarted = a.set.testsIn(log)
		return o, nil
	}
	// A test that only a mutant makes can still fail the run.
	o.Tests = slices.DeleteFunc(o.Tests, func(test runner.Test) bool { return !a.set.selected[test.Name] })
	return o, nil
}

// pathsIn returns the paths that a run has used, in a form that is the same for all workers; true if it wrote one.
func pathsIn(log []entry, c *workspace.Copy) map[string]bool {
	paths := map[string]bool{}
	for _, e := range log {
		if e.is("used", "wrote") {
			path := filepath.ToSlash(c.OriginalPaths(strings.Replace(e.File, c.Temp, "$TMPDIR", 1)))
			paths[path] = paths[path] || e.is("wrote")
		}
	}
	return paths
}

// owns reports whether a test of the set's suite belongs to the set.
func (set *testSet) owns(test string) bool {
	return set.file == "" || set.suite.FileOf(test) == set.file
}

// testsIn names the set's tests that a run has found or started.
func (set *testSet) testsIn(log []entry) (tests []string) {
	for _, e := range log {
		if e.is("plan", "start") && set.owns(e.Test) {
			tests = append(tests, e.Test)
		}
	}
	return tests
}

// placeOfFailure identifies a run's first failure by its test, and the outermost line of the project in its stack.
func placeOfFailure(r runner.Result, root string) string {
	failures, name := r.Faults, ""
	if at := slices.IndexFunc(r.Tests, func(test runner.Test) bool { return test.Status == runner.Failed }); at >= 0 {
		failures, name = r.Tests[at].Failures, r.Tests[at].Name
	}
	if len(failures) == 0 {
		return ""
	}
	for _, frame := range slices.Backward(failures[0].Stack) {
		if file, inside := strings.CutPrefix(frame.File, root); inside && !strings.Contains(file, "node_modules") {
			return fmt.Sprint(name, file, frame.Line, failures[0].Phase)
		}
	}
	return fmt.Sprint(name, failures[0].Phase, failures[0].Kind)
}

func failureMessages(r runner.Result) string {
	var lines []string
	for _, f := range r.Faults {
		lines = append(lines, f.Message)
	}
	for _, test := range r.Tests {
		if test.Status == runner.Failed && len(test.Failures) > 0 {
			lines = append(lines, test.Name+": "+test.Failures[0].Message)
		}
	}
	return strings.Join(lines, "\n")
}

// addTraces shares the hits of a recording out among its start and its tests.
func (t *Target) addTraces(o *target.Outcome, log []entry) {
	names := map[string]string{} // of the tests, by id and by name
	for _, e := range log {
		if e.is("start") {
			names[e.ID], names[e.Test] = e.Test, e.Test
		}
	}
	delete(names, "")
	var all []entry
	byTest := map[string][]entry{} // "" is the start
	running := ""
	begun := false
	for _, e := range log {
		switch {
		case e.is("start"):
			running, begun = e.Test, true
		case e.is("end"):
			running = ""
		case e.is("hit", "hosted", "read"):
			all = append(all, e)
			if e.By != nil {
				byTest[names[*e.By]] = append(byTest[names[*e.By]], e)
			} else if running != "" || !begun {
				byTest[running] = append(byTest[running], e)
			}
		}
	}
	o.Whole = t.traceOf(all)
	o.Startup = t.traceOf(byTest[""])
	o.During = map[string]target.Trace{}
	for _, test := range o.Tests {
		o.During[test.Name] = t.traceOf(byTest[test.Name])
	}
}

func (t *Target) traceOf(hits []entry) (trace target.Trace) {
	for _, e := range hits {
		if e.Mutant < 0 || int(e.Mutant) >= len(t.mutations) {
			continue
		}
		if e.Level >= reached {
			trace.Reached = append(trace.Reached, e.Mutant)
		}
		if e.Level >= differed || e.is("read") {
			trace.Differed = append(trace.Differed, e.Mutant)
		}
		if e.Level >= changed && !t.mutations[e.Mutant].unsure {
			trace.Changed = append(trace.Changed, e.Mutant)
		}
	}
	return trace.Union(target.Trace{}) // which sorts it
}
