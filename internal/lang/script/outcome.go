package script

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

// An entry is one of the runner's events, or one of the probe's:
//
//	hit     a mutant's site was reached (level 1), it may have differed (2), or it did (3)
//	hosted  the same, in the runner's own process
//	read    its file was read as text
//	unfit   the edit cannot be made in this process
type entry struct {
	runner.Event
	Mutant int32
	Level  int
	By     *string // the test or its id, if the order of events does not tell
}

func (t *Target) readLog(b *bench) (log []entry, err error) {
	text, err := io.ReadAll(io.NewSectionReader(b.events, 0, math.MaxInt64))
	for line := range bytes.Lines(text) {
		var e entry
		if json.Unmarshal(line, &e) != nil {
			continue
		} else if log = append(log, e); e.Event.Event == "hosted" {
			t.mu.Lock()
			t.hosted[int(e.Mutant)] = true
			t.mu.Unlock()
		}
	}
	return log, err
}

func (t *Target) outcome(w *target.Worker, b *bench, u *unit, r target.Request, asked Turn, p proc.Result, how Mode) (o target.Outcome, err error) {
	log, err := t.readLog(b)
	if err != nil {
		return o, err
	}
	var events []runner.Event
	for _, e := range log {
		// Vitest tells of the tests that it leaves out, and takes a file's name for a pattern.
		foreign := e.Test != "" && u.file != "" && (u.suite.FileOf(e.Test) != u.file || len(asked.Only) > 0 && !slices.Contains(asked.Only, e.Test))
		switch {
		case e.Event.Event == "unfit":
			return o, errUnfit
		case e.Event.Event == "fail" && r.Mutant != target.None && t.dialect.IsSyntaxError(e.Failure, asked.Edited):
			return o, &target.BuildError{Output: w.Copy.Unmask(e.Message)}
		case !foreign || e.Event.Event == "fail":
			events = append(events, e.Event)
		}
	}
	o.Result = runner.Collect(p, events, nil)
	o.Place = t.placeOf(w, o.Result)
	if told := tell(o.Result); told != "" {
		o.Output = []byte(told)
	}
	if r.Build == target.Recording {
		t.trace(&o, log)
		if how == ForkLate { // its process has made that part before it forked
			o.Startup, o.Whole = u.startup, o.Whole.Union(u.startup)
		}
	}
	if u.known == nil { // they are being found
		o.Unstarted = nil
		for _, e := range log {
			if (e.Event.Event == "plan" || e.Event.Event == "start") && (u.file == "" || u.suite.FileOf(e.Test) == u.file) {
				o.Unstarted = append(o.Unstarted, e.Test)
			}
		}
		return o, nil
	}
	// A test whose name is new in each process can still fail the run.
	o.Tests = slices.DeleteFunc(o.Tests, func(test runner.Test) bool { return !u.known[test.Name] })
	return o, nil
}

// placeOf identifies a run's first failure by its test, and the outermost line of the project that it passed through.
func (t *Target) placeOf(w *target.Worker, r runner.Result) string {
	failures, name := r.Faults, ""
	if at := slices.IndexFunc(r.Tests, func(test runner.Test) bool { return test.Status == runner.Failed }); at >= 0 {
		failures, name = r.Tests[at].Failures, r.Tests[at].Name
	}
	if len(failures) == 0 {
		return ""
	}
	root := w.Copy.Path(t.env.Repo.Root)
	for _, frame := range slices.Backward(failures[0].Stack) {
		if file, inside := strings.CutPrefix(frame.File, root); inside && !strings.Contains(file, "node_modules") {
			return fmt.Sprint(name, file, frame.Line, failures[0].Phase)
		}
	}
	return fmt.Sprint(name, failures[0].Phase, failures[0].Kind)
}

// tell puts a run's failures in place of its output, of which they are a small part.
func tell(r runner.Result) string {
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

// trace parts the hits of a recording among its tests.
func (t *Target) trace(o *target.Outcome, log []entry) {
	names := map[string]string{}
	for _, e := range log {
		if e.Event.Event == "start" {
			names[e.ID], names[e.Test] = e.Test, e.Test
		}
	}
	delete(names, "")
	traces := map[string]*target.Trace{"": {}}
	current, begun := "", false
	var whole target.Trace
	for _, e := range log {
		switch e.Event.Event {
		case "start":
			current, begun = e.Test, true
		case "end":
			current = ""
		case "hit", "hosted", "read":
			test := current
			if e.By != nil {
				test = names[*e.By]
			}
			if traces[test] == nil {
				traces[test] = &target.Trace{}
			}
			if t.add(&whole, e); test != "" || !begun || e.By != nil {
				t.add(traces[test], e)
			}
		}
	}
	o.Whole, o.Startup, o.During = whole.Union(target.Trace{}), traces[""].Union(target.Trace{}), map[string]target.Trace{}
	for _, test := range o.Tests {
		if o.During[test.Name] = (target.Trace{}); traces[test.Name] != nil {
			o.During[test.Name] = traces[test.Name].Union(target.Trace{})
		}
	}
}

func (t *Target) add(trace *target.Trace, e entry) {
	if int(e.Mutant) >= len(t.mutations) || e.Mutant < 0 {
		return
	}
	if e.Level > 0 {
		trace.Reached = append(trace.Reached, e.Mutant)
	}
	if e.Level != 1 {
		trace.Differed = append(trace.Differed, e.Mutant)
	}
	if e.Level > 2 && !t.mutations[e.Mutant].unsure {
		trace.Changed = append(trace.Changed, e.Mutant)
	}
}
