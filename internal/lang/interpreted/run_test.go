package interpreted

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/plumbline-dev/plumbline/internal/lang"
	"github.com/plumbline-dev/plumbline/internal/lang/runner"
	"github.com/plumbline-dev/plumbline/internal/lang/target"
	"github.com/plumbline-dev/plumbline/internal/proc"
)

// forking is a driver that has both kinds of fork.
type forking struct{ Driver }

func (forking) Modes() []Mode { return []Mode{ForkLate, ForkEarly} }

func TestARunTakesTheQuickestSoundMode(t *testing.T) {
	if !proc.HasKeeperProcess {
		t.Skip("every run is cold on this system")
	}
	set := &testSet{suite: &lang.Suite{Driver: forking{}}, startup: target.Trace{Differed: []int32{1}}}
	var all Target
	sameList(t, "a mutant", all.modesFor(set, target.Request{}), ForkLate, ForkEarly, Cold)
	sameList(t, "one that differs at import", all.modesFor(set, target.Request{Mutant: 1}), ForkEarly, Cold)
	sameList(t, "a plain run", all.modesFor(set, target.Request{Build: target.Plain}), Cold)
	sameList(t, "a whole recording", all.modesFor(set, target.Request{Build: target.Recording}), Cold)
	all.unusableModes.Store(suiteMode{set.suite, ForkLate}, true)
	sameList(t, "after a mode was given up", all.modesFor(set, target.Request{}), ForkEarly, Cold)
}

func TestTestsThatTheUserLeftOutNeverRun(t *testing.T) {
	set := &testSet{suite: &lang.Suite{}, selected: map[string]bool{"a": true, "b": true, "c": false}}
	set.Tests = []target.Test{{Name: "a", File: "x"}, {Name: "b", File: "y"}, {Name: "c", File: "z"}}
	turn := set.selection(target.Request{Except: []string{"b"}})
	sameList(t, "without", turn.Without, "b", "c")
	sameList(t, "only", turn.Only)
	sameList(t, "idle files", set.idleFiles(turn), "y", "z")

	set.file = "x"
	sameList(t, "of one file", set.selection(target.Request{}).Only, noTest, "a", "b")
	sameList(t, "with none left", set.selection(target.Request{Except: []string{"a", "b"}}).Only, noTest)
}

// logOf reads some lines as the events of a run.
func logOf(t *testing.T, all *Target, lines string) []entry {
	events, err := os.Create(filepath.Join(t.TempDir(), "events"))
	if err != nil {
		t.Fatal(err)
	}
	defer events.Close()
	if _, err := events.WriteString(lines); err != nil {
		t.Fatal(err)
	}
	log, err := all.readLog(&workerState{events: events})
	same(t, "error", err, nil)
	return log
}

func TestHitsGoToTheTestThatMadeThem(t *testing.T) {
	all := &Target{mutations: []mutation{3: {unsure: true}, 5: {}}}
	log := logOf(t, all, `
{"event":"hit","mutant":0,"level":1}
{"event":"start","test":"a"}
{"event":"hit","mutant":1,"level":3}
{"event":"hit","mutant":3,"level":3}
{"event":"hit","mutant":2,"level":2,"by":"id"}
{"event":"hit","mutant":99,"level":3}
{"event":"end","test":"a"}
{"event":"hit","mutant":4,"level":1}
{"event":"start","test":"b","id":"id"}
{"event":"read","mutant":5}
{"event":"hit","mut`)
	var o target.Outcome
	o.Tests = []runner.Test{{Name: "a"}, {Name: "b"}}
	all.addTraces(&o, log)
	sameList(t, "reached at the start", o.Startup.Reached, 0)
	sameList(t, "reached at all", o.Whole.Reached, 0, 1, 2, 3, 4)
	sameList(t, "differed in a", o.During["a"].Differed, 1, 3)
	sameList(t, "surely changed in a", o.During["a"].Changed, 1)
	sameList(t, "reached in b", o.During["b"].Reached, 2)
	sameList(t, "differed in b", o.During["b"].Differed, 2, 5)
}

func TestCodeThatTheRunnerLoadsNeedsANewRunnerAndAllTests(t *testing.T) {
	idle, busy := &testSet{}, &testSet{}
	idle.firstRecording.Store(&target.Outcome{})
	all := &Target{mutations: make([]mutation, 2), testSets: []*testSet{idle, busy}}
	all.dropIdleTestSets()
	sameList(t, "sets", all.testSets, busy)

	all.testSets = []*testSet{idle, busy}
	logOf(t, all, `{"event":"hosted","mutant":1,"level":1}`)
	all.dropIdleTestSets()
	sameList(t, "sets", all.testSets, idle, busy)
	sameList(t, "switched", []bool{all.Candidates()[0].Switched, all.Candidates()[1].Switched}, true, false)
}

func TestAFailureIsPlacedByTheProjectsOutermostLine(t *testing.T) {
	place := func(inner, outer, library int) string {
		stack := []runner.Frame{
			{File: "/r/a.js", Line: inner},
			{File: "/r/a.test.js", Line: outer},
			{File: "/r/node_modules/b.js", Line: library},
		}
		return placeOfFailure(runner.Result{Faults: []runner.Failure{{Stack: stack}}}, "/r")
	}
	same(t, "other lines inside and around", place(1, 2, 3), place(7, 2, 9))
	same(t, "another line of the test is the same place", place(1, 2, 3) == place(1, 8, 3), false)
}
